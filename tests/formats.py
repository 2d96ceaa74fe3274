"""One small dataset, saved in every format and layout, and as Windows and spreadsheets save it."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
from samples import waves
from scipy.io import savemat

SERIES, LABELS = waves(12, 14, classes=("rest", "läuft", "jump high"))
SERIES = np.array(SERIES) / 3  # numbers that need all their digits


def wide(series=SERIES, labels=LABELS):
    frame = pd.DataFrame([pd.Series(each) for each in series]).add_prefix("t")
    frame.insert(0, "label", labels)
    return frame


def long():
    count, length = SERIES.shape
    columns = {"id": np.repeat([f"s{k}" for k in range(count)], length), "time": np.tile(range(length), count)}
    return pd.DataFrame(columns | {"value": SERIES.ravel(), "class": np.repeat(LABELS, length)})


def dated(pattern):
    return long().assign(
        time=lambda frame: (pd.Timestamp("2024-01-05") + pd.to_timedelta(frame.time, "D")).dt.strftime(pattern)
    )


def csv(frame, **options):
    return frame.to_csv(**{"index": False} | options).encode()


def binary(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def ts(series=SERIES, labels=LABELS):
    rows = (
        ":".join(",".join(map(repr, channel)) for channel in np.atleast_2d(each).tolist()) + f":{label}\n"
        for each, label in zip(series, labels, strict=True)
    )
    return ("@problemName x\n@classLabel true\n@data\n" + "".join(rows)).encode()


def arff():
    header = (
        "@relation x\n"
        + "".join(f"@attribute a{k} numeric\n" for k in range(SERIES.shape[1]))
        + "@attribute target {rest,läuft,'jump high'}\n@data\n"
    )
    return (
        header
        + "".join(
            ",".join(map(repr, each)) + f",'{label}'\n" for each, label in zip(SERIES.tolist(), LABELS, strict=True)
        )
    ).encode()


def tsf():
    rows = (
        f"s{k}:{label}:{','.join(map(repr, each))}\n"
        for k, (each, label) in enumerate(zip(SERIES.tolist(), LABELS, strict=True))
    )
    return ("@attribute series_name string\n@attribute class string\n@data\n" + "".join(rows)).encode()


def with_label_table():
    members = {f"data/run_{k}.csv": csv(pd.DataFrame({"v": each})) for k, each in enumerate(SERIES)}
    table = csv(pd.DataFrame({"id": range(len(LABELS)), "class": LABELS})[::-1])
    return zipped(members | {"data/run_labels.csv": table, "about.txt": "Made up in 2024.\n"})


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return binary(write)


def upload(name, content):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


FILES = {
    "rows.csv": lambda: csv(wide()),
    "index.csv": lambda: csv(wide(), index=True),
    "r.csv": lambda: csv(wide(), index=True, index_label=False, quoting=2),
    "numbered.csv": lambda: csv(wide().set_axis([" CLASS ", *range(14)], axis=1)),
    "id_and_last.csv": lambda: csv(wide().iloc[:, 1:].assign(Label=LABELS).rename_axis("ID"), index=True),
    "odd_name.csv": lambda: csv(wide().rename(columns={"label": "activity"})),
    "bare.tsv": lambda: csv(wide(), sep="\t", header=False),
    "bare_last.csv": lambda: csv(wide().iloc[:, 1:].assign(label=LABELS), header=False),
    "spaces.txt": lambda: csv(wide(), sep=" ", header=False).replace(b" -", b"   -"),
    "padded.csv": lambda: csv(wide()).replace(b",", b" , "),
    "excel.csv": lambda: (
        "Messung 7;;\r\n;;\r\n"
        + wide().to_csv(sep=";", decimal=",", index=False, lineterminator="\n").replace("\n", ";\r\n")
        + ";;\r\n"
    ).encode("cp1252"),
    "unicode.txt": lambda: wide().to_csv(sep="\t", index=False, lineterminator="\r\n").encode("utf-16"),
    "mark.csv": lambda: b"\xef\xbb\xbfsep=,\n" + csv(wide(), quoting=1),
    "mac.csv": lambda: csv(wide(), lineterminator="\r"),
    "settings.csv": lambda: b"Device,X200\nRate,100\n\n" + csv(wide()),
    "units.csv": lambda: csv(long()).replace(b"\n", b"\n,s,mV,\n", 1),
    "sorted_names.csv": lambda: csv(wide().sort_index(axis=1)),
    "decomposed.csv": lambda: csv(long()).replace("ä".encode(), "a\u0308".encode(), 3),
    "remarks.csv": lambda: csv(long().assign(remark=['two\nlines, "quoted"'] + [""] * (SERIES.size - 1))),
    "columns.csv": lambda: csv(pd.DataFrame(SERIES.T, columns=LABELS)),
    "columns_time.csv": lambda: csv(pd.DataFrame(SERIES.T, columns=LABELS).rename_axis("Time (s)")[::-1], index=True),
    "long.csv": lambda: csv(long()),
    "long_by_time.csv": lambda: csv(long().sort_values("time", ascending=False, kind="stable")),
    "long_named.csv": lambda: csv(long().set_axis(["machine", "Timestamp", "rpm", "state"], axis=1)),
    "long_no_time.csv": lambda: csv(long().drop(columns="time")),
    "long_iso.csv": lambda: csv(dated("%Y-%m-%dT%H:%M:%S").sort_values("time", ascending=False, kind="stable")),
    "long_german.csv": lambda: csv(dated("%d.%m.%Y"), sep=";", decimal=","),
    "long_american.csv": lambda: csv(dated("%m/%d/%Y %I:%M %p")),
    "long_pivot.csv": lambda: csv(long().assign(channel="x")),
    "rows.parquet": lambda: binary(wide().to_parquet),
    "long.parquet": lambda: binary(long().set_index(["id", "time"]).to_parquet),
    "lists.parquet": lambda: binary(pd.DataFrame({"label": LABELS, "values": list(SERIES)}).to_parquet),
    "arrays.npz": lambda: binary(lambda file: np.savez(file, X=SERIES, y=LABELS)),
    "rows.xlsx": lambda: binary(lambda file: wide().to_excel(file, index=False, startrow=2, startcol=1)),
    "plain.ts": ts,
    "plain.arff": arff,
    "plain.tsf": tsf,
    "rows.csv.gz": lambda: gzip.compress(csv(wide()), mtime=0),
    "arrays.mat": lambda: binary(lambda file: savemat(file, {"X": SERIES, "y": np.array(LABELS, object)})),
    "label_table.zip": with_label_table,
    "one.zip": lambda: zipped({"../up/rows.csv": csv(wide()), "__MACOSX/._rows.csv": b"\0", "README.txt": b"about"}),
}
