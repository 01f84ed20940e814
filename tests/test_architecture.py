"""The import rules that docs/architecture.md states."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support.paths import ROOT

BASE = {"state", "board", "workers", "text"}
CONTENT = {"course", *BASE}
# Every package may also import itself and, except for the last two, knn_core.
ALLOWED_IMPORTS = {
    "cli": {"export", "streamlit_adapter"},
    "views": {"ui", "streamlit_adapter", "export", "classroom", "playground", *CONTENT},
    "server": {"streamlit_adapter", "classroom", "playground", *CONTENT},
    "ui": {"streamlit_adapter", "classroom", *CONTENT},
    "export": CONTENT,
    "classroom": CONTENT,
    "playground": CONTENT,
    "course": BASE,
    "state": {"board"},
    "board": set(),
    "text": set(),
    "streamlit_adapter": set(),
    "workers": set(),
}
STANDALONE_PACKAGES = {"streamlit_adapter", "workers"}
PUBLIC_STREAMLIT_USERS = {"views", "ui"}
STREAMLIT_SELECTOR = re.compile(r"data-test|st-key-|\.st[A-Z]")
UNCHECKED_SCRIPTS = re.search(r'UNCHECKED =\s*"(.*?)"', (ROOT / "eslint.config.js").read_text(encoding="utf-8"))[
    1
].split()
MODULE_FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for directory in ("pages", "knn_core")
    for file in (ROOT / directory).rglob("*.py")
}


def list_imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in MODULE_FILES or node.module == "streamlit" else node.module for name in names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module: set(list_imports(file)) for module, file in MODULE_FILES.items()}


def get_package(module):
    top_level, *rest = module.split(".")
    return rest[0] if top_level == "pages" and rest else top_level


def find_imports(package, predicate):
    """Return the (module, imported module) pairs in `package` whose imported module meets `predicate`."""
    modules = [module for module in IMPORTS if get_package(module) == package]
    return [(module, imported) for module in modules for imported in IMPORTS[module] if predicate(imported)]


def test_pages_has_only_the_listed_packages():
    assert {get_package(module) for module in MODULE_FILES} == {"knn_core", "pages", *ALLOWED_IMPORTS}


def test_imports_have_no_cycle():
    graph = {module: imports & MODULE_FILES.keys() for module, imports in IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULE_FILES)


@pytest.mark.parametrize("package", ALLOWED_IMPORTS)
def test_package_imports_only_lower_layers(package):
    allowed = {package, *ALLOWED_IMPORTS[package]} | (set() if package in STANDALONE_PACKAGES else {"knn_core"})
    assert find_imports(package, lambda name: name in MODULE_FILES and get_package(name) not in allowed) == []


def test_core_does_not_import_the_app():
    assert find_imports("knn_core", lambda name: name.partition(".")[0] in ("pages", "streamlit")) == []


@pytest.mark.parametrize("package", sorted(ALLOWED_IMPORTS.keys() - {"streamlit_adapter"}))
def test_only_the_adapter_imports_streamlit_internals(package):
    allowed = {"streamlit"} if package in PUBLIC_STREAMLIT_USERS else set()
    assert find_imports(package, lambda name: get_package(name) == "streamlit" and name not in allowed) == []


def test_only_the_adapter_selects_streamlit_markup():
    files = [file for file in (ROOT / "pages").rglob("*") if file.suffix in (".py", ".js", ".css", ".html")]
    checked = [file for file in files if file.suffix != ".js" or file.stem not in UNCHECKED_SCRIPTS]
    selecting = [file for file in checked if STREAMLIT_SELECTOR.search(file.read_text(encoding="utf-8"))]
    assert [file.name for file in selecting if "streamlit_adapter" not in file.parts] == []


def test_no_lesson_imports_another():
    def get_lesson(module):
        return match[1] if (match := re.match(r"pages\.course\.lessons\.(\w+)\.", module)) else None

    for module in filter(get_lesson, IMPORTS):
        assert set(map(get_lesson, IMPORTS[module])) <= {None, get_lesson(module)}, module


def test_worker_modules_load_without_streamlit():
    code = "import sys, pages.course.registry, pages.views.lab.column_summary; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).strip() == "False"


def test_by_hand_is_not_imported():
    assert [module for module in IMPORTS if "knn_core.by_hand" in IMPORTS[module]] == []
