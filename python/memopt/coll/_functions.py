"""Functions, calls, and the module that holds them.

A function that changes a collection that it was given returns the new value too, and the caller
stores that. A recursive call comes before it is known which arguments those are, so the functions
are recorded again until that has settled.
"""

import functools
import inspect
import typing
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, Generic, ParamSpec, TypeVar

from memopt._attributes import quote
from memopt._diagnostics import Location
from memopt._module import Module
from memopt.coll._collections import (
    Collection,
    List,
    adopt,
    convert,
    fetch,
    find_collections,
    make_zero,
)
from memopt.coll._control import assert_, set_result
from memopt.coll._emit import Emitter, spell
from memopt.coll._errors import BuildError, misuse
from memopt.coll._names import find_holders
from memopt.coll._recorder import Recorder, current, get_recorder
from memopt.coll._tree import Place
from memopt.coll._types import Type, to_type

P = ParamSpec("P")
R = TypeVar("R", covariant=True)
T = TypeVar("T")


class Function(Generic[P, R]):
    """A function of a program, from `@coll.function`. Other such functions can call it."""

    def __init__(self, definition: Callable[P, R]) -> None:
        if not inspect.isfunction(definition) or inspect.isgeneratorfunction(definition):
            raise misuse("@coll.function needs a plain Python function")
        functools.update_wrapper(self, definition)
        self._definition: Callable[..., object] = definition
        self._name = definition.__name__
        code = definition.__code__
        self._location = Location(code.co_filename, code.co_firstlineno, 0)
        self._signature = inspect.signature(definition)
        hints = typing.get_type_hints(definition, include_extras=True)
        for name, parameter in self._signature.parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise misuse(f"the parameter '{parameter}' does not stand for one value")
            if name not in hints:
                raise misuse(f"the parameter '{name}' needs a type annotation")
        self._parameters = [to_type(hints[name]) for name in self._signature.parameters]
        result = hints.get("return", type(None))
        self._result = None if result is type(None) else to_type(result)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Record a call."""
        program = _program.get(None)
        if not program:
            name = self._name
            raise misuse(f"to call it from Python, write coll.build({name}).jit().{name}(...)")
        try:
            bound = self._signature.bind(*args, **kwargs)
        except TypeError as error:
            raise misuse(f"{self._name}(): {error}") from None
        bound.apply_defaults()
        result: R = program.call(self, list(bound.arguments.values()))
        return result

    def __repr__(self) -> str:
        return f"<coll.Function {self._name}({', '.join(map(repr, self._parameters))})>"


AnyFunction = Function[..., Any]


def _store_back(argument: object, place: Place) -> None:
    if isinstance(argument, Collection):
        argument._replace("write", get_recorder().load(place), rest=", {}")
    elif isinstance(argument, tuple):
        for field, part in enumerate(argument):
            _store_back(part, place.enter(field))
    elif isinstance(argument, list | set | dict) and (
        names := find_holders(argument, in_callers=True)
    ):
        raise misuse(
            f"the call changes its argument, but '{names[0]}' is Python's own and would not show "
            "that; make it with coll.new"
        )


def _spell_types(types: Sequence[Type]) -> str:
    return ", ".join(type.mlir for type in types)


class _Program:
    """One attempt to record some functions, and all that they call."""

    def __init__(self, exported: Sequence[AnyFunction], changed: dict[AnyFunction, list[int]]):
        self.exported = exported
        # The arguments that each function is known to change.
        self.changed = changed
        self.symbols = {function: function._name for function in exported}
        self.started: set[AnyFunction] = set()
        self.called: set[AnyFunction] = set()
        self.is_settled = True
        self.lines: list[str] = []

    def get_results(self, function: AnyFunction) -> list[Type]:
        changed = [function._parameters[n] for n in self.changed.get(function, [])]
        return [*filter(None, [function._result]), *changed]

    def get_callee(self, function: AnyFunction) -> str:
        """An exported function that has results for its callers only is wrapped."""
        is_wrapped = function in self.exported and self.changed.get(function)
        return "@" + quote(self.symbols[function] + (".body" if is_wrapped else ""))

    def spell_call(self, function: AnyFunction, operands: Sequence[str]) -> str:
        signature = f"({_spell_types(function._parameters)})"
        signature += f" -> ({_spell_types(self.get_results(function))})"
        return f"func.call {self.get_callee(function)}({', '.join(operands)}) : {signature}"

    def call(self, function: AnyFunction, arguments: list[object]) -> Any:
        recorder = get_recorder()
        values = tuple(map(convert, arguments, function._parameters))
        self.record(function)
        self.called.add(function)
        changed = self.changed.get(function, [])
        passed = [each._place for each in find_collections(tuple(arguments))]
        for each in find_collections(tuple(arguments[n] for n in changed)):
            if sum(each._place.may_overlap(other) for other in passed) > 1:
                raise misuse(
                    f"{function._name}() changes a collection that may be in another of its "
                    "arguments too; pass a .copy() as that"
                )
        types = self.get_results(function)
        text = self.spell_call(function, ["{}"] * len(values))
        results = recorder.run(text, values, [type.mlir for type in types])
        for number, value in zip(changed, results[len(results) - len(changed) :], strict=True):
            _store_back(arguments[number], recorder.declare(function._parameters[number], value))
        return adopt(results[0], function._result) if function._result else None

    def reduce(
        self, step: AnyFunction, values: object, initial: object, combine: AnyFunction
    ) -> Any:
        total = step._result
        if not isinstance(values, List) or not total:
            raise misuse("coll.reduce needs a function with a result, and a list of the program")
        for function, last in ((step, values._type.parts[0]), (combine, total)):
            self.record(function)
            self.called.add(function)
            if function._parameters != [total, last] or self.get_results(function) != [total]:
                raise misuse(
                    f"{function._name}() must take {total} and {last}, change neither, "
                    f"and return {total}"
                )
        text = f"coll.fold %i, %x in {{}} iter_args(%sum = {{}}) -> ({total.mlir})"
        text += f" combine {self.get_callee(combine)} : {values._type.mlir} {{{{\n"
        text += f"%next = {self.spell_call(step, ['%sum', '%x'])}\n"
        text += f"coll.yield %next : {total.mlir}\n}}}}"
        operands = convert(values, values._type), convert(initial, total)
        return adopt(get_recorder().compute(total.mlir, text, *operands), total)

    def record(self, function: AnyFunction) -> None:
        if function in self.started:
            return
        self.started.add(function)
        if function not in self.symbols:
            is_taken = function._name in self.symbols.values()
            self.symbols[function] = function._name + f".{len(self.symbols)}" * is_taken
        recorder = Recorder(function._location, function._result)
        token = current.set(recorder)
        try:
            self.record_body(function, recorder)
        finally:
            current.reset(token)

    def record_body(self, function: AnyFunction, recorder: Recorder) -> None:
        values = [recorder.make_value(type.mlir) for type in function._parameters]
        places = list(map(recorder.declare, function._parameters, values))
        recorder.parameters = {place.variable for place in places}
        if function._result and recorder.result:
            recorder.store(Place(recorder.result, function._result), make_zero(function._result))
        bound = function._signature.bind_partial()
        bound.arguments.update(zip(function._signature.parameters, map(fetch, places), strict=True))
        returned = function._definition(*bound.args, **bound.kwargs)
        _finish(function, recorder, returned)

        known = self.changed.get(function, [])
        changed = [n for n, p in enumerate(places) if p.variable in recorder.changed or n in known]
        self.is_settled &= changed == known or function not in self.called
        self.changed[function] = changed
        results = [*filter(None, [recorder.result]), *(places[n].variable for n in changed)]
        for variable in results:
            variable.is_kept = True

        emitter = Emitter()
        names = [emitter.define(value) for value in values]
        emitter.emit_body(recorder.body)
        emitter.lines.append(f"func.return{emitter.list_current(results)}")
        is_public = function in self.exported and not changed
        types = self.get_results(function)
        self.define(function, self.get_callee(function), is_public, names, types, emitter.lines)
        if function in self.exported and changed:
            types = list(filter(None, [function._result]))
            lines = [f"%all:{len(results)} = {self.spell_call(function, names)}"]
            lines.append(f"func.return %all#0 : {types[0].mlir}" if types else "func.return")
            self.define(function, "@" + quote(function._name), True, names, types, lines)

    def define(
        self,
        function: AnyFunction,
        symbol: str,
        is_public: bool,
        names: list[str],
        results: list[Type],
        lines: list[str],
    ) -> None:
        pairs = zip(names, function._parameters, strict=True)
        head = f"func.func {'private ' * (not is_public)}{symbol}"
        head += f"({', '.join(f'{n}: {t.mlir}' for n, t in pairs)}) -> ({_spell_types(results)})"
        parts = [part for each in (*function._parameters, *results) for part in each.walk()]
        signs = [str(part.kind == "int").lower() for part in parts if part.is_integer]
        strings = [quote(part.python_name) for part in parts if part.is_string]
        if is_public and signs:
            head += f" attributes {{memopt.signed = array<i1: {', '.join(signs)}>"
            head += f", memopt.strings = [{', '.join(strings)}]" * bool(strings) + "}"
        self.lines += [f"{head} {{", *lines, f"}} {spell(function._location)}"]


def _finish(function: AnyFunction, recorder: Recorder, returned: object) -> None:
    """Record the end of a function. Its frame is gone, so errors are put at its definition."""
    code = getattr(function._definition, "__code__", None)
    try:
        # This holds if the function has returned from inside a block, even without its source.
        if returned is not None and any(
            frame.f_code is code and frame.f_lineno == line
            for frame, line in recorder.lines_of_blocks
        ):
            raise misuse("Python's `return` ended the building of a block; use coll.return_()")
        if returned is None and function._result and recorder.body.has_jump:
            assert_(False, f"{function._name}() ended without a result")
        else:
            set_result(returned)
    except BuildError as error:
        message = f"in the result of {function._name}(): {error.error_diagnostics[0].message}"
        raise misuse(message, function._location) from None
    recorder.body.end = recorder.tick()


_program: ContextVar[_Program] = ContextVar("program")


def function(definition: Callable[P, R], /) -> Function[P, R]:
    """Mark a function whose body describes one of a program. Its annotations give the types."""
    return Function(definition)


def reduce(
    step: Function[..., T], values: list[Any], initial: T, /, combine: Function[..., T]
) -> T:
    """As `functools.reduce`, in a fold that `coll-parallelize` may split.

    `combine` joins the results of two runs of elements, and `initial` must be neutral for it.
    """
    get_recorder()
    if not isinstance(step, Function) or not isinstance(combine, Function):
        raise misuse("coll.reduce needs functions with @coll.function")
    result: T = _program.get().reduce(step, values, initial, combine)
    return result


def build(*functions: Function[..., Any]) -> Module:
    """Run the bodies of the functions, and return a module that exports them.

    The functions that they call are in it too, as private ones.
    """
    for each in functions:
        if not isinstance(each, Function):
            raise misuse(f"coll.build needs functions with @coll.function, not {each!r}")
    if len({each._name for each in functions}) < len(set(functions)):
        raise misuse("two of the functions have one name")
    changed: dict[AnyFunction, list[int]] = {}
    while True:
        program = _Program(functions, changed)
        token = _program.set(program)
        try:
            for each in functions:
                program.record(each)
        finally:
            _program.reset(token)
        if program.is_settled:
            return Module.parse("\n".join(["module {", *program.lines, "}"]))
