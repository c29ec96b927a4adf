"""Makes random C++ programs that use containers, have no undefined behavior, and print a log.

A program is a namespace with a function `run`, which works on two containers of one type. The
compiler decides on a table's nodes once for each type, so nearly every program has a type of its
own, and many programs can share a file. Each uses only a few members, since one member that has
no model keeps the whole type as it is.
"""

import random
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from harness.container_pieces import ADDITIONS, ELEMENTS, PASSES, STEPS, Element, Statement

PRELUDE = """\
#include <memopt/collections.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>

#if __cplusplus >= 202002L
#define CONTAINS(table, key) (table).contains(key)
#else
#define CONTAINS(table, key) (table).count(key)
#endif

using Word = unsigned long;
void emit(Word number) noexcept;
std::string text(int n);
// A hash function must be defined in the file that uses it, or its table is not changed.
inline Word digest(const std::string &text) noexcept {
  Word sum = 0;
  for (Word at = 0; at < text.size(); ++at)
    sum = sum * 131 + Word(text[at]);
  return sum;
}
Word digest(const std::out_of_range &error) noexcept;
template <class T>
Word digest(const std::vector<T> &row) {
  Word sum = row.size();
  for (T each : row)
    sum = sum * 3 + Word(each);
  return sum;
}

// If `fuse` is set, `tick` throws when it has been called that many times.
struct Boom {};
extern int fuse;
void tick();
"""

SUPPORT = """\
int fuse;
void tick() {
  if (fuse && !--fuse)
    throw Boom();
}
void emit(Word number) noexcept { std::printf("%lu\\n", number); }
std::string text(int n) {
  return n ? std::string(n % 4 * (n % 7), 'x') + std::to_string(n) + std::string(n % 5 * 4, 0) : "";
}
Word digest(const std::out_of_range &error) noexcept { return digest(std::string(error.what())); }
"""

# Each kind of container has a weight and features. `waived` means that its order is unspecified.
KINDS = {
    "std::unordered_map": (28, "table hashed map"),
    "std::unordered_set": (12, "table hashed set"),
    "std::map": (7, "table tree map"),
    "std::set": (4, "table tree set"),
    "std::vector": (28, "vector"),
    "memopt::unordered_map": (10, "table hashed map waived"),
    "memopt::unordered_set": (5, "table hashed set waived"),
    "memopt::vector": (6, "vector"),
}
COUNTS = [0, 1, 2, 3, 5, 7, 8, 12, 13, 14, 29, 30, 60, 64, 130, 260]
TRIP_COUNTS = [3, 8, 13, 14, 30, 60, 130, 300, 600]


@dataclass(frozen=True)
class Home:
    """Where the two containers are: the code before `run` and in it, and their names."""

    outside: str
    inside: str
    names: tuple[str, str] = ("a", "b")


HOLDER = "struct Holder { char tag = 1; C a, b; };"
# g++ and clang name a static differently if its own type has an ABI tag, as std::string has.
STATICS = "\n".join(
    f"inline C &{name}() {{ static struct Box {{ C c; }} box; return box.c; }}"
    for name in ("first", "second")
)
LOCALS = Home("", "C a; C b;")
MEMBERS = Home(HOLDER, "Holder holder;", ("holder.a", "holder.b"))
FUNCTION_STATICS = Home(STATICS, "", ("first()", "second()"))
HOMES = [
    *[LOCALS] * 12,
    *[MEMBERS] * 3,
    Home(STATICS.replace("inline", "static"), "", FUNCTION_STATICS.names),
    Home("", "C both[2];", ("both[0]", "both[1]")),
    Home("static C a, b;", ""),
    Home("C a;", "C b;"),
    Home("", "static C a; thread_local C b;"),
    Home("", "auto a = std::make_unique<C>(); C b;", ("(*a)", "b")),
    Home(HOLDER, "auto holder = std::make_unique<Holder>();", ("holder->a", "holder->b")),
]


@dataclass(frozen=True)
class Program:
    """The parts of a namespace: for both files, for the main one, and for the one that g++ gets."""

    seed: int
    shared: str
    main: str
    other: str


def braced(head: str, body: str, tail: str = "") -> str:
    return f"{head} {{\n{textwrap.indent(body, '  ')}\n}}{tail}"


class Generator:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.shared: list[str] = []
        self.main: list[str] = []
        self.other: list[str] = []
        self.kind = self.random.choices(list(KINDS), [weight for weight, _ in KINDS.values()])[0]
        self.features = {"distinct", *KINDS[self.kind][1].split()}
        self.has_other_file = self.chance(0.1)
        self.key_count = self.random.choice([6, 20, 70, 300, 1000])
        self.choose_features()
        self.define_types()
        self.additions = self.sample(ADDITIONS, self.random.randint(1, 2))
        self.steps = self.sample(STEPS, 2)
        self.passes = self.sample(PASSES, self.random.randint(2, 3))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def has(self, feature: str) -> bool:
        return feature in self.features

    def sample(self, table: Sequence[Statement], count: int) -> list[Statement]:
        return self.random.sample([each for each in table if each.needs <= self.features], count)

    def choose_features(self) -> None:
        """Most programs avoid the combinations for which a table keeps the library's nodes."""
        if self.has("vector"):
            uses = ["walk order"]
        elif self.has("waived"):
            uses = ["walk erase", "walk erase", "walk", "erase"]
        elif self.has("tree"):
            uses = [*["erase"] * 6, "", "walk order erase"]
        else:
            uses = [*["walk order"] * 6, *["erase"] * 4, "", "walk order erase"]
        self.features.update(self.random.choice(uses).split())
        self.features.update(["rare"] * self.chance(0.15), ["throws"] * self.chance(0.15))

    def define_element(self, role: str, name: str, traits: list[str]) -> Element:
        choices = [each for each in ELEMENTS if all(map(each.has, [role, *traits]))]
        # The order of constructor calls would show a waived order, or which compiler's copy of an
        # inline function the linker took.
        if self.has("waived") or self.has_other_file:
            choices = [each for each in choices if not each.has("loud")]
        element = self.random.choice(choices)
        attribute = "[[gnu::noinline]] " * self.chance(0.7)
        lines = [
            element.definition,
            f"{attribute}inline @ {role}(int n) {{ return {element.make}; }}",
            f"inline Word see_{role}(const @ &x) {{ return Word({element.see}); }}",
        ]
        self.shared += [line.replace("@", name) for line in lines]
        if element.has("loud"):
            self.features.add("throws")
        return element

    def define_functions_of(self, key: Element, must_be_own: bool) -> list[str]:
        """Returns the container's template arguments for the hash, equality or order of keys."""
        is_coarse = self.chance(0.1)
        identity = f"Word({key.identity or key.see}){' % 61' * is_coarse}"
        self.shared.append(f"inline Word identify(const K &x) {{ return {identity}; }}")
        has_default = key.has("sortable" if self.has("tree") else "hashable")
        if has_default and not must_be_own and not is_coarse and self.chance(0.9):
            return ["std::greater<K>"] if self.has("tree") and self.chance(0.3) else []

        def define(name: str, parameters: str, result: str, state: str = "") -> str:
            call = f"auto operator()({parameters}) const{' noexcept' * self.chance(0.5)}"
            self.shared.append(
                braced(f"struct {name}", f"{state}{call} {{ return {result}; }}", ";")
            )
            return name

        two = "const K &x, const K &y"
        if self.has("tree"):
            return [define("Less", two, "identify(x) < identify(y)")]
        result = "identify(x)" + self.random.choice(
            ["", " * 0x9e3779b97f4a7c15", " % 11", " << 40"]
        )
        state = ""
        if self.has("rare") and not self.has("waived") and self.chance(0.3):
            state, result = self.random.choice(
                [("Word salt = 5; ", f"salt + ({result})"), ("", f"emit(8), {result}")]
            )
        functions = [define("Hash", "const K &x", result, state)]
        if is_coarse:
            functions.append(define("Equal", two, "identify(x) == identify(y)"))
        return functions

    def define_types(self) -> None:
        width = self.random.choice(["char", "short", "int", "long"])
        self.shared.append(f"enum class Id : {width} {{}};")
        traits = ["plain"] * self.chance(0.85 if self.has("vector") else 0.4)
        arguments = []
        value = None
        if not self.has("set"):
            value = self.define_element("value", "V", traits)
            self.features.update(filter(value.has, ["row", "subtable", "sortable"]))
            arguments.append("V")
        if not (value and value.has("unique")):
            self.features.add("copy")
        if self.has("table"):
            is_own = bool(value and value.has("own"))
            if self.has("tree") and self.chance(0.9):
                # A tree is changed only if it has one of the library's comparisons.
                traits += ["sortable"] if is_own else ["sortable", "own"]
            key = self.define_element("key", "K", traits)
            is_own |= key.has("own")
            functions = self.define_functions_of(key, not is_own and self.chance(0.7))
            arguments = ["K", *arguments, *functions]
        self.shared += [
            f"using C = {self.kind}<{', '.join(arguments)}>;",
            "using E = C::value_type;",
        ]
        if self.has("map"):
            seen, key_of = "see_key(e.first) * 1009 + see_value(e.second)", "e.first"
        else:
            seen, key_of = "see_key(e)" if self.has("set") else "see_value(e)", "e"
        self.shared.append(f"inline Word see(const E &e) {{ return {seen}; }}")
        if self.has("table"):
            self.shared.append(f"inline const K &key_of(const E &e) {{ return {key_of}; }}")

    def dump(self) -> str:
        if self.has("order"):
            return "for (const E &e : $a) emit(see(e));"
        if self.has("walk"):
            return "{ Word sum = 0; for (const E &e : $a) sum += see(e) * see(e); emit(sum); }"
        lookup = "if (auto it = $a.find(key(n)); it != $a.end()) emit(see(*it));"
        return f"for (int n = 0; n < {self.key_count}; ++n) {lookup}"

    def expand(self, code: str, a: str, b: str) -> str:
        """Fills in the placeholders that container_pieces.py lists."""
        pick = self.random.choice
        element = "E($k, $v)" if self.has("map") else "$k" if self.has("set") else "$v"

        def replace(match: re.Match[str]) -> str:
            meanings = {
                "a": a,
                "b": b,
                "k": "key($i)",
                "v": "value($i)",
                "e": element,
                "i": f"(i * {pick([1, 1, 7, 37])} + {pick(COUNTS)}) % {self.key_count}",
                "n": str(pick(COUNTS)),
                "at": "$i % $a.size()",
                "gap": "$i % ($a.size() + 1)",
                "add": pick(self.additions).code,
                "fill": f"for (int i = 0; i < {pick(TRIP_COUNTS)}; ++i) {{ $add }}",
                "dump": self.dump(),
            }
            return self.expand(meanings[match[1]], a, b)

        return re.sub(r"\$(\w+)", replace, code)

    def simple(self, choices: list[Statement], a: str, b: str, may_alias: bool) -> str:
        allowed = [each for each in choices if not (may_alias and "distinct" in each.needs)]
        code = self.random.choice(allowed or self.additions).code
        return self.expand(code, *((b, a) if self.chance(0.3) else (a, b)))

    def statement(self, a: str, b: str, may_alias: bool, can_call: bool) -> str:
        """Only `run` calls functions and lambdas, so that the program stays small."""
        form = self.random.choices(["loop", "pass", "branch", "call"], [3, 5, 1, 2 * can_call])[0]
        if form == "loop":
            lines = [self.simple(each, a, b, may_alias) for each in (self.steps, self.additions)]
            head = f"for (int i = 0; i < {self.random.choice(TRIP_COUNTS)}; ++i)"
            code = braced(head, "\n".join(lines[: self.random.randint(1, 2)]))
        elif form == "pass":
            code = self.simple(self.passes, a, b, may_alias)
        elif form == "branch":
            yes, no = (self.simple(each, a, b, may_alias) for each in (self.passes, self.steps))
            body = braced(f"if ((i + {a}.size()) % 2)", yes) + braced(" else", no)
            code = braced("for (int i = 0; i < 3; ++i)", body)
        else:
            code = self.call(a, b)
        if not self.has("throws") or self.chance(0.4):
            return code
        caught = "..." if self.has("rare") else "Boom"
        fuse = self.random.choice([1, 2, 3, 5, 9, 20, 50])
        return f"fuse = {fuse};\n" + braced(
            "try", code, f" catch ({caught}) {{ emit(9); }}\nfuse = 0;"
        )

    def block(self, count: int, a: str = "a", b: str = "b", may_alias: bool = False) -> str:
        return "\n".join(self.statement(a, b, may_alias, can_call=False) for _ in range(count))

    def call(self, a: str, b: str) -> str:
        forms = ["function", "function", "aliased", "recursive", "lambda", "result"]
        form = self.random.choice(forms + ["copy"] * self.has("copy"))
        if form == "lambda":
            attribute = " __attribute__((noinline))" * self.chance(0.5)
            return braced(f"[&](int i){attribute}", self.block(1, a, b), "(i + 1);")
        name = f"step{len(self.main)}"
        head = f"[[gnu::noinline]] {'static ' * self.chance(0.9)}"
        body = self.block(1, may_alias=form == "aliased")
        if form == "result":
            body = f"C a;\n{self.expand('$fill', 'a', 'b')}\n{body}\nreturn a;"
            self.main.append(braced(f"{head}C {name}(C &b, int i)", body))
            return f"{a} = {name}({b}, i);"
        if form == "recursive":
            body += f"\nif (i % 3) {name}(b, a, i - 1);"
        first = "C a" if form == "copy" else "C &a"
        self.main.append(braced(f"{head}void {name}({first}, C &b, int i)", body))
        return f"{name}({a}, {a if form == 'aliased' else b}, i + 1);"

    def share(self) -> tuple[Home, str]:
        """Writes the second file. Returns where the containers are, and the call of that file."""
        forms = ["reference", "struct", "pointer", "global", "static", "inline", "apart"]
        form = self.random.choice(forms)
        home, parameters, arguments, start = LOCALS, "int i", "i", ""
        if form == "reference":
            parameters, arguments = "C &a, C &b, int i", "a, b, i"
        elif form == "struct":
            home, parameters, arguments = MEMBERS, "Holder &holder, int i", "holder, i"
        elif form == "pointer":
            parameters, arguments = "void *address, int i", "&a, i"
            start = "C &a = *static_cast<C *>(address); C b;"
        elif form == "global":
            home = Home("extern C a, b;", "")
            self.random.choice([self.main, self.other]).append("C a, b;")
        elif form == "static":
            home = FUNCTION_STATICS
        else:
            # The files share code, but no container.
            start = LOCALS.inside
        self.shared += [home.outside, f"void other({parameters});"]
        body = self.expand("$fill\n", *home.names) + self.block(2, *home.names)
        body += self.expand("\n$dump", *home.names)
        call = f"other({arguments});"
        if form == "inline":
            self.shared.append(braced("inline void common(C &a, C &b, int i)", body))
            body = "common(a, b, i);"
            call += " " + body
        self.other.append(braced(f"void other({parameters})", f"{start}\n{body}".strip()))
        return home, call

    def generate(self) -> Program:
        if self.has_other_file:
            home, call = self.share()
        else:
            home, call = self.random.choice(HOMES), ""
            self.main.append(home.outside)
        a, b = home.names
        body = [self.statement(a, b, False, True) for _ in range(self.random.randint(2, 4))]
        body.insert(self.random.randint(0, len(body)), call)
        if self.chance(0.8):
            body.insert(0, self.expand("$fill", a, b))
        dump = self.expand("emit($a.size()); $dump", "c", "c")
        self.main.append(braced("[[gnu::noinline]] static void dump(const C &c)", dump))
        body.append(f"dump({a}); dump({b});")
        lines = "\n".join(filter(None, [home.inside, *body]))
        self.main.append(braced("[[gnu::noinline]] static void run(int i)", lines))
        shared, main, other = (
            "\n".join(filter(None, part)) for part in (self.shared, self.main, self.other)
        )
        if not other:
            shared, main = "", f"{shared}\n{main}"
        return Program(self.seed, shared, main, other)


def make_files(seeds: Sequence[int]) -> dict[str, str]:
    """Returns the sources of an executable, which runs all programs, or that of a given seed."""
    programs = [Generator(seed).generate() for seed in seeds]
    header, main, other = [PRELUDE], ['#include "shared.h"\n'], ['#include "shared.h"\n', SUPPORT]
    for each in programs:
        for file, part in (header, each.shared), (main, each.main), (other, each.other):
            if part:
                file.append(f"namespace program{each.seed} {{\n{part}\n}}\n")
    # The argument of `run` is a constant that the compiler does not know.
    calls = [
        f"if (argc < 2 || std::atol(argv[1]) == {seed}) program{seed}::run(fuse + 1);"
        for seed in seeds
    ]
    main.append(braced("int main(int argc, char **argv)", "\n".join(calls), "\n"))
    return {
        "shared.h": "\n".join(header),
        "main.cpp": "\n".join(main),
        "other.cpp": "\n".join(other),
    }
