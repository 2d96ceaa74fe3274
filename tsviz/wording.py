"""Numbers and lists as they are written in sentences."""


def brief(number: float) -> str:
    """Four digits, with no exponent at everyday sizes."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e8 else f"{number:.4g}"


def listed(names: list[str], last_word: str = "and") -> str:
    return f" {last_word} ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 mistake" and "1,200 mistakes"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
