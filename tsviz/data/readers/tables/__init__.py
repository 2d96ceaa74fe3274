"""Tables: one step proposes readings and weighs them against the data, and one applies a reading."""

import re
from pathlib import PurePosixPath

import pandas as pd

from tsviz.data.options import Reading
from tsviz.data.raw import Raw
from tsviz.data.readers.tables import layouts
from tsviz.data.readers.tables.table import Table, of_frame, of_text

__all__ = ["Table", "of_text", "read_frame", "read_text"]


def read_text(text: str, path: PurePosixPath, reading: Reading, one_series: bool = False) -> Raw:
    """With `one_series`, the file is one of many that each hold a series."""
    archive_file = bool(re.search("_(TRAIN|TEST)$", path.stem))
    table = of_text(text, reading, archive_file)
    table.class_first, table.archive_file = archive_file or path.suffix in (".tsv", ".txt"), archive_file
    return layouts.one_series(table, reading) if one_series else layouts.interpret(table, reading)


def read_frame(frame: pd.DataFrame, reading: Reading, one_series: bool = False) -> Raw:
    table = of_frame(frame)
    return layouts.one_series(table, reading) if one_series else layouts.interpret(table, reading)
