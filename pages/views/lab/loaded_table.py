"""The forms that a table takes in the lab: a file, an upload that is being read, and a parsed table."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from knn_core.errors import AmbiguousInputError
from knn_core.tables.reader import ParsedTable

type Arguments = dict[str, Any]  # keyword arguments of a function in knn_core


@dataclass(frozen=True, eq=False)
class TableFile:
    name: str
    content: bytes
    id: str  # unique among all files on the server
    is_public: bool = True  # False for an upload

    @cached_property
    def digest(self) -> str:
        """The hash of `content` that identifies the file in stored progress."""
        return hashlib.sha256(self.content).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class LoadedTable:
    file: TableFile
    read_options: Arguments
    parsed: ParsedTable

    @property
    def cache_key(self) -> tuple[str, str]:
        return self.file.id, repr(self.read_options)

    @property
    def sheet_index(self) -> int:
        """The index of the sheet that was read, or 0 if the file is not a workbook."""
        return self.parsed.sheet_names.index(self.parsed.sheet_name) if self.parsed.sheet_name else 0


@dataclass(eq=False)
class PendingUpload:
    """The latest file from an uploader, and the outcome of the latest attempt to read it."""

    file: TableFile
    read_options: Arguments = field(default_factory=dict)
    attempted_options: Arguments | None = None  # None before the first attempt
    sheet_names: tuple[str, ...] = ()
    error: str = ""
    question: AmbiguousInputError | None = None
    unusable_table: LoadedTable | None = None  # it was parsed, but would replace the open table and give no score
