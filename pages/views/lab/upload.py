"""Receive, open and discard uploaded files. They are held only in their owner's session."""

import secrets
from collections.abc import Callable
from functools import partial

import streamlit as st

from knn_core.errors import AmbiguousInputError
from pages.streamlit_adapter.session_cleanup import drop_uploaded_files
from pages.ui.alerts import show_upload_error
from pages.ui.session_cache import clear_session_cache
from pages.ui.widgets import discard_widget_values
from pages.views.lab import corrections
from pages.views.lab.jobs import JobCancelledError, load_table, run_table_job, set_cancelled_job
from pages.views.lab.loaded_table import LoadedTable, PendingUpload, TableFile
from pages.views.lab.parameters import FILE_SETTINGS, SPLIT, SPLIT_REFERENCE, SPLIT_VALUE, STAGE, TABLE
from pages.views.lab.preparation import find_preparation_error
from pages.views.lab.scene import LabScene, get_defaults
from pages.views.lab.session import get_lab_session, reset_lab_session
from pages.views.lab.split_value import UNKNOWN_REFERENCE

TABLE_UPLOADER = "offer"
NEW_ROWS_UPLOADER = "new rows"
NEW_ROWS_JOB = "new rows"
NEW_PREDICTIONS_JOB = "new predictions"
CASE_KEY_PREFIX = "case-"  # of the widgets for a new case, which start with values from the table


def _get_uploader_key(name: str) -> str:
    return f"{name}-{get_lab_session().uploader_key_suffix}"


def is_file_listed(uploader_name: str) -> bool:
    """Return whether the uploader lists a file, and so shows its own button to remove it."""
    return isinstance(st.session_state.get(_get_uploader_key(uploader_name)), st.typing.UploadedFile)


def render_uploader(label: str, name: str, on_remove: Callable[[], None]) -> PendingUpload | None:
    """Render an uploader and return its latest file, which is kept while the user visits other stages."""
    key = _get_uploader_key(name)

    def handle_change() -> None:
        file = st.session_state.get(key)
        uploads = get_lab_session().pending_uploads
        if not isinstance(file, st.typing.UploadedFile):
            if key == _get_uploader_key(name):  # otherwise the widget has already been replaced
                on_remove()
        # After an interrupted run, Streamlit may report the same file again.
        elif name not in uploads or uploads[name].file.id != file.file_id:
            uploads[name] = PendingUpload(TableFile(file.name, file.getvalue(), file.file_id, is_public=False))

    st.file_uploader(label, key=key, on_change=handle_change)
    return get_lab_session().pending_uploads.get(name)


def process_upload(scene: LabScene, upload: PendingUpload, open_table: LoadedTable | None) -> None:
    """Parse `upload` if its options have changed, and open it unless it would replace `open_table` and be unusable."""
    if upload.attempted_options is None:
        upload.read_options = corrections.restore_read_options(scene, upload.file)
    if upload.read_options == upload.attempted_options:
        return
    table, message, question = None, "", None
    try:
        table = _load_upload(upload)
        if open_table and open_table.file is not upload.file:
            message = run_table_job(table, "validation", (), partial(find_preparation_error, table.parsed.table))
    except AmbiguousInputError as error:
        question = AmbiguousInputError(*error.args)  # a copy, since the traceback would keep this run's frames alive
    except ValueError as error:
        message = str(error)
    except RuntimeError:
        message = "The server could not read this file, perhaps for lack of memory. Try a sample of it, saved as CSV."
    except JobCancelledError:
        set_cancelled_job(None)
        cancel_upload()
        st.rerun()
    upload.attempted_options = dict(upload.read_options)
    upload.error = message
    upload.question = question
    upload.unusable_table = table
    if table and not message:
        _open_upload(scene, upload, table)
    st.rerun()


def _load_upload(upload: PendingUpload) -> LoadedTable:
    table = load_table(upload.file, upload.read_options)
    upload.sheet_names = table.parsed.sheet_names
    if sheet_options := corrections.restore_sheet_options(table):
        upload.read_options = sheet_options
        return load_table(upload.file, sheet_options)
    return table


def _open_upload(scene: LabScene, upload: PendingUpload, table: LoadedTable) -> None:
    session = get_lab_session()
    previous = session.uploaded_table
    session.uploaded_table = table
    upload.error = ""
    upload.unusable_table = None
    if not previous or previous.file is not upload.file:
        _clear_uploaders()
        scene.switch_table("")
        corrections.record_mismatch(scene, table.file)
    if not previous and scene[SPLIT] == "value" and not scene[SPLIT_VALUE] and not scene[SPLIT_REFERENCE]:
        scene.set_values({SPLIT_REFERENCE: UNKNOWN_REFERENCE})  # version 1 of the URL did not record the value


def render_upload_failure(scene: LabScene, upload: PendingUpload, open_table: LoadedTable | None) -> None:
    """Show why `upload` is not open, with buttons to discard it or to open it regardless."""
    if upload.error:
        suffix = f" Your last reading of {open_table.file.name} is still open." if open_table else ""
        show_upload_error(f"{upload.file.name}: {upload.error}{suffix}")
    with st.container(horizontal=True, gap="xsmall"):
        if open_table and open_table.file is not upload.file:
            st.button("Keep the table I had", "withdraw", on_click=cancel_upload)
        if table := upload.unusable_table:
            st.button("Open the new one anyway", "open-anyway", on_click=_open_upload, args=[scene, upload, table])


def cancel_upload() -> None:
    _clear_uploaders()
    discard_pending_table()


def discard_pending_table() -> None:
    """Discard the latest table file and its error, reverting to the upload that is open, if there is one."""
    session = get_lab_session()
    session.pending_uploads.pop(TABLE_UPLOADER, None)
    if table := session.uploaded_table:
        session.pending_uploads[TABLE_UPLOADER] = PendingUpload(
            table.file, dict(table.read_options), table.read_options, table.parsed.sheet_names
        )


def discard_new_rows() -> None:
    """Discard the file of new rows and every result that was computed from it."""
    get_lab_session().pending_uploads.pop(NEW_ROWS_UPLOADER, None)
    clear_session_cache(NEW_ROWS_JOB, NEW_PREDICTIONS_JOB)


def discard_stale_rows(table: LoadedTable) -> None:
    """Discard the file of new rows if it was uploaded for a table other than `table`."""
    session = get_lab_session()
    table_id = (table.file.id, table.sheet_index)
    if NEW_ROWS_UPLOADER in session.pending_uploads and session.new_rows_table_id != table_id:
        discard_new_rows()
        _clear_uploaders()
    session.new_rows_table_id = table_id


def discard_all_uploads(scene: LabScene) -> None:
    """Remove every uploaded file from the session, with all that was derived from it."""
    reset_lab_session()
    _clear_uploaders()
    clear_session_cache()
    discard_widget_values()
    for key in list(st.session_state):
        if str(key).startswith(CASE_KEY_PREFIX):
            del st.session_state[key]
    if not scene[TABLE]:
        scene.set_values({**get_defaults(FILE_SETTINGS), STAGE: "data"})


def _clear_uploaders() -> None:
    drop_uploaded_files()
    get_lab_session().uploader_key_suffix = secrets.token_hex(4)
