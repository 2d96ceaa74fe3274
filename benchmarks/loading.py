"""Reading large tables, against pandas.read_csv."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import tsviz
from benchmarks.timing import Row, race, walks

# Arrow's memory is invisible to tracemalloc, so a fresh process reports its own high-water mark (Linux only).
_PEAK = """import sys, tsviz, tsviz.data.readers.tables
def peak(): return next(int(line.split()[1]) for line in open('/proc/self/status') if 'VmHWM' in line)
before = peak(); tsviz.load(sys.argv[1]); print((peak() - before) // 1000)"""


def _table(layout: str, megabytes: int) -> pd.DataFrame:
    count = megabytes * (425 if layout == "rows" else 175)
    values = walks(count, 250).round(6)
    classes = np.array(["rest", "walk", "run"])[np.arange(count) % 3]
    if layout == "rows":
        return pd.DataFrame(values).add_prefix("t").assign(label=classes)
    ids, times = np.divmod(np.arange(values.size), 250)
    return pd.DataFrame({"id": ids, "time": times, "value": values.ravel(), "class": classes[ids]})


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for layout in "rows", "long":
            for megabytes in 5, 50:
                _table(layout, megabytes).to_csv(path, index=False)
                work = f"CSV, {layout} layout, {path.stat().st_size / 1e6:.0f} MB"
                row = race(work, partial(tsviz.load, path), {"pandas": partial(pd.read_csv, path)}, 1 / 2)
                peak = subprocess.check_output([sys.executable, "-c", _PEAK, path], text=True)
                yield row | {"Peak memory": f"{peak.strip()} MB"}
