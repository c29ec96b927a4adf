"""Ten kernels in the manner of PolyBench, and their translation to the `affine` dialect.

They are written in a small part of Python. Each is a function on arrays of `f64` with static
shapes, which `@main` allocates, sets and sums up.
"""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class Kernel:
    # The shape of each array. The first is the result.
    arrays: dict[str, tuple[int, ...]]
    source: str
    repeats: int = 1


N, L = 500, 1400
KERNELS = {
    "gemm": Kernel(
        {"C": (N, N), "A": (N, N), "B": (N, N)},
        f"""
for i in range({N}):
    for j in range({N}):
        C[i, j] *= 0.5
    for k in range({N}):
        for j in range({N}):
            C[i, j] += 1.5 * A[i, k] * B[k, j]""",
        repeats=8,
    ),
    "2mm": Kernel(
        {"D": (N, N), "T": (N, N), "A": (N, N), "B": (N, N), "C": (N, N)},
        f"""
for i in range({N}):
    for j in range({N}):
        T[i, j] = 0.0
        for k in range({N}):
            T[i, j] += 1.5 * A[i, k] * B[k, j]
for i in range({N}):
    for j in range({N}):
        D[i, j] *= 1.2
        for k in range({N}):
            D[i, j] += T[i, k] * C[k, j]""",
    ),
    "atax": Kernel(
        {"y": (L,), "A": (L, L), "x": (L,), "t": (L,)},
        f"""
for i in range({L}):
    t[i] = 0.0
    for j in range({L}):
        t[i] += A[i, j] * x[j]
    for j in range({L}):
        y[j] += A[i, j] * t[i]""",
        repeats=100,
    ),
    "bicg": Kernel(
        {"s": (L,), "q": (L,), "A": (L, L), "p": (L,), "r": (L,)},
        f"""
for i in range({L}):
    q[i] = 0.0
    for j in range({L}):
        s[j] += r[i] * A[i, j]
        q[i] += A[i, j] * p[j]
for i in range({L}):
    s[i] += q[i]""",
        repeats=100,
    ),
    "mvt": Kernel(
        {"u": (L,), "v": (L,), "A": (L, L), "x": (L,), "y": (L,)},
        f"""
for i in range({L}):
    for j in range({L}):
        v[i] += A[i, j] * x[j]
for i in range({L}):
    for j in range({L}):
        u[i] += A[j, i] * y[j]
    u[i] += v[i]""",
        repeats=50,
    ),
    "gesummv": Kernel(
        {"y": (L,), "A": (L, L), "B": (L, L), "x": (L,), "t": (L,)},
        f"""
for i in range({L}):
    t[i] = 0.0
    y[i] = 0.0
    for j in range({L}):
        t[i] += A[i, j] * x[j]
        y[i] += B[i, j] * x[j]
    y[i] = 1.5 * t[i] + 1.2 * y[i]""",
        repeats=100,
    ),
    "syrk": Kernel(
        {"C": (N, N), "A": (N, N)},
        f"""
for i in range({N}):
    for j in range(i + 1):
        C[i, j] *= 0.5
    for k in range({N}):
        for j in range(i + 1):
            C[i, j] += 1.5 * A[i, k] * A[j, k]""",
        repeats=6,
    ),
    "trisolv": Kernel(
        {"x": (L,), "A": (L, L), "b": (L,)},
        f"""
for i in range({L}):
    x[i] = b[i]
    for j in range(i):
        x[i] -= A[i, j] * x[j]
    x[i] /= A[i, i] + {L}.0""",
        repeats=200,
    ),
    "doitgen": Kernel(
        {"A": (60, 60, 80), "C": (80, 80), "s": (80,)},
        """
for r in range(60):
    for q in range(60):
        for p in range(80):
            s[p] = 0.0
            for k in range(80):
                s[p] += A[r, q, k] * C[k, p]
        for p in range(80):
            A[r, q, p] = s[p] * 0.025""",
        repeats=20,
    ),
    "jacobi-2d": Kernel(
        {"A": (N, N), "B": (N, N)},
        f"""
for t in range(100):
    for i in range(1, {N - 1}):
        for j in range(1, {N - 1}):
            B[i, j] = 0.2 * (A[i, j] + A[i, j - 1] + A[i, j + 1] + A[i + 1, j] + A[i - 1, j])
    for i in range(1, {N - 1}):
        for j in range(1, {N - 1}):
            A[i, j] = 0.2 * (B[i, j] + B[i, j - 1] + B[i, j + 1] + B[i + 1, j] + B[i - 1, j])""",
        repeats=12,
    ),
}
OPERATORS = {ast.Add: "addf", ast.Sub: "subf", ast.Mult: "mulf", ast.Div: "divf"}


def get_type(shape: tuple[int, ...]) -> str:
    return f"memref<{''.join(f'{size}x' for size in shape)}f64>"


class Translator:
    def __init__(self, kernel: Kernel) -> None:
        self.arrays = kernel.arrays
        self.lines: list[str] = []

    def define(self, text: str) -> str:
        name = f"%{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def bound(self, node: ast.expr) -> str:
        names = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
        text = ast.unparse(node)
        return f"affine_map<({names[0]}) -> ({text})>(%{names[0]})" if names else text

    def address(self, node: ast.expr) -> str:
        assert isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name)
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        spelled = ", ".join(f"%{ast.unparse(each)}" for each in indices)
        return f"%{node.value.id}[{spelled}] : {get_type(self.arrays[node.value.id])}"

    def value(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return self.define(f"arith.constant {node.value!r} : f64")
        if isinstance(node, ast.BinOp):
            left, right = self.value(node.left), self.value(node.right)
            return self.define(f"arith.{OPERATORS[type(node.op)]} {left}, {right} : f64")
        return self.define(f"affine.load {self.address(node)}")

    def translate(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            if isinstance(node, ast.For) and isinstance(node.iter, ast.Call):
                lower, upper = ["0", *map(self.bound, node.iter.args)][-2:]
                self.lines.append(f"affine.for %{ast.unparse(node.target)} = {lower} to {upper} {{")
                self.translate(node.body)
                self.lines.append("}")
            elif isinstance(node, ast.AugAssign):
                value = self.value(ast.BinOp(node.target, node.op, node.value))
                self.lines.append(f"affine.store {value}, {self.address(node.target)}")
            else:
                assert isinstance(node, ast.Assign)
                value = self.value(node.value)
                self.lines.append(f"affine.store {value}, {self.address(node.targets[0])}")


def to_mlir(kernel: Kernel) -> str:
    """`@report` is that of support.c."""
    translator = Translator(kernel)
    translator.translate(ast.parse(kernel.source).body)
    types = {name: get_type(shape) for name, shape in kernel.arrays.items()}
    parameters = ", ".join(f"%{name}: {kind}" for name, kind in types.items())
    lines = ["func.func private @report(f64)", f"func.func private @kernel({parameters}) {{"]
    lines += [*translator.lines, "return }", "func.func @main() -> i32 {"]
    lines += ["%zero = arith.constant 0.0 : f64", "%scale = arith.constant 0.03125 : f64"]
    for number, (name, shape) in enumerate(kernel.arrays.items()):
        indices = ", ".join(f"%i{each}" for each in range(len(shape)))
        dimensions = indices.replace("%", "")
        mixed = " + ".join(f"i{each} * {number + 3 + 4 * each}" for each in range(len(shape)))
        lines.append(f"%{name} = memref.alloc() : {types[name]}")
        lines += [f"affine.for %i{each} = 0 to {size} {{" for each, size in enumerate(shape)]
        lines += [
            f"%index = affine.apply affine_map<({dimensions}) -> (({mixed}) mod 31)>({indices})",
            "%whole = arith.index_cast %index : index to i32",
            "%real = arith.sitofp %whole : i32 to f64",
            "%value = arith.mulf %real, %scale : f64",
            f"affine.store %value, %{name}[{indices}] : {types[name]}" + "}" * len(shape),
        ]
    arguments = ", ".join(f"%{name}" for name in types)
    lines.append(f"affine.for %round = 0 to {kernel.repeats} {{")
    lines.append(f"func.call @kernel({arguments}) : ({', '.join(types.values())}) -> () }}")
    name, shape = next(iter(kernel.arrays.items()))
    indices = ", ".join(f"%i{each}" for each in range(len(shape)))
    lines += [
        "%total = memref.alloca() : memref<f64>",
        "affine.store %zero, %total[] : memref<f64>",
    ]
    lines += [f"affine.for %i{each} = 0 to {size} {{" for each, size in enumerate(shape)]
    lines += [
        f"%value = affine.load %{name}[{indices}] : {types[name]}",
        "%old = affine.load %total[] : memref<f64>",
        "%new = arith.addf %old, %value : f64",
        "affine.store %new, %total[] : memref<f64>" + "}" * len(shape),
        "%sum = affine.load %total[] : memref<f64>",
        "func.call @report(%sum) : (f64) -> ()",
        *(f"memref.dealloc %{name} : {kind}" for name, kind in types.items()),
        "%status = arith.constant 0 : i32",
        "return %status : i32 }",
    ]
    return "\n".join(lines)
