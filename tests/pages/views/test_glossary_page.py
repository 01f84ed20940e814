from pages.course.glossary import SYMBOLS, TERMS
from tests.support.apptest_helpers import get_markdown_text, open_page


def test_page_defines_every_term():
    text = get_markdown_text(open_page("glossary"))
    assert [term.name for term in SYMBOLS + TERMS if " ".join(term.definition.split()) not in text] == []
