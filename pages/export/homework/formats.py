"""Render homework as Moodle XML, a QTI 1.2 package for Canvas, or numbered papers to print."""

import io
from base64 import b64encode
from collections.abc import Callable, Collection
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pages.export.homework.variants import Sheet, generate_sheet, render_markdown

FILE_SIGNATURE = "Written by knn-lab questions"  # identifies the files that the command may replace
_environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters |= {
    "markdown": render_markdown,
    "base64": lambda data: b64encode(data).decode(),
    "decimal": lambda value: Decimal(f"{value:.10f}").normalize() + 0,  # so that 0.455 + 0.005 is exactly 0.46
}


def _render_template(template_name: str, sheet: Sheet) -> bytes:
    return _environment.get_template(template_name).render(sheet=sheet, signature=FILE_SIGNATURE).encode()


def render_moodle(sheet: Sheet) -> bytes:
    return _render_template("moodle.xml", sheet)


def render_qti(sheet: Sheet) -> bytes:
    files = {"imsmanifest.xml": _render_template("manifest.xml", sheet), "quiz.xml": _render_template("qti.xml", sheet)}
    for group in sheet.groups:
        files |= {f"{sheet.name}/{variant.name}.png": variant.png for variant in group.variants if variant.png}
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        archive.comment = FILE_SIGNATURE.encode()
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # ZipInfo's fixed date keeps the bytes reproducible
    return buffer.getvalue()


def render_papers(sheet: Sheet) -> bytes:
    return _render_template("papers.html", sheet)


def render_key(sheet: Sheet) -> bytes:
    return _render_template("key.html", sheet)


class FileFormat(NamedTuple):
    title: str
    suffix: str
    render_questions: Callable[[Sheet], bytes]
    render_key: Callable[[Sheet], bytes] | None = None  # for a format whose file students receive


class Homework(NamedTuple):
    questions: bytes
    key: bytes | None


FORMATS = {
    "moodle": FileFormat("Moodle", ".xml", render_moodle),
    "qti": FileFormat("Canvas (QTI)", ".zip", render_qti),
    "html": FileFormat("Paper", ".html", render_papers, render_key),
}


def render_homework(format_name: str, topics: Collection[str], variant_count: int, seed: int) -> Homework:
    sheet = generate_sheet(topics, variant_count, seed)
    file_format = FORMATS[format_name]
    key = file_format.render_key(sheet) if file_format.render_key else None
    return Homework(file_format.render_questions(sheet), key)
