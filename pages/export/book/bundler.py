"""Bundle ES modules as an import map, because browsers do not load module files from a `file:` URL."""

import re
from pathlib import Path
from urllib.parse import quote

# The relative specifier in `from "./a.js"`, `import "./a.js"` or `import("./a.js")`.
RELATIVE_IMPORT_PATTERN = re.compile(r"""\b(?:from |import |import\()["'](\.{1,2}/[^"']+)["']""")


def build_import_map(entry_path: Path, root_directory: Path) -> dict[str, str]:
    """Return a data URL for the module at `entry_path` and for every module that it imports, directly or not.

    Each key is "knn/" followed by the module's path relative to `root_directory`, and the modules' relative imports
    are rewritten to those keys. Raise ValueError if an imported module does not exist.
    """

    def get_specifier(path: Path) -> str:
        return f"knn/{path.relative_to(root_directory.resolve()).as_posix()}"

    import_map = {}
    pending_paths = [entry_path.resolve()]
    while pending_paths:
        path = pending_paths.pop()
        if get_specifier(path) in import_map:
            continue
        source = path.read_text(encoding="utf-8")
        for relative_specifier in sorted(set(RELATIVE_IMPORT_PATTERN.findall(source))):
            imported_path = (path.parent / relative_specifier).resolve()
            if not imported_path.is_file():
                raise ValueError(f"{path} imports {relative_specifier!r}, which does not exist.")
            pending_paths.append(imported_path)
            source = re.sub(f"(?<=[\"']){re.escape(relative_specifier)}(?=[\"'])", get_specifier(imported_path), source)
        import_map[get_specifier(path)] = "data:text/javascript;charset=utf-8," + quote(source)
    return import_map
