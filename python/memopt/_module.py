"""The Module class."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Self

from memopt import _clang, _jit, _native
from memopt._analysis import Analysis
from memopt._diagnostics import Diagnostic, Remark, check_type, make_diagnostic, make_location
from memopt._files import write_whole
from memopt._ir import Block, Function, Operation, list_functions
from memopt._passes import Pass, run_on_copy
from memopt._views import Diff, Graph

_LANGUAGES = {".c": "c", ".i": "c"} | dict.fromkeys([".cpp", ".cc", ".cxx", ".C", ".ii"], "c++")


class Module:
    """An MLIR module. Its ops can be changed in place, while `run` returns a new one.

    Make one with `from_c`, `from_cpp`, `from_file` or `parse`. Threads may share it, and it can be
    copied and pickled. A notebook shows it highlighted, or as a summary if it is large.
    """

    def __init__(self, handle: _native.Module) -> None:
        if not isinstance(handle, _native.Module):
            raise TypeError("make a Module with from_c, from_cpp, from_file or parse")
        self._handle = handle
        self._warnings: list[Diagnostic] = []

    @staticmethod
    def parse(asm: str | bytes, *, name: str = "<string>") -> "Module":
        """Read MLIR text or bytecode, or LLVM IR as text or bitcode.

        Locations get `name` as their file. Raises `MLIRError` if the input is invalid.
        """
        check_type("asm", asm, str, bytes, bytearray, memoryview)
        check_type("name", name, str)
        contents = asm.encode() if isinstance(asm, str) else bytes(asm)
        return Module(_native.read(contents, name, False))

    @staticmethod
    def from_c(source: str, *, flags: Sequence[str] = (), name: str = "input.c") -> "Module":
        """Compile C to the LLVM dialect, as `clang -O2` would, but with no pass except SROA.

        `flags` go to clang. Ops always have their lines; `-g` adds the names of variables. Raises
        `CompileError` if clang rejects the source.
        """
        check_type("source", source, str)
        return Module._compile(source, "c", flags, name)

    @staticmethod
    def from_cpp(source: str, *, flags: Sequence[str] = (), name: str = "input.cpp") -> "Module":
        """Compile C++20, as `from_c` does C.

        The source may include `<memopt/collections.hpp>`. The pass `convert-llvm-to-coll` then
        lifts its containers.
        """
        check_type("source", source, str)
        return Module._compile(source, "c++", flags, name)

    @staticmethod
    def from_file(path: str | os.PathLike[str], *, flags: Sequence[str] = ()) -> "Module":
        """Compile a file whose suffix says C or C++, or read any other as `parse` does."""
        file = Path(path)
        contents = file.read_bytes()
        name = os.fsencode(file).decode(errors="replace")
        if file.suffix in _LANGUAGES:
            return Module._compile(file, _LANGUAGES[file.suffix], flags, name)
        if flags:
            raise ValueError(f"flags are for C and C++, and {name} is neither")
        return Module.parse(contents, name=name)

    @staticmethod
    def _compile(source: str | Path, language: str, flags: Sequence[str], name: str) -> "Module":
        check_type("name", name, str)
        bitcode, warnings = _clang.front_end(source, language, flags, name)
        module = Module(_native.read(bitcode, name, True))
        module._warnings = warnings
        return module

    def run(self, pipeline: str | Pass, *more: str | Pass) -> "Module":
        """Return what some passes make of a copy of this module.

        `pipeline` is written as for `--pass-pipeline`, with or without the `builtin.module(...)`
        around it: `"convert-llvm-to-mem{whole-program=true}, cse"`. Every pass of `mem-opt` and
        `mlir-opt` works. So does a function `(op, pass_)`, as for `PassManager.add`. Raises
        `MLIRError` if a pass fails.
        """
        return Module(run_on_copy(self._handle, (pipeline, *more)))

    @property
    def remarks(self) -> list[Remark]:
        """What the passes of the last pipeline on this module did, and what they could not."""
        return [
            Remark(kind, category, name, function or None, message, make_location(place))
            for kind, category, name, function, message, place in self._handle.remarks()
        ]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The warnings and notices of the call that made this module, clang's among them."""
        return [*self._warnings, *map(make_diagnostic, self._handle.diagnostics())]

    @property
    def operation(self) -> Operation:
        """The `builtin.module` op."""
        return Operation(self._handle.operation())

    @property
    def body(self) -> Block:
        """The block that holds its functions and globals."""
        return self.operation.regions[0].blocks[0]

    @property
    def functions(self) -> dict[str, Function]:
        """The functions that it defines, by symbol."""
        return list_functions(self.operation)

    def analyze(self, *, whole_program: bool = False) -> Analysis:
        """Run the memory analyses. `whole_program` says that outside code names only `main`."""
        return Analysis(self._handle, bool(whole_program))

    def graph(
        self,
        function: str | None = None,
        *,
        loop: int | None = None,
        partition: int | Literal["io"] | None = None,
        max_nodes: int = 500,
    ) -> Graph:
        """Draw the ops of a function, or of each, and the values and tokens between them.

        `function` is a symbol, or a C++ name without parameters. `loop` picks one of its loops,
        counted from 1, and `partition` the ops on one token. A picture of more than `max_nodes`
        nodes is refused, since its layout takes long.
        """
        number = _native.IO_PARTITION if partition == "io" else partition
        return Graph(self._handle, False, function, loop, number, False, max_nodes)

    def points_to_graph(
        self, function: str | None = None, *, whole_program: bool = False, max_nodes: int = 500
    ) -> Graph:
        """Draw what the pointers of a function, or of each, may point to."""
        return Graph(self._handle, True, function, None, None, bool(whole_program), max_nodes)

    def diff(self, after: "Module", function: str | None = None) -> Diff:
        """Set this module, or one function of it, beside what it has become in `after`."""
        check_type("after", after, Module)
        return Diff(self.operation, after.operation, function)

    def jit(
        self,
        *,
        opt_level: int = 2,
        shared_libs: Sequence[str | os.PathLike[str]] = (),
        arrays: bool = False,
    ) -> _jit.ExecutionEngine:
        """Compile to machine code for this process, and run the module's constructors.

        The module may be in the LLVM dialect, `mem` or `coll`, or work on memrefs, for which it
        takes and returns NumPy arrays. `opt_level` is LLVM's, from 0 to 3.
        Symbols are sought in `shared_libs`, and then in the process. With `arrays`, a seq of
        numbers is returned as a NumPy array, not as a list.
        """
        return _jit.compile_module(self._handle, opt_level, shared_libs, arrays)

    def to_bytecode(self) -> bytes:
        """Return it as MLIR bytecode, which, unlike text, loses nothing."""
        return self._handle.write_bytecode()

    def to_portable_text(self) -> str:
        """Return text for a parser that knows none of its dialects, such as xDSL's.

        It is in the generic form, and has no alias, no resource and no location.
        """
        return self._handle.print_portable()

    def to_llvm_ir(self, *, optimize: bool = False) -> str:
        """Return it as LLVM IR, after LLVM's `-O2` if `optimize` is set.

        It must be in the LLVM dialect: run `convert-mem-to-llvm` or `coll-lower` first.
        """
        return self._handle.write_llvm(".ll", bool(optimize)).decode(errors="replace")

    def to_object(self, *, optimize: bool = False) -> bytes:
        """Return the object file of what `to_llvm_ir` gives.

        It is for the module's target, or else for this machine's. To link C or C++ into a shared
        library, compile it with `-fPIC`.
        """
        return self._handle.write_llvm(".o", bool(optimize))

    def write(self, path: str | os.PathLike[str], *, optimize: bool = False) -> None:
        """Write the file that the suffix asks for: `.mlir`, `.mlirbc`, `.ll`, `.bc` or `.o`.

        `optimize` is for the last three. After an error, an existing file is as it was.
        """
        file = Path(path)
        if file.suffix in (".ll", ".bc", ".o"):
            contents = self._handle.write_llvm(file.suffix, bool(optimize))
        elif optimize or file.suffix not in (".mlir", ".mlirbc"):
            suffixes = ".ll, .bc or .o" if optimize else ".mlir, .mlirbc, .ll, .bc or .o"
            raise ValueError(f"'{file.name}' must end in {suffixes}")
        elif file.suffix == ".mlir":
            self._handle.verify("write the module")
            contents = self.operation.get_asm(enable_debug_info=True).encode()
        else:
            contents = self.to_bytecode()
        write_whole(file, contents)

    def __str__(self) -> str:
        return self.operation.get_asm()

    def __repr__(self) -> str:
        ops = sum(self.operation.count_ops().values())
        return f"<Module: functions={len(self.functions)}, ops={ops}>"

    def _repr_html_(self) -> str:
        return self.operation._repr_html_()

    def __reduce__(self) -> tuple[Callable[[bytes], "Module"], tuple[bytes]]:
        return Module.parse, (self.to_bytecode(),)

    def __copy__(self) -> Self:
        copy = type(self)(self._handle.clone())
        copy._warnings = self._warnings
        copy._handle.remarks().extend(self._handle.remarks())
        copy._handle.diagnostics().extend(self._handle.diagnostics())
        return copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()
