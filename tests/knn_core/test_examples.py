"""The examples in the docstrings and in docs/core.md run."""

import doctest
import pkgutil
import re
from importlib import import_module

import pytest

import knn_core
from tests.support.paths import ROOT

MODULES = [knn_core, *(import_module(info.name) for info in pkgutil.walk_packages(knn_core.__path__, "knn_core."))]
DOCTESTS = [test for module in MODULES for test in doctest.DocTestFinder().find(module) if test.examples]
MANUAL_EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "core.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("test", DOCTESTS, ids=lambda test: test.name)
def test_docstring_example(test):
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.parametrize("name", knn_core.__all__)
def test_public_name_has_an_example(name):
    assert ">>>" in getattr(knn_core, name).__doc__


@pytest.mark.parametrize("code", MANUAL_EXAMPLES, ids=range(len(MANUAL_EXAMPLES)))
def test_manual_example(code):
    namespace = {}
    exec(code, namespace)
    assert "KNNClassifier" in namespace
