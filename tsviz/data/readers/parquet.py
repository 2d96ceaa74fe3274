"""Parquet files, as frames."""

import numpy as np
import pandas as pd
import pyarrow as pa

from tsviz.data.limits import require_within
from tsviz.data.readers.sources import readable


def parquet_as_frame(content: bytes) -> pd.DataFrame:
    from pyarrow import parquet

    with readable("Parquet"):
        file = parquet.ParquetFile(pa.BufferReader(content))
        require_within("rows", file.metadata.num_rows)
        require_within("values", file.metadata.num_rows * file.metadata.num_columns)
        # Counted by reading, since Arrow aborts the process if asked for a damaged column's metadata.
        # This pass keeps nothing, so a file past the limit is refused before it fills memory.
        lists = [each.name for each in file.schema_arrow if pa.types.is_nested(each.type)]
        size = 0
        for batch in file.iter_batches(256 if lists else 16_384):
            require_within("bytes when unpacked", size := size + batch.nbytes)
        table = file.read()
        table.validate(full=True)
        frame = table.to_pandas()
        if len(lists) == 1:  # a whole series in each cell
            require_within("values", len(frame) * (longest := max(map(len, frame[lists[0]]))))
            padded = np.full((len(frame), longest), np.nan)
            for row, series in zip(padded, frame[lists[0]], strict=True):
                row[: len(series)] = series
            frame = frame.drop(columns=lists).join(pd.DataFrame(padded, index=frame.index))
        return frame
