"""Types for whole.py, each with MLIR functions that make and sum its values, and their models.

`@make_T(seed)` gives a value of `T`, and `@sum_T(value)` a checksum. In the model, a scalar is an
integer, a seq or a tuple is a tuple, and an assoc is a dict.
"""

from dataclasses import dataclass
from typing import Any

WORD = 2**64
NAN = 99
OPAQUE = (
    '!coll.opaque<size = 8, copy = "objectCopy", destroy = "objectDestroy", hash = "objectHash",'
    ' equal = "objectEqual", less = "objectLess">'
)
TREE = '!coll.tuple<"tree", i64, !coll.seq<!coll.self<"tree">>>'


def signed(number: int, bits: int = 64) -> int:
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def scramble(seed: int) -> int:
    return (seed * 6364136223846793005 + 1442695040888963407) % WORD >> 20


SCRAMBLE = """
func.func private @scramble(%seed: i64) -> i64 {
  %a = arith.constant 6364136223846793005 : i64
  %b = arith.constant 1442695040888963407 : i64
  %c = arith.constant 20 : i64
  %x = arith.muli %seed, %a : i64
  %y = arith.addi %x, %b : i64
  %z = arith.shrui %y, %c : i64
  return %z : i64
}
func.func private @chain(%sum: i64, %next: i64) -> i64 {
  %c = arith.constant 1000003 : i64
  %x = arith.muli %sum, %c : i64
  %y = arith.addi %x, %next : i64
  return %y : i64
}
func.func private @add(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}
func.func private @objectMake(i64) -> !llvm.ptr
func.func private @objectFree(!llvm.ptr)
func.func private @objectHash(!llvm.ptr) -> i64
"""


def chain(sums: list[int], start: int = 1) -> int:
    for each in sums:
        start = (start * 1000003 + each) % WORD
    return start


@dataclass(frozen=True)
class Sample:
    """`kind` is a scalar's spelling, "opaque", "tree", "none", "tuple", "seq" or "assoc"."""

    kind: str
    parts: tuple["Sample", ...] = ()
    implementation: str = ""

    def __str__(self) -> str:
        if not self.parts:
            return {"opaque": OPAQUE, "tree": TREE}.get(self.kind, self.kind)
        parts = [*map(str, self.parts), *filter(None, [self.implementation])]
        return f"!coll.{self.kind}<{', '.join(parts)}>"

    @property
    def name(self) -> str:
        return "_".join([self.kind + self.implementation, *(part.name for part in self.parts)])

    @property
    def load(self) -> str:
        return "coll.get" if self.kind in ("seq", "assoc") else "coll.read"

    def make(self, seed: int) -> Any:
        seed %= WORD
        if self.kind == "tree":
            return seed % 100, tuple(self.make(seed % 100 // 3) for _ in range(seed % 100 % 3))
        if self.kind == "f64":
            return {0: 0, 1: NAN}.get(seed % 23, seed % 23 - 12)
        if self.kind == "tuple":
            return tuple(part.make(seed >> 3 * n) for n, part in enumerate(self.parts[::-1]))[::-1]
        if self.kind == "seq":
            return tuple(self.parts[0].make(scramble(seed + i) % 3 * 100) for i in range(seed % 21))
        return signed(seed, int(self.kind[1:]) if self.kind[0] == "i" else 64)

    def sum(self, value: Any) -> int:
        if self.kind == "none":
            return 0
        if self.kind == "tree":
            return chain(list(map(self.sum, value[1])), value[0])
        if self.kind == "tuple":
            return chain([part.sum(each) for part, each in zip(self.parts, value, strict=True)])
        if self.kind == "seq":
            return chain([self.parts[0].sum(each) for each in value])
        if self.kind != "assoc":
            return value % WORD
        sums = [self.sum_entry(key, value[key]) for key in sorted(value, key=self.parts[0].rank)]
        return chain(sums) if self.implementation == "ordered" else (1 + sum(sums)) % WORD

    def sum_entry(self, key: Any, value: Any) -> int:
        return scramble(chain([self.parts[1].sum(value)], self.parts[0].sum(key)))

    def rank(self, value: Any) -> Any:
        """Returns what Python orders as `coll.compare` orders the value."""
        if self.kind == "tuple":
            return tuple(part.rank(each) for part, each in zip(self.parts, value, strict=True))
        if self.kind == "seq":
            is_string = self.parts[0].kind == "i8"
            return tuple(each % 256 if is_string else self.parts[0].rank(each) for each in value)
        return value

    def functions(self) -> dict[str, str]:
        """Returns the functions of this type and of its parts, by the type's name."""
        if self.kind == "none":
            return {}
        text = f"func.func private @sum_{self.name}(%v: {self}) -> i64 {{\n{self._sum()}\n}}\n"
        if self.kind != "assoc":
            text += f"func.func private @make_{self.name}(%seed: i64) -> {self} {{\n"
            text += f"{self._make()}\nreturn %v : {self}\n}}\n"
        found = {self.name: text}
        for part in self.parts:
            found |= part.functions()
        return found

    def call_make(self, seed: str) -> str:
        return f"func.call @make_{self.name}({seed}) : (i64) -> {self}"

    def call_sum(self, value: str) -> str:
        if self.kind == "none":
            return "arith.constant 0 : i64"
        return f"func.call @sum_{self.name}({value}) : ({self}) -> i64"

    def entry_names(self) -> str:
        return "%k" if self.parts[1].kind == "none" else "%k, %x"

    def sum_entry_text(self) -> str:
        """Defines `%entry` from `%k` and `%x`."""
        return f"""%ks = {self.parts[0].call_sum("%k")}
            %xs = {self.parts[1].call_sum("%x")}
            %both = func.call @chain(%ks, %xs) : (i64, i64) -> i64
            %entry = func.call @scramble(%both) : (i64) -> i64"""

    def _make(self) -> str:
        if self.kind == "f64":
            return """%c23 = arith.constant 23 : i64
                %k = arith.remui %seed, %c23 : i64
                %c0 = arith.constant 0 : i64
                %c1 = arith.constant 1 : i64
                %c12 = arith.constant 12 : i64
                %n = arith.subi %k, %c12 : i64
                %plain = arith.sitofp %n : i64 to f64
                %zero = arith.constant -0.0 : f64
                %nan = arith.constant 0xFFF8000000000123 : f64
                %isZero = arith.cmpi eq, %k, %c0 : i64
                %isNan = arith.cmpi eq, %k, %c1 : i64
                %odd = arith.select %isZero, %zero, %plain : f64
                %v = arith.select %isNan, %nan, %odd : f64"""
        if self.kind == "tree":
            return f"""%c0 = arith.constant 0 : i64
                %c1 = arith.constant 1 : i64
                %c3 = arith.constant 3 : i64
                %c100 = arith.constant 100 : i64
                %own = arith.remui %seed, %c100 : i64
                %n = arith.remui %own, %c3 : i64
                %below = arith.divui %own, %c3 : i64
                %e = coll.new : {self}
                %leaf = coll.write %e[0], %own : {self}
                %v = scf.for %i = %c0 to %n step %c1 iter_args(%s = %leaf) -> {self} : i64 {{
                  %child = {self.call_make("%below")}
                  %t = coll.insert %s[1, end], %child : {self}
                  scf.yield %t : {self}
                }}"""
        if self.kind == "opaque":
            return f"""%p = func.call @objectMake(%seed) : (i64) -> !llvm.ptr
                %v = coll.opaque.new %p : !llvm.ptr -> {self}
                func.call @objectFree(%p) : (!llvm.ptr) -> ()"""
        if self.kind == "tuple":
            text = f"%t0 = coll.new : {self}"
            for n, part in enumerate(self.parts):
                result = "%v" if n + 1 == len(self.parts) else f"%t{n + 1}"
                text += f"""
                    %c{n} = arith.constant {3 * (len(self.parts) - 1 - n)} : i64
                    %s{n} = arith.shrui %seed, %c{n} : i64
                    %f{n} = {part.call_make(f"%s{n}")}
                    {result} = coll.write %t{n}[{n}], %f{n} : {self}"""
            return text
        if self.kind == "seq":
            return f"""%c0 = arith.constant 0 : i64
                %c1 = arith.constant 1 : i64
                %c3 = arith.constant 3 : i64
                %c21 = arith.constant 21 : i64
                %c100 = arith.constant 100 : i64
                %n = arith.remui %seed, %c21 : i64
                %e = coll.new : {self}
                %v = scf.for %i = %c0 to %n step %c1 iter_args(%s = %e) -> {self} : i64 {{
                  %a = arith.addi %seed, %i : i64
                  %b = func.call @scramble(%a) : (i64) -> i64
                  %c = arith.remui %b, %c3 : i64
                  %d = arith.muli %c, %c100 : i64
                  %x = {self.parts[0].call_make("%d")}
                  %t = coll.insert %s[end], %x : {self}
                  scf.yield %t : {self}
                }}"""
        if self.kind == "i64":
            return "%v = arith.andi %seed, %seed : i64"
        return f"%v = arith.trunci %seed : i64 to {self}"

    def _sum(self) -> str:
        if self.kind == "f64":
            text = f"""%nan = arith.constant {NAN}.0 : f64
                %isNan = arith.cmpf uno, %v, %v : f64
                %plain = arith.select %isNan, %nan, %v : f64
                %sum = arith.fptosi %plain : f64 to i64"""
        elif self.kind == "tree":
            text = f"""%own = coll.read %v[0] : {self}
                %sum = coll.fold %i, %x in %v[1] iter_args(%a = %own) -> (i64) : {self} {{
                  %child = {self.call_sum("%x")}
                  %b = func.call @chain(%a, %child) : (i64, i64) -> i64
                  coll.yield %b : i64
                }}"""
        elif self.kind == "opaque":
            text = f"""%sum = coll.view %v as %p : {self} -> !llvm.ptr -> (i64) {{
                  %n = func.call @objectHash(%p) : (!llvm.ptr) -> i64
                  coll.result %n : i64
                }}"""
        elif self.kind == "tuple":
            text = "%a0 = arith.constant 1 : i64"
            for n, part in enumerate(self.parts):
                result = "%sum" if n + 1 == len(self.parts) else f"%a{n + 1}"
                text += f"""
                    %f{n} = {part.load} %v[{n}] : {self}
                    %s{n} = {part.call_sum(f"%f{n}")}
                    {result} = func.call @chain(%a{n}, %s{n}) : (i64, i64) -> i64"""
        elif self.parts:
            is_seq = self.kind == "seq"
            names = "%i, %x" if is_seq else self.entry_names()
            entry = f"%entry = {self.parts[0].call_sum('%x')}" if is_seq else self.sum_entry_text()
            join = "chain" if is_seq or self.implementation == "ordered" else "add"
            text = f"""%c1 = arith.constant 1 : i64
                %sum = coll.fold {names} in %v iter_args(%a = %c1) -> (i64) : {self} {{
                  {entry}
                  %b = func.call @{join}(%a, %entry) : (i64, i64) -> i64
                  coll.yield %b : i64
                }}"""
        elif self.kind == "i64":
            return "return %v : i64"
        else:
            text = f"%sum = arith.extsi %v : {self} to i64"
        return f"{text}\nreturn %sum : i64"
