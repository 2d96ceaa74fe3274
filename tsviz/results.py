"""What every study returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


class Result:
    def rows(self) -> list[Row]:
        """The main numbers, as plain records."""
        raise NotImplementedError

    def sentence(self) -> str:
        """What this result is, in words."""
        raise NotImplementedError

    def details(self) -> dict[str, Any]:
        """What a program may want beside the rows. The command line adds it to its JSON."""
        return {}

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and the first screen does without

        return pd.DataFrame(self.rows())


def tied_for_best(scores: dict[str, float]) -> list[str]:
    return [name for name, score in scores.items() if score >= max(scores.values()) - 1e-12]


def rows_of(columns: Mapping[str, Any]) -> list[Row]:
    """From arrays of one length, without the columns that are None."""
    given = {name: values.tolist() for name, values in columns.items() if values is not None}
    return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]
