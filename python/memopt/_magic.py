"""The cell magic `%%memopt`."""

import argparse
import shlex
import sys
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import display

from memopt._diagnostics import Error
from memopt._module import Module


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage()}")


_PARSER = _Parser(
    prog="%%memopt",
    description="Compile the cell, run passes on it, and show the result.",
    add_help=False,
)
_PARSER.add_argument("pipeline", nargs="*", help="passes, as for Module.run")
_PARSER.add_argument(
    "-x",
    "--language",
    choices=["c", "c++", "mlir", "llvm"],
    default="c",
    help="what the cell holds (default: c)",
)
_PARSER.add_argument(
    "-s",
    "--show",
    action="append",
    choices=["ir", "diff", "graph", "points-to", "remarks", "none"],
    help="what to show (default: ir); may be repeated",
)
_PARSER.add_argument("-f", "--function", help="show only this function")
_PARSER.add_argument("-o", "--output", metavar="NAME", help="keep the result in this variable")
_PARSER.add_argument("--flags", default="", help="clang's flags, as in --flags='-DN=4 -Wall'")


def _read(cell: str, language: str, flags: list[str]) -> Module:
    # An empty line stands for the magic's own, so that lines count as the notebook's do.
    source = "\n" + cell
    if language in ("mlir", "llvm"):
        return Module.parse(source, name="cell")
    compile_source = Module.from_c if language == "c" else Module.from_cpp
    return compile_source(source, flags=["-g", *flags], name="cell")


def _show(view: str, before: Module, after: Module, function: str | None) -> None:
    if view == "remarks":
        for remark in after.remarks:
            if function in (None, remark.function):
                print(remark)
        return
    shown: object = after
    if view == "diff":
        shown = before.diff(after, function)
    elif view == "graph":
        shown = after.graph(function)
    elif view == "points-to":
        shown = after.points_to_graph(function)
    elif function:
        if function not in after.functions:
            raise UsageError(f"the result defines no function '{function}'")
        shown = after.functions[function]
    display(shown)  # type: ignore[no-untyped-call]


def register(shell: Any) -> None:
    # It returns nothing, since IPython would keep each result alive.
    def memopt(line: str, cell: str) -> None:
        options = _PARSER.parse_intermixed_args(shlex.split(line))
        if options.output is not None and not options.output.isidentifier():
            raise UsageError(f"'{options.output}' is not the name of a variable")
        try:
            before = _read(cell, options.language, shlex.split(options.flags))
            after = before.run(" ".join(options.pipeline))
            if options.output:
                shell.user_ns[options.output] = after
            for diagnostic in before.diagnostics + after.diagnostics:
                print(diagnostic, file=sys.stderr)
            for view in options.show or ["ir"]:
                if view != "none":
                    _show(view, before, after, options.function)
        except Error as error:
            # The fault is in the cell, so IPython is to show no traceback.
            vars(error)["_render_traceback_"] = str(error).splitlines
            raise

    memopt.__doc__ = _PARSER.format_help()
    # The braces of a pass's options are not Python's.
    shell.register_magic_function(no_var_expand(memopt), "cell")
