"""Times, cuts and lags."""

import io

import numpy as np
import pandas as pd
import pytest

import tsviz
from tsviz import figures, studies
from tsviz.classifiers import ridge
from tsviz.data.cutting import period_of, proposed_cut
from tsviz.export import render
from tsviz.kinship import related


def hourly(days=10, start="2024-03-01 00:00", **options):
    stamps = pd.date_range(start, periods=24 * days, freq="h", **options)
    noise = np.random.default_rng(0).normal(size=len(stamps)) / 20
    return pd.Series(np.sin(stamps.hour.to_numpy() * np.pi / 12) + noise, stamps.rename("time"), name="load")


def as_file(frame, **options):
    file = io.BytesIO(frame.to_csv(**options).encode())
    file.name = "log.csv"
    return file


def in_parts(series):
    stamps = series.index
    return pd.DataFrame(
        {"year": stamps.year, "month": stamps.month, "day": stamps.day, "hour": stamps.hour, "load": series}
    )


WRITINGS = {
    "in memory": lambda series: series,
    "ISO": as_file,
    "backwards": lambda series: as_file(series[::-1]),
    "with an offset": lambda series: as_file(series.tz_localize("Asia/Tokyo")),
    "day first": lambda series: as_file(series, date_format="%d/%m/%Y %H:%M"),
    "in parts": lambda series: as_file(in_parts(series), index=False),
    "date and clock": lambda series: as_file(
        pd.DataFrame({"date": series.index.date, "time": series.index.time, "load": series}), index=False
    ),
}


@pytest.mark.parametrize("writing", WRITINGS)
def test_days_start_at_the_local_midnight_however_time_is_written(writing):
    series = hourly(start="2024-03-08 20:00")
    data = tsviz.load(WRITINGS[writing](series), cut="1D")
    assert list(data.names) == [f"2024-03-{day:02}" for day in range(9, 18)]
    np.testing.assert_allclose(data.series, series.to_numpy()[4:-20].reshape(9, 24))
    assert data.times_of(1)[2] == np.datetime64("2024-03-10T02:00")
    assert "Left out 2 incomplete pieces, from 2024-03-08 20:00, 2024-03-18 00:00." in data.notes


def test_dates_that_read_two_ways_are_not_guessed():
    data = tsviz.load(as_file(hourly(5), date_format="%d/%m/%Y %H:%M"))
    assert data.times is None
    assert "day or the month first" in data.notes[0]


def test_an_even_grid_does_not_pass_off_a_gap_as_a_day():
    series = hourly().drop(pd.date_range("2024-03-03 22:00", periods=28, freq="h"))
    data = tsviz.load(as_file(series), even=True)
    np.testing.assert_allclose(data.series[0], series.asfreq("h").interpolate())
    for each in data, tsviz.load(as_file(series)):
        assert [int(name[8:10]) for name in each.cut("day").names] == [1, 2, 3, 5, 6, 7, 8, 9, 10]


def test_weeks_years_and_durations():
    data = tsviz.load(hourly(800, "2023-01-01"))
    assert (data.cut("1W").names[0], list(data.cut("1Y").names)) == ("2023-01-02", ["2023-01-01", "2024-01-01"])
    assert data.cut("2D", "1D").series[1].tolist() == data.series[0, 24:72].tolist()
    assert data.cut("1D").window("6h") == data.cut("1D").window(6) == 0.25
    assert proposed_cut(data.collection, data.times) == ("1D", "days")
    with pytest.raises(tsviz.InputError, match="no dates"):
        tsviz.load(data.series, cut="1D")


def test_beats_on_a_wandering_baseline_are_cut_at_their_peaks(random):
    beats, points = np.cumsum(random.integers(90, 111, 60)), np.arange(6200)
    values = 2 * np.sin(points / 250) + 2 * np.exp(-(((points[:, None] - beats) / 3) ** 2)).sum(axis=1)
    data = tsviz.load([values], cut="peaks")
    assert 90 <= data.collection.length <= 110
    assert (data.pieces.spans[:, 0] + data.collection.length // 3).tolist() == beats.tolist()
    assert period_of(random.normal(size=5000)) is None


@pytest.mark.parametrize("states", [[0, 1, 0, 2], ["sit", "walk", "sit", "run"]])
def test_a_label_column_gives_cuts_and_classes(states):
    frame = hourly(10).to_frame().assign(state=np.repeat(states, [50, 90, 40, 60]))
    data = tsviz.load(as_file(frame[::-1]), cut="state")
    assert (list(data.labels), list(data.collection.lengths)) == (list(map(str, states)), [50, 90, 40, 60])


def test_overlapping_pieces_are_never_neighbours_nor_on_both_sides(random):
    data = tsviz.load([random.normal(size=600).cumsum()], cut=40, step=5)
    spans = data.pieces.spans
    data = data.with_classes(np.arange(len(data)) // 3 % 2)
    for each in data, data.reshuffled(3), data.sampled(60):
        assert len(each.train) > len(each.test) > 10
        assert not related(each.pieces.spans[each.train, None], each.pieces.spans[each.test]).any()
    distances = np.sqrt(tsviz.pairwise(data.series, None, "dtw"))
    distances[np.abs(spans[:, None, 0] - spans[:, 0]) < 40] = np.inf
    np.testing.assert_allclose(tsviz.outliers(data, "dtw", neighbours=1).scores, distances.min(axis=1))
    mapped = tsviz.embed(data, "dtw", "mds").maps["DTW"]
    assert mapped.neighbours(np.arange(len(data)), 1)[:, 0].tolist() == distances.argmin(axis=1).tolist()
    guesses = data.codes[data.train][distances[np.ix_(data.train, data.train)].argmin(axis=1)]
    assert tsviz.tune(data, "dtw", {"window": [1]}).scores[0, 0] == (guesses == data.codes[data.train]).mean()


def test_vote_leaves_out_all_that_a_piece_overlaps(random):
    features, targets = random.normal(size=(30, 4)), random.normal(size=(30, 2))
    targets, spans = targets - targets.mean(axis=0), np.arange(30)[:, None] + [0, 3]
    alone = np.c_[np.arange(30), np.arange(1, 31)]
    alone[8:13] = 8, 13
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ridge, "_PENALTIES", np.array([1.0]))
        before, grouped = (
            ridge.fit_ridge(features @ features.T, np.arange(30), targets, each) for each in (spans, alone)
        )
    np.testing.assert_allclose(before.held_out[10], grouped.held_out[10])


def test_a_saved_model_cuts_new_recordings():
    days = tsviz.load(as_file(hourly(12)), cut="1D")
    model = tsviz.open_model(io.BytesIO(render(tsviz.fit(days.with_classes(["a", "b"] * 6), "dtw"), "tsviz")))
    assert list(model.label(as_file(hourly(2, "2025-05-05"))).table["name"]) == ["2025-05-05", "2025-05-06"]


def test_a_copy_stamped_an_hour_later_lags_by_sixty_minutes():
    x = hourly(3).set_axis(pd.date_range("2024-03-01", periods=72, freq="10min", name="time"))
    y = x.shift(freq="60min")
    found = tsviz.align(x, y, "dtw")
    assert (found.lag == np.timedelta64(60, "m")).all()
    np.testing.assert_array_equal(found.warped(), x)
    files = [as_file(x), as_file(y)]
    files[1].name = "log2.csv"
    result = studies.lag(files, ["mpdtw"])
    assert "in minutes, is 60 under MPDTW" in result.sentence()
    table = pd.read_csv(io.BytesIO(render(figures.lags(result), "csv")))
    assert (list(table["lag (minutes)"]), table["x at"][1]) == ([60] * 72, "2024-03-01 00:10")
    assert figures.lags(result).layout.xaxis.title.text == "Time, from 2024-03-01, in x"


@pytest.mark.parametrize("measure", ["dtw", "mpdtw", "shapedtw"])
def test_a_varying_delay_is_recovered(measure, random):
    points = np.arange(1000.0)
    delay = 15 * np.sin(points * np.pi / 333)
    x = np.convolve(random.normal(size=1020), np.hanning(21), "valid") / 2.7
    y = np.interp(points, points + delay, x) + random.normal(size=1000) / 30
    assert np.abs(tsviz.align(x, y, measure).lag - delay).mean() < 2


def test_free_ends_align_only_what_both_have(random):
    whole = random.normal(size=500)
    for x, y, shift in (whole[:400], whole[150:], -150), (whole[100:300], whole, 100):
        found = tsviz.align(x, y, "dtw", free_ends=True)
        assert found.distance_per_step == 0
        np.testing.assert_array_equal(found.lag, np.where(np.arange(len(x)) + shift >= 0, shift, np.nan))


def test_a_spike_among_millions_of_points_is_drawn():
    values = np.zeros(3_000_000)
    values[1_234_567] = 7
    (trace,) = figures.recording(studies.overview([values])).data
    assert len(trace.x) < 2100
    assert trace.x[trace.y.argmax()] == 1_234_567
    with pytest.raises(tsviz.InputError, match="cut it"):
        tsviz.embed([values] * 3, "dtw")


def test_a_window_is_a_share_a_number_of_points_or_a_duration(random):
    data = tsviz.load(pd.DataFrame(random.normal(size=(100, 2)), pd.date_range("2024", periods=100, freq="10min")))
    compared = tsviz.studies.compare(data, ["dtw:window=2h", "msm:window=7,c=2", "erp:window=1", "adtw:window=0.3"])
    assert [each.window for each in compared.measures.values()] == [0.12, 0.07, 1, 0.3]
    assert tsviz.studies.lag(data, ["dtw"], greatest_lag="30min").measures.popitem()[1].window == 0.03


def test_a_model_that_was_cut_by_a_label_channel_takes_recordings_with_and_without_it(random):
    state = np.repeat(np.arange(12) % 2, 20)
    recording = np.array([state * 5 + random.normal(size=240) / 9, random.normal(size=240) / 9, state])[None]
    model = tsviz.fit(tsviz.load(recording).cut("channel 2"), "dtw")
    assert model.predict(recording).tolist() == ["0", "1"] * 6
    assert model.predict(recording[:, :2, 20:40]).tolist() == ["1"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ts", "@timeStamps true\n@classLabel false\n@data\n(2024-01-15,1),(2024-02-15,2),(2024-03-15,4)"),
        (
            "a.tsf",
            "@attribute n string\n@attribute start_timestamp date\n"
            "@frequency monthly\n@data\nT:2024-01-15 00-00-00:1,2,4",
        ),
    ],
)
def test_tagged_files_keep_their_times(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    data = tsviz.load(tmp_path / name)
    assert [data.moment(0, point) for point in range(3)] == ["2024-01-15", "2024-02-15", "2024-03-15"]


def test_a_bundled_recording_loads_by_name():
    assert tsviz.load("InternalBleeding").series.shape == (1, 7501)


@pytest.mark.parametrize("written", ["%d %b %Y %H:%M:%S", "%b %d %Y %H:%M", "%d %B %Y %I:%M %p"])
@pytest.mark.parametrize("separator", ",;\t")
def test_spaces_in_dates_do_not_separate_columns(written, separator, tmp_path):
    stamps = pd.date_range("2014-07-01", periods=60, freq="30min", name="timestamp")
    pd.Series(np.arange(60) % 7, stamps, name="value").to_csv(tmp_path / "a.csv", sep=separator, date_format=written)
    data = tsviz.load(tmp_path / "a.csv")
    assert data.series.tolist() == [(np.arange(60) % 7).tolist()]
    assert data.moment(0, 3) == "2014-07-01 01:30"


def test_the_lag_says_when_the_measures_disagree(random):
    walk = random.normal(size=420).cumsum()
    x, y = walk[20:], walk[:-20]
    agreed = tsviz.studies.lag(tsviz.load([x, y]), ["dtw", "ddtw"])
    assert [row["median lag"] for row in agreed.rows()] == [20, 20]
    assert "disagree" not in agreed.sentence()
    assert "disagree" in tsviz.studies.lag(tsviz.load([x, y]), ["dtw", "dtw:window=0"]).sentence()
