"""Write files so that a failure leaves their previous versions intact."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file under a temporary name, then rename them in order. If any write fails, none is replaced."""
    temporary_paths = {path: path.with_name(f".knn-lab-{secrets.token_hex(8)}.tmp") for path in contents}
    try:
        for path, temporary_path in temporary_paths.items():
            with temporary_path.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, temporary_path)
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, temporary_path in temporary_paths.items():
            temporary_path.replace(path)
    finally:
        for temporary_path in temporary_paths.values():
            temporary_path.unlink(missing_ok=True)
