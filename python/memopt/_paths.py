"""Where the package keeps the tools' files."""

from pathlib import Path

# Holds bin/, lib/ and include/.
TOOLS = Path(__file__).parent / "_tools"


def get_include() -> str:
    """Return the folder to put on the include path for `<memopt/collections.hpp>`."""
    return str(TOOLS / "include")


def get_plugin() -> str:
    """Return the path to give to `mlir-opt --load-dialect-plugin`."""
    return str(TOOLS / "lib" / "libMemOptPlugin.so")
