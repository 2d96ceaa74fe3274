"""What a column's name says about its role."""

import re

_DATE_PARTS = "year", "quarter", "month", "day", "hour", "minute", "second"
_HINTS = {
    "label": r"(class|target|true)? ?(labels?|class(es)?|target|category)( (name|id|val|value))?",
    "likely label": r"y|activity|state|status|type|kind|species|gesture|condition|diagnosis|outcome",
    "index": r"|unnamed 0|index|idx|row( (number|no))?|no|level 0|index level 0",
    "time": r"(date ?)?time( ?(stamp|step|point|index)s?)?( (utc|ms|us|ns|s|sec|seconds?|min|h))?"
    r"|t|ts|ds|date|step|frame|seconds|elapsed|cycle|week|wavelength",
    "date part": "|".join(_DATE_PARTS),
    "id": r"(\w+ ?)?(?<![a-z])id|\w+ id|uid|series( ?(id|name))?|instance|case|name|run|trial|recording|record|sample"
    r"|file( ?name)?|subject|participant|patient|user|session|sequence|unit|device|machine|station|symbol|ticker",
    "summary": r"min(imum)?|max(imum)?|sum|total|mean|average|avg|std|median|count",
    "split": r"split|set|subset|partition",
    "channel": r"channel|variable|dimension|dim|signal|sensor",
}
_CALENDAR = (
    r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"|(mon|tue|wed|thu|fri|sat|sun)(s|nes|rs|ur)?(day)?"
)
_STEMS_OF_TIME = {"date", "t", "time", "step", "att", "point", "w", "week", "d", "day", "h", "hour", "q", "year", "lag"}


def hint_of(name: str) -> str | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]).casefold()
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|\[.*?\]", "", words)))
    return next((hint for hint, pattern in _HINTS.items() if re.fullmatch(pattern, words)), None)


def date_part(name: str) -> int:
    """From 0 for a year to 6 for a second."""
    return next((size for size, part in enumerate(_DATE_PARTS) if part in name.casefold()), 0)


def family_of(name: str) -> str | None:
    """What columns such as t0, t1, t2 share: "t". It is "date" for dates and months, and "" for other numbers."""
    stem = re.sub(r"[\d\W_]+", "", name[:100]).casefold()
    if re.fullmatch(_CALENDAR, stem) or re.fullmatch(r"(19|20)\d\d|\d+([-/.]\d+){2}.*|\d+[-/:]\d+(:\d+)?", name):
        return "date"
    return stem if re.search(r"\d", name) else None


def is_family_of_times(family: str | None) -> bool:
    return family in _STEMS_OF_TIME
