"""Entry point of the `knn-lab` command, which is implemented in `pages.cli`."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    """Find the app, which an installed package contains and a clone has beside the package, and run its command."""
    package_directory = Path(__file__).resolve().parent
    bundled_directory = package_directory / "_app"
    sys.path.insert(0, str(bundled_directory if bundled_directory.is_dir() else package_directory.parent))
    runpy.run_module("pages.cli.main", run_name="__main__")


if __name__ == "__main__":
    main()
