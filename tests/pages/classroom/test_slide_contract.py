import re
from dataclasses import fields

from pages.classroom.slide_payload import Slide
from tests.support.paths import ROOT


def test_slide_interface_matches_class():
    declarations = (ROOT / "pages" / "classroom" / "web" / "contract.d.ts").read_text(encoding="utf-8")
    body = re.search(r"^interface Slide {(.*?)^}", declarations, re.MULTILINE | re.DOTALL)[1]
    assert set(re.findall(r"^  (\w+):", body, re.MULTILINE)) == {field.name for field in fields(Slide)}
