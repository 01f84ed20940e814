"""Save each upload's read options, so that they apply when the same file is uploaded again.

The session keeps every file's options. The URL keeps the open file's, except those that contain its names or values.
"""

from pages.ui.alerts import show_notice
from pages.views.lab.loaded_table import Arguments, LoadedTable, TableFile
from pages.views.lab.parameters import CORRECTIONS, FILE_CHECKSUM
from pages.views.lab.scene import LabScene
from pages.views.lab.session import get_lab_session


def _get_checksum(file: TableFile) -> str:
    return file.digest[:4]


def save_read_options(scene: LabScene, table: LoadedTable) -> None:
    checksum = _get_checksum(table.file)
    get_lab_session().saved_read_options[checksum] = table.read_options
    url_options = {name: value for name, value in table.read_options.items() if name in CORRECTIONS.types}
    if "sheet" in url_options:
        url_options["sheet"] = table.sheet_index
    scene.update_values({CORRECTIONS: url_options, FILE_CHECKSUM: checksum if url_options else ""})


def restore_read_options(scene: LabScene, file: TableFile) -> Arguments:
    """Return the options for the first parse of `file`. Any with a sheet index are left to `restore_sheet_options`."""
    saved = get_lab_session().saved_read_options
    if scene[FILE_CHECKSUM]:
        saved.setdefault(scene[FILE_CHECKSUM], dict(scene[CORRECTIONS]))
    options = saved.get(_get_checksum(file), {})
    return {} if isinstance(options.get("sheet"), int) else dict(options)


def restore_sheet_options(table: LoadedTable) -> Arguments | None:
    """Return the URL's options for this workbook, once, with the sheet's name substituted for its index."""
    saved = get_lab_session().saved_read_options
    checksum = _get_checksum(table.file)
    index = saved.get(checksum, {}).get("sheet")
    if not isinstance(index, int) or index not in range(len(table.parsed.sheet_names)):
        return None
    saved[checksum] = saved[checksum] | {"sheet": table.parsed.sheet_names[index]}
    return dict(saved[checksum])


def record_mismatch(scene: LabScene, file: TableFile) -> None:
    """Record whether the URL's read options belong to a file other than `file`, which has just been opened."""
    is_other_file = scene[FILE_CHECKSUM] not in ("", _get_checksum(file))
    get_lab_session().mismatched_file_id = file.id if is_other_file else None


def show_mismatch_notice(table: LoadedTable) -> None:
    if not table.read_options and get_lab_session().mismatched_file_id == table.file.id:
        show_notice(
            "Your corrections to the sheet, separator, decimal mark or header were made for another file, so this one "
            "was read without them. Check it in stage 1, Data."
        )
