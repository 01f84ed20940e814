"""The Teach page: the deck editor, the homework export and the lecture plans."""

import streamlit as st

from pages.ui.scene_state import Scene
from pages.views.teach import decks, homework, plan_view

scene = Scene("teach", [plan_view.PLAN])

with st.container(key="reading"):
    st.title("Teach", anchor=False)
    st.markdown(
        "Build a [deck](#decks) of scenes, or start from one of our [plans](#plans). Give it by clicker, and press "
        "**Vote** on any slide to let the room answer from their phones. The clicker's blank-screen button, or the B "
        "key, reveals an answer. In a vote it first shows the split, and then opens a second vote. Afterwards, set "
        "the week's [homework](#homework). To hand the course out with no server, run `knn-lab export FOLDER`."
    )
    st.header("Your decks", anchor="decks")
    decks.render_deck_editor()
    st.header("Homework", anchor="homework")
    homework.render_homework_form()
    st.header("Plans", anchor="plans")
    plan_view.render_plan(scene)
