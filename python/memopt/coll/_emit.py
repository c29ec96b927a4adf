"""From a recorded function to MLIR text in SSA form.

Each variable has a current SSA name. A branch or loop yields the variables that it assigns. `scf`
has no jumps, so a jump sets flags, and the statements after it go into a branch on one of them.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence

from memopt._attributes import quote
from memopt._diagnostics import Location
from memopt.coll._tree import (
    Access,
    Block,
    Body,
    Count,
    Each,
    If,
    Jump,
    Loop,
    Op,
    Place,
    Statement,
    Value,
    Variable,
    While,
)


def spell(location: Location) -> str:
    return f"loc({quote(location.filename)}:{location.start_line}:{location.start_col})"


def _list(names: Sequence[str], types: Sequence[str]) -> str:
    return f" {', '.join(names)} : {', '.join(types)}" if names else ""


def _get_types(variables: Iterable[Variable]) -> list[str]:
    return [variable.type.mlir for variable in variables]


class Emitter:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[Value | Variable | Each, str] = {}
        self.numbers = itertools.count()

    def make_name(self) -> str:
        return f"%{next(self.numbers)}"

    def define(self, what: Value | Variable | Each) -> str:
        self.names[what] = self.make_name()
        return self.names[what]

    def compute(self, text: str, location: Location) -> str:
        name = self.make_name()
        self.lines.append(f"{name} = {text} {spell(location)}")
        return name

    def list_current(self, variables: Sequence[Variable]) -> str:
        return _list([self.names[variable] for variable in variables], _get_types(variables))

    def open(self, text: str, results: int) -> list[str]:
        """Start an op with a region, and return the names of its results."""
        names = [self.make_name() for _ in range(results)]
        self.lines.append(f"{', '.join(names)} = {text} {{" if names else f"{text} {{")
        return names

    def close(self, variables: Sequence[Variable], names: list[str], location: Location) -> None:
        self.lines.append(f"}} {spell(location)}")
        self.names.update(zip(variables, names, strict=False))

    def bind(self, variables: Sequence[Variable]) -> list[str]:
        """Give the variables the names of a loop's arguments, and return what ties those."""
        firsts = [self.names[variable] for variable in variables]
        return [f"{self.define(v)} = {first}" for v, first in zip(variables, firsts, strict=True)]

    def bind_iter_args(self, variables: Sequence[Variable]) -> str:
        types = ", ".join(_get_types(variables))
        return f" iter_args({', '.join(self.bind(variables))}) -> ({types})" if variables else ""

    def emit_body(self, body: Body) -> None:
        for flag in filter(None, [body.skip, body.stop]):
            self.names[flag] = self.compute("arith.constant false", body.location)
        self.emit_block(body)

    def emit_block(self, block: Block) -> None:
        body = block
        while not isinstance(body, Body) and body.parent:
            body = body.parent
        guards = []
        for position, statement in enumerate(block.statements, 1):
            self.emit(statement)
            if statement.may_jump() and position < len(block.statements):
                assert isinstance(body, Body) and body.skip
                carried = self.get_live(block.statements[position:], block.end, block.loop_depth)
                guards.append((carried, self.open_if(self.names[body.skip], carried)))
                self.lines += [f"scf.yield{self.list_current(carried)}", "} else {"]
        for carried, results in reversed(guards):
            self.lines.append(f"scf.yield{self.list_current(carried)}")
            self.close(carried, results, block.location)

    def get_live(self, statements: Sequence[Statement], end: int, depth: int) -> list[Variable]:
        """Return the outer variables that the statements assign, and that may be read later."""
        assigned = dict.fromkeys(v for statement in statements for v in statement.get_assigned())
        return [
            v
            for v in assigned
            if v in self.names and (v.is_kept or v.last_read > end or v.block.loop_depth < depth)
        ]

    def open_if(self, condition: str, carried: Sequence[Variable]) -> list[str]:
        types = f" -> ({', '.join(_get_types(carried))})" if carried else ""
        return self.open(f"scf.if {condition}{types}", len(carried))

    def emit(self, statement: Statement) -> None:
        match statement:
            case Op(location, text, operands, results):
                text = text.format(*(self.names[operand] for operand in operands))
                names = ", ".join(self.define(result) for result in results)
                self.lines.append(f"{names}{' = ' * bool(names)}{text} {spell(location)}")
            case Jump(location, flags):
                true = self.compute("arith.constant true", location)
                self.names.update(dict.fromkeys(flags, true))
            case Access():
                self.emit_access(statement)
            case If():
                self.emit_if(statement)
            case While():
                self.emit_while(statement)
            case Count():
                self.emit_count(statement)
            case Each():
                self.emit_each(statement)

    def locate(self, place: Place, last: str = "") -> tuple[str, str]:
        """Return a value with the path into it, and its type."""
        base, path = self.names[place.variable], []
        base_type = part = place.variable.type
        for step in place.steps:
            part = part.parts[step if isinstance(step, int) else -1]
            if isinstance(step, int):
                path.append(str(step))
            elif isinstance(step, Value):
                path.append(self.names[step])
            elif step.changes_collection:
                path.append(self.names[step.key])
            else:
                base, base_type, path = self.names[step], part, []
        path += [last] * bool(last)
        return base + (f"[{', '.join(path)}]" if path else ""), base_type.mlir

    def emit_access(self, access: Access) -> None:
        place, name = access.place, access.name
        operands = [self.names[operand] for operand in access.operands]
        target = access.result or place.variable
        if name == "write" and not place.steps and not access.last:
            self.names[target] = operands[0]
            return
        where, base_type = self.locate(place, access.last)
        if name == "get" and not where.endswith("]"):
            self.names[target] = where
            return
        if name == "get" and (place.type.is_number or place.type.kind == "tuple"):
            name = "read"
        text = f"coll.{name} {where}{access.rest} : {base_type}".format(*operands)
        # The element that leaves a heap has been read before.
        results = [self.make_name() for _ in range(1 + name.startswith("heap.pop"))]
        text = f"{', '.join(results)} = {text}"
        if order := access.order:
            self.lines.append(f"{text} by ({self.define(order.element)}) {{")
            self.emit_block(order.block)
            text = f"coll.result {self.names[order.key]} : {order.key.type}\n}}"
        self.lines.append(f"{text} {spell(access.location)}")
        self.names[target] = results[0]

    def emit_if(self, branch: If) -> None:
        end = max(branch.then.end, branch.otherwise.end)
        carried = self.get_live([branch], end, branch.then.loop_depth)
        before = {v: self.names[v] for v in branch.get_assigned() if v in self.names}
        results = self.open_if(self.names[branch.condition], carried)
        for block in branch.get_blocks():
            if block is branch.otherwise:
                if not carried and not block.statements:
                    break
                self.lines.append("} else {")
            self.emit_block(block)
            self.lines.append(f"scf.yield{self.list_current(carried)}")
            self.names.update(before.items())
        self.close(carried, results, branch.location)

    def emit_scf_while(
        self, loop: Loop, test: Callable[[], str], counter: Value | None = None, step: int = 1
    ) -> None:
        """Emit a loop that also ends by its `stop` flag. `counter` must have its first value."""
        location, stop = loop.location, loop.body.stop
        carried = list(dict.fromkeys(loop.get_assigned()))
        state: list[Variable | Value] = [*carried, *filter(None, [stop, counter])]
        types = [each.type if isinstance(each, Value) else each.type.mlir for each in state]
        if stop:
            self.names[stop] = self.compute("arith.constant false", location)
        firsts = [self.names[each] for each in state]
        ties = [f"{self.define(each)} = {first}" for each, first in zip(state, firsts, strict=True)]
        signature = f"({', '.join(types)})"
        results = self.open(
            f"scf.while ({', '.join(ties)}) : {signature} -> {signature}", len(ties)
        )

        if stop:
            # The test may fault or assign, so it must not run after a `break_`.
            tested = list(loop.test.assigned) if isinstance(loop, While) else []
            tested_types = ["i1", *_get_types(tested)]
            head = f"scf.if {self.names[stop]} -> ({', '.join(tested_types)})"
            goes_on, *after = self.open(head, len(tested_types))
            for is_stopped in (True, False):
                first = self.compute("arith.constant false", location) if is_stopped else test()
                names = [first, *(self.names[variable] for variable in tested)]
                self.lines.append(f"scf.yield{_list(names, tested_types)}")
                self.lines += ["} else {"] * is_stopped
            self.close(tested, after, location)
        else:
            goes_on = test()
        names = [self.names[each] for each in state]
        self.lines += [f"scf.condition({goes_on}){_list(names, types)}", "} do {"]

        arguments = [f"{self.define(each)}: {t}" for each, t in zip(state, types, strict=True)]
        self.lines += [f"^body({', '.join(arguments)}):"] * bool(arguments)
        self.emit_body(loop.body)
        if counter:
            stride = self.compute(f"arith.constant {step} : {counter.type}", location)
            text = f"arith.addi {self.names[counter]}, {stride} : {counter.type}"
            self.names[counter] = self.compute(text, location)
        self.lines.append(f"scf.yield{_list([self.names[each] for each in state], types)}")
        self.close(carried, results, location)

    def emit_while(self, loop: While) -> None:
        def test() -> str:
            self.emit_block(loop.test)
            return self.names[loop.condition]

        self.emit_scf_while(loop, test)

    def emit_count(self, loop: Count) -> None:
        start, end = self.names[loop.start], self.names[loop.end]
        if loop.body.stop:

            def test() -> str:
                text = f"arith.cmpi slt, {self.names[loop.counter]}, {end} : i64"
                return self.compute(text, loop.location)

            self.names[loop.counter] = start
            return self.emit_scf_while(loop, test, loop.counter)
        carried = list(loop.body.assigned)
        one = self.compute("arith.constant 1 : i64", loop.location)
        head = f"scf.for {self.define(loop.counter)} = {start} to {end} step {one}"
        results = self.open(f"{head}{self.bind_iter_args(carried)} : i64", len(carried))
        self.emit_body(loop.body)
        self.lines.append(f"scf.yield{self.list_current(carried)}")
        self.close(carried, results, loop.location)

    def emit_changing_list(self, loop: Each) -> None:
        """As Python does, go on for as long as the list has the next position."""

        def query(name: str, last: str = "") -> str:
            return self.compute("coll.{} {} : {}".format(name, *self.locate(place, last)), location)

        place, location = loop.place, loop.location
        first = self.compute(f"arith.constant {-loop.is_reversed} : index", location)
        if loop.is_reversed:
            first = self.compute(f"arith.addi {query('size')}, {first} : index", location)
        self.names[loop.key] = first
        step = -1 if loop.is_reversed else 1
        self.emit_scf_while(loop, lambda: query("has", self.names[loop.key]), loop.key, step)

    def emit_each(self, loop: Each) -> None:
        kind = loop.place.type.kind
        if loop.changes_collection and kind == "list":
            return self.emit_changing_list(loop)
        where, base_type = self.locate(loop.place)
        arguments = [self.define(loop.key)] + [self.define(loop)] * (kind != "set")
        if loop.changes_collection:
            where = self.compute(f"coll.keys {where} : {base_type}", loop.location)
            base_type = f"!coll.seq<{loop.key.type}>"
            arguments = [self.make_name(), self.names[loop.key]]
        carried = list(loop.body.assigned)
        head = f"coll.fold {'reverse ' * loop.is_reversed}{', '.join(arguments)} in {where}"
        results = self.open(f"{head}{self.bind_iter_args(carried)} : {base_type}", len(carried))
        self.emit_body(loop.body)
        until = f" until {self.names[loop.body.stop]}" if loop.body.stop else ""
        self.lines.append(f"coll.yield{self.list_current(carried)}{until}")
        self.close(carried, results, loop.location)
