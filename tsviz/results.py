"""What every study returns."""

import html
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


_MOST_SHOWN = 20  # rows, in a notebook


class Described:
    """Shows as its sentence."""

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Described.__repr__  # type: ignore[method-assign]  # or a dataclass would print all its arrays

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.sentence()}>"

    def sentence(self) -> str:
        """What this is, in words."""
        raise NotImplementedError


class Result(Described):
    """In a notebook, its table stands under its sentence."""

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.sentence())}</p>\n{self.table.to_html(index=False, max_rows=_MOST_SHOWN)}"

    def rows(self) -> list[Row]:
        """The main numbers, as plain records."""
        raise NotImplementedError

    def details(self) -> dict[str, Any]:
        """What a program may want beside the rows. The command line adds it to its JSON."""
        return {}

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd  # slow to import

        return pd.DataFrame(self.rows())


def tied_for_best(scores: dict[str, float]) -> list[str]:
    return [name for name, score in scores.items() if score >= max(scores.values()) - 1e-12]


def rows_of(columns: Mapping[str, Any]) -> list[Row]:
    """From arrays of one length, without the columns that are None."""
    given = {name: values.tolist() for name, values in columns.items() if values is not None}
    return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]


def is_missing(cell: Any) -> bool:
    """None, or the NaN or NaT of any library: those alone differ from themselves."""
    return cell is None or bool(cell != cell)
