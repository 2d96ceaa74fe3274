"""The result files of the 2017 and 2023 bake-offs: one for each method, downloaded once and then kept."""

import io
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsviz.data import archive
from tsviz.data.download import RESULTS_SITE, DownloadError, download
from tsviz.files import make_folder, write_whole

ByDataset = dict[str, np.ndarray]  # an accuracy for each resample, the archive's own split first


@dataclass(frozen=True)
class _BakeOff:
    folder: str
    file_ending: str
    has_header: bool
    datasets_in_aeon: str  # the name of aeon's list of them
    methods: tuple[str, ...]


_BAKE_OFFS = {
    "bakeoff2017": _BakeOff(
        folder="Bakeoff2017",
        file_ending=".csv",
        has_header=False,
        datasets_in_aeon="univariate2015",
        methods=(
            "ACF", "BOSS", "CID_DTW", "CID_ED", "DDTW_R1_1NN", "DDTW_Rn_1NN", "DTW_F", "EE", "ERP_1NN",
            "Euclidean_1NN", "FlatCOTE", "FS", "LCSS_1NN", "LPS", "LS", "MSM_1NN", "PS", "RotF", "SAXVSM", "ST",
            "TSBF", "TSF", "TWE_1NN", "WDDTW_1NN", "WDTW_1NN",
        ),
    ),
    "bakeoff2023": _BakeOff(
        folder="Bakeoff2023",
        file_ending="_TESTFOLDS.csv",
        has_header=True,
        datasets_in_aeon="univariate_equal_length",
        methods=(
            "Arsenal", "BOSS", "CIF", "CNN", "Catch22", "DrCIF", "EE", "FreshPRINCE", "HC1", "HC2", "Hydra-MR",
            "Hydra", "InceptionT", "Mini-R", "MrSQM", "Multi-R", "PF", "RDST", "RISE", "ROCKET", "RSF", "RSTSF",
            "ResNet", "STC", "ShapeDTW", "Signatures", "TDE", "TS-CHIEF", "TSF", "TSFresh", "WEASEL-D", "WEASEL",
            "cBOSS", "1NN-DTW",
        ),
    ),
}  # fmt: skip


def accuracies_by_method(name: str) -> dict[str, ByDataset]:
    bake_off = _BAKE_OFFS[name]
    return {method: _accuracies(bake_off, method + bake_off.file_ending) for method in bake_off.methods}


def _accuracies(bake_off: _BakeOff, file_name: str) -> ByDataset:
    kept = archive.downloads_folder().with_name("published") / bake_off.folder / file_name
    with suppress(OSError, ValueError):  # a copy that is missing or damaged is fetched anew
        return _parsed(bake_off, kept.read_bytes())
    make_folder(kept.parent)
    content = download(f"{RESULTS_SITE}/results/PublishedResults/{bake_off.folder}/{file_name}")
    try:
        accuracies = _parsed(bake_off, content)
    except ValueError as error:
        raise DownloadError(
            f"the reply for {file_name} is not a whole table of accuracies",
            "Sign in if your network asks for that, and try again",
        ) from error
    write_whole(kept, content, durable=True)
    return accuracies


def _parsed(bake_off: _BakeOff, content: bytes) -> ByDataset:
    if _stops_within_a_row(content):
        raise ValueError("the last row is incomplete")
    table = pd.read_csv(io.BytesIO(content), header=0 if bake_off.has_header else None)
    rows: ByDataset = {}
    for dataset, accuracies in zip(table.iloc[:, 0], table.iloc[:, 1:].to_numpy(float), strict=True):
        rows.setdefault(dataset, accuracies)
    wanted = {name: rows[name] for name in archive.aeon_tables()[bake_off.datasets_in_aeon] if name in rows}
    if not wanted:
        raise ValueError("no row is one of the bake-off's datasets")
    return wanted


def _stops_within_a_row(content: bytes) -> bool:
    """These files have no checksums, and HTTP notices a cut only when the server has stated a length."""
    rows = content.splitlines()
    return len(rows) < 2 or (not content.endswith((b"\n", b"\r")) and rows[-1].count(b",") < rows[0].count(b","))
