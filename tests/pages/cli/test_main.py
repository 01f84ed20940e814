import os

import pytest
from streamlit import net_util

from pages.cli.main import build_streamlit_flags
from pages.streamlit_adapter.launcher import DATA_DIRECTORY_VARIABLE


def test_default_address_is_loopback():
    assert build_streamlit_flags([]) == ["--server.address=127.0.0.1"]


def test_unknown_flags_go_to_streamlit():
    assert build_streamlit_flags(["--server.port", "9000"])[1:] == ["--server.port", "9000"]


def test_classroom_uses_network_address(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    assert build_streamlit_flags(["--classroom"]) == ["--server.address=0.0.0.0", "--browser.serverAddress=192.0.2.7"]


def test_classroom_without_network_fails(monkeypatch, capsys):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "127.0.0.1")
    with pytest.raises(SystemExit):
        build_streamlit_flags(["--classroom"])
    assert "found no network" in capsys.readouterr().err


def test_data_directory_is_exported(tmp_path, monkeypatch):
    monkeypatch.setenv(DATA_DIRECTORY_VARIABLE, "")
    assert build_streamlit_flags(["--data", str(tmp_path)]) == ["--server.address=127.0.0.1"]
    assert os.environ[DATA_DIRECTORY_VARIABLE] == str(tmp_path.resolve())


def test_data_must_be_directory(capsys):
    with pytest.raises(SystemExit):
        build_streamlit_flags(["--data", __file__])
    assert "--data must be a directory" in capsys.readouterr().err
