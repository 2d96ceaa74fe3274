"""What a column's name says about its job."""

import re

_NAMES = {
    "label": r"(class|target|true)? ?(labels?|class(es)?|target|category)( (name|id|val|value))?",
    "index": r"|unnamed 0|index|idx|row( (number|no))?|level 0|index level 0",
    "time": r"(date ?)?time( ?(stamp|step|point|index)s?)?( (utc|ms|us|ns|s|sec|seconds?|min|h))?"
    r"|t|ts|ds|date|step|frame|seconds|elapsed",
    "id": r"(\w+ ?)?(?<![a-z])id|\w+ id|uid|series( ?(id|name))?"
    r"|instance|case|name|run|trial|recording|record|sample|file( ?name)?",
    "split": r"split|set|subset|partition",
    "channel": r"channel|variable|dimension|dim|signal|sensor",
}


def role_of(name: str) -> str | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]).casefold()
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|\[.*?\]", "", words)))
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, words)), None)
