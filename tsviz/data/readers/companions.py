"""What comes beside the series in a folder: notes in prose, and a table of each file's class."""

import re
from collections import Counter

from tsviz.conversion import CLASS_NAMES
from tsviz.data.options import NONE, Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.readers.sources import File, content_of
from tsviz.data.readers.text import decode

_LABEL_TABLE = re.compile(rf"(.*[\W_])?({'|'.join(CLASS_NAMES)}|metadata|annotations)", re.IGNORECASE)
_ROW_OF_DATA = re.compile(rb"(?m)[,;\t|] *[-+.]?\d[^ ]*\s*$|^[-+.\deE,;:/\s]*\d\s*$|\0")


def without_prose(files: list[File], notes: list[str]) -> list[File]:
    """A text file among others like it is never left out: it is a series, even if a damaged one."""
    alike = Counter((file.path.parent, file.suffix) for file in files)
    texts = [file for file in files if file.suffix in (".txt", "") and alike[file.path.parent, file.suffix] == 1]
    prose = [file for file in texts if not _LABEL_TABLE.fullmatch(file.path.stem) and len(files) > 1]
    prose = [
        file
        for file in prose
        if file.size < 100_000
        and not any(map(_ROW_OF_DATA.search, (line[-200:] for line in content_of(file).splitlines())))
    ]
    notes += [f"{file.path} holds no rows of numbers, and was left out." for file in prose]
    return [file for file in files if file not in prose] or files


def label_table(files: list[File]) -> File | None:
    found = [file for file in files if _LABEL_TABLE.fullmatch(file.path.stem)]
    return found[0] if len(found) == 1 and found[0].suffix in (".csv", ".tsv", ".txt") else None


def classes_of(files: list[File], table_file: File, reading: Reading) -> list[str]:
    """The table names each file by its path, its name, or the number in its name."""
    from tsviz.data.readers import tables

    table = tables.of_text(decode(content_of(table_file), reading.encoding), Reading(header="no"))
    columns = [table.text(k) for k in range(len(table.names))]
    paths = [file.path for file in files]
    numbers = [re.sub(r".*?0*(\d+)\D*$", r"\1", path.stem) for path in paths]
    namings = [list(map(str, paths)), [path.name for path in paths], [path.stem for path in paths], numbers]
    without = Answer("Read without this table", {"label": NONE})
    for keys, column in ((keys, column) for keys in namings for column in columns):
        row_of = {re.sub(r"^0+(?=\d+$)", "", cell) if keys is numbers else cell: k for k, cell in enumerate(column)}
        if len(row_of) == len(column) and len(set(keys)) == len(keys) and row_of.keys() >= set(keys):
            break
    else:
        raise Question(
            "It seems to list the classes, but no column of it names each of the other files once.", [without]
        )
    others = {each[0].lower(): each for each in columns if each is not column}
    named = [name for name in others if name in ([reading.label.lower()] if reading.label else CLASS_NAMES)]
    if len(found := named or list(others)) != 1 or (reading.label and not named):
        answers = [Answer(f"Classes from {name}", {"label": name}) for name in found]
        raise Question("Which of its columns holds the class?", [*answers, without])
    return [others[found[0]][row_of[key]] for key in keys]
