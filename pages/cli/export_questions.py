"""`knn-lab questions FILE`: export practice questions for a learning platform, or for printing."""

import argparse
import sys
from functools import partial
from pathlib import Path

from pages.export.homework.formats import FORMATS, render_homework
from pages.export.homework.output import check_conflict, get_key_path, write_homework
from pages.export.homework.variants import (
    DEFAULT_VARIANT_COUNT,
    MAX_SEED,
    MAX_VARIANT_COUNT,
    TOPICS_BY_SLUG,
    describe_homework,
    generate_seed,
    slugify_topic,
)

FORMATS_BY_SUFFIX = {file_format.suffix: name for name, file_format in FORMATS.items()}
MAX_INTEGER_DIGITS = 19


def _parse_integer(text: str, minimum: int, maximum: int) -> int:
    if not (text.isdecimal() and len(text) <= MAX_INTEGER_DIGITS and minimum <= int(text) <= maximum):
        raise argparse.ArgumentTypeError(f"must be an integer from {minimum} to {maximum:,}, got {text!r}")
    return int(text)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "knn-lab questions",
        description="Write Practice's questions for a learning platform, or for paper.",
        epilog=f"The topics are: {', '.join(TOPICS_BY_SLUG)}.",
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--format", choices=FORMATS, help="default: inferred from the suffix .xml, .zip or .html")
    parser.add_argument(
        "--variants",
        metavar="N",
        type=partial(_parse_integer, minimum=1, maximum=MAX_VARIANT_COUNT),
        default=DEFAULT_VARIANT_COUNT,
        help="versions of each question, or numbered papers (default: %(default)s)",
    )
    parser.add_argument("--topics", metavar="TOPIC", nargs="+", default=list(TOPICS_BY_SLUG), help="default: all")
    parser.add_argument(
        "--seed",
        metavar="S",
        type=partial(_parse_integer, minimum=0, maximum=MAX_SEED),
        default=generate_seed(),
        help="the same seed gives the same file (default: random, and printed)",
    )
    parser.add_argument("--force", action="store_true", help="replace homework that has another seed")
    return parser


def main(arguments: list[str]) -> None:
    parser = _build_parser()
    options = parser.parse_args(arguments)
    format_name = options.format or FORMATS_BY_SUFFIX.get(options.file.suffix.lower())
    if format_name is None:
        parser.error(f"cannot infer the format from the name {options.file}. Give --format.")
    slugs = [slugify_topic(name) for names in options.topics for name in names.split(",") if name.strip()]
    if not slugs:
        parser.error(f"--topics is empty. {parser.epilog}")
    for slug in slugs:
        if slug not in TOPICS_BY_SLUG:
            parser.error(f"there is no topic called {slug!r}. {parser.epilog}")
    topics = {TOPICS_BY_SLUG[slug] for slug in slugs}
    try:
        check_conflict(options.file, options.seed, options.force)  # before the slow rendering
        homework = render_homework(format_name, topics, options.variants, options.seed)
        if homework.key:
            check_conflict(get_key_path(options.file), options.seed, options.force)
        write_homework(options.file, homework)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{options.file} could not be written: {error.strerror}.")
    print(f"Wrote {describe_homework(topics, options.variants)} to {options.file}.")
    if homework.key:
        print(f"The key is in {get_key_path(options.file)}.")
    print(f"The seed is {options.seed}. Keep it from your students: --seed {options.seed} writes the same file again.")
