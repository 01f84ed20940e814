"""Read Weka's ARFF format, whose header declares each column's type, as a grid."""

import re
from collections.abc import Iterator

from knn_core.tables.cell_grid import Grid, Line, collect_lines

ARFF_PREFIX = re.compile(r"(?:\s*+%.*+\n)*+\s*+@relation\b", re.IGNORECASE)
# Commas and white space separate tokens. A token is a quoted string, a brace, a comment or a bare word.
TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|[^\s,{}%]+""")
DTYPES = {"numeric": "float", "real": "float", "integer": "float", "string": "str", "date": "str", "{": "category"}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(text: str) -> Grid:
    """Return the attribute names as the first line, then the instances. A missing value is an empty cell."""
    lines = (Line(number, tokens) for number, line in enumerate(text.split("\n"), 1) if (tokens := _tokenize(line)))
    dtypes: dict[str, str] = {}
    categories: dict[int, list[str]] = {}
    for number, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@data" and dtypes:
            notes = ["This is an ARFF file."]
            rows = collect_lines(_parse_instances(lines, list(dtypes.values()), categories, notes))
            return Grid([Line(number, list(dtypes)), *rows], list(dict.fromkeys(notes)), dtypes=dtypes)
        if keyword == "@attribute" and len(tokens) > 2:
            if (name := _unquote(tokens[1])) in dtypes:
                raise ValueError(f"Line {number} repeats an attribute's name.")
            if (kind := tokens[2].lower().partition("[")[0]) not in DTYPES:
                raise ValueError(f"Line {number} gives a type other than numeric, string, date or a list of values.")
            if kind == "{":
                categories[len(dtypes)] = [_unquote(token) for token in tokens[3:] if token != "}"]
            dtypes[name] = DTYPES[kind]
        elif keyword != "@relation":
            raise ValueError(f"Line {number} is not valid ARFF: @attribute or @data is expected.")
    raise ValueError("The file is not valid ARFF: it has no @data line.")


def _parse_instances(
    lines: Iterator[Line], dtypes: list[str], categories: dict[int, list[str]], notes: list[str]
) -> Iterator[Line]:
    defaults = [next(iter(categories.get(index, ["0"])), "") for index in range(len(dtypes))]
    allowed = {index: {"", *values} for index, values in categories.items()}
    for number, tokens in lines:
        if tokens[-3:-2] == ["{"] and tokens[-1] == "}":
            tokens = tokens[:-3]
            notes.append("The file gives instance weights, which are not used: every row counts once.")
        if tokens[:1] == ["{"]:  # a sparse instance: pairs of an index and a value
            values = dict(zip(tokens[1:-1:2], map(_unquote, tokens[2:-1:2]), strict=False))
            cells = [values.pop(str(index), default) for index, default in enumerate(defaults)]
            if values or len(tokens) % 2 or tokens[-1] != "}":
                raise ValueError(f"Line {number} is not valid ARFF: a sparse row has pairs of an index and a value.")
        elif len(cells := list(map(_unquote, tokens))) != len(dtypes):
            raise ValueError(f"Line {number} does not have one value for each attribute.")
        if any(cells[index] not in values for index, values in allowed.items()):
            raise ValueError(f"Line {number} has a value that its attribute does not list.")
        try:
            [float(cell) for cell, dtype in zip(cells, dtypes, strict=True) if cell and dtype == "float"]
        except ValueError:
            raise ValueError(f"Line {number} has something other than a number for a numeric attribute.") from None
        yield Line(number, cells)


def _tokenize(line: str) -> list[str]:
    tokens = TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _unquote(token: str) -> str:
    if token[0] in "'\"" and token[1:].endswith(token[0]):
        return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
    return "" if token == "?" else token
