"""Results as tables for the booktabs package, with the best in bold."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tsviz.benchmarking.ranking import Benchmark
from tsviz.benchmarking.store import Cell
from tsviz.classifiers import Tuned
from tsviz.errors import InputError
from tsviz.export.latex_text import escaped
from tsviz.export.method_names import chosen_settings, stored_method
from tsviz.results import Result, Row, is_missing
from tsviz.studies.embed import Embedding
from tsviz.studies.known_truth import KnownTruth, TruthErrors
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.noise import Curves
from tsviz.studies.scrub import Scrub
from tsviz.studies.tune import Tuning

Place = tuple[Row, str]
Choice = Callable[[list[float]], float]
_TIE = 1e-12


@dataclass(frozen=True)
class _Bold:
    value: float


@dataclass(frozen=True)
class _Setting:
    """A parameter's value, which must not be rounded as scores are."""

    value: float


def _cell(cell: Any) -> str:
    if isinstance(cell, _Bold):
        return rf"\textbf{{{_cell(cell.value)}}}"
    if isinstance(cell, _Setting):
        return f"{cell.value:.10g}"
    if is_missing(cell):
        return "--"
    if isinstance(cell, float):
        return f"{cell:.3f}" if cell == 0 or 0.001 <= abs(cell) < 1e6 else f"{cell:.1e}"
    return escaped(str(cell))


def _tabular(rows: list[Row], summary: Sequence[Row] = ()) -> str:
    names = list({name: None for row in rows for name in row}) or [""]
    sides = "".join("l" if any(isinstance(row.get(name), str) for row in rows) else "r" for name in names)
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", " & ".join(map(_cell, names)) + r" \\"]
    for section in filter(None, (rows, summary)):
        lines += [r"\midrule", *(" & ".join(_cell(row.get(name, "")) for name in names) + r" \\" for row in section)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _mark_best(rivals: list[Place], choose: Choice) -> None:
    """All that tie for best, unless there was nothing to compare with."""
    scored = [(row, name) for row, name in rivals if not is_missing(row[name])]
    if len(scored) > 1:
        best = choose([row[name] for row, name in scored])
        for row, name in scored:
            if abs(row[name] - best) <= _TIE:
                row[name] = _Bold(row[name])


def _mark_columns(rows: list[Row], names: list[str], choose: Choice, within: Sequence[str] = ()) -> None:
    """The best of each named column, among the rows that agree in the columns `within`."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in within)].append(row)
    for group in groups.values():
        for name in names:
            _mark_best([(row, name) for row in group], choose)


def _keep_exact(rows: list[Row], parameters: list[str]) -> None:
    for row in rows:
        row |= {name: _Setting(row[name]) for name in parameters if isinstance(row[name], float)}


def _add_chosen_settings(rows: list[Row], board: Leaderboard) -> None:
    tuned = {name: method for name, method in board.methods.items() if isinstance(method, Tuned)}
    chosen = {name: chosen_settings(method, board.results[name].learned) for name, method in tuned.items()}
    if chosen:
        for row in rows:
            row["tuned settings"] = chosen.get(row["method"])


def _most_chosen(cells: list[Cell]) -> str | None:
    """What tuning chose on a dataset; over resamples, its most frequent choice. None unless the method tunes."""
    choices = Counter(cell.learned for cell in sorted(cells, key=lambda cell: cell.resample) if cell.learned)
    if not choices:
        return None
    ((spec, count),) = choices.most_common(1)
    method = stored_method(cells[0].spec)
    learned = stored_method(spec)
    if method is not None and not isinstance(method, Tuned):
        return None
    settings = spec if method is None or learned is None else chosen_settings(method, learned)
    return settings if count == len(cells) else f"{settings} ({count} of {len(cells)} splits)"


def _mean_ranks(result: Benchmark) -> list[Row]:
    try:
        ranks = result.ranks()
    except InputError:  # too few methods or datasets
        return []
    over = "" if len(ranks.datasets) == len(result.rows()) else f" ({len(ranks.datasets)} datasets)"
    row: Row = {"dataset": f"mean rank{over}", **dict(zip(ranks.methods, ranks.means.tolist(), strict=True))}
    _mark_best([(row, method) for method in ranks.methods], min)
    return [row]


def _benchmark(result: Benchmark) -> str:
    rows = result.rows()
    methods = list(result.accuracies)
    splits = result.named_rows()
    for row in rows:
        _mark_best([(row, method) for method in methods], max)
    cells = {(cell.method, cell.dataset, cell.fingerprint): cell for cell in list(result.cells)}
    for method, (column, finished) in zip(result.methods, result.measured().items(), strict=True):
        chosen = {
            name: _most_chosen([cells[method, splits[name].dataset, split] for split in splits[name].fingerprints])
            for name in finished
        }
        if any(chosen.values()):
            for row in rows:
                row[f"{column}: settings"] = chosen.get(row["dataset"])
    return _tabular(rows, _mean_ranks(result))


def to_latex(item: Result | list[Row]) -> str:
    if isinstance(item, Benchmark):
        return _benchmark(item)
    rows = [dict(row) for row in (item if isinstance(item, list) else item.rows())]
    match item:
        case Leaderboard():
            _mark_columns(rows, ["accuracy", "balanced accuracy"], max)
            _add_chosen_settings(rows, item)
        case Embedding():
            _mark_columns(rows, ["silhouette", "trustworthiness", "leave-one-out accuracy"], max)
        case Curves():
            _mark_columns(rows, ["accuracy"], max, within=["distortion", "level"])
            _keep_exact(rows, ["level"])
        case KnownTruth():
            _mark_columns(rows, ["mean error"], min)
        case TruthErrors():
            _mark_columns(rows, ["mean error"], min, within=["strength"])
        case Tuning():  # test accuracy stays unmarked, since it must not choose
            _mark_columns(rows, ["leave-one-out accuracy"], max, within=["dataset"])
            _keep_exact(rows, item.parameters)
        case Scrub():
            _keep_exact(rows, [item.parameter])
    return _tabular(rows)
