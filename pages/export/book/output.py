"""Write the book's files, without overwriting a file that the user created or edited."""

import hashlib
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from pathlib import Path

from pages.export.atomic_write import write_files

# The first line of each file. Its checksum tells a later export whether the rest has been edited.
HEADER_PREFIX = "Written by knn-lab export, format 2, checksum"
LEGACY_HEADER_PREFIX = "Written by knn-lab export, which will replace this file."  # format 1, with no checksum
COMMENT_FORMATS = {".html": "<!-- {} -->\n", ".js": "// {}\n", ".css": "/* {} */\n"}
MAX_NAMES_IN_MESSAGE = 5


class FileState(Enum):
    REPLACEABLE = auto()  # absent, empty or unedited
    LEGACY = auto()
    EDITED = auto()
    FOREIGN = auto()


def _compute_checksum(content: bytes) -> str:
    """Return a checksum that ignores line endings, because Git converts them on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _add_header(suffix: str, body: bytes) -> bytes:
    return COMMENT_FORMATS[suffix].format(f"{HEADER_PREFIX} {_compute_checksum(body)}").encode() + body


def _get_state(path: Path) -> FileState:
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return FileState.FOREIGN
    if not path.exists() or not (content := path.read_bytes()):
        return FileState.REPLACEABLE
    content = content.replace(b"\r\n", b"\n")
    header, _, body = content.partition(b"\n")
    if HEADER_PREFIX.encode() in header:
        return FileState.REPLACEABLE if content == _add_header(path.suffix, body) else FileState.EDITED
    return FileState.LEGACY if LEGACY_HEADER_PREFIX.encode() in header else FileState.FOREIGN


def _format_names(names: list[str]) -> str:
    return ", ".join(names[:MAX_NAMES_IN_MESSAGE]) + (" and more" if len(names) > MAX_NAMES_IN_MESSAGE else "")


def check_conflicts(output_directory: Path, names: Iterable[str], force: bool = False) -> None:
    """Raise ValueError if one of `names` is not an exported file, or has been edited and `force` is false."""
    states = {name: _get_state(output_directory / name) for name in names}
    parents = sorted({(output_directory / name).parent for name in states})
    foreign = [str(parent) for parent in parents if parent.exists() and not parent.is_dir()]
    foreign += [name for name, state in states.items() if state is FileState.FOREIGN]
    if foreign:
        raise ValueError(
            f"Nothing was written, because these paths were not created by an export: {_format_names(foreign)}. "
            "Move them, or choose another directory."
        )
    edited = [name for name, state in states.items() if state is FileState.EDITED]
    if edited and not force:
        raise ValueError(
            f"Nothing was written, because these exported files have been edited: {_format_names(edited)}. "
            "Move them, choose another directory, or pass --force to discard the edits."
        )


def write_book(output_directory: Path, files: Mapping[str, str], force: bool = False) -> Path | None:
    """Write `files`, a mapping from relative path to text, and return the backup directory if one was needed.

    An edit to a legacy file cannot be detected, so each one that differs from its replacement is backed up.
    """
    check_conflicts(output_directory, files, force)
    backups = {}
    for name, text in files.items():
        if _get_state(output_directory / name) is FileState.LEGACY:
            content = (output_directory / name).read_bytes()
            if content.partition(b"\n")[2] != text.encode():
                backups[name] = content
    # Named by its contents, so that a retry reuses it and a different backup never overwrites it.
    backup_directory = output_directory / f"backup-{_compute_checksum(b''.join(backups.values()))[:8]}"
    contents = {backup_directory / name: content for name, content in backups.items()}
    contents |= {output_directory / name: _add_header(Path(name).suffix, text.encode()) for name, text in files.items()}
    for path in contents:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_files(contents)
    return backup_directory if backups else None
