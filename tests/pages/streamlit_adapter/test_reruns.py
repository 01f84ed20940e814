from streamlit.testing.v1 import AppTest


def render_after_check():
    import streamlit as st

    from pages.streamlit_adapter.reruns import check_for_rerun

    check_for_rerun()
    st.text("finished")


def test_run_continues_without_pending_rerun():
    app = AppTest.from_function(render_after_check, default_timeout=60).run()
    assert [text.value for text in app.text] == ["finished"]
