"""The studies with the paper's three measures, against the checkout of another release that TSVIZ_BASELINE names."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import Row, ratio_row
from tsviz.data.archive import on_disk

_HERE = Path(__file__).parent
_DATASETS = "GunPoint", "Fish", "FacesUCR"  # small, long, and many series


def _run(checkout: Path | str, dataset: str) -> dict[str, Any]:
    command = sys.executable, _HERE / "study_times.py", on_disk()[dataset]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)}))


def rows() -> Iterator[Row]:
    baseline = os.environ.get("TSVIZ_BASELINE")
    for dataset in _DATASETS:
        if not baseline or dataset not in on_disk():
            print(f"Skipped {dataset}, which needs TSVIZ_BASELINE and the dataset on disk.", file=sys.stderr)
            continue
        before = _run(baseline, dataset)
        for study, (seconds, answer) in _run(_HERE.parent, dataset).items():
            row = ratio_row(f"{study}, {dataset}", seconds, {"baseline": before[study][0]}, 3)
            yield row | {"Same answers": "yes" if answer == before[study][1] else "no"}
