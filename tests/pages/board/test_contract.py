"""web/contract.d.ts declares every class and key that Python sends."""

import json
import re
import zlib

import pytest

from pages.board import spec
from pages.board.serialization import serialize_figure
from pages.board.wire import WireObject
from tests.support.paths import ROOT

DECLARATIONS = (ROOT / "pages" / "board" / "web" / "contract.d.ts").read_text(encoding="utf-8")
CLASSES = {
    name: value for name, value in vars(spec).items() if isinstance(value, type) and value.__module__ == spec.__name__
}
WIRE_CLASS_NAMES = [name for name, value in CLASSES.items() if issubclass(value, WireObject)]


def parse_interface(name):
    """Return the declared type of each key of interface `name`, including those that it inherits."""
    match = re.search(rf"^interface {name}(?: extends (\w+))? {{(.*?)^}}", DECLARATIONS, re.MULTILINE | re.DOTALL)
    base_name, body = match.groups()
    inherited = parse_interface(base_name) if base_name else {}
    return inherited | dict(re.findall(r"^  (\w+): (.*?);", body, re.MULTILINE))


def test_every_class_is_declared():
    assert set(re.findall(r"^interface (\w+)", DECLARATIONS, re.MULTILINE)) == {*CLASSES, "FigureData"}


@pytest.mark.parametrize("name", WIRE_CLASS_NAMES)
def test_interface_matches_class(name):
    declared = parse_interface(name)
    keys = set(CLASSES[name].get_wire_keys().values())
    if CLASSES[name].wire_kind and "kind" not in keys:
        assert declared.pop("kind") == f'"{CLASSES[name].wire_kind}"'
    assert declared.keys() == keys


def test_figure_interface_matches_serialized_figure():
    assert parse_interface("FigureData").keys() == json.loads(zlib.decompress(serialize_figure(caption=""))).keys()
