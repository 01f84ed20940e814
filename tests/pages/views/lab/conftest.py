import pytest
import streamlit as st

from pages.streamlit_adapter.launcher import DATA_DIRECTORY_VARIABLE


@pytest.fixture
def downloads(monkeypatch):
    """The function that builds each download button's content, by file name."""
    builders = {}
    monkeypatch.setattr(st, "download_button", lambda _, build, name, **__: builders.update({name: build}))
    return builders


@pytest.fixture
def data_directory(tmp_path, monkeypatch):
    """The directory of the tables that the server offers."""
    directory = tmp_path / "tables"
    directory.mkdir()
    monkeypatch.setenv(DATA_DIRECTORY_VARIABLE, str(directory))
    return directory
