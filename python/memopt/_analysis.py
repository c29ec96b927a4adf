"""The results of the memory analyses. `pandas.DataFrame` takes each list here as it is."""

import enum
import json
from dataclasses import dataclass, field
from typing import Any, Literal

from memopt import _native
from memopt._diagnostics import check_type
from memopt._ir import Function, Operation, Value, list_functions, wrap_operation, wrap_value


@dataclass(frozen=True, order=True, repr=False)
class MemoryObject:
    """A global, a function, or all that one allocation site makes.

    Three objects of the kind `external` are stand-ins: `*` for every escaped object and for memory
    that the module never names, `shared` for every shared object, and `errno`.
    """

    index: int
    """Its place in `Analysis.objects`."""
    kind: Literal["stack", "heap", "global", "import", "function", "external"]
    label: str
    """A symbol, or `f.2` for allocation 2 of `f`. With `-g`, its variable follows."""
    escaped: bool
    """Outside code may hold its address."""
    shared: bool
    """It is a global or has escaped, or such an object leads to it."""
    site: Operation | None = field(compare=False)
    """The op that defines or allocates it."""

    def __hash__(self) -> int:
        return self.index

    def __repr__(self) -> str:
        return f"<{'escaped ' * self.escaped}{self.kind} {self.label}>"


@dataclass(frozen=True, order=True, repr=False)
class Field:
    """The bytes of an object from `offset` up to its next field.

    If `stride` is not zero, the field is in each element of an array with that stride.
    """

    object: MemoryObject
    offset: int
    stride: int

    def __repr__(self) -> str:
        return f"<{self.object.label}+{self.offset}{f' by {self.stride}' if self.stride else ''}>"


@dataclass(frozen=True)
class Effects:
    """What an op or a function may do, with all that it calls.

    The sets leave out memory that nothing can write.
    """

    reads: frozenset[MemoryObject]
    writes: frozenset[MemoryObject]
    read_fields: frozenset[Field]
    written_fields: frozenset[Field]
    may_exit: bool
    """It may unwind, `longjmp` or end the process."""
    observable: bool
    """It cannot be erased, merged or moved, whatever it reads and writes."""
    returns_twice: bool


class ModRef(enum.Flag):
    """Whether an op may read (`REF`) or write (`MOD`) some memory. `NONE` is false."""

    NONE = 0
    REF = 1
    MOD = 2


@dataclass(frozen=True)
class Partition:
    """The memory that the tokens of type `!mem.state<index>` stand for in a function."""

    function: str
    index: int
    objects: tuple[str, ...]
    """Labels. `+8` after one says that the partition has only some fields, from byte 8 on."""


class _Results:
    """The analyses of one version of a module."""

    def __init__(self, module: _native.Module, whole_program: bool) -> None:
        self.handle = _native.analyze(module, whole_program)
        self.objects: list[MemoryObject] = []
        for index, (kind, label, escaped, shared, site) in enumerate(self.handle.objects()):
            op = wrap_operation(site) if site else None
            self.objects.append(MemoryObject(index, kind, label, escaped, shared, op))
        self.fields = [
            Field(self.objects[index], offset, stride)
            for index, offset, stride in self.handle.fields()
        ]
        self.encoded: _native.Module | None = None


class Analysis:
    """The memory analyses of one module, from `Module.analyze`.

    It answers for the ops and values in the bodies of that module's functions, encoded or not, and
    raises ValueError for others.

    After the module has changed, the next question runs the analyses again, and raises `MLIRError`
    if the module is invalid just then. Only erasing loads, stores, fills and copies of `mem` or the
    LLVM dialect costs no new run, since the old answers are still safe.
    """

    def __init__(self, module: _native.Module, whole_program: bool) -> None:
        self._module = module
        self._whole_program = whole_program
        self._results = _Results(module, whole_program)

    def _update(self, *, exactly: bool = False) -> _Results:
        """With `exactly`, any change at all calls for a new run."""
        if not self._results.handle.is_current(exactly):
            self._results = _Results(self._module, self._whole_program)
        return self._results

    @property
    def objects(self) -> list[MemoryObject]:
        """All the objects that pointers may point to."""
        return list(self._update().objects)

    def points_to(self, pointer: Value) -> frozenset[MemoryObject]:
        """Return the objects that `pointer` may point into.

        A set that holds `*` lists no other escaped object, so ask `may_alias` whether two overlap.
        """
        check_type("pointer", pointer, Value)
        results = self._update()
        return frozenset(
            results.objects[each] for each in results.handle.points_to(pointer._handle)
        )

    def contents(self, holder: MemoryObject) -> frozenset[MemoryObject]:
        """Return the objects that the pointers stored in `holder` may point into."""
        check_type("holder", holder, MemoryObject)
        results = self._update()
        if holder not in results.objects[holder.index : holder.index + 1]:
            raise ValueError(f"{holder} is from another analysis, or from before a change")
        return frozenset(results.objects[each] for each in results.handle.contents(holder.index))

    def may_alias(self, first: Value, second: Value) -> bool:
        """Return whether two pointers may point into one object, or two memrefs may overlap."""
        check_type("first", first, Value)
        check_type("second", second, Value)
        return self._update().handle.may_alias(first._handle, second._handle)

    def mod_ref(self, op: Operation, pointer: Value) -> ModRef:
        """Return what `op` may do to the objects that `pointer` may point into."""
        check_type("op", op, Operation)
        check_type("pointer", pointer, Value)
        return ModRef(self._update().handle.mod_ref(op._handle, pointer._handle))

    def clobber(self, load: Operation) -> Operation | Value | None:
        """Return the last op that may write what a `mem.load`, `mem.memcpy` or `mem.memmove` reads.

        That is `mem.entry` if the function has not written it yet. Where paths with different
        writers meet, it is the token that merges them: a block argument, or the result of an op
        such as `scf.if`. It is None for memory that never changes.
        """
        check_type("load", load, Operation)
        if load.name not in ("mem.load", "mem.memcpy", "mem.memmove"):
            advice = "" if load.name.startswith("mem.") else "; run convert-to-mem first"
            raise ValueError(f"'{load.name}' is no mem.load, mem.memcpy or mem.memmove{advice}")
        token = self._update().handle.clobber(load._handle)
        writer = token.definition() if token else None
        if writer and writer.name().startswith("mem."):
            return wrap_operation(writer)
        return wrap_value(token) if token else None

    def effects(self, op: Operation) -> Effects:
        """Return what an op may do or, for a function, what its callers see it do."""
        check_type("op", op, Operation)
        results = self._update()
        found = results.handle.effects(op._handle)
        reads, writes, *traits = found or ([], [], False, False, False)
        read = frozenset(results.fields[each] for each in reads)
        written = frozenset(results.fields[each] for each in writes)
        return Effects(
            frozenset(each.object for each in read),
            frozenset(each.object for each in written),
            read,
            written,
            *traits,
        )

    def partitions(self, function: str | None = None) -> list[Partition]:
        """Return the partitions of a function, or of each.

        A function that is not encoded has those that `convert-to-mem` would give it.
        """
        names = self._select(function)
        return [
            Partition(name, index, tuple(labels))
            for name, index, labels in _native.get_partitions(self._encode())
            if name in names
        ]

    def loops(self, function: str | None = None) -> list[dict[str, Any]]:
        """Return the summary of each loop in a function, or in each, outer loops first.

        One has the key `function`, and those of a loop in `--mem-print-loops=json`: `line`,
        `verdict`, `dependences`, `reductions`, `each_iteration`, `all_iterations` and more.
        """
        first = ["function", "file", "line", "column", "counter", "verdict"]
        handle = self._update(exactly=True).handle
        return [
            dict.fromkeys(first) | loop | {"function": name}
            for name, op in self._select(function).items()
            for loop in json.loads(handle.loops(op._handle))["loops"]
        ]

    def statistics(self) -> list[dict[str, str | int]]:
        """Return the counts of `--mem-stats`, with a row for each sort of op.

        `op` names the sort and `count` counts its ops. `tokens_total` is the sum of their tokens,
        and `tokens_max` the most on one op. Further such pairs of columns count some of them.
        """
        report = json.loads(_native.get_statistics(self._encode()))["ops"]
        rows = []
        for op in ("load", "store", "call", "function_entry", "region_entry"):
            counts = report[op]
            counters = {"tokens": counts["tokens"], "io": counts["io"]}
            counters |= counts["by_access"] | counts["by_kind"] | counts["by_escape"]
            row = {"op": op, "count": counts["count"]}
            for name, counter in counters.items():
                row |= {f"{name}_total": counter["total"], f"{name}_max": counter["max"]}
            rows.append(row)
        return rows

    def _encode(self) -> _native.Module:
        results = self._update(exactly=True)
        if not results.encoded:
            encoded = self._module.clone()
            encoded.run(f"convert-to-mem{{whole-program={self._whole_program}}}")
            results.encoded = encoded
        return results.encoded

    def _select(self, function: str | None) -> dict[str, Function]:
        functions = list_functions(Operation(self._module.operation()))
        if function is None:
            return functions
        check_type("function", function, str)
        if function not in functions:
            raise ValueError(f"the module defines no function '{function}'")
        return {function: functions[function]}

    def __repr__(self) -> str:
        return f"<Analysis: objects={len(self._results.objects)}>"
