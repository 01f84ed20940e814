"""A lecture plan as a timetable, in which every item links to a slide."""

import streamlit as st

from pages.course.lecture_plans import PLANS
from pages.course.practice.registry import QUESTION_KINDS, get_question
from pages.course.registry import get_step_title
from pages.course.routes import build_href
from pages.state.parameters import Choice
from pages.text.formatting import format_prose
from pages.ui.scene_state import Scene

PLAN = Choice("plan", "distance", "Plan", {name: f"{plan.title} · {plan.minutes} min" for name, plan in PLANS.items()})


def render_plan(scene: Scene) -> None:
    plan = PLANS[scene[PLAN]]
    start_minute = 0
    st.markdown(
        "Each scene here opens in a new tab, as a slide. To give a whole plan by clicker, or to change it, choose it "
        "under **New deck** above."
    )
    scene.render_segmented_control(PLAN)
    st.markdown(f"**Aim.** {plan.aim}")
    for item in plan.items:
        with st.container(border=True, gap="xsmall"):
            link = f"[{get_step_title(item.route)}]({build_href(item.route)}&present=1)"
            st.subheader(f"{start_minute}–{start_minute + item.minutes} min · {link}", anchor=False)
            st.markdown("  \n".join(f"**{label}:** {format_prose(text)}" for label, text in item.notes.items()))
        start_minute += item.minutes
    with st.container(border=True, gap="xsmall"):
        st.subheader(f"{start_minute}–{plan.minutes} min · Quiz", anchor=False)
        st.markdown(
            "These open in Practice, where students answer for themselves. Share one, and everyone gets the same "
            "numbers."
        )
        for kind_name, seed in plan.quiz:
            question = get_question(kind_name, seed)
            link = f"[{QUESTION_KINDS[kind_name].title}](practice?question={kind_name}&seed={seed})"
            st.markdown(f"**{link}** · {format_prose(question.text)}")
            st.expander("Worked solution").markdown(question.solution)
