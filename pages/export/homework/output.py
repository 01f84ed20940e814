"""Write homework files, without replacing unrelated files or another seed's answers."""

import io
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pages.export.atomic_write import write_files
from pages.export.homework.formats import FILE_SIGNATURE, Homework
from pages.export.homework.variants import get_sheet_name


def get_key_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-key")


def write_homework(path: Path, homework: Homework) -> None:
    """Write the questions to `path`, and any key beside it. The key is first, so no paper exists without one."""
    contents = {get_key_path(path).resolve(): homework.key} if homework.key else {}
    write_files(contents | {path.resolve(): homework.questions})


def _extract_seed_text(content: bytes) -> bytes | None:
    """Return the text that identifies the seed, or None if `content` was not written by `knn-lab questions`."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            return archive.read("imsmanifest.xml") if archive.comment == FILE_SIGNATURE.encode() else None
    except BadZipFile, KeyError:
        return content if FILE_SIGNATURE.encode() in content[:300] else None


def check_conflict(path: Path, seed: int, force: bool) -> None:
    """Raise ValueError if `path` is not homework, or is homework from another seed and `force` is false."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    text = _extract_seed_text(path.read_bytes()) if path.is_file() else None
    if text is None:
        raise ValueError(
            f"Nothing was written, because {path} exists and is not homework from kNN Lab. Choose another name."
        )
    # Papers from release 0.2.0 have no sheet name, only the seed in their key.
    has_same_seed = get_sheet_name(seed).encode() in text or f"<p>Seed {seed}</p>".encode() in text
    if not has_same_seed and not force:
        raise ValueError(
            f"Nothing was written, because {path} holds homework from another seed, whose answers would be lost. "
            "Choose another name, give that seed with --seed, or give --force to replace it."
        )
