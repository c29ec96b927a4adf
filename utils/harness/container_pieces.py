"""The element types and the statements of which container_programs.py makes its programs.

A program has a set of *features*, such as `map` or `erase`, and uses only the pieces whose needs
are all among them.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Element:
    """A type of keys or of values, whose name stands for each `@`.

    `make` builds one from `int n`, and `see` turns one, `x`, into a number. Equal elements have
    the same `identity`, which is `see` unless it is given. The traits are:

    - `key`, `value`: what it may be used as.
    - `own`: no other program has this type.
    - `hashable`: it has a `std::hash`.
    - `sortable`: it has `<`.
    - `plain`: a container of it can be lifted.
    - `loud`: its constructors print or throw.
    - `unique`: it cannot be copied.
    - `row`, `subtable`: it is a vector, or a table, of `Id`.
    """

    traits: str
    definition: str
    make: str
    see: str
    identity: str = ""

    def has(self, trait: str) -> bool:
        return trait in self.traits.split()


def _alias(traits: str, name: str, make: str, see: str, identity: str = "") -> Element:
    return Element(traits, f"using @ = {name};", make, see, identity)


def _record(traits: str, members: str, make: str, see: str, identity: str = "") -> Element:
    """A struct that is compared by its member `id` alone."""
    equality = "bool operator==(const @ &other) const { return id == other.id; }"
    return Element(
        f"own {traits}", f"struct @ {{\n  {members}\n  {equality}\n}};", make, see, identity
    )


_SCALAR = "key value hashable sortable plain"
_PARTS = "key value own sortable"
_LOUD = """int id;
  @(int n = 7) : id(n) { tick(); emit(1000 + id); }
  @(const @ &other) : id(other.id) { tick(); emit(2000 + id); }
  @ &operator=(const @ &other) { tick(); emit(3000 + id); id = other.id; return *this; }
  ~@() { emit(4000 + id); }"""
_MOVES = """
  @(@ &&other) noexcept : id(std::exchange(other.id, 0)) { emit(5000 + id); }
  @ &operator=(@ &&other) noexcept { id = std::exchange(other.id, 0); return *this; }"""
_LOUD_COPY = """int id;
  @(int n = 7) : id(n) {}
  @(const @ &other) : id(other.id) { tick(); emit(2000 + id); }
  @ &operator=(const @ &) = default;"""
_DEFAULTED = """struct @ {
  int low, high;
#if __cplusplus >= 202002L
  bool operator==(const @ &) const = default;
#else
  bool operator==(const @ &other) const { return low == other.low && high == other.high; }
#endif
};"""
_PAIR = "x.first * 31UL + Word(x.second)"
_TUPLE = "Word(std::get<0>(x)) * 31 + std::get<2>(x) * 7 + "
_ROW = "@(n % 5, Id(n % 100))"
_ENTRIES = "@{{Id(n % 3), n}, {Id(n % 5), 1}}"
_LOOKUPS = "x.size() * 31 + x.count(Id(1)) * 2 + x.count(Id(2))"

ELEMENTS = [
    _alias(_SCALAR, "int", "n - 20", "x"),
    _alias(_SCALAR, "long", "n * 0x100000001L", "x"),
    _alias(_SCALAR, "unsigned char", "@(n)", "x"),
    _alias(_SCALAR, "double", "n % 9 ? n / 4. : n % 2 ? -0. : 0.", "x * 8 + std::signbit(x)", "x"),
    _alias(f"own {_SCALAR}", "Id", "Id(n % 120)", "x"),
    Element(f"own {_SCALAR}", "enum class @ : int {};", "@(n * 13 - 100)", "x"),
    Element(f"own {_SCALAR}", "enum class @ : long {};", "@(long(n) << 33 | n % 3)", "x"),
    _alias("key value hashable sortable", "std::string", "text(n)", "digest(x)"),
    _alias("key hashable sortable", "std::string", "text(n * 3)", "digest(x)"),
    _alias(f"{_PARTS} plain", "std::pair<int, Id>", "@(n / 4, Id(n % 4))", _PAIR),
    _alias(f"{_PARTS} plain", "std::pair<signed char, Id>", "@(n % 7 - 3, Id(n / 7 % 99))", _PAIR),
    _alias(
        f"{_PARTS} plain",
        "std::array<Id, 2>",
        "@{Id(n % 9), Id(n / 9 % 99)}",
        "Word(x[0]) * 99 + Word(x[1])",
    ),
    _alias(
        _PARTS, "std::tuple<Id, char, long>", "@(Id(n % 3), n % 2, n)", _TUPLE + "std::get<1>(x)"
    ),
    _alias(
        _PARTS,
        "std::tuple<Id, std::string, short>",
        "@(Id(n % 2), text(n / 6), n % 3)",
        _TUPLE + "digest(std::get<1>(x))",
    ),
    Element("key value own plain", _DEFAULTED, "@{n % 5, n / 5}", "x.low + x.high * 5"),
    _record(
        "key value plain", "char tag; long id;", "@{char(n % 3), n / 2}", "x.id * 3 + x.tag", "x.id"
    ),
    _record(
        "value plain", "short id = 5; float rest = 2;", "@{short(n), n / 2.f}", "x.id + x.rest"
    ),
    _record("value plain", "int id; long rest[9];", "@{n, {1, n}}", "x.id + x.rest[x.id % 9]"),
    _record("value plain loud", "int id; @(int n = 7) : id(n) { tick(); }", "@(n)", "x.id"),
    _record("value", "alignas(32) int id;", "@{n}", "x.id + Word(&x) % 32"),
    _record("key value loud", _LOUD, "@(n)", "x.id"),
    _record("key value loud", _LOUD + _MOVES, "@(n)", "x.id"),
    _record("value loud", _LOUD_COPY, "@(n)", "x.id"),
    _alias("value own unique", "std::unique_ptr<Id>", "@(new Id(Id(n % 99)))", "x ? Word(*x) : 99"),
    _alias("value own plain row sortable", "std::vector<Id>", _ROW, "digest(x)"),
    _alias("value own plain row sortable", "memopt::vector<Id>", _ROW, "digest(x)"),
    _alias("value own plain subtable", "std::unordered_map<Id, int>", _ENTRIES, _LOOKUPS),
    _alias("value own subtable", "std::map<Id, int>", _ENTRIES, _LOOKUPS),
]


@dataclass(frozen=True)
class Statement:
    needs: frozenset[str]
    code: str


def _parse(table: str) -> list[Statement]:
    """Each entry is `needs | code`, and goes on in the indented lines after it."""
    entries = (entry.split("|", 1) for entry in re.split(r"\n(?=\S)", table.strip()))
    return [Statement(frozenset(needs.split()), " ".join(code.split())) for needs, code in entries]


# A statement sees the container type `C`, its elements `E`, keys `K` and values `V`, and an `int i`
# that is not negative. It is defined whatever the containers hold. These are filled in:
#
#   $a, $b       two containers, which may be the same one unless the statement needs `distinct`
#   $k, $v, $e   a key, a value and an element
#   $i, $n       a number that depends on `i`, and a constant
#   $at, $gap    the position of an element of the vector $a, and a position up to its size
#   $add, $fill  a statement that adds an element to $a, and a loop of one
#   $dump        a statement that prints $a
#
# A table is traversed only with `walk`, and its order is printed only with `order`. What needs
# `rare` is likely to keep the compiler from changing the container.

ADDITIONS = _parse("""
table | emit($a.insert($e).second);
table copy | { const E e = $e; emit(see(*$a.insert(e).first)); }
table | emit($a.emplace($e).second);
table | emit(see(*$a.insert($a.end(), $e)));
table | emit(see(*$a.emplace_hint($a.find($k), $e)));
set | { K k = $k; emit($a.insert(std::move(k)).second); emit(see_key(k)); }
set | { K k = $k; emit($a.emplace(std::move(k)).second); emit(see_key(k)); }
map | $a[$k] = $v;
map | { const K k = $k; V &v = $a[k]; v = value(see_value(v) % 90 + 1); }
map | emit(see_value($a[$k]));
map | emit($a.emplace($k, $v).second);
map | { K k = $k; V v = $v; $a.emplace(std::move(k), std::move(v));
    emit(see_key(k) + see_value(v)); }
map | emit(see(*$a.insert(std::make_pair($k, $v)).first));
map | $a.emplace(std::piecewise_construct, std::forward_as_tuple($k), std::tuple<>());
map | emit($a.try_emplace($k).second);
map | { V v = $v; emit(see(*$a.try_emplace($k, std::move(v)).first)); emit(see_value(v)); }
map | emit($a.insert_or_assign($k, $v).second);
map copy | { const K k = $k; const V v = $v; emit(see(*$a.insert_or_assign(k, v).first)); }
map copy | if (auto it = $b.find($k); it != $b.end()) $a.try_emplace($k, it->second); else $a[$k];
map row | $a[$k].push_back(Id(i % 100));
map subtable | $a[$k][Id(i % 23)] += 1;
vector | $a.push_back($v);
vector | emit(see($a.emplace_back($v)));
vector | emit(see($a.emplace_back()));
vector copy | if ($a.empty()) $a.push_back($v); else $a.push_back($a[$at]);
vector | emit(see(*$a.insert($a.begin() + $gap, $v)));
vector | emit(see(*$a.emplace($a.cbegin() + $gap, $v)));
vector copy | if ($a.empty()) $a.resize(1); else $a.insert($a.begin() + $gap, $a[$at]);
""")

# These are cheap enough for a long loop.
STEPS = _parse("""
| emit($a.size() * 2 + $b.empty());
throws | tick();
table | emit($a.count($k));
table | emit(CONTAINS($a, $k));
table | if (auto it = std::as_const($a).find($k); it != $a.cend()) emit(see(*it));
table | { auto x = $a.find($k), y = $a.find($k); emit(x == y); }
map | if (auto it = $a.find($k); it != $a.end()) it->second = $v;
map | try { emit(see_value($a.at($k))); } catch (std::out_of_range &e) { emit(digest(e)); }
map | { V &x = $a[$k]; V &y = $b[$k]; std::swap(x, y); }
map copy | { V &x = $a[$k]; x = $a[$k]; }
map row | if (auto it = $a.find($k); it != $a.end()) it->second.resize(i % 4);
table erase | emit($a.erase($k));
table erase | { const K k = $k; emit($a.erase(k)); emit($a.count(k)); }
table erase | if (auto it = $a.find($k); it != $a.end()) $a.erase(it);
table erase | if (auto it = std::as_const($a).find($k); it != $a.cend()) $a.erase(it);
map erase | if (auto it = $a.find($k); it != $a.end()) $a.erase(it->first);
table erase walk | { auto range = $a.equal_range($k); $a.erase(range.first, range.second); }
table erase order | if (!$a.empty()) $a.erase($a.begin());
table walk | { auto range = $a.equal_range($k); emit(std::distance(range.first, range.second)); }
table order | if (!$a.empty()) emit(see(*$a.begin()));
table order | if (auto it = $a.find($k); it != $a.end() && ++it != $a.end()) emit(see(*it));
table rare | if (auto node = $a.extract($k)) $b.insert(std::move(node));
tree rare | if (auto it = $a.lower_bound($k); it != $a.end()) emit(see(*it));
hashed order rare | emit($a.bucket_count());
vector | if (!$a.empty()) $a[$at] = $v;
vector | if (!$a.empty()) emit(see($a.front()) + 3 * see($a.back()) + see($a.data()[$at]));
vector | try { emit(see($a.at($i))); } catch (std::out_of_range &e) { emit(digest(e)); }
vector | if (!$a.empty() && !$b.empty()) std::swap($a[$at], $b.back());
vector copy | if (!$a.empty() && !$b.empty()) $a[$at] = $b.front();
vector distinct | if (!$a.empty()) $b.push_back(std::move($a[$at]));
vector | if (!$a.empty()) { V &x = $a[$at], &y = $a[$at]; x = $v; y = $v; emit(see(x)); }
vector | if (!$a.empty()) $a.pop_back();
vector | if (!$a.empty()) { auto it = $a.erase($a.begin() + $at); emit(it - $a.begin()); }
vector row | if (!$a.empty()) $a[$at].push_back(Id(i % 100));
vector row | if (!$a.empty()) { V &row = $a[$at]; row.insert(row.begin(), 2, Id(3)); }
vector subtable | if (!$a.empty()) $a[$at][Id(i % 23)] += 1;
vector rare | emit($a.capacity());
""")

# These work on a whole container.
PASSES = _parse("""
| $a.clear();
| $a.clear(); $fill
| $a.swap($b);
| { using std::swap; swap($a, $b); }
| $a = std::move($b); emit($b.size());
| { C c(std::move($a)); $fill $b = std::move(c); }
| $a = C();
| C().swap($a);
copy | $a = $b;
copy | $a = $b; $fill $dump
copy | { C c($a); $add emit(c.size()); $b.swap(c); }
copy | $a = {$e, $e, $e};
copy | { C c{$e, $e, $e, $e}; $a.swap(c); }
copy | { const E list[] = {$e, $e, $e}; $a = C(list, list + 3); }
copy walk distinct | $a = C($b.begin(), $b.end());
copy | emit($a == $b);
copy | { C c = $a; emit(c == $a); $add emit(c != $a); }
| $dump $fill $dump
walk | { Word sum = 0; for (const auto &e : $a) sum += see(e); emit(sum); }
walk | emit(std::count_if($a.begin(), $a.end(), [](const E &e) { return see(e) % 3 == 0; }));
table copy | $a.insert({$e, $e, $e});
table copy | { const E list[] = {$e, $e, $e, $e}; $a.insert(list, list + 4); }
map copy | { std::pair<K, V> list[] = {{$k, $v}, {$k, $v}}; $a.insert(list, list + 2); }
table copy walk distinct | $a.insert($b.begin(), $b.end());
map walk | for (auto &[k, v] : $a) v = value((see_key(k) + see_value(v)) % 90);
map walk distinct | for (const auto &e : $b) $a[e.first] = value(see(e) % 90);
table order | { int left = $n; for (const E &e : $a) { if (!left--) break; emit(see(e)); } }
table erase walk | for (auto it = $a.begin(); it != $a.end();)
    if (see(*it) % 3) ++it; else it = $a.erase(it);
table erase walk | $a.erase($a.begin(), $a.end());
table erase order | $a.erase($a.find($k), $a.end());
table erase | for (int i = 0; i < $n; ++i) $a.erase($k);
table | { const E &kept = *$a.insert($e).first; $fill emit(see(kept));
    emit(&kept == &*$a.find(key_of(kept))); }
map | { V &kept = $a[$k]; $fill kept = $v; $dump }
table | { auto it = $a.insert($e).first; $a.swap($b); emit(see(*it));
    emit(it == $b.find(key_of(*it))); }
table | { const E *kept = &*$a.insert($e).first; C c(std::move($a)); $fill emit(see(*kept)); }
table order | { auto it = $a.insert($e).first; $a.swap($b);
    for (; it != $b.end(); ++it) emit(see(*it)); }
table order | { auto it = $a.insert($e).first; C c(std::move($a));
    for (; it != c.end(); ++it) emit(see(*it)); }
table erase | { const E &kept = *$a.insert($e).first;
    for (int i = 0; i < $n; ++i) if (auto it = $a.find($k); it != $a.end() && &*it != &kept)
    $a.erase(it); $fill emit(see(kept)); }
tree | { auto it = $a.insert($e).first; $fill emit(see(*it)); }
hashed | $a.reserve($n);
hashed | $a.rehash($n);
hashed | $a.clear(); $a.rehash($n); $fill
hashed | $a = C($n); $fill
hashed copy | $a = C({$e, $e}, $n);
hashed | { const E &kept = *$a.insert($e).first; $a.rehash($n); emit(see(kept)); }
hashed order | { $a.reserve($a.size() + 9); auto it = $a.insert($e).first; $add $add
    for (; it != $a.end(); ++it) emit(see(*it)); }
hashed rare | $a.max_load_factor(0.5f);
table order rare distinct | $a.merge($b);
vector | $a.reserve($n);
vector | $a.shrink_to_fit();
vector | $a.resize($n);
vector | $a = C($n);
vector copy | $a = C($n, $v);
vector copy | $a.resize($n, $v);
vector copy | $a.assign($n, $v);
vector copy | $a.assign({$v, $v});
vector copy distinct | $a.assign($b.rbegin(), $b.rend());
vector copy distinct | $a.assign($b.begin() + $b.size() / 2, $b.end());
vector copy | $a.insert($a.begin() + $gap, {$v, $v, $v});
vector copy | if (!$a.empty()) $a.insert($a.begin() + $gap, $n, $a[$at]);
vector copy distinct | if ($a.size() < 500) $a.insert($a.begin() + $gap, $b.begin(), $b.end());
vector | { Word from = $gap; $a.erase($a.begin() + from / 2, $a.begin() + from); }
vector | { $a.reserve($a.size() + 3); V &kept = $a.emplace_back(); $a.push_back($v); kept = $v; }
vector | if (!$a.empty()) { auto it = $a.begin() + $at; $a.swap($b); *it = $v; }
vector | if (!$a.empty()) { V *kept = &$a[$at]; C c(std::move($a)); emit(see(*kept)); }
vector | for (V &v : $a) v = value(see(v) % 90 + 1);
vector | for (auto it = $a.rbegin(); it != $a.rend(); ++it) emit(see(*it));
vector | for (Word at = 1; at < $a.size(); ++at) $a[at] = value((see($a[at - 1]) + at) % 90);
vector | for (auto it = $a.begin(); it != $a.end();) if (see(*it) % 3) ++it; else it = $a.erase(it);
vector | std::reverse($a.begin() + $gap, $a.end());
vector | std::rotate($a.begin(), $a.begin() + $gap, $a.end());
vector | $a.erase(std::unique($a.begin(), $a.end()), $a.end());
vector | $a.erase(std::remove($a.begin(), $a.end(), $v), $a.end());
vector | emit(std::find($a.begin(), $a.end(), $v) - $a.begin());
vector | { auto odd = [](const V &v) { return see(v) % 2; };
    auto it = std::partition($a.begin(), $a.end(), odd); emit(it - $a.begin()); }
vector | emit(std::accumulate($a.begin(), $a.end(), 0UL,
    [](Word sum, const V &v) { return sum * 3 + see(v); }));
vector | if (!$a.empty()) std::move_backward($a.begin(), $a.end() - 1, $a.end());
vector copy | if (!$a.empty()) std::copy($a.begin() + 1, $a.end(), $a.begin());
vector copy | std::fill($a.begin() + $gap, $a.end(), $v);
vector copy distinct | if ($a.size() < 500) std::copy($b.begin(), $b.end(), std::back_inserter($a));
vector distinct | if ($a.size() <= $b.size()) std::swap_ranges($a.begin(), $a.end(), $b.begin());
vector sortable | std::sort($a.begin(), $a.end());
    { auto it = std::lower_bound($a.begin(), $a.end(), $v); emit(it - $a.begin()); }
vector sortable | std::make_heap($a.begin(), $a.end());
vector sortable | emit(std::max_element($a.begin(), $a.end()) - $a.begin());
vector sortable | emit($a < $b);
vector sortable rare | std::stable_sort($a.begin(), $a.end());
""")
