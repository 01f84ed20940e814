"""Generate homework: several variants of each kind of practice question, with their text as HTML."""

import hashlib
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from html import escape
from typing import NamedTuple
from zlib import crc32

from numpy.random import RandomState

from pages.board.spec import TableData
from pages.course.model import Option
from pages.course.practice.model import PracticeQuestion, QuestionKind
from pages.course.practice.multiple_choice import format_answer, to_multiple_choice
from pages.course.practice.registry import TOPIC_BY_KIND, TOPICS
from pages.export.homework import png_renderer
from pages.text.formatting import MARKDOWN, format_count, format_prose
from pages.workers.progress import track_progress

DEFAULT_VARIANT_COUNT = 10
MAX_VARIANT_COUNT = 40  # cover-hart has only 41 distinct questions
MAX_SEED = 10**12 - 1  # too many seeds for a student to find the key by brute force
MAX_SAMPLE_ATTEMPTS = 300  # to find a question that differs from every earlier variant
# Inline, because learning platforms discard style sheets.
CELL_STYLE = 'style="border: 1px solid #888; padding: 0.2em 0.7em; text-align: left"'
IMAGE_ALT_TEXT = "A plot of the points in the table. The query is marked with a question mark."


def slugify_topic(topic: str) -> str:
    """Return the name of `topic` on the command line, such as `feature-scaling`."""
    return re.sub(r"\W+", "-", topic.strip().lower())


TOPICS_BY_SLUG = {slugify_topic(topic): topic for topic in TOPICS}


def describe_homework(topics: Collection[str], variant_count: int) -> str:
    """Return a phrase such as "10 variants of 28 kinds of question"."""
    kind_count = sum(len(TOPICS[topic]) for topic in topics)
    return f"{format_count(variant_count, 'variant')} of {kind_count} kinds of question"


def generate_seed() -> int:
    return secrets.randbelow(MAX_SEED + 1)


def get_sheet_name(seed: int) -> str:
    """Return an identifier that students may see. The seed itself would let them generate the key."""
    return f"knn-lab-{hashlib.sha256(str(seed).encode()).hexdigest()[:6]}"


def render_markdown(markdown: str) -> str:
    return MARKDOWN.render(markdown).strip()


def _render_table(table: TableData) -> str:
    header = "".join(f'<th scope="col" {CELL_STYLE}>{escape(text)}</th>' for text in table.header)
    body = ""
    for row in table.rows:
        texts = [cell if isinstance(cell, str) else cell[1] for cell in row]  # a tuple is (colour, text)
        cells = "".join(f"<td {CELL_STYLE}>{escape(text)}</td>" for text in texts)
        body += f"<tr>{cells}</tr>"
    return f'<table style="border-collapse: collapse"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'


@dataclass(frozen=True)
class Variant:
    """One generated question, with the values that the templates read."""

    kind: QuestionKind
    number: int  # starts at 1
    question: PracticeQuestion
    png: bytes | None

    @property
    def name(self) -> str:
        return f"{self.kind.name}-{self.number}"

    @property
    def title(self) -> str:
        return f"{self.kind.title} ({self.number})"

    @property
    def options(self) -> list[Option]:
        """The lettered options. The list is empty if the answer is a typed number."""
        if isinstance(self.question.answer, float):
            return []
        return list(to_multiple_choice(self.question, "homework").options.values())

    @property
    def answer_text(self) -> str:
        return format_answer(self.question, self.question.answer)

    @property
    def distractors_html(self) -> str:
        """A list of all distractors with their feedback, for formats that cannot attach feedback to a response."""
        lines = (
            f"- **{format_answer(self.question, distractor.answer)}:** {distractor.feedback}"
            for distractor in self.question.distractors
        )
        return render_markdown("Some answers that come from common slips:\n\n" + "\n".join(lines))

    @property
    def input_instruction(self) -> str:
        """An HTML paragraph for learning platforms, which parse fewer forms of number than Practice."""
        if self.options:
            return ""
        if self.question.decimal_places == 0:
            return render_markdown("Type a whole number, with digits only.")
        return render_markdown("Type a decimal number, not a fraction or a percentage.")

    def render_html(self, image_url: str) -> str:
        """Return the question's text and table, and an `<img>` of `image_url` if it has a plot."""
        html = render_markdown(format_prose(self.question.format_text("homework")))
        if self.question.table:
            html += _render_table(self.question.table)
        if self.png:
            width = png_renderer.DISPLAY_SIZE_PIXELS
            html += f'<p><img src="{escape(image_url)}" alt="{IMAGE_ALT_TEXT}" width="{width}"></p>'
        return html


class VariantGroup(NamedTuple):
    topic: str
    kind: QuestionKind
    variants: list[Variant]


class Sheet(NamedTuple):
    """All the variants that one seed generates."""

    seed: int
    groups: list[VariantGroup]

    @property
    def name(self) -> str:
        return get_sheet_name(self.seed)


def sample_distinct_questions(kind: QuestionKind, question_count: int, seed: int) -> list[PracticeQuestion]:
    # Practice seeds its generator with two numbers and this uses four, so no link reproduces a homework question.
    rng = RandomState([crc32(kind.name.encode()), *divmod(seed, 2**32), 1])
    questions: dict[str, PracticeQuestion] = {}
    while len(questions) < question_count:
        for _ in range(MAX_SAMPLE_ATTEMPTS):
            question = kind.sample_question(rng)
            content = f"{question.text}{question.table}"
            if content not in questions:
                questions[content] = question
                break
        else:
            raise ValueError(f"“{kind.title}” has only about {len(questions)} distinct variants, got {question_count}.")
    return list(questions.values())


def generate_sheet(topics: Collection[str], variant_count: int, seed: int) -> Sheet:
    """Generate `variant_count` variants of each kind of question in `topics`, in course order."""
    kinds = [kind for topic in TOPICS if topic in topics for kind in TOPICS[topic]]
    groups = []
    for kind in track_progress(kinds, "Setting questions"):
        variants = [
            Variant(kind, number, question, png_renderer.render_png(question.plane) if question.plane else None)
            for number, question in enumerate(sample_distinct_questions(kind, variant_count, seed), start=1)
        ]
        groups.append(VariantGroup(TOPIC_BY_KIND[kind.name], kind, variants))
    return Sheet(seed, groups)
