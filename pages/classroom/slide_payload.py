"""The description of the current slide that is sent to the presenter's browser. web/contract.d.ts mirrors it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pages.course.model import MultipleChoiceQuestion
from pages.text.formatting import MARKDOWN, format_prose


def strip_markdown(markdown: str) -> str:
    """Return `markdown` as plain text. A formula keeps its source, without the dollar signs."""
    paragraphs = [
        "".join(" " if token.type == "softbreak" else token.content for token in block.children)
        for block in MARKDOWN.parse(markdown)
        if block.children
    ]
    return re.sub(r"\$(.+?)\$", r"\1", "\n".join(paragraphs))


@dataclass(frozen=True)
class PollQuestion:
    """A `MultipleChoiceQuestion` as plain text, without its answer. The presenter's browser forwards it to a room."""

    key: str  # identifies the question, so that a revisited slide finds its poll
    title: str
    text: str
    options: Sequence[str]


@dataclass(frozen=True)
class Slide:
    """A slide's title and, if it has a question, what the notes window and the poll need."""

    title: str
    question: PollQuestion | None = None
    option_ids: Sequence[str] = ()
    correct_index: int = 0
    explanation: str = ""
    is_revealed: bool = False

    @classmethod
    def from_question(
        cls, title: str, key: str, question: MultipleChoiceQuestion, explanation: str, is_revealed: bool
    ) -> Slide:
        """Return the payload of a slide that asks `question`. `explanation` is Markdown, ready to render."""
        text = strip_markdown(format_prose(question.text))
        option_texts = [strip_markdown(format_prose(option.text)) for option in question.options.values()]
        option_ids = list(question.options)
        return cls(
            title,
            PollQuestion(key, title, text, option_texts),
            option_ids,
            option_ids.index(question.correct_option.id),
            strip_markdown(explanation),
            is_revealed,
        )
