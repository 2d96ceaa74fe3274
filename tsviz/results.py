"""What every study returns."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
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


def rows_of(columns: dict[str, "np.ndarray"]) -> list[Row]:
    return [
        dict(zip(columns, row, strict=True)) for row in zip(*(each.tolist() for each in columns.values()), strict=True)
    ]
