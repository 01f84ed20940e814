"""Validation of the JSON messages that phones and presenters send to a room."""

from pages.classroom.slide_payload import PollQuestion

type Message = dict[str, object]

MAX_OPTIONS = 8
MAX_LABEL_LENGTH = 200  # of a question's key, its title, and each option
MAX_QUESTION_LENGTH = 1000


def validate_string(value: object, name: str, max_length: int, min_length: int = 0) -> str:
    if not isinstance(value, str) or not min_length <= len(value) <= max_length:
        raise ValueError(f"{name} must be a string of {min_length} to {max_length} characters.")
    return value


def parse_question(fields: Message) -> PollQuestion:
    """Return the question in an `ask` command, or raise ValueError."""
    options = fields.get("options")
    if not isinstance(options, list) or not 2 <= len(options) <= MAX_OPTIONS:
        raise ValueError(f"options must be a list of 2 to {MAX_OPTIONS} strings.")
    return PollQuestion(
        key=validate_string(fields.get("key"), "key", MAX_LABEL_LENGTH),
        title=validate_string(fields.get("title"), "title", MAX_LABEL_LENGTH),
        text=validate_string(fields.get("text"), "text", MAX_QUESTION_LENGTH),
        options=[validate_string(option, "option", MAX_LABEL_LENGTH) for option in options],
    )
