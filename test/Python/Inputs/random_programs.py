"""Writes each random program twice, as plain Python and for the builder, and compares the two.

Usage: random_programs.py FIRST_SEED COUNT
"""

import copy
import random
import sys
from collections import defaultdict
from typing import Annotated

from memopt import coll

# A piece of source: for Python, and for the builder.
Both = tuple[str, str]

PARAMETERS = "n: int, xs: list[int], tree: Tree, rows: dict[int, list[int]]"
RESULT = "tuple[int, int, int, list[int], Tree, dict[int, list[int]], set[int], dict[int, int]]"
GLOBALS = {"coll": coll, "defaultdict": defaultdict, "Tree": Annotated[dict[int, int], "ordered"]}
INPUTS = [
    (0, [], {}, {}),
    (5, [3, -1, 4, 1, -5], {2: 7, -3: 1, 40: -8}, {1: [2, 3], 4: []}),
    (-17, [2], {0: 0}, {0: [9, 8, 7], 2: [1], 3: [0, 0]}),
]

# A collection keeps its layout if it crosses a public signature. This lets none of `main`'s do so.
WRAPPER = f"""
def rebuild(value):
    if isinstance(value, tuple):
        return tuple(map(rebuild, value))
    if repr(value).startswith("<coll list"):
        result = coll.new(list[int])
        with coll.for_(value) as element:
            result.append(element)
    elif repr(value).startswith("<coll set"):
        result = coll.new(set[int], coll.new(list[int], value))
    elif repr(value).startswith("<coll dict"):
        result = coll.new(dict[int, list[int] if "list" in repr(value) else int])
        with coll.for_(value.items()) as (key, element):
            result[key] = rebuild(element)
    else:
        result = value
    return result

@coll.function
def outer({PARAMETERS}) -> {RESULT}:
    return rebuild(main(*rebuild((n, xs, tree, rows))))
"""
FORCED = "coll-simplify,coll-enumerate{force},coll-optimize"


def fill(template: str | Both, *parts: Both) -> Both:
    plain, built = (template, template) if isinstance(template, str) else template
    return plain.format(*(p[0] for p in parts)), built.format(*(p[1] for p in parts))


def same(text: str) -> Both:
    return text, text


class Writer:
    """No program faults or overflows, and none depends on the order of a hash table."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[Both] = []
        self.numbers = ["n", "a", "b", "c"]
        self.depth = self.loops = 0
        self.is_helper = False
        # The collections that a loop is going over, whose size must then stay.
        self.held: list[str] = []

    def number(self, depth: int = 2) -> Both:
        if depth == 0 or self.random.random() < 0.2:
            return same(self.random.choice([*self.numbers, f"({self.random.randint(-9, 9)})"]))
        x, y = self.number(depth - 1), self.number(depth - 1)
        if self.random.random() < 0.1:
            choice = ("({1} if {0} else {2})", "coll.where({0}, lambda: {1}, {2})")
            return fill(choice, self.condition(depth - 1), x, y)
        choices: list[str | Both] = [
            "({0} + {1})",
            "({0} - {1})",
            "({0} * {1} % 1009)",
            "({0} // (2 * {1} + 1))",
            "({0} % (2 * {1} + 1))",
            "({0} ^ {1} >> 1)",
            "tree.get({0}, {1})",
            "sums.get({0}, {1})",
            ("min({0}, {1})", "coll.min({0}, {1})"),
            ("len(xs)", "coll.len(xs)"),
            ("len(seen)", "coll.len(seen)"),
            ("len(rows.get({0} % 5, []))", "coll.len(rows.get({0} % 5, []))"),
            (
                "(xs[{0} % len(xs) - 1] if xs else {1})",
                "coll.where(xs, lambda: xs[{0} % coll.len(xs) - 1], {1})",
            ),
        ]
        return fill(self.random.choice(choices), x, y)

    def condition(self, depth: int = 1) -> Both:
        if depth and self.random.random() < 0.3:
            word = self.random.choice(["and", "or"])
            both = (f"({{0}} {word} not {{1}})", f"coll.{word}_({{0}}, lambda: coll.not_({{1}}))")
            return fill(both, self.condition(depth - 1), self.condition(depth - 1))
        name = self.random.choice(["xs", "tree", "seen", "rows", "sums"])
        member = (f"({{0}} in {name})", f"coll.contains({name}, {{0}})")
        choice = self.random.choice(["({0} < {1})", "({0} % 3 != {1} % 2)", member])
        return fill(choice, self.number(depth), self.number(depth))

    def add(self, template: str | Both, *parts: Both) -> None:
        plain, built = fill(template, *parts)
        self.lines.append(("    " * self.depth + plain, "    " * self.depth + built))

    def block(self, *names: str, last: Both | None = None) -> None:
        self.depth += 1
        self.numbers += names
        for _ in range(self.random.randint(1, 3)):
            self.statement()
        if last:
            self.add(last)
        del self.numbers[len(self.numbers) - len(names) :]
        self.depth -= 1

    def branch(self) -> None:
        result = "a" if self.is_helper else "(a, b, c, xs, tree, rows, seen, sums)"
        jumps = [None, None, None, (f"return {result}", f"coll.return_({result})")]
        jumps += [("break", "coll.break_()"), ("continue", "coll.continue_()")] * 2 * self.loops
        heads = [("if {0}:", "with coll.if_({0}):")]
        heads += [("elif {0}:", "with coll.elif_(lambda: {0}):")] * self.random.choice([0, 0, 1, 2])
        heads += [("else:", "with coll.else_():")] * self.random.randint(0, 1)
        for head in heads:
            self.add(head, self.condition())
            self.block(last=self.random.choice(jumps) if self.depth > 1 else None)

    def loop(self) -> None:
        i, x = f"i{len(self.lines)}", f"x{len(self.lines)}"
        step = self.random.choice([1, 1, 2, -1, -3])
        bounds = f"range({{0}} % 4, {{1}} % 7 - 2, {step})"
        choices = [
            ("", [i], bounds, f"coll.{bounds}"),
            ("xs", [x], "xs", "coll.for_(xs)"),
            ("xs", [x], "reversed(xs)", "coll.for_(reversed(xs))"),
            ("xs", [i, x], "enumerate(xs)", "coll.for_(coll.enumerate(xs))"),
            ("", [x], "xs[{0} % 3:{1}]", "coll.for_(xs[{0} % 3:{1}])"),
            ("tree", [i, x], "sorted(tree.items())", "coll.for_(tree.items())"),
            ("", [i], "sorted(tree)[::-1]", "coll.for_(reversed(tree))"),
            (
                "rows",
                [x],
                "rows.setdefault({0} % 5, [])",
                "coll.for_(rows.setdefault({0} % 5, []))",
            ),
            ("", [], "", ""),
        ]
        held, names, plain, built = self.random.choice(choices)
        if names:
            head = (f"for {', '.join(names)} in {plain}:", f"with {built} as ({', '.join(names)}):")
            self.add(head, self.number(1), self.number(1))
        else:
            self.add((f"{i} = 0", f"{i} = coll.var(0)"))
            head = (
                f"while {i} < 4 and {{0}}:",
                f"with coll.while_(lambda: coll.and_({i} < 4, {{0}})):",
            )
            self.add(head, self.condition())
            self.add(f"    {i} += 1")
        self.held.append(held)
        self.loops += 1
        self.block(*names)
        self.loops -= 1
        self.held.pop()

    def statement(self) -> None:
        roll = self.random.random()
        if self.depth < 4 and roll < 0.4:
            return self.branch() if roll < 0.2 else self.loop()
        v, w = self.random.sample("abc", 2)
        choices: list[str | Both] = [
            f"{v} += {{0}} % 50",
            f"{v} -= {{0}} % 50",
            (f"{v} = {{0}} % 997", f"coll.assign({v}, {{0}} % 997)"),
            (f"{v}, {w} = {w}, {v}", f"coll.assign(({v}, {w}), ({w}, {v}))"),
            "seen.add({0})",
            "seen.discard({0})",
            "sums[{0} * 1000003 % 2**40 % 11] += {1} % 9",
            (
                "xs and xs.__setitem__({0} % len(xs), {1} % 99)",
                "with coll.if_(xs): xs[{0} % coll.len(xs)] = {1} % 99",
            ),
            (f"{v} += xs.pop() if xs else 0", f"{v} += coll.where(xs, xs.pop, 0)"),
            "del xs[{0}:{1}]",
        ]
        if "xs" not in self.held:
            choices += ["xs.append({0} % 99)", "xs.insert({0}, {1} % 99)"]
        if "tree" not in self.held:
            choices += ["tree[{0} % 13] = {1} % 99", f"{v} += tree.pop({{0}}, 1)"]
        if "rows" not in self.held:
            choices += [
                "rows.setdefault({0} % 5, []).append({1} % 99)",
                "rows[{0} % 5] = xs[:4]",
                "rows.pop({0} % 5, [])",
            ]
        if not self.is_helper and not any(self.held):
            choices += [
                "t = helper({0} % 99, xs, tree, rows)",
                "xs[:] = rows.get({0} % 5, [1])",
            ]
        self.add(self.random.choice(choices), self.number(), self.number())
        if "t = helper" in self.lines[-1][0]:
            self.add(f"{v} += t % 7")

    def function(self, name: str) -> None:
        self.is_helper = name == "helper"
        self.add(("", "@coll.function"))
        self.add(f"def {name}({PARAMETERS}) -> {'int' if self.is_helper else RESULT}:")
        self.depth = 1
        self.add(("a, b, c = n, 1, 2", "a, b, c = coll.var((n, 1, 2))"))
        self.add(("seen = set()", "seen = coll.new(set[int])"))
        self.add(("sums = defaultdict(int)", "sums = coll.new(defaultdict[int, int])"))
        for _ in range(2 if self.is_helper else 5):
            self.statement()
        self.add("return a" if self.is_helper else "return a, b, c, xs, tree, rows, seen, sums")
        self.depth = 0


def check(seed: int) -> None:
    writer = Writer(seed)
    writer.function("helper")
    writer.function("main")
    sources = ["\n".join(lines) for lines in zip(*writer.lines, strict=True)]
    plain, built = dict(GLOBALS), dict(GLOBALS)
    try:
        exec(sources[0], plain)
        exec(sources[1] + WRAPPER, built)
        name = "outer" if seed % 2 else "main"
        module = coll.build(built[name])
        for form in (module, module.run(FORCED if seed % 4 == 3 else "coll-optimize")):
            main = form.jit(opt_level=2 if seed % 3 == 0 else 0)[name]
            for arguments in INPUTS:
                expected = plain["main"](*copy.deepcopy(arguments))
                assert main(*arguments) == expected, (form is module, main(*arguments), expected)
    except Exception as error:
        error.add_note(f"seed {seed}:\n{sources[1]}")
        raise


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        check(seed)
    print(f"{count} programs agree")
