# RUN: %pytest %s
"""Random calls that change a module, on live and stale handles alike, never crash.

`python test_random_edits.py FIRST_SEED COUNT` runs more of them.
"""

import collections
import random
import sys
from pathlib import Path
from typing import Any

import memopt
from memopt import Attribute, Block, InsertionPoint, Module, Operation, Region, Type, Value

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE = """
int g; void out(int *);
int f(int *p, int n) {
  int local = 0;
  for (int i = 0; i < n; i++) { if (p[i] > 3) g += p[i]; else out(&local); p[i] = local; }
  return g;
}"""
TYPES = ["i1", "i32", "index", "f32", "!llvm.ptr", "!mem.state<0>", "!mem.io", "memref<?xf32>"]
ATTRIBUTES = ["0 : i32", "1 : index", '"f"', "@f", "unit", "array<i32: 1, 0, 0>", "[]", "() -> ()"]
NAMES = ["value", "callee", "sym_name", "operandSegmentSizes", "function_type", "alignment", "own"]
OPS = ["arith.constant", "arith.addi", "mem.load", "mem.store", "mem.br", "cf.br", "scf.if"]
OPS += ["scf.yield", "func.func", "builtin.module", "coll.new", "no.such"]
PIPELINES = ["canonicalize", "cse", "symbol-dce", "convert-from-mem", "mem-optimize", "nonsense"]


class Planted(Exception):
    """What a pass or a pattern raises on purpose."""


def make_modules() -> list[bytes]:
    c, matvec = Module.from_c(SOURCE, flags=["-g"]), Module.from_file(EXAMPLES / "matvec.mlir")
    encoded = [c.run("convert-to-mem"), c.run("convert-to-mem, mem-structurize")]
    others = [matvec.run("convert-to-mem"), Module.from_file(EXAMPLES / "coll/histogram.mlir")]
    return [each.to_bytecode() for each in (c, matvec, *encoded, *others)]


class Session:
    """Keeps every handle that it has ever seen, on two modules."""

    def __init__(self, seed: int, sources: list[bytes], outcomes: collections.Counter[str]) -> None:
        self.seed, self.random, self.outcomes = seed, random.Random(seed), outcomes
        self.modules = [Module.parse(self.random.choice(sources)) for _ in range(2)]
        self.module, other = self.modules
        self.analysis = self.module.analyze()
        self.pools: dict[type, list[Any]] = {Operation: [], Region: [], Block: [], Value: []}
        self.collect(other.body.operations[-1].find()[-1:])
        self.collect([self.module.operation, *self.module.operation.find()])
        # Some sessions keep the module valid for longer, and so get further into passes.
        self.is_gentle = seed % 2 == 0

    def collect(self, ops: list[Operation]) -> None:
        regions = [region for op in ops for region in op.regions]
        blocks = [block for region in regions for block in region]
        values = [value for op in ops for value in op.results]
        values += [value for block in blocks for value in block.arguments]
        for pool, parts in zip(self.pools.values(), (ops, regions, blocks, values), strict=True):
            pool[:] = dict.fromkeys([*pool, *parts])

    def pick(self, kind: type) -> Any:
        """Mostly a live one, however many have been erased."""
        tries = [self.random.choice(self.pools[kind]) for _ in range(self.random.choice([1, 8]))]
        return next((part for part in tries if not part.is_erased), tries[0])

    def some(self, kind: type, most: int) -> list[Any]:
        return [self.pick(kind) for _ in range(self.random.randint(0, most))]

    def create(self) -> None:
        choose = self.random.choice
        op = Operation.create(
            choose(OPS),
            [Type.parse(choose(TYPES)) for _ in range(choose([0, 1, 1, 2]))] or None,
            self.some(Value, 3),
            {choose(NAMES): Attribute.parse(choose(ATTRIBUTES))} if choose([0, 1]) else None,
            self.some(Block, 1),
            choose([0, 0, 1, 2]),
            ip=InsertionPoint(self.pick(choose([Operation, Block]))),
            infer_type=choose([False, False, True]),
        )
        self.collect([op])

    def nested(self, *arguments: object) -> None:
        """The body of a pass or a pattern."""
        self.collect(self.module.operation.find())
        self.step(is_nested=True)
        if self.random.random() < 0.2:
            raise Planted

    def run_passes(self) -> None:
        manager = memopt.PassManager()
        for _ in range(self.random.randint(1, 3)):
            manager.add(self.random.choice([self.nested, *PIPELINES]))
        try:
            manager.run(self.module.operation)
        finally:
            self.collect(self.module.operation.find())

    def run_patterns(self) -> None:
        patterns = memopt.RewritePatternSet()
        patterns.add(self.pick(Operation).name, self.nested)
        if self.random.random() < 0.3:
            memopt.walk_and_apply_patterns(self.pick(Operation), patterns)
        else:
            memopt.apply_patterns_and_fold_greedily(self.module, patterns, max_iterations=3)

    def step(self, is_nested: bool = False) -> None:
        choose, analysis = self.random.choice, self.analysis
        op, value, block, region = (self.pick(kind) for kind in (Operation, Value, Block, Region))
        index, kind = self.random.randint(-1, 2), Type.parse(choose(TYPES))
        gentle = [
            op.erase,
            lambda: op.replace(op.clone(InsertionPoint(op))),
            lambda: op.attributes.update({"memopt.n": index}),
            lambda: (str(op), repr(value), str(block), repr(region), op._repr_html_()),
            lambda: (value.users, value.owner, value.variable, block.predecessors, op.parent),
            lambda: (op.verify(), op.get_asm(use_local_scope=True), block.successors),
            lambda: analysis.may_alias(value, self.pick(Value)),
            lambda: (analysis.points_to(value), analysis.mod_ref(op, value), analysis.effects(op)),
            lambda: [analysis.clobber(load) for load in op.find("mem.load")],
            lambda: (analysis.loops(), self.module.to_bytecode()),
            *(
                []
                if is_nested and self.random.random() < 0.8
                else [self.run_passes, self.run_patterns]
            ),
        ]
        rough = [
            self.create,
            lambda: op.replace(self.some(Value, 2)),
            lambda: op.move_before(self.pick(Operation)),
            lambda: op.move_after(self.pick(Operation)),
            lambda: self.collect([op.clone(InsertionPoint(block))]),
            lambda: op.operands.__setitem__(index, value),
            lambda: op.successors.__setitem__(index, block),
            lambda: op.attributes.update({choose(NAMES): Attribute.parse(choose(ATTRIBUTES))}),
            lambda: op.attributes.pop(choose([*op.attributes, "none"])),
            lambda: value.replace_all_uses_except(self.pick(Value), self.some(Operation, 2)),
            lambda: value.set_type(kind),
            lambda: self.pools[Value].append(block.add_argument(kind)),
            lambda: block.erase_argument(index),
            lambda: self.pools[Block].append(block.create_after(kind)),
            lambda: self.pools[Block].append(Block.create_at_start(region)),
        ]
        is_gentle = self.random.random() < (0.95 if self.is_gentle else 0.4)
        try:
            choose(gentle if is_gentle else rough)()
            self.outcomes["done"] += 1
        except (memopt.Error, ValueError, LookupError, Planted) as error:
            # A crash within MLIR that the package has survived is told apart from a plain error.
            has_crashed = "crash" in str(error)
            self.outcomes["survived a crash" if has_crashed else type(error).__name__] += 1
            if has_crashed:
                print(f"seed {self.seed}: {error}")


def run(first_seed: int, count: int) -> collections.Counter[str]:
    sources, outcomes = make_modules(), collections.Counter[str]()
    for seed in range(first_seed, first_seed + count):
        session = Session(seed, sources, outcomes)
        for _ in range(100):
            session.step()
        live = {op for m in session.modules for op in [m.operation, *m.operation.find()]}
        for op in session.pools[Operation]:
            assert op.is_erased != (op in live), seed
    return outcomes


def test_random_edits() -> None:
    outcomes = run(0, 60)
    assert not outcomes["survived a crash"]
    assert outcomes["done"] > 2000 and outcomes["ErasedError"] > 300 and outcomes["Planted"]


if __name__ == "__main__":
    counts = run(int(sys.argv[1]), int(sys.argv[2]))
    print(dict(counts))
    sys.exit(bool(counts["survived a crash"]))
