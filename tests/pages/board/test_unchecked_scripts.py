"""Whatever the scripts that ESLint and tsc skip use from the other scripts must exist."""

import re

import pytest

from tests.support.paths import ROOT

WEB_DIRECTORY = ROOT / "pages" / "board" / "web"
SOURCES = {path.name: path.read_text(encoding="utf-8") for path in WEB_DIRECTORY.glob("*.js")}
UNCHECKED_NAMES = sorted(name for name, source in SOURCES.items() if not source.startswith("// @ts-check"))


def list_exports(source):
    return re.findall(r"^export (?:async )?(?:function|class|const) (\w+)", source, re.MULTILINE)


@pytest.mark.parametrize("script_name", UNCHECKED_NAMES)
def test_imports_exist(script_name):
    imports = re.findall(r'^import { (.*) } from "\./(.*)";', SOURCES[script_name], re.MULTILINE)
    assert len(imports) == SOURCES[script_name].count("\nimport ")
    for names, file_name in imports:
        assert set(names.split(", ")) <= set(list_exports(SOURCES[file_name]))


@pytest.mark.parametrize(("pattern", "file_name"), [(r"\bscene\.(\w+)", "scene.js"), (r"\.steps\.(\w+)", "history.js")])
def test_members_exist(pattern, file_name):
    used = {member for name in UNCHECKED_NAMES for member in re.findall(pattern, SOURCES[name])}
    declared = re.findall(r"^  (?:get )?(\w+)(?: =|\(|;)", SOURCES[file_name], re.MULTILINE)
    assert used
    assert used <= set(declared)
