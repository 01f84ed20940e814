"""Code listings of `knn_core.by_hand` for display in lessons."""

import ast
from importlib.resources import files


def format_code_listing(*function_names: str) -> str:
    """Return the source of the named functions, in file order, without their annotations and docstrings."""
    source = files("knn_core").joinpath("by_hand.py").read_text(encoding="utf-8")
    listings = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name in function_names:
            parameters = ", ".join(parameter.arg for parameter in node.args.args)
            docstring = node.body[0]
            body_lines = source.splitlines()[docstring.end_lineno : node.end_lineno]
            listings.append("\n".join([f"def {node.name}({parameters}):", *body_lines]))
    return "\n\n".join(listings)
