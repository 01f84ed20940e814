import tomllib

import pytest
from streamlit import config

from pages.streamlit_adapter.config import REQUIRED_OPTIONS, enforce_required_options
from tests.support.paths import ROOT
from tests.support.streamlit_internals import isolate_config

HOST_OPTIONS = {"runner.fastReruns": True, "browser.gatherUsageStats": True, "client.showErrorDetails": "false"}


def get_options():
    return {name: config.get_option(name) for name in REQUIRED_OPTIONS}


def load_host_options():
    config.get_config_options(force_reparse=True, options_from_flags=HOST_OPTIONS)


@pytest.fixture
def host_configuration(monkeypatch):
    """Load HOST_OPTIONS. Streamlit's options and its reload listeners are restored afterwards."""
    isolate_config(monkeypatch)
    load_host_options()


def test_host_options_are_overridden_with_warning(host_configuration, caplog):
    enforce_required_options()
    assert get_options() == REQUIRED_OPTIONS
    assert "Ignoring runner.fastReruns = True: kNN Lab requires False." in caplog.messages


def test_options_survive_reload(host_configuration):
    enforce_required_options()
    load_host_options()
    assert get_options() == REQUIRED_OPTIONS


def test_config_file_has_required_values():
    sections = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    options = {f"{section}.{name}": value for section, values in sections.items() for name, value in values.items()}
    assert REQUIRED_OPTIONS.items() <= options.items()
