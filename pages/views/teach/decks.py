"""The deck editor. It runs in the browser, and Python sends it only the available scenes and lecture plans."""

from functools import cache
from typing import TypedDict

import streamlit as st

from pages.classroom.slide_payload import strip_markdown
from pages.course.lecture_plans import PLANS, LecturePlan
from pages.course.practice.registry import QUESTION_KINDS
from pages.course.registry import LESSONS, get_step_title
from pages.course.routes import RECAP_STEP
from pages.streamlit_adapter.assets import build_module_loader
from pages.text.formatting import format_prose
from pages.ui import presenter_controls
from pages.ui.share_dialog import get_classroom_url


class DeckItem(TypedDict):
    scene: str  # a route
    title: str
    note: str


class Deck(TypedDict):
    title: str
    items: list[DeckItem]


@cache
def build_scene_catalog() -> dict[str, dict[str, str]]:
    """Return the title of every scene, by group and then by route."""
    catalog = {}
    for lesson in LESSONS.values():
        titles = {step.step_id: step.title for step in lesson.steps.values()}
        catalog[lesson.title] = titles | {f"{lesson.path}/{RECAP_STEP}": f"{lesson.title}: what to take away"}
    catalog["Practice"] = {
        f"practice?question={name}": f"Practice: {kind.title}" for name, kind in QUESTION_KINDS.items()
    }
    catalog["Playground"] = {"playground": "Playground"}
    return catalog


def convert_plan_to_deck(plan: LecturePlan) -> Deck:
    items = []
    for item in plan.items:
        lines = (f"{label}: {strip_markdown(format_prose(text))}" for label, text in item.notes.items())
        note = "\n".join([f"About {item.minutes} minutes.", *lines])
        items.append(DeckItem(scene=item.route, title=get_step_title(item.route), note=note))
    for kind_name, seed in plan.quiz:
        route = f"practice?question={kind_name}"
        items.append(DeckItem(scene=f"{route}&seed={seed}", title=build_scene_catalog()["Practice"][route], note=""))
    return Deck(title=plan.title, items=items)


def render_deck_editor() -> None:
    deck_url, is_local_only = get_classroom_url({}, "deck")
    data = {
        "catalog": build_scene_catalog(),
        "plans": [convert_plan_to_deck(plan) for plan in PLANS.values()],
        "deck_url": deck_url,
        "is_local_only": is_local_only,
    }
    mount_editor = st.components.v2.component(
        "knn_decks", js=build_module_loader("classroom/web/deck_editor.js"), isolate_styles=False
    )
    result = mount_editor(data=data, key="decks", on_go_change=lambda: None)
    presenter_controls.open_deck_route(result.get("go"))
