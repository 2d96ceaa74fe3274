"""Each figure's CSV against its result's numbers, at sizes where the drawing is thinned."""

import io
from collections import Counter
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import waves, write_long
from scipy.stats import rankdata

import tsviz
from tsviz import figures, studies
from tsviz.export import render

LONG, MANY_SERIES, MANY_CLASSES = 4100, 520, 210
CHECKS = {}


def checks(*drawn):
    def register(check):
        CHECKS.update({figure.__name__: check for figure in drawn})
        return check

    return register


def table_of(figure):
    return pd.read_csv(io.BytesIO(render(figure, "csv")), engine="pyarrow")  # which reads floats exactly


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Samples of files whose series have names, so that no series' number is its position."""
    sizes = {
        "long": (8, 5, {"length": LONG, "channels": 2}),
        "crowded": (700, MANY_SERIES, {"length": 8, "channels": 1}),
        "small": (40, 30, {"length": 40, "channels": 1, "ragged": True}),
    }

    @cache
    def load(name):
        count, kept, shape = sizes[name]
        path = write_long(tmp_path_factory.mktemp(name) / f"{name}.csv", *waves(count, classes="ab", **shape))
        sample = tsviz.load(path).sampled(kept)
        assert (sample.numbers != np.arange(kept)).any()
        return sample

    return load


def many_classes(count):
    series, labels = waves(3 * count, 8, [f"c{k}" for k in range(count)])
    return tsviz.load(series, labels=labels)


@cache
def embedding(data):
    return tsviz.embed(data, ["dtw", "euclidean"], "mds", sample=MANY_SERIES - 10)


@cache
def benchmark():
    datasets = [tsviz.load(waves(seed=k, noise=1)[0], labels=waves()[1], name=f"set {k}") for k in range(3)]
    return tsviz.benchmark(datasets, [f"dtw:window={k / 50}" for k in range(14)])


def assert_series(table, data, positions, prefix=""):
    numbers = np.broadcast_to(data.kept[positions], len(table))
    assert_array_equal(table[f"{prefix}series"], numbers)
    assert list(table[f"{prefix}name"]) == [f"run{number}" for number in numbers]
    assert list(table[f"{prefix}class"]) == ["ab"[number % 2] for number in numbers]


def assert_steps(table, alignment):
    assert_array_equal(table[["x time", "y time"]], alignment.path)
    assert_array_equal(table["cost"], alignment.costs)
    assert list(table["kind"]) == list(alignment.kinds)
    assert set(table["distance"]) == {alignment.distance}
    assert table["cost"].sum() == pytest.approx(alignment.distance)
    assert len(table) > 4000


@checks(figures.alignments, figures.paths)
def check_comparison(draw, data):
    long = data("long")
    result = studies.compare(long, ["dtw", "msm:window=0.1", "euclidean"], (4, 1), channel=1)
    table, (x, y) = table_of(draw(result)), long.series[[4, 1]]
    assert_series(table, long, 4, "x ")
    assert_series(table, long, 1, "y ")
    for name, measure in result.measures.items():
        rows = table[table["measure"] == name]
        assert_steps(rows, tsviz.align(x, y, measure))
        channels = [long.channels.index(channel) for channel in rows["values of"]]
        assert_array_equal(rows["x value"], x[channels, rows["x time"]])
        assert_array_equal(rows["y value"], y[channels, rows["y time"]])
    assert set(table[table["measure"] == "DTW"]["path of"]) == {"all channels"}
    by_channel = table[table["measure"] == "Euclidean"].groupby("path of")["cost"].sum()
    assert_allclose(by_channel[list(long.channels)], np.linalg.norm(x - y, axis=1))


@checks(figures.scrubber)
def check_scrubber(draw, data):
    result = studies.scrub(data("long"), "dtw:window=0.01", "window", values=[0, 0.01, 0.05])
    table = table_of(draw(result))
    assert set(table["setting"]) == {0, 0.01, 0.05}
    for window, rows in table.groupby("setting"):
        assert_steps(rows, result.alignments[window])


@checks(figures.neighbours_of_mistake)
def check_mistake(draw, data):
    result = studies.mistake(data("long"), "dtw:window=0.02", int(data("long").test[0]))
    table = table_of(draw(result))
    assert set(table["neighbour"]) == {"wrong", "right"}
    for side, (pair, alignment) in result.sides.items():
        rows = table[table["neighbour"] == side]
        assert_steps(rows, alignment)
        assert_series(rows, pair.data, pair.indices[1], "y ")


@checks(figures.truth)
def check_truth(draw, data):
    result = studies.known_truth(data("long"), "dtw", 4)
    table = table_of(draw(result))
    assert_steps(table, result.alignments["DTW"])
    assert_series(table, data("long"), 4)
    assert_array_equal(table.groupby("y time")["true x time"].first(), result.sources)
    assert table.groupby("y time")["error"].mean().mean() == pytest.approx(result.error("DTW"))
    assert set(table["mean error"]) == {result.error("DTW")}


@checks(figures.truth_curves)
def check_truth_curves(draw, data):
    small = data("small")
    table = table_of(draw(studies.truth_errors(small, ["dtw", "ddtw"], count=3)))
    assert len(table) == 2 * 8 * 3
    for (name, strength), rows in table.groupby(["measure", "strength"]):
        positions = np.searchsorted(small.kept, rows["series"])
        assert list(rows["error"]) == [studies.known_truth(small, name, k, strength).error(name) for k in positions]
        assert_allclose(rows[["mean error", "standard error"]], [[rows["error"].mean(), rows["error"].sem()]] * 3)


@checks(figures.word)
def check_word(draw, data):
    long = data("long").with_channels([0])
    result = studies.patterns(long, "mpdtw:length=80,window=0.02", (4, 1), point=3000)
    table = table_of(draw(result))
    for side, index, point, word in ("x", 4, 3000, result.word), ("y", 1, result.match, result.match_word):
        rows = table[table["side"] == side]
        assert_series(rows, long, index)
        assert set(zip(rows["point"], rows["word"], strict=True)) == {(point, word)}
        assert "".join(rows["letter"][::2]) == word
        assert_array_equal(rows["value"], long.series[index][point - 40 : point + 40])
        assert_allclose(rows["trend"][::2], rows["value"].rolling(2).mean()[1::2], atol=1e-12)
    step = result.alignment.path.tolist().index([3000, result.match])
    assert_allclose(table["value cost"] + table["shape cost"], result.alignment.costs[step])
    assert set(table["shape cost"]) == {result.match_shape_cost}


@checks(figures.symbols)
def check_symbols(draw, data):
    result = studies.patterns(data("long"), "mpdtw:window=0.02", (4, 1), channel=1)
    table = table_of(draw(result))
    assert_array_equal(table["value"], data("long").series[4, 1])
    for column, codes in ("word", result.codes), ("MP", [result.classic()]), ("SAX", [result.sax()]):
        assert_array_equal([[ord(letter) - ord("d") for letter in text] for text in table[column]], np.transpose(codes))


@checks(figures.cost_shares)
def check_cost_shares(draw, data):
    result = studies.patterns(data("long"), "mpdtw:window=0.02")
    table = table_of(draw(result))
    assert_steps(table, result.alignment)
    assert_array_equal(table["value cost"], result.value_costs)
    assert_allclose(table["value cost"] + table["shape cost"], table["cost"])
    assert table["accumulated shape cost"].iloc[-1] == pytest.approx(result.shape_share * result.alignment.distance)
    assert table["share of g"][0] == (result.codes == 3).mean()


@checks(figures.descriptors)
def check_descriptors(draw, data):
    result = studies.descriptor(data("long"), "shapedtw:window=0.02", point=3000)
    table = table_of(draw(result))
    for side, point, described in ("x", 3000, result.of_x), ("y", result.match, result.of_y):
        assert_array_equal(table[table["side"] == side][["point", "value"]], [(point, each) for each in described])


@checks(figures.haar)
def check_haar(draw, data):
    result = studies.scales(data("long"))
    table = table_of(draw(result))
    assert table.groupby(["weight", "side"]).size().max() > 2000
    for weight, both in enumerate(reversed(result.scales), 1):
        for side, scale in zip("xy", both, strict=True):
            rows = table[(table["weight"] == weight) & (table["side"] == side)]
            assert_array_equal(rows[["time", "mean value"]].T, [scale.times, scale.values])
            assert_array_equal(np.flatnonzero(rows["key point"]), scale.key_points)
            assert set(rows["code"]) == {scale.code}


@checks(figures.envelope)
def check_envelope(draw, data):
    result = studies.scales(data("long"))
    table = table_of(draw(result))
    assert_array_equal(table["value"], np.r_[result.pair.x, result.pair.y])
    assert table.groupby("side")["excess"].agg(np.linalg.norm).max() == pytest.approx(result.lb_keogh)
    assert_allclose((2 - table["similarity"]) * table["complexity factor"] * table["LB_Keogh"], result.distance)


@checks(figures.balance)
def check_balance(draw, data):
    many = many_classes(MANY_CLASSES)
    table = table_of(draw(studies.overview(many))).set_index("class")
    for split in "train", "test":
        assert Counter(table[split].to_dict()) == Counter(many.labels[getattr(many, split)].tolist())


@checks(figures.series_by_class)
def check_series_by_class(draw, data):
    for each, channel in (data("long"), 1), (data("small"), 0):
        table = table_of(draw(studies.overview(each, channel)))
        assert table["series"].nunique() == len(each)
        for position, (_, rows) in enumerate(table.groupby("series")):
            assert_series(rows, each, position)
            assert_array_equal(rows[["time", "value"]], list(enumerate(each.collection[position][channel])))
            assert set(rows["split"]) == {"test" if position in each.test else "train"}


@checks(figures.damaged_series)
def check_damaged_series(draw, data):
    long = data("long")
    table = table_of(draw(tsviz.noise(long, "euclidean", levels=[20, 5], repeats=1, seed=4), level=12.5, channel=1))
    assert_series(table, long, long.test[0])
    assert set(table["level"]) == {12.5}
    assert_array_equal(table["clean"], long.series[long.test[0], 1])
    assert_array_equal(table["damaged"], long.distorted("noise", 12.5, 4).series[long.test[0], 1])


@checks(figures.maps)
def check_maps(draw, data):
    result = embedding(data("crowded"))
    table = table_of(draw(result, selected=result.members[:2]))
    for name, found in result.maps.items():
        rows = table[table["measure"] == name]
        assert_series(rows, result.data, result.members)
        assert_array_equal(rows[["MDS 1", "MDS 2"]], found.points)
        assert set(rows["leave-one-out accuracy"]) == {found.accuracy}


@checks(figures.matrices)
def check_matrices(draw, data):
    result = embedding(data("crowded"))
    table, count = table_of(draw(result)), len(result.members)
    assert count > 500
    for name, found in result.maps.items():
        rows = table[table["measure"] == name]
        assert_series(rows, result.data, np.repeat(result.members, count))
        assert_series(rows, result.data, np.tile(result.members, count), "other ")
        assert_array_equal(rows["distance"], found.distances.ravel())
        assert set(rows["rooted"]) == {name == "DTW"}


@checks(figures.neighbours)
def check_neighbours(draw, data):
    result = embedding(data("crowded"))
    table = table_of(draw(result, result.members[-100:].tolist(), k=4))
    for name, found in result.maps.items():
        rows, nearest = table[table["measure"] == name], np.argsort(found.distances[-100:])[:, 1:5]
        assert_series(rows, result.data, np.repeat(result.members[-100:], 4))
        assert_series(rows, result.data, result.members[nearest.ravel()], "neighbour ")
        assert_array_equal(rows["distance"], np.sort(found.distances[-100:])[:, 1:5].ravel())
        assert list(rows["rank"]) == [1, 2, 3, 4] * 100


@checks(figures.standings)
def check_standings(draw, data):
    result = studies.leaderboard(data("crowded"), ["euclidean", "dtw", "ddtw"])
    table = table_of(draw(result))
    for column in "method", "accuracy", "95% low", "95% high":
        assert list(table[column]) == list(result.table[column])
    assert_allclose(table["right"] / table["test series"], table["accuracy"])


@checks(figures.confusion)
def check_confusion(draw, data):
    for count in MANY_CLASSES, 510:
        many = many_classes(count)
        result = studies.leaderboard(many, ["euclidean", "dtw"])
        table = table_of(draw(result, result.ranking[-1]))
        expected = Counter(zip(many.labels[many.test], result.results[result.ranking[-1]].predictions, strict=True))
        assert Counter(table.set_index(["true class", "predicted class"])["count"].to_dict()) == expected
        assert len(table) == (count**2 if count == MANY_CLASSES else len(expected))


@checks(figures.votes)
def check_votes(draw, data):
    result = studies.ballot(small := data("small"))
    parts = dict(list(table_of(draw(result)).groupby("part")))
    assert_array_equal(parts["class"]["probability"], result.probabilities)
    assert_array_equal(parts["training series"]["series"], small.numbers[small.train])
    assert parts["view"]["pull"].sum() == pytest.approx(result.lead)
    assert parts["training series"]["pull"].sum() + parts["baseline"]["pull"].item() == pytest.approx(result.lead)


@checks(figures.witnesses)
def check_witnesses(draw, data):
    result = studies.ballot(small := data("small"))
    by_witness = table_of(draw(result)).groupby("witness", sort=False)
    for each, (name, rows) in zip(result.witnesses, by_witness, strict=True):
        index = small.train[each.series]
        assert name == small.describe(index)
        assert_array_equal(rows["witness value"], small.series[index][each.alignment.path[:, 1]])
        assert rows["share of the difference"].sum() == pytest.approx(1)


@checks(figures.class_shapes, figures.group_shapes)
def check_shapes(draw, data):
    study, column = (
        (studies.typical, "class") if draw is figures.class_shapes else (partial(tsviz.cluster, k=2), "group")
    )
    result = study(data("long"), "euclidean")
    assert_array_equal(table_of(draw(result))["value"], np.concatenate(result.shapes, axis=None))
    assert table_of(draw(result))[column].nunique() == 2


@checks(figures.group_map, figures.evidence, figures.dendrogram)
def check_groups(draw, data):
    result = tsviz.cluster(data("crowded"), "euclidean", 3, "hierarchy", sample=100)
    table = table_of(draw(result))
    if draw is figures.group_map:
        assert_series(table, result.data, np.arange(MANY_SERIES))
        assert_array_equal(table["group"], result.labels)
        assert_array_equal(table["t-SNE 1"].dropna(), result.map[1][:, 0])
    elif draw is figures.evidence:
        assert list(table["gap"]) == [each.gap for each in result.evidence]
    else:
        assert (len(table), table["size"].max()) == (99, 100)


@checks(figures.steadiness, figures.disagreement)
def check_stability(draw, data):
    result = studies.stability(data("small"), ["dtw"])
    table = table_of(draw(result))
    if draw is figures.steadiness:
        assert table.to_dict("records") == result.rows()
    else:
        assert_array_equal(table["group by Default mix"], result.found["Default mix"].labels)


@checks(figures.oddness, figures.odd_ones)
def check_outliers(draw, data):
    result = tsviz.outliers(data("small"))
    scores = table_of(draw(result)).groupby("rank")["score"].first()
    assert_array_equal(scores, np.sort(result.scores)[::-1][: 30 if draw is figures.oddness else 6])


@checks(figures.recording, figures.groups_in_time, figures.odd_in_time)
def check_pieces(draw, data):
    pieces = data("long").cut(500)
    study = {figures.recording: studies.overview, figures.odd_in_time: tsviz.outliers}.get(draw, tsviz.cluster)
    table = table_of(draw(study(pieces)))
    assert set(table["name"]) == set(pieces.names)
    assert len(table) == len(pieces) * (500 if draw is figures.recording else 1)


@checks(figures.places, figures.matches)
def check_matches(draw, data):
    result = studies.recurrences(data("long"), ["dtw"], stretch=(10, 60), k=9)
    by_rank = table_of(draw(result)).groupby("rank")
    assert_array_equal(by_rank["start"].first(), result.of("DTW").starts)
    assert_allclose(by_rank["distance" if draw is figures.places else "cost"].sum(), result.of("DTW").distances)


@checks(figures.lags)
def check_lags(draw, data):
    result = studies.lag(data("long"), ["dtw"], channel=1)
    table = table_of(draw(result))
    assert_array_equal(table["lag (points)"], result.alignments["DTW"].lag)
    assert_array_equal(table["y warped"], result.alignments["DTW"].warped()[1])


@checks(figures.features)
def check_features(draw, data):
    result = studies.summary(data("long"), "spectrum:bands=3000", channel=1)
    table = table_of(draw(result))
    assert np.linalg.norm(table["x"] - table["y"]) == pytest.approx(result.measure(result.pair.x, result.pair.y))


@checks(figures.noise_curves, figures.survival)
def check_curves(draw, data):
    result = tsviz.noise(data("small"), ["euclidean", "dtw"], levels=[17.5, -3], repeats=3)
    table = table_of(draw(result))
    assert list(table["method"]) == ["Euclidean"] * 3 + ["DTW"] * 3
    assert_array_equal(table["level"], [np.nan, 17.5, -3] * 2)
    assert table["level of"][1] == "SNR (dB)"
    for column, summary in ("accuracy", np.mean), ("lowest", np.min), ("highest", np.max):
        assert_allclose(table[column], summary(result.accuracies, axis=2).ravel())


@checks(figures.tuning_curves, figures.tuning_grid)
def check_tuning(draw, data):
    grid = {"epsilon": [0.01, 0.1], "alpha": [0.2, 0, 0.001], "length": [4, 6]}
    result = tsviz.tune([data("small"), data("crowded")], "mpdtw", grid, test=True)
    table = table_of(draw(result)).set_index(["dataset", *grid])
    assert len(table) == 24
    for (row, column), score in np.ndenumerate(result.scores):
        setting = result.settings[column]
        found = table.loc[result.datasets[row], setting.epsilon, setting.alpha, setting.length]
        assert (found["leave-one-out accuracy"], found["test accuracy"]) == (score, result.test_scores[row, column])
        assert found["best on training"] == (setting == result.best)
    assert table["mean leave-one-out accuracy"].max() == pytest.approx(result.accuracy)


@checks(figures.critical_difference)
def check_critical_difference(draw, data):
    result = benchmark()
    accuracies = result.table.set_index("dataset")
    means = dict(zip(accuracies, rankdata(-accuracies, axis=1).mean(axis=0), strict=True))
    table = table_of(draw(result))
    assert len(table) == 14 * 13
    assert_allclose(table["mean rank"], table["method"].map(means))
    assert_allclose(table["against mean rank"], table["against"].map(means))
    assert set(table["p (Holm)"]) == {corrected for _, corrected in result.ranks().p_values.values()}
    assert set(table_of(draw(result, "nemenyi"))["critical difference"]) == {result.ranks().critical_difference}


@checks(figures.scatter)
def check_scatter(draw, data):
    result = benchmark()
    table, accuracies = table_of(draw(result, result.methods[3])), result.table.set_index("dataset")
    assert set(table["against"]) == set(result.methods) - {result.methods[3]}
    for rival, rows in table.groupby("against"):
        expected = accuracies.loc[rows["dataset"], [result.methods[3], rival]]
        assert_array_equal(rows[["accuracy", "against accuracy"]], expected)
        assert set(rows["wins"]) == {(rows["accuracy"] > rows["against accuracy"]).sum()}


@checks(figures.timing)
def check_timing(draw, data):
    table = table_of(draw(benchmark()))
    measured = {(cell.method, cell.dataset, cell.accuracy, cell.seconds) for cell in benchmark().cells}
    assert set(table[["method", "dataset", "accuracy", "seconds"]].itertuples(index=False, name=None)) == measured
    assert_allclose(table["total seconds"], table.groupby("method")["seconds"].transform("sum"))


@pytest.mark.parametrize("name", figures.__all__)
def test_a_figures_csv_holds_its_results_numbers(name, data):
    CHECKS[name](getattr(figures, name), data)
