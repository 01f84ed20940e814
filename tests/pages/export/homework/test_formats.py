"""The homework files, read back by independent parsers and graded by each platform's rules."""

import io
import re
from base64 import b64decode
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from PIL import Image

from pages.course.practice.model import Distractor, PracticeQuestion
from pages.course.practice.registry import QUESTION_KINDS, TOPICS
from pages.export.homework import formats
from pages.export.homework.variants import Sheet, Variant, VariantGroup, generate_sheet

SEED = 987_654_321_012
QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
# The subset of QTI 1.2 that the package may use: each element's children, in order, as a regular expression.
CONDITIONS = "((other|and|or|varequal|vargte|varlte) )+"
QTI_CONTENT_MODELS = {
    "questestinterop": "assessment ",
    "assessment": "(section )+",
    "section": "(selection_ordering )?((item|section) )*",
    "selection_ordering": "(selection )*",
    "selection": "(selection_number )?(selection_extension )?",
    "selection_extension": "points_per_item ",  # Canvas's extension
    "item": "itemmetadata presentation resprocessing (itemfeedback )*",
    "itemmetadata": "(qtimetadata )*",
    "qtimetadata": "(qtimetadatafield )+",
    "qtimetadatafield": "fieldlabel fieldentry ",
    "presentation": "material (response_lid|response_str) ",
    "material": "(mattext )+",
    "response_lid": "render_choice ",
    "response_str": "render_fib ",
    "render_choice": "(response_label )+",
    "render_fib": "response_label ",
    "response_label": "(material )?",
    "resprocessing": "outcomes (respcondition )+",
    "outcomes": "(decvar )+",
    "respcondition": "conditionvar (setvar )*(displayfeedback )*",
    "conditionvar": CONDITIONS,
    "and": CONDITIONS,
    "or": CONDITIONS,
    "itemfeedback": "(flow_mat )+",
    "flow_mat": "(material )+",
}


@pytest.fixture(scope="module")
def sheet():
    return generate_sheet(TOPICS, 3, SEED)


@pytest.fixture(scope="module")
def variants(sheet):
    return [variant for group in sheet.groups for variant in group.variants]


@pytest.fixture(scope="module")
def moodle_quiz(sheet):
    return ElementTree.fromstring(formats.render_moodle(sheet))


@pytest.fixture(scope="module")
def moodle_questions(moodle_quiz, variants):
    """Pairs of a `<question>` element and its variant."""
    return list(zip(moodle_quiz.findall("question[@type!='category']"), variants, strict=True))


@pytest.fixture(scope="module")
def qti_package(sheet):
    return ZipFile(io.BytesIO(formats.render_qti(sheet)))


@pytest.fixture(scope="module")
def qti_quiz(qti_package):
    return ElementTree.fromstring(qti_package.read("quiz.xml"))


@pytest.fixture(scope="module")
def qti_items(qti_quiz, variants):
    """Pairs of an `<item>` element and its variant."""
    return list(zip(qti_quiz.findall(".//item", QTI), variants, strict=True))


def generate_responses(question):
    """Yield (response, is_correct) for the answer's roundings, the adjacent values, and the distractors' roundings."""
    for value in question.known_answers:
        for decimal_places in range(question.decimal_places, 6):
            for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
                rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimal_places, rounding)
                yield rounded, value == question.answer
    step = Decimal(10) ** -question.decimal_places
    for rounding, direction in ((ROUND_HALF_UP, 1), (ROUND_HALF_DOWN, -1)):
        rounded = Decimal(f"{question.answer:.10f}").quantize(step, rounding)
        yield rounded + direction * step.copy_sign(rounded), False


def grade_in_moodle(node, response):
    """Return the score of the first answer that is within its tolerance of `response`."""
    for answer in node.findall("answer"):
        if abs(Decimal(answer.findtext("text")) - response) <= Decimal(answer.findtext("tolerance")):
            return int(answer.get("fraction"))
    return 0


def get_tag(element):
    return element.tag.removeprefix(f"{{{QTI['']}}}")


def evaluate_condition(condition, response):
    match get_tag(condition):
        case "other":
            return True
        case "conditionvar" | "and":
            return all(evaluate_condition(child, response) for child in condition)
        case "or":
            return any(evaluate_condition(child, response) for child in condition)
        case "varequal":
            return response == (condition.text if isinstance(response, str) else Decimal(condition.text))
        case "vargte":
            return response >= Decimal(condition.text)
        case "varlte":
            return response <= Decimal(condition.text)


def grade_in_qti(item, response):
    """Return the score and the feedback, by QTI's rules for processing a response."""
    score = 0
    feedback = ""
    for condition in item.iterfind("resprocessing/respcondition", QTI):
        if evaluate_condition(condition.find("conditionvar", QTI), response):
            score = int(condition.findtext("setvar", score, QTI))
            for link in condition.iterfind("displayfeedback", QTI):
                feedback += item.find(f"itemfeedback[@ident='{link.get('linkrefid')}']//mattext", QTI).text
            if condition.get("continue") == "No":
                break
    return score, feedback


def get_qti_text(item):
    return item.findtext("presentation/material/mattext", "", QTI)


def test_moodle_has_a_category_for_each_kind(moodle_quiz):
    assert [node.get("type") == "category" for node in moodle_quiz] == [True, False, False, False] * len(QUESTION_KINDS)
    assert all(node.text.count("/") == 4 for node in moodle_quiz.iterfind("question/category/text"))


def test_moodle_has_table_solution_and_feedback(moodle_questions):
    for node, variant in moodle_questions:
        assert "<table" in node.findtext("questiontext/text")
        assert "<strong>" in node.findtext("generalfeedback/text")
        feedback_texts = {answer.findtext("feedback/text") for answer in node.iterfind("answer")} - {""}
        assert len(feedback_texts) == len(variant.question.distractors)


def test_moodle_embeds_images(moodle_questions):
    for node, variant in moodle_questions:
        files = {file.get("name"): b64decode(file.text) for file in node.iterfind("questiontext/file")}
        assert re.findall('src="@@PLUGINFILE@@/(.*?)"', node.findtext("questiontext/text")) == list(files)
        image_formats = [Image.open(io.BytesIO(data)).format for data in files.values()]
        assert image_formats == (["PNG"] if variant.question.plane else [])


def test_moodle_grades_like_practice(moodle_questions):
    for node, variant in moodle_questions:
        if node.get("type") == "multichoice":
            (correct_option,) = node.iterfind("answer[@fraction='100']/text")
            assert variant.answer_text in correct_option.text
        else:
            for response, is_correct in generate_responses(variant.question):
                assert grade_in_moodle(node, response) == 100 * is_correct


def test_qti_manifest_lists_every_file(qti_package):
    manifest = ElementTree.fromstring(qti_package.read("imsmanifest.xml"))
    paths = {file.get("href") for file in manifest.iterfind(".//{*}file")}
    assert paths == set(qti_package.namelist()) - {"imsmanifest.xml"}


def test_qti_selects_one_variant_of_each_kind(qti_quiz):
    groups = qti_quiz.findall("assessment/section/section", QTI)
    assert [group.findtext(".//selection_number", "", QTI) for group in groups] == ["1"] * len(QUESTION_KINDS)


def test_qti_item_ids_are_unique(qti_items):
    assert len({item.get("ident") for item, _ in qti_items}) == len(qti_items)


def test_qti_images_are_in_the_package(qti_package, qti_items):
    for item, variant in qti_items:
        urls = re.findall('src="(.*?)"', get_qti_text(item))
        images = [qti_package.read(unquote(url).removeprefix("$IMS-CC-FILEBASE$/")) for url in urls]
        assert images == ([variant.png] if variant.png else [])


def test_qti_grades_options_like_practice(qti_items):
    for item, variant in qti_items:
        for label, option in zip(item.findall(".//render_choice/response_label", QTI), variant.options, strict=True):
            score, feedback = grade_in_qti(item, label.get("ident"))
            assert score == 100 * option.is_correct
            assert option.feedback[:20] in feedback


def test_qti_grades_numbers_like_practice(qti_items):
    for item, variant in qti_items:
        if variant.options:
            continue
        # Canvas gives full marks for every range, so only the answer may have one.
        assert len(item.findall(".//vargte", QTI)) == len(item.findall(".//setvar", QTI))
        for response, is_correct in generate_responses(variant.question):
            score, feedback = grade_in_qti(item, response)
            assert score == 100 * is_correct
            assert (variant.distractors_html in feedback) != is_correct


@pytest.mark.parametrize(
    ("answer", "decimal_places", "expected"),
    [
        (5**0.5, 2, ["2.24"]),
        (0.1638, 3, ["0.164"]),
        (0.125, 2, ["0.12", "0.13"]),
        (-0.001, 2, ["0.00"]),
        (2.0, 0, ["2"]),
        (30000.0, 0, ["30000"]),
    ],
)
def test_platforms_store_the_rounded_answer(answer, decimal_places, expected):
    question = PracticeQuestion(
        answer=answer, distractors=[Distractor(9.0, "")], hint="", solution="", decimal_places=decimal_places
    )
    kind = QUESTION_KINDS["nearest-distance"]
    sheet = Sheet(SEED, [VariantGroup("Topic", kind, [Variant(kind, 1, question, None)])])
    moodle_quiz = ElementTree.fromstring(formats.render_moodle(sheet))
    qti_quiz = ElementTree.fromstring(ZipFile(io.BytesIO(formats.render_qti(sheet))).read("quiz.xml"))
    assert [node.text for node in moodle_quiz.iterfind(".//answer[@fraction='100']/text")] == expected
    assert [node.text for node in qti_quiz.iterfind(".//varequal", QTI)] == expected


def test_platforms_state_the_number_format(moodle_questions, qti_items):
    for (node, variant), (item, _) in zip(moodle_questions, qti_items, strict=True):
        number_format = "decimal number, not a fraction" if variant.question.decimal_places else "whole number"
        for text in (node.findtext("questiontext/text"), get_qti_text(item)):
            assert (f"Type a {number_format}" in text) == (not variant.options)
            assert ", or a fraction" not in text


def test_qti_elements_have_valid_children(qti_quiz):
    for element in qti_quiz.iter():
        children = "".join(f"{get_tag(child)} " for child in element)
        assert re.fullmatch(QTI_CONTENT_MODELS.get(get_tag(element), ""), children), get_tag(element)


def test_papers_and_key_have_the_same_numbering(sheet):
    for render in (formats.render_papers, formats.render_key):
        html = render(sheet).decode()
        assert re.findall(rf"paper (\d) <small>Set {sheet.name}</small></h1>", html) == ["1", "2", "3"]
        assert html.count("<article>") == 3 * len(QUESTION_KINDS)


def test_papers_and_key_are_self_contained(sheet):
    assert not re.search(b'(src|href)="(?!data:)', formats.render_papers(sheet) + formats.render_key(sheet))


def test_papers_omit_solutions(sheet):
    assert b"<strong>" not in formats.render_papers(sheet)  # every solution has its answer in bold


def test_students_do_not_see_the_seed(sheet, qti_package):
    seed = str(SEED).encode()
    assert seed not in qti_package.read("quiz.xml")
    assert seed not in formats.render_moodle(sheet).partition(b"<quiz>")[2]
    assert seed not in formats.render_papers(sheet)
