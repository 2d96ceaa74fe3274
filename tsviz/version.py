"""The release number, and digests of the source that keep stored numbers from outliving the code."""

from pathlib import Path

import xxhash

__version__ = "0.2.0"

_PACKAGE = Path(__file__).parent
_PRESENTATION = ("_app", "cli", "export", "figures", "ui")


def digest_of_sources(folder: Path) -> str:
    """Of every module under `folder`, apart from those that only present results."""
    digest = xxhash.xxh3_64()
    for path in sorted(folder.rglob("*.py")):
        if path.relative_to(folder).parts[0] not in _PRESENTATION:
            digest.update(path.read_bytes())
    return digest.hexdigest()


# Taken on import, since the code that runs is the code that was on disk then.
CODE_DIGEST = digest_of_sources(_PACKAGE)
ENGINE_DIGEST = digest_of_sources(_PACKAGE / "engine")
