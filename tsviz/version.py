"""The release number, and digests of the source that keep caches from outliving the code."""

from functools import cache
from pathlib import Path

import xxhash

__version__ = "0.1.0"


@cache
def source_digest(*patterns: str) -> str:
    digest = xxhash.xxh3_64()
    for pattern in patterns:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
