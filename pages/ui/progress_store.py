"""The user's progress, which progress_store.js keeps in the browser. The server reads it only to render a page."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from pages.streamlit_adapter.assets import STEP_BUTTON_SELECTOR, read_asset
from pages.ui.session import get_session

SCRIPT = read_asset("ui/progress_store.js")
FILE_BUTTONS_HTML = """
<div class="own-buttons">
  <button>Save progress to a file</button><button>Open saved progress</button><input type="file" hidden>
  <p role="status"></p>
</div>"""


@dataclass(frozen=True)
class Progress:
    """The stored progress. Except for `is_saved`, the names are those of the stored format.

    Attributes
    ----------
    steps : sequence of str
        IDs of the finished steps.
    solved : sequence of str
        Kinds of practice question that were answered correctly at the first attempt.
    spent : sequence of str
        Practice questions, as `kind-seed`, whose first attempt has been used.
    looks : sequence of str
        Evaluations on a test set, earliest first.
    last : str
        The route at which to resume.
    is_saved : bool
        False if the browser's storage is unavailable.
    """

    steps: Sequence[str] = ()
    solved: Sequence[str] = ()
    spent: Sequence[str] = ()
    looks: Sequence[str] = ()
    last: str = ""
    is_saved: bool = True


def read_progress() -> Progress:
    """Return the browser's progress. Call it once on a page, which then reruns whenever any tab changes it."""
    session = get_session()
    # The browser sends its latest report with every rerun request, so even a restarted server has it at once.
    result = _mount_component("report", last_report=session.progress_report)
    session.progress_report = result.get("report") or session.progress_report
    if not session.progress_report:
        return Progress()
    report = json.loads(session.progress_report)
    return Progress(*(report[name] for name in ("steps", "solved", "spent", "looks", "last", "saved")))


def add_progress(last_if_done: Sequence[str] = (), **fields: Sequence[str]) -> None:
    """Merge `fields`, named as in `Progress`, into the stored progress. Call it once on a page.

    `last_if_done` is a step ID and a route. The route replaces `last` if that step is in the stored `steps`.
    """
    _mount_component("add", more=fields, last_if_done=last_if_done)


def get_session_evaluations() -> list[str]:
    """Return this session's mutable list of test evaluations, which the browser may not have stored yet."""
    return get_session().test_evaluations


def mark_finished_steps(step_ids: Sequence[str]) -> None:
    """Tick the finished steps in the step bar. The browser does it, since `read_progress` would cost reruns."""
    _mount_component("mark", step_ids=step_ids, selector=STEP_BUTTON_SELECTOR)


def clear_progress() -> None:
    _mount_component("clear")


def render_file_buttons() -> None:
    """Render the buttons that save the progress to a file and import it from one."""
    component = st.components.v2.component("knn_progress_file", html=FILE_BUTTONS_HTML, js=SCRIPT, isolate_styles=False)
    component(data={"action": "file"}, key="progress-file", width="content")


def _mount_component(action: str, **data: object) -> Mapping[str, str]:
    with st.container(key=f"unseen-{action}"):
        component = st.components.v2.component("knn_progress", js=SCRIPT)
        return component(data={"action": action, **data}, key=f"progress-{action}", on_report_change=lambda: None)
