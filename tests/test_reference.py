"""Every public name has a docstring that lists its parameters, and an example that runs and prints what it says."""

import doctest
import inspect
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pytest

import tsviz
from tsviz import cli
from tsviz.data.dataset import STEPS

METHODS = {tsviz.Dataset: [*STEPS, "window", "times_of"], tsviz.Model: ["predict", "predict_proba", "label", "explain"]}
NAMES = {module: module.__all__ for module in (tsviz, tsviz.studies, tsviz.figures)} | METHODS
EVERYTHING = [getattr(owner, name) for owner, names in NAMES.items() for name in names]
PUBLIC = list(dict.fromkeys(filter(callable, EVERYTHING)))
NEVER_CALLED = tsviz.Alignment, tsviz.Classifier, tsviz.Dataset, tsviz.InputError, tsviz.Measure, tsviz.Model


def name_of(item):
    return f"{item.__module__}.{item.__qualname__}".removeprefix("tsviz.")


@pytest.mark.parametrize("item", [each for each in PUBLIC if each not in NEVER_CALLED], ids=name_of)
def test_parameters_are_listed_and_typed(item):
    is_measure = inspect.isclass(item) and issubclass(item, tsviz.Measure)
    signature = inspect.signature(item.__init__ if is_measure else item)
    parameters = [each for each in signature.parameters.values() if each.name != "self"]
    listed = re.findall(r"^\**(\w+) : ", inspect.getdoc(item), re.MULTILINE)
    assert listed == [each.name for each in parameters]
    assert [each.name for each in parameters if each.annotation in (Any, each.empty)] == []


@pytest.mark.parametrize("item", PUBLIC, ids=name_of)
def test_example(item, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"# from: tsviz (.*)", item.__doc__):
        with suppress(SystemExit):
            cli.main(command.split())
    names = {"tsviz": tsviz, "np": np, "__name__": "__main__"}
    examples = doctest.DocTestParser().get_doctest(item.__doc__, names, name_of(item), None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(examples)
    assert attempted and not failed


def test_a_notebook_shows_the_sentence_and_the_table_with_text_as_text():
    data = tsviz.load(np.arange(24.0).reshape(8, 3), labels=["<b>a</b>", "b"] * 4, name="<i>Pumps</i>")
    result = tsviz.studies.overview(data)
    shown = result._repr_html_()
    assert shown.startswith("<p>&lt;i&gt;Pumps") and "<td>&lt;b&gt;a&lt;/b&gt;</td>" in shown
    assert "<b>" not in shown and "<i>" not in shown
    assert repr(result) == f"<Overview: {result.sentence()}>"
