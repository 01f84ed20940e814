import re
import stat

import pytest

from pages.cli.export_questions import main
from tests.support.file_size_limit import limit_file_size

each_format = pytest.mark.parametrize("name", ["week.xml", "week.zip", "week.html"])
# Abridged from release 0.2.0, which wrote the papers and the key to one file.
COMBINED_PAPER = '<!doctype html>\n<!-- Written by knn-lab questions -->\n<section class="key">\n  <p>Seed 77</p>\n'


def run_command(path, *flags):
    main([str(path), "--variants", "1", "--topics", "voting", *flags])


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@each_format
@pytest.mark.parametrize("flags", [[], ["--seed", "7"]])
def test_another_seed_is_rejected(tmp_path, name, flags):
    run_command(tmp_path / name, "--seed", "77")
    before = read_files(tmp_path)
    with pytest.raises(SystemExit, match=r"another seed.*--force"):
        run_command(tmp_path / name, *flags)
    assert read_files(tmp_path) == before


@each_format
@pytest.mark.parametrize("flags", [["--force"], ["--seed", "77", "--variants", "2"]])
def test_force_or_the_same_seed_replaces_every_file(tmp_path, name, flags):
    run_command(tmp_path / name, "--seed", "77")
    before = read_files(tmp_path)
    run_command(tmp_path / name, *flags)
    after = read_files(tmp_path)
    assert after.keys() == before.keys()
    assert all(after[file_name] != before[file_name] for file_name in before)


def test_key_has_its_own_file(tmp_path, capsys):
    run_command(tmp_path / "week.html")
    assert "Key to paper 1" in (tmp_path / "week-key.html").read_text()
    assert "week-key.html" in capsys.readouterr().out


def test_key_is_protected_without_its_papers(tmp_path):
    run_command(tmp_path / "week.html")
    (tmp_path / "week.html").unlink()
    with pytest.raises(SystemExit, match=r"week-key\.html holds homework from another seed"):
        run_command(tmp_path / "week.html")


def test_combined_paper_is_replaced_only_with_its_seed(tmp_path):
    (tmp_path / "week.html").write_text(COMBINED_PAPER)
    with pytest.raises(SystemExit, match="another seed"):
        run_command(tmp_path / "week.html", "--seed", "7")
    run_command(tmp_path / "week.html", "--seed", "77")
    assert "Seed 77" in (tmp_path / "week-key.html").read_text()


def test_force_does_not_replace_an_unrelated_file(tmp_path):
    (tmp_path / "week-key.html").write_text("unrelated")
    with pytest.raises(SystemExit, match="is not homework"):
        run_command(tmp_path / "week.html", "--force")
    assert read_files(tmp_path) == {"week-key.html": b"unrelated"}


@each_format
def test_failed_write_keeps_the_previous_files(tmp_path, name):
    run_command(tmp_path / name)
    before = read_files(tmp_path)
    with limit_file_size(100), pytest.raises(SystemExit, match="could not be written: File too large"):
        run_command(tmp_path / name, "--force")
    assert read_files(tmp_path) == before


@each_format
def test_retry_after_a_failed_write_succeeds(tmp_path, name):
    with limit_file_size(100), pytest.raises(SystemExit, match="could not be written"):
        run_command(tmp_path / name)
    run_command(tmp_path / name)
    assert (tmp_path / name).stat().st_size > 100


def test_replaced_key_keeps_its_permissions(tmp_path):
    run_command(tmp_path / "week.html")
    (tmp_path / "week-key.html").chmod(0o600)
    run_command(tmp_path / "week.html", "--force")
    assert stat.S_IMODE((tmp_path / "week-key.html").stat().st_mode) == 0o600


@each_format
def test_printed_seed_reproduces_the_file(name, tmp_path, capsys):
    file = tmp_path / name
    flags = ["--variants", "2", "--topics", "Voting", "rank-distance,regression"]
    main([str(file), *flags])
    first_content = file.read_bytes()
    output = capsys.readouterr().out
    assert "2 variants of 6 kinds" in output
    main([str(file), *flags, "--force"])
    assert file.read_bytes() != first_content
    main([str(file), *flags, "--force", "--seed", re.search(r"seed is (\d+)", output)[1]])
    assert file.read_bytes() == first_content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("new.txt", "cannot infer the format"),
        ("new.xml --topics votes", "no topic called 'votes'. The topics are: neighbours-by-hand"),
        ("new.xml --topics ,", "--topics is empty"),
        ("new.xml --variants 41", "from 1 to 40"),
        ("new.xml --seed -1", "must be an integer"),
        ("marks.xml --topics voting", "exists and is not homework"),
        ("nowhere/new.xml --topics voting", "could not be written"),
    ],
)
def test_invalid_arguments_write_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks.xml").write_text("unrelated")
    with pytest.raises(SystemExit) as exit_info:
        main(arguments.split())
    assert message in f"{exit_info.value} {capsys.readouterr().err}"
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"marks.xml": "unrelated"}
