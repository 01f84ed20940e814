"""All that the lab keeps in a session, apart from its URL parameters, widget values and cached results."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.state.parameters import SettingValues
from pages.views.lab.loaded_table import Arguments, LoadedTable, PendingUpload

SESSION_KEY = "lab"


class Trial(NamedTuple):
    """One combination of features and model settings that has been cross-validated."""

    number: int
    settings: SettingValues
    table_row: dict[str, object]
    error_by_k: pd.Series


@dataclass
class LabSession:
    uploaded_table: LoadedTable | None = None
    pending_uploads: dict[str, PendingUpload] = field(default_factory=dict)  # by uploader name
    uploader_key_suffix: str = ""  # a new suffix replaces each uploader with an empty one
    new_rows_table_id: tuple[str, int] | None = None  # the file ID and sheet index that new rows were uploaded for
    # By file checksum. In options that came from a URL, `sheet` is an index and not a name.
    saved_read_options: dict[str, Arguments] = field(default_factory=dict)
    mismatched_file_id: str | None = None  # an upload that was opened with another file's read options in the URL
    saved_settings: dict[Hashable, SettingValues] = field(default_factory=dict)  # of tables and labels not in use
    mismatched_columns: tuple[str, str] | None = None  # a table and column checksum that the URL did not match
    trials: dict[str, dict[str, Trial]] = field(default_factory=dict)  # by label and split, then by model
    last_trial_key: str | None = None
    case_read_options: defaultdict[Hashable, Arguments] = field(default_factory=lambda: defaultdict(dict))
    unsealed_signature: str | None = None  # of a model whose test score is requested but not yet logged
    cancelled_job_hash: int | None = None


def get_lab_session() -> LabSession:
    return st.session_state.setdefault(SESSION_KEY, LabSession())


def reset_lab_session() -> None:
    # Streamlit would keep an overwritten value, and so the uploaded table, until the next run.
    st.session_state.pop(SESSION_KEY, None)
