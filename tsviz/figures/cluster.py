"""Groups: their shapes, their places on the map, the evidence for their number, and the hierarchy."""

from collections.abc import Sequence

import numpy as np

from tsviz.clustering.algorithms import tree
from tsviz.clustering.evidence import CLEAR
from tsviz.errors import InputError
from tsviz.figures.embed import dot_size, frame_map
from tsviz.figures.sheet import Sheet, joined
from tsviz.figures.source import drawing
from tsviz.figures.theme import INK, Style, class_style, shortened
from tsviz.figures.typical import shapes_sheet
from tsviz.studies.cluster import Clustering

_MOST_LEAVES = 60
_MOST_IN_LEGEND = 25


def _titles(result: Clustering, names: Sequence[str]) -> list[str]:
    named = enumerate(result.group_names(names))
    return [f"Group {name}" if name == str(group) else shortened(name) for group, name in named]


@drawing
def group_shapes(result: Clustering, names: Sequence[str] = (), first: int = 0, channel: int = 0) -> Sheet:
    """Each group's typical shape over some of its members, for twelve groups from the `first`.

    Parameters
    ----------
    result : Clustering
        From `studies.cluster`.
    names : list of str
        What to call the groups, in order.
    first : int
        The first of those shown, from 0.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.cluster("GunPoint", k=2)
    >>> figure = tsviz.figures.group_shapes(result)
    """
    data = result.data
    titles = _titles(result, names)
    return shapes_sheet(data, result.labels, result.channel_shapes, titles, first, data.channel_index(channel))


@drawing
def group_map(result: Clustering, names: Sequence[str] = ()) -> Sheet:
    """The groups on a t-SNE map of the distances that they were found from.

    Parameters
    ----------
    result : Clustering
        From `studies.cluster`.
    names : list of str
        What to call the groups, in order.

    Examples
    --------
    >>> result = tsviz.studies.cluster("GunPoint", k=2)
    >>> figure = tsviz.figures.group_map(result)
    """
    sheet = Sheet("Groups", (300,))
    series, points = result.map
    panel = sheet.panel(
        (f"{len(series):,} of {len(result.data):,} series" if len(series) < len(result.data) else ""),
        "t-SNE 1",
        "t-SNE 2",
    )
    for group, title in enumerate(_titles(result, names)):
        at = np.flatnonzero(result.labels[series] == group)
        hover = [
            f"{result.data.describe(index)}: {title}, firmness {result.firmness[index]:.0%}" for index in series[at]
        ]
        options = {"hover": hover, "legend": result.k <= _MOST_IN_LEGEND}
        panel.markers(points[at, 0], points[at, 1], title, class_style(group), dot_size(len(series)), **options)
    frame_map(panel, points)
    return sheet


@drawing
def evidence(result: Clustering) -> Sheet:
    """For each number of groups, how clear the narrowest gap between two of them is, and their silhouette.

    Parameters
    ----------
    result : Clustering
        From `studies.cluster`.

    Examples
    --------
    >>> result = tsviz.studies.cluster("GunPoint")
    >>> figure = tsviz.figures.evidence(result)
    """
    if not (found := result.evidence):
        raise InputError("There are too few different series to weigh the number of groups. Add more series.")
    sheet = Sheet("Evidence", (300,))
    counts = [each.k for each in found]
    panel = sheet.panel("", "Number of groups", "Score (1 is best)")
    colours = ["#0072B2" if each.gap >= CLEAR else "#b8bec6" for each in found]
    panel.bars(counts, [each.gap for each in found], "narrowest gap", colours, 0.55, legend=True)
    silhouettes = [each.silhouette for each in found]
    panel.line(counts, silhouettes, "silhouette", Style("#D55E00"), markers=True, legend=True)
    panel.segments(1.5, CLEAR, counts[-1] + 0.5, CLEAR, "clear from here", Style(INK, dash="dash"), legend=True)
    panel.ticks("x", counts, list(map(str, counts)))
    panel.limits((1.5, counts[-1] + 0.5), (min(0, *silhouettes) - 0.02, 1.02))
    return sheet


@drawing
def dendrogram(result: Clustering) -> Sheet:
    """The top of the hierarchy. A branch has its group's colour once it holds only that group.

    Parameters
    ----------
    result : Clustering
        From `studies.cluster`.

    Examples
    --------
    >>> result = tsviz.studies.cluster("GunPoint", k=2, algorithm="hierarchy")
    >>> figure = tsviz.figures.dendrogram(result)
    """
    from scipy.cluster import hierarchy

    if len(result.members) < 2:
        raise InputError("A hierarchy needs at least 2 series. Add more series.")
    sheet = Sheet("Hierarchy", (260,))
    merges = tree(result.distances)
    count = len(result.members)
    group_of = result.labels[result.members].tolist()  # for each series, and then for each merge; -1 if it is mixed
    for left, right in merges[:, :2].astype(int):
        group_of.append(group_of[left] if group_of[left] == group_of[right] else -1)

    def leaf(node: int) -> str:
        return f"({merges[node - count, 3]:.0f})" if node >= count else str(result.data.numbers[result.members[node]])

    drawn = hierarchy.dendrogram(
        merges,
        _MOST_LEAVES,
        "lastp",
        no_plot=True,
        leaf_label_func=leaf,
        link_color_func=lambda node: str(group_of[node]),
    )
    panel = sheet.panel("", "Series, or (how many)", "Distance at which they merge")
    groups = np.array(drawn["color_list"], int)
    for group in np.unique(groups).tolist():
        x, y = (joined(list(np.array(drawn[side])[groups == group])) for side in ("icoord", "dcoord"))
        style = Style(class_style(group).colour if group >= 0 else INK)
        panel.line(x, y, f"Group {group}" if group >= 0 else "Several groups", style, 1.3, hover=False)
    panel.ticks("x", 5 + 10 * np.arange(len(drawn["ivl"])), drawn["ivl"], _MOST_LEAVES)
    return sheet
