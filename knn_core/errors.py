"""The error for input that has more than one valid interpretation."""

from typing import Any, Self


class AmbiguousInputError(ValueError):
    """A question that only the owner of the data can answer.

    Attributes
    ----------
    question : str
    answers : dict
        Maps the text of each answer to the keyword arguments that select it.
    """

    def __init__(self, question: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(question, answers)
        self.question = question
        self.answers = answers

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        """Pickle explicitly, which is how a worker process knows that it may return this error with its type."""
        return type(self), self.args

    def __str__(self) -> str:
        sentences = [self.question]
        for answer, arguments in self.answers.items():
            keywords = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
            sentences.append(f"For “{answer}”, pass {keywords}.")
        return " ".join(sentences)
