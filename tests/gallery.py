"""One way to make each figure: its study, the study's arguments, and the figure's own."""

from tsviz import figures, studies
from tsviz.recipes import Recipe

TWO = {"measures": ["dtw:window=0.2", "mpdtw"]}
TWO_UNBANDED = {"measures": ["dtw", "mpdtw"]}
BOARD = {"methods": ["euclidean", "dtw", "mpdtw"]}

GALLERY = {
    figures.alignments: (studies.compare, {"measures": ["mpdtw:window=0.2", "msm", "lbkeogh"], "pair": [0, 3]}, {}),
    figures.paths: (studies.compare, TWO, {}),
    figures.scrubber: (studies.scrub, {"parameter": "epsilon"}, {}),
    figures.truth: (studies.known_truth, TWO | {"snr": 20.0}, {}),
    figures.truth_curves: (studies.truth_errors, TWO | {"count": 3}, {}),
    figures.word: (studies.patterns, {"point": 7}, {}),
    figures.symbols: (studies.patterns, {}, {}),
    figures.cost_shares: (studies.patterns, {}, {}),
    figures.descriptors: (studies.descriptor, {}, {}),
    figures.haar: (studies.scales, {}, {}),
    figures.envelope: (studies.scales, {}, {}),
    figures.balance: (studies.overview, {}, {}),
    figures.series_by_class: (studies.overview, {}, {}),
    figures.maps: (studies.embed, {"seed": 2}, {}),
    figures.matrices: (studies.embed, TWO | {"method": "mds"}, {}),
    figures.neighbours: (studies.embed, TWO | {"method": "mds"}, {"series": [2]}),
    figures.noise_curves: (studies.noise, BOARD | {"repeats": 2}, {}),
    figures.damaged_series: (studies.noise, {"methods": ["dtw"], "kind": "spikes", "repeats": 1}, {}),
    figures.survival: (studies.stress, BOARD | {"repeats": 1}, {}),
    figures.standings: (studies.leaderboard, BOARD, {}),
    figures.confusion: (studies.leaderboard, BOARD, {"method": "DTW"}),
    figures.neighbours_of_mistake: (studies.mistake, {"measure": "erp", "series": 1}, {}),
    figures.votes: (studies.ballot, {"series": 1}, {}),
    figures.witnesses: (studies.ballot, {"series": 1}, {}),
    figures.features: (studies.summary, {"measure": "slopes"}, {}),
    figures.class_shapes: (studies.typical, {}, {}),
    figures.group_shapes: (studies.cluster, {"k": 2}, {"names": ["=1+1", "$a_$"]}),
    figures.group_map: (studies.cluster, {"measure": "dtw", "k": 3}, {}),
    figures.evidence: (studies.cluster, {}, {}),
    figures.dendrogram: (studies.cluster, {"algorithm": "hierarchy", "k": 2}, {}),
    figures.steadiness: (studies.stability, {"measures": ["dtw"]}, {}),
    figures.disagreement: (studies.stability, {"measures": ["words"]}, {}),
    figures.odd_ones: (studies.outliers, {"measure": "msm"}, {"first": 1}),
    figures.oddness: (studies.outliers, {"against": "class"}, {}),
    figures.recording: (studies.overview, {}, {"zoom": [2, 20]}),
    figures.groups_in_time: (studies.cluster, {"k": 2}, {}),
    figures.odd_in_time: (studies.outliers, {}, {}),
    figures.places: (studies.recurrences, TWO_UNBANDED, {}),
    figures.matches: (studies.recurrences, TWO_UNBANDED | {"ignore_level": True}, {}),
    figures.lags: (studies.lag, TWO | {"pair": [0, 3]}, {}),
    figures.tuning_curves: (studies.tune, {"measure": "dtw", "test": True}, {}),
    figures.tuning_grid: (studies.tune, {"measure": "mpdtw"}, {}),
    figures.scatter: (studies.benchmark, BOARD, {}),
    figures.critical_difference: (studies.benchmark, BOARD, {"test": "nemenyi"}),
    figures.timing: (studies.benchmark, BOARD, {}),
}


def make(figure, data, other):
    """The figure and its recipe. A benchmark takes the `other` dataset too."""
    study, arguments, options = GALLERY[figure]
    data = [data, other] if study is studies.benchmark else data
    data = data.cut(12) if figure.__name__.endswith("_in_time") else data
    return figure(study(data, **arguments), **options), Recipe.of(study, data, arguments).drawn_as(figure, options)
