"""The export must never lose a user's work."""

import pytest

from pages.cli.export_book import main
from pages.export.book import site_builder
from pages.export.book.output import write_book
from tests.support.file_size_limit import limit_file_size

FILES = {"index.html": "<p>new</p>\n", "pictures/one.js": "new", "book.css": "new"}
OLD_FILES = dict.fromkeys(FILES, "old\n")
FORMAT_1_HEADER = (
    "<!-- Written by knn-lab export, which will replace this file. Remove this line to keep your changes. -->\n"
)
FORMAT_2_PAGE = "<!-- Written by knn-lab export, format 2, checksum 01d09d19c2139a46 -->\nold\n"


def read_all_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*") if file.is_file()}


def append_text(path, text):
    path.write_text(path.read_text() + text)


def assert_book_is_current(directory):
    assert {name: (directory / name).read_text().partition("\n")[2] for name in FILES} == FILES


@pytest.fixture
def small_book(monkeypatch):
    monkeypatch.setattr(site_builder, "generate_files", lambda _: FILES.items())


def test_second_export_replaces_only_its_own_files(tmp_path):
    (tmp_path / "notes.html").write_text("user content")
    write_book(tmp_path, OLD_FILES)
    assert write_book(tmp_path, FILES) is None
    assert_book_is_current(tmp_path)
    assert (tmp_path / "notes.html").read_text() == "user content"


@pytest.mark.parametrize("content", [FORMAT_2_PAGE, FORMAT_2_PAGE.replace("\n", "\r\n"), ""])
def test_unedited_or_empty_page_is_replaced(tmp_path, content):
    (tmp_path / "index.html").write_bytes(content.encode())
    write_book(tmp_path, FILES)
    assert_book_is_current(tmp_path)


@pytest.mark.parametrize("name", FILES)
def test_edited_file_stops_export(tmp_path, small_book, name):
    write_book(tmp_path, OLD_FILES)
    append_text(tmp_path / name, "my note")
    expected = read_all_files(tmp_path)
    with pytest.raises(SystemExit, match=f"edited: {name}.*--force"):
        main([str(tmp_path)])
    assert read_all_files(tmp_path) == expected


def test_force_replaces_edited_file(tmp_path, small_book):
    write_book(tmp_path, OLD_FILES)
    append_text(tmp_path / "index.html", "my note")
    main([str(tmp_path), "--force"])
    assert_book_is_current(tmp_path)


def test_format_1_page_is_backed_up_and_replaced(tmp_path, small_book, capsys):
    (tmp_path / "index.html").write_text(FORMAT_1_HEADER + "possibly edited")
    main([str(tmp_path)])
    assert_book_is_current(tmp_path)
    (backup,) = tmp_path.glob("backup-*/index.html")
    assert backup.read_text() == FORMAT_1_HEADER + "possibly edited"
    assert str(backup.parent) in capsys.readouterr().out


def test_identical_format_1_page_needs_no_backup(tmp_path):
    (tmp_path / "index.html").write_text(FORMAT_1_HEADER + FILES["index.html"])
    assert write_book(tmp_path, FILES) is None


def test_failed_write_keeps_previous_book(tmp_path):
    write_book(tmp_path, OLD_FILES)
    expected = read_all_files(tmp_path)
    with limit_file_size(1000), pytest.raises(OSError, match="too large"):
        write_book(tmp_path, FILES | {"book.css": "x" * 2000})
    assert read_all_files(tmp_path) == expected


def test_retry_after_failed_write_succeeds(tmp_path):
    with limit_file_size(10), pytest.raises(OSError, match="too large"):
        write_book(tmp_path, FILES)
    write_book(tmp_path, FILES)
    assert_book_is_current(tmp_path)


@pytest.mark.parametrize("name", ["book.css", "pictures", "pictures/one.js", "index.html/inside"])
def test_foreign_file_stops_export(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"\xff mine")
    expected = read_all_files(tmp_path)
    with pytest.raises(ValueError, match=f"Nothing was written.*{name.removesuffix('/inside')}"):
        write_book(tmp_path, FILES, force=True)
    assert read_all_files(tmp_path) == expected


def test_symlink_is_not_followed(tmp_path):
    (tmp_path / "book.css").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(ValueError, match=r"book\.css"):
        write_book(tmp_path, FILES, force=True)
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("directory", "message"), [("", "index.html"), ("index.html", "index.html"), ("index.html/a/b", "Not a directory")]
)
def test_conflict_is_reported_before_computing(tmp_path, capsys, directory, message):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(SystemExit, match=message):
        main([str(tmp_path / directory)])
    assert capsys.readouterr().out == ""
