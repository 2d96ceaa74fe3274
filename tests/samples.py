"""Small seeded datasets."""

import numpy as np

HOSTILE = ("=1+1", "<b>x</b>", "![](x)", "$a_$", "_x", "50%")


def waves(count=24, length=32, classes=("a", "b", "c"), seed=0, channels=None, ragged=False, noise=0.5):
    """Noisy sines whose frequency is the class: (series, labels)."""
    random, series = np.random.default_rng(seed), []
    for index in range(count):
        times = np.linspace(0, 1, length - (random.integers(length // 3) if ragged else 0))
        shape = (len(times),) if channels is None else (channels, len(times))
        wave = np.sin(2 * np.pi * ((1 + 0.4 * (index % len(classes))) * times + 0.2 * random.random()))
        series.append(np.round(wave + noise * random.normal(size=shape), 4))
    return series, [classes[index % len(classes)] for index in range(count)]


def write_rows(path, series, labels=None):
    """One series a row, with a header, as pandas would write it."""
    header = ["label"] * (labels is not None) + [f"t{k}" for k in range(max(map(len, series)))]
    rows = [[f'"{labels[k]}"', *map(str, each)] if labels else list(map(str, each)) for k, each in enumerate(series)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")
    return path


def write_long(path, series, labels):
    """One observation a row, for series of shape (channels, time)."""
    header = ["id", "time", *(f"sensor {chr(97 + k)}" for k in range(len(series[0]))), "class"]
    rows = [
        [f"run{k}", str(t), *("" if v != v else str(v) for v in point), labels[k]]
        for k, each in enumerate(series)
        for t, point in enumerate(each.T)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")
    return path
