from urllib.parse import unquote

import pytest

from pages.export.book.bundler import build_import_map


def bundle_sources(directory, sources):
    """Write `sources`, bundle them from main.js, and return the bundled source of each specifier."""
    for name, source in sources.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(source)
    import_map = build_import_map(directory / "main.js", directory)
    return {specifier: unquote(url.partition(",")[2]) for specifier, url in import_map.items()}


def test_repeated_file_names_stay_distinct(tmp_path):
    sources = {
        "main.js": 'import { a } from "./a/util.js"; import { b } from "./b/util.js";',
        "a/util.js": "export const a = 1;",
        "b/util.js": 'export { a as b } from "../a/util.js";',
    }
    assert bundle_sources(tmp_path, sources) == {
        "knn/main.js": 'import { a } from "knn/a/util.js"; import { b } from "knn/b/util.js";',
        "knn/a/util.js": "export const a = 1;",
        "knn/b/util.js": 'export { a as b } from "knn/a/util.js";',
    }


@pytest.mark.parametrize("statement", ['import "{}";', "import a from '{}';", 'await import("{}");'])
def test_import_form_is_rewritten(tmp_path, statement):
    modules = bundle_sources(tmp_path, {"main.js": statement.format("./a.js"), "a.js": "", "unused.js": ""})
    assert modules == {"knn/main.js": statement.format("knn/a.js"), "knn/a.js": ""}


def test_import_cycle_terminates(tmp_path):
    assert len(bundle_sources(tmp_path, {"main.js": 'import "./a.js";', "a.js": 'import "./main.js";'})) == 2


def test_missing_module_raises(tmp_path):
    with pytest.raises(ValueError, match=r"main\.js imports './absent\.js'"):
        bundle_sources(tmp_path, {"main.js": 'import "./absent.js";'})
