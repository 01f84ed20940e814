"""The `knn-lab` command, which starts the app or dispatches to an export subcommand."""

import argparse
import os
import sys
from pathlib import Path

from pages.streamlit_adapter.launcher import DATA_DIRECTORY_VARIABLE, find_network_address, run_streamlit
lazy from pages.cli import export_book, export_questions

APP_SCRIPT = Path(__file__).resolve().parents[2] / "app.py"


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "knn-lab",
        description="Start kNN Lab, for this computer only. `knn-lab export DIRECTORY` writes the course as web pages, "
        "and `knn-lab questions FILE` writes homework.",
        epilog="Any other flag goes to `streamlit run`, such as --server.port 8600.",
        allow_abbrev=False,
    )
    parser.add_argument("--classroom", action="store_true", help="open it to the local network, and print its address")
    parser.add_argument(
        "--data", metavar="DIRECTORY", type=Path, help="offer the tables in a directory to everyone in the lab"
    )
    parser.add_argument(
        "--browser.serverAddress", dest="host", metavar="NAME", help="the name or address that the room should use"
    )
    return parser


def build_streamlit_flags(arguments: list[str]) -> list[str]:
    """Translate `arguments` into flags for `streamlit run`, and pass `--data` to the app through the environment."""
    parser = _build_parser()
    options, streamlit_flags = parser.parse_known_args(arguments)
    if options.data:
        if not options.data.is_dir():
            parser.error(f"--data must be a directory, got {str(options.data)!r}.")
        os.environ[DATA_DIRECTORY_VARIABLE] = str(options.data.resolve())
    public_host = options.host
    if options.classroom:
        public_host = public_host or find_network_address()
        if not public_host:
            parser.error("found no network. Connect to one, or pass an address with --browser.serverAddress.")
        print("Anyone on this network can now open kNN Lab. Give the room the URL below.", flush=True)
    flags = ["--server.address=0.0.0.0" if options.classroom else "--server.address=127.0.0.1"]
    if public_host:
        flags.append(f"--browser.serverAddress={public_host}")
    return flags + streamlit_flags


def main() -> None:
    match sys.argv[1:]:
        case ["export", *arguments]:
            export_book.main(arguments)
        case ["questions", *arguments]:
            export_questions.main(arguments)
        case arguments:
            run_streamlit(APP_SCRIPT, build_streamlit_flags(arguments), "knn-lab")


if __name__ == "__main__":
    main()
