"""How much is read. Each limit is checked before the memory it guards is spent."""

from tsviz.errors import InputError

LIMITS = {
    "bytes": 256 << 20,
    "bytes when unpacked": 1 << 30,
    "files": 200_000,
    "rows": 25_000_000,
    "columns": 200_000,
    "values": 125_000_000,
    "series": 1_000_000,
}


def require_within(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise InputError(f"It has {count:,} {what}; the limit is {LIMITS[what]:,}. Load a part of it.")
