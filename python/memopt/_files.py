"""Writing a file whole, or not at all."""

import os
import shutil
from pathlib import Path


def _replace(target: Path, contents: bytes) -> None:
    temporary = target.with_name(f".memopt-{os.urandom(8).hex()}")
    try:
        temporary.write_bytes(contents)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_whole(path: Path, contents: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(contents)
        else:
            _replace(path.resolve(), contents)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
