"""Directories that several tests read."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE_FILES = ROOT / "tests" / "knn_core" / "tables" / "files"
