"""`knn-lab export OUTPUT_DIRECTORY`: write the course as web pages that need no server."""

import argparse
import sys
from itertools import count
from pathlib import Path

from pages.export.book import site_builder
from pages.export.book.output import check_conflicts, write_book


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("knn-lab export", description="Write the course as web pages that need no server.")
    parser.add_argument("output_directory", type=Path, help="created if necessary; other files in it are not changed")
    parser.add_argument("--force", action="store_true", help="replace exported files even if they have been edited")
    options = parser.parse_args(arguments)
    output_directory = options.output_directory
    step_numbers = count(1)

    def print_progress(step_id: str) -> None:
        print(f"Step {next(step_numbers)} of {site_builder.STEP_COUNT}: {step_id}", flush=True)

    try:
        # Report the most likely conflicts before computing the figures, which is slow.
        check_conflicts(output_directory, site_builder.MAIN_FILE_NAMES, options.force)
        output_directory.mkdir(parents=True, exist_ok=True)
        files = dict(site_builder.generate_files(print_progress))
        backup_directory = write_book(output_directory, files, options.force)
        size_bytes = sum((output_directory / name).stat().st_size for name in files)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"The book could not be written to {output_directory}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the export again to finish the book.")
    if backup_directory:
        print(
            f"The previous book had no checksums, so the files that changed were copied to {backup_directory}. "
            "Delete that directory if you had not edited them."
        )
    index_path = output_directory / "index.html"
    print(f"Wrote {len(files)} files, {size_bytes / 1e6:.1f} MB in all. Open {index_path} in a browser.")
