"""Stage 1: open a table, and correct its read options."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from knn_core.errors import AmbiguousInputError
from knn_core.tables.cell_grid import MAX_COLUMNS, MAX_FILE_BYTES, MAX_NON_DATA_ROWS, MAX_ROWS
from knn_core.tables.delimited_reader import SEPARATOR_NAMES
from knn_core.tables.number_parsing import DECIMAL_MARK_NAMES
from pages.ui.alerts import show_notice
from pages.ui.navigation import render_link
from pages.ui.widgets import render_selectbox
from pages.views.lab import table_catalog, upload
from pages.views.lab.jobs import load_table
from pages.views.lab.loaded_table import Arguments, LoadedTable
from pages.views.lab.parameters import COLUMNS_CHECKSUM, READ_OPTIONS, STAGE, TABLE
from pages.views.lab.scene import LabScene
from pages.views.lab.session import get_lab_session
from pages.views.lab.widgets import FORMAT_NOTE_COUNT, Layout, render_preview, render_prose, render_question

AUTO = "auto"
HEADER_LINE_LABELS = {0: "None"} | {line: f"Line {line}" for line in range(1, MAX_NON_DATA_ROWS + 1)}
PRIVACY_CAPTION = (
    f"A file may have {MAX_FILE_BYTES // 2**20} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. Only you see it. It "
    "is never saved and is in no link, so after a reload you upload it again."
)


def load_open_table(scene: LabScene) -> LoadedTable | None:
    if scene[TABLE]:
        return load_table(table_catalog.read_public_file(scene[TABLE]), scene[READ_OPTIONS])
    return get_lab_session().uploaded_table


def render_stage(scene: LabScene, layout: Layout) -> None:
    with layout.controls:
        st.header("Which table?", anchor=False)
        render_prose("It needs one row for each case, and one column that you want to predict from the others.")
        label = "Your own: CSV, TSV, aligned text, ARFF or .xlsx"
        pending = upload.render_uploader(label, upload.TABLE_UPLOADER, upload.discard_pending_table)
    with layout.results:
        table, error = _try_load_open_table(scene)
        if pending:
            upload.process_upload(scene, pending, table)
    failed_upload = pending if pending and (pending.error or pending.question) else None
    # The read options on this page belong to the upload if it has failed or is open, and otherwise to the public table.
    edited_upload = failed_upload if scene[TABLE] else pending
    options = edited_upload.read_options if edited_upload else dict(scene[READ_OPTIONS])

    def set_options(new_options: Arguments) -> None:
        if edited_upload:
            edited_upload.read_options = new_options
        else:
            scene.set_values({READ_OPTIONS: new_options})

    with layout.footer:
        st.caption(PRIVACY_CAPTION)
        render_link("voting/nearest", "Lesson: what a training set is", ":material/school:")
    with layout.controls:
        if failed_upload:
            upload.render_upload_failure(scene, failed_upload, table)
        elif error and not isinstance(error, AmbiguousInputError):
            show_notice(f"{scene[TABLE]}: {error}", is_alert=True)
        elif not table and not error and (scene[COLUMNS_CHECKSUM] or scene[STAGE] != "data"):
            advice = " Upload the same one again, and your choices will apply to it." if scene[COLUMNS_CHECKSUM] else ""
            show_notice(f"No table is open.{advice}")
        _render_file_status(scene, table)
        if table and not failed_upload:
            st.button("Next: the question", "onward", type="primary", on_click=scene.set_stage, args=["question"])
        if edited_upload:
            is_unreadable = bool(edited_upload.error and not edited_upload.unusable_table)
            _render_read_options(options, edited_upload.sheet_names, edited_upload.file.id, set_options, is_unreadable)
        elif scene[TABLE] in table_catalog.list_offered_tables():
            _render_read_options(options, table.parsed.sheet_names if table else (), "offered", set_options, not table)
    with layout.results:
        question = failed_upload.question if failed_upload else error
        if isinstance(question, AmbiguousInputError):
            render_question(question, lambda answer: set_options(options | answer))
        elif table:
            render_preview(table)
            show_notice(*table.parsed.notes[FORMAT_NOTE_COUNT:])
        _render_catalog(scene)


def _try_load_open_table(scene: LabScene) -> tuple[LoadedTable | None, ValueError | None]:
    try:
        return load_open_table(scene), None
    except ValueError as error:
        return None, type(error)(*error.args)  # a copy, since the traceback would keep this run's frames alive


def _select_table(scene: LabScene, table_name: str) -> None:
    upload.cancel_upload()
    scene.switch_table("" if table_name == AUTO else table_name)


def _render_file_status(scene: LabScene, table: LoadedTable | None) -> None:
    if table:
        sheet_count = len(table.parsed.sheet_names)
        suffix = f", the sheet {table.parsed.sheet_name!r} of {sheet_count}" if sheet_count > 1 else ""
        show_notice(f"Open: {table.file.name}{suffix}")
    if get_lab_session().uploaded_table:
        with st.container(horizontal=True):
            if scene[TABLE]:
                st.button("Go back to my file", "my-file", type="tertiary", on_click=_select_table, args=[scene, ""])
            discard = partial(upload.discard_all_uploads, scene)
            st.button("Forget my file", "forget", type="tertiary", icon=":material/delete:", on_click=discard)


def _render_catalog(scene: LabScene) -> None:
    select_table = partial(_select_table, scene)
    if offered := table_catalog.list_offered_tables():
        labels = {AUTO: "Choose one…"} | {name: name for name in offered}
        selected = scene[TABLE] if scene[TABLE] in offered else AUTO
        render_selectbox("Your lecturer's tables", labels, selected, "offered", select_table)
    with st.container(key="shelf"):
        for name, table in table_catalog.BUILT_IN_TABLES.items():
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.button(table.title, f"table-{name}", icon=":material/table:", on_click=select_table, args=[name])
                st.caption(table.description)


def _render_read_options(
    options: Arguments, sheet_names: Sequence[str], key: str, on_change: Callable[[Arguments], None], is_expanded: bool
) -> None:
    def render_option[T](label: str, option: str, value_labels: Mapping[T, str]) -> None:
        values_by_id = {repr(value): value for value in value_labels}

        def set_option(value_id: str) -> None:
            # `missing` refers to column names, which any option except `decimal` can change.
            stale_options = {option} if option == "decimal" else {option, "missing"}
            other_options = {name: value for name, value in options.items() if name not in stale_options}
            on_change(other_options if value_id == AUTO else other_options | {option: values_by_id[value_id]})

        labels = {AUTO: "Auto"} | {repr(value): text for value, text in value_labels.items()}
        current_id = repr(options.get(option))
        render_selectbox(label, labels, current_id if current_id in labels else AUTO, f"{option}-{key}", set_option)

    expander = st.expander("Correct how it is read", expanded=is_expanded)
    with expander.container(key="selects-reading", horizontal=True, gap="xsmall"):
        if sheet_names:
            render_option("Sheet", "sheet", {name: name for name in sheet_names})
        else:
            render_option("Separator", "separator", SEPARATOR_NAMES)
        render_option("Decimal mark", "decimal", DECIMAL_MARK_NAMES)
        render_option("Header", "header_line", HEADER_LINE_LABELS)
    if options:
        st.button("Change my answers", "ask-again", type="tertiary", on_click=on_change, args=[{}])
