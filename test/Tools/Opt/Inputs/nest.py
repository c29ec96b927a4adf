"""Prints IR in which one kind of thing nests. Usage: nest.py KIND LEVELS"""

import sys
from collections.abc import Callable


def chain(first: str, link: str, last: str) -> Callable[[int], str]:
    """Definitions, each of which names the one before."""

    def write(levels: int) -> str:
        links = [link.replace("NEW", str(i + 1)).replace("OLD", str(i)) for i in range(levels)]
        return "\n".join([first, *links, last.replace("OLD", str(levels))])

    return write


def nest(whole: str, left: str, core: str, right: str) -> Callable[[int], str]:
    return lambda levels: whole.replace("NEST", left * levels + core + right * levels)


TAKES_TYPE = "func.func private @f(!tOLD)"
HAS_ATTRIBUTE = "module attributes {test.a = #aOLD} {}"
COPIES = """define void @f(ptr %p, ptr %q) {
  %x = load %tOLD, ptr %p
  store %tOLD %x, ptr %q
  ret void
}"""
KINDS = {
    "regions": nest("func.func @f(%c: i1) {\nNEST\nreturn }", "scf.if %c {", "", "}"),
    "types": nest("func.func private @f(NEST)", "tuple<", "i8", ">"),
    "attributes": nest("module attributes {test.a = NEST} {}", "[", "1", "]"),
    "signs": nest("#map = affine_map<(i) -> (NEST)>", "- ", "i", ""),
    "no-brackets": chain(
        "", '#sNEW = affine_set<(i) : (i <= 1, i >= 0)> // (\n#tNEW = "(\\"("', "module {}"
    ),
    "type-aliases": chain("!t0 = i8", "!tNEW = tuple<!tOLD>", TAKES_TYPE),
    "attribute-aliases": chain("#a0 = 1", "#aNEW = [#aOLD]", HAS_ATTRIBUTE),
    "locations": chain(
        '#a0 = loc("a":1:1)', "#aNEW = loc(callsite(#aOLD at #aOLD))", "module {} loc(#aOLD)"
    ),
    "doubled-types": chain("!t0 = i8", "!tNEW = tuple<!tOLD, !tOLD>", TAKES_TYPE),
    "doubled-attributes": chain("#a0 = 1", "#aNEW = [#aOLD, #aOLD]", HAS_ATTRIBUTE),
    "coll-types": nest("func.func private @f(NEST)", "!coll.seq<", "i8", ">"),
    "coll-aliases": chain("!t0 = i8", "!tNEW = !coll.ref<!tOLD>", TAKES_TYPE),
    "doubled-coll-types": chain("!t0 = i8", "!tNEW = !coll.tuple<!tOLD, !tOLD>", TAKES_TYPE),
    "use-chains": chain(
        """llvm.func @f(%p0: !llvm.ptr, %i0: i64, %c: i1) -> i64 {
  llvm.br ^loop
^loop:""",
        """  %iNEW = llvm.add %iOLD, %i0 : i64
  %qNEW = llvm.getelementptr %pOLD[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %pNEW = llvm.select %c, %qNEW, %pOLD : i1, !llvm.ptr""",
        """  %at = llvm.getelementptr %pOLD[%iOLD] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.store %iOLD, %at : i64, !llvm.ptr
  %x = llvm.load %qOLD : !llvm.ptr -> i64
  llvm.cond_br %c, ^loop, ^exit
^exit:
  llvm.return %x : i64
}""",
    ),
    "call-chains": chain(
        "llvm.func @malloc(i64) -> !llvm.ptr\nllvm.func @f0(!llvm.ptr) -> !llvm.ptr",
        """llvm.func internal @fNEW(%p: !llvm.ptr) -> !llvm.ptr {
  %q = llvm.call @fOLD(%p) : (!llvm.ptr) -> !llvm.ptr
  llvm.return %q : !llvm.ptr
}""",
        """llvm.func @main(%n: i64) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %q = llvm.call @fOLD(%p) : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}""",
    ),
    "coll-chains": chain(
        """!s = !coll.seq<index>
func.func private @f0(%s: !s) -> !s { return %s : !s }""",
        """func.func private @fNEW(%s: !s) -> !s {
  %t = call @fOLD(%s) : (!s) -> !s
  return %t : !s
}""",
        """func.func @main() -> !s {
  %s = coll.new : !s
  %t = call @fOLD(%s) : (!s) -> !s
  return %t : !s
}""",
    ),
    "update-chains": chain(
        """!s = !coll.seq<index>
func.func @f(%i0: index) -> index {
  %s0 = coll.new(%i0) : !s""",
        "  %iNEW = arith.addi %iOLD, %i0 : index\n  %sNEW = coll.write %sOLD[%iNEW], %i0 : !s",
        "  %x = coll.read %sOLD[%i0] : !s\n  return %x : index\n}",
    ),
    "llvm-types": nest("@g = external global NEST", "[1 x ", "i8", "]"),
    "llvm-structs": chain("%t0 = type { i8 }", "%tNEW = type { %tOLD }", COPIES),
    "llvm-doubled-structs": chain("%t0 = type { i8 }", "%tNEW = type { %tOLD, %tOLD }", COPIES),
    "llvm-expressions": nest(
        "@g = global i8 0\ndefine i64 @f() {\n  store i8 1, ptr @g\n  ret i64 NEST\n}",
        "sub (i64 ",
        "ptrtoint (ptr @g to i64)",
        ", i64 ptrtoint (ptr @f to i64))",
    ),
    "llvm-aliases": chain(
        "@a0 = global i8 0",
        "@aNEW = alias i8, ptr @aOLD",
        "define i8 @f() {\n  %x = load i8, ptr @aOLD\n  ret i8 %x\n}",
    ),
    "llvm-metadata": chain("!0 = !{}", "!NEW = distinct !{!OLD}", "!chain = !{!OLD}"),
}

print(KINDS[sys.argv[1]](int(sys.argv[2])))
