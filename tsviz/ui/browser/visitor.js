// Keeps the secret by which the server knows this browser again. If another tab stored one first, that one counts.

export default function ({ data, setTriggerValue }) {
  const stored = document.cookie.match(`(?:^|; )${data.cookie}=(${data.pattern})(?:;|$)`)?.[1];
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${data.cookie}=${stored ?? data.secret}; Path=/; Max-Age=${data.seconds}; SameSite=Strict${secure}`;
  if (stored && stored !== data.secret) setTriggerValue("event", stored);
}
