"""Writing a file whole, or not at all."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, contents: bytes) -> None:
    target = path.resolve()
    if target.exists() and not target.is_file():
        target.write_bytes(contents)
        return
    temporary = target.with_name(f".memopt-{os.urandom(8).hex()}")
    try:
        temporary.write_bytes(contents)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if temporary.exists():
            temporary.unlink()
