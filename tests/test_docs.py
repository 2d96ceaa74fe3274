"""The docs' examples run, and their links lead somewhere."""

import os
import re
import shlex
from pathlib import Path

import pytest

from tsviz import cli

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(doc):
    return re.findall(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", doc.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("doc", list(filter(blocks, DOCS)), ids=lambda doc: doc.name)
def test_examples(doc, tmp_path, monkeypatch):
    """A block with a title is a file. Commands in sh blocks start servers or run long, so they are only parsed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(os.environ, "TSVIZ_PLUGINS", "")
    names = {}
    for language, title, text in blocks(doc):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(text, names)
        for arguments in map(shlex.split, re.findall(r"^tsviz (.*)", text, re.MULTILINE)):
            if language == "console":
                with pytest.raises(SystemExit) as stopped:
                    cli.main(arguments)
                assert not stopped.value.code, arguments
            else:
                name, *rest = ["app", *arguments] if arguments[0].startswith("-") else arguments
                assert not cli.commands.commands[name].make_context(name, rest).params.get("streamlit_options")


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links(doc):
    targets = re.findall(r"\]\(([^)#]+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []
