"""Citations of the textbooks that lessons recommend, formatted as Markdown."""


def cite_islr(section: str, topic: str) -> str:
    book = "James, Witten, Hastie and Tibshirani, *An Introduction to Statistical Learning*, second edition"
    return f"{book}, {section}: {topic}."


def cite_esl(section: str, topic: str) -> str:
    book = "Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*, second edition"
    return f"{book}, {section}: {topic}."


def cite_information_retrieval(section: str, topic: str) -> str:
    return f"Manning, Raghavan and Schütze, *Introduction to Information Retrieval*, {section}: {topic}."
