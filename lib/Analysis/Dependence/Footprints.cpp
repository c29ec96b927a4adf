//===- Footprints.cpp - The bytes that a loop or a function touches -------===//
//
// A footprint is the range of bytes that a loop or a function reads or writes.
// For `for (i = 0; i < n; ++i) a[2 * i] = 0` on `int`s, one iteration writes
// `[8*i, 8*i + 4)`, and all together write `[0, 8*n - 4)`.
//
// Each end of an access is a polynomial. Induction variables are eliminated
// from it one by one, the innermost first: each is replaced by whichever of its
// bounds moves that end outwards. This needs the sign of its coefficient, and
// gives the convex hull, without the gaps of a stride.
//
//===----------------------------------------------------------------------===//

#include "Footprints.h"

#include "AtomSystem.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

/// A subset is merged only with one of the last few that have its base.
static constexpr unsigned kMergeWindow = 8;
static constexpr unsigned kMaxUnwraps = 4;

namespace {

class RangeFinder {
public:
  RangeFinder(Evaluator &evaluator, Block *block, bool ofOneIteration)
      : evaluator(evaluator), facts(evaluator.getFactsAt(block)),
        ofOneIteration(ofOneIteration) {}
  std::optional<ByteRange> find(const Span &span);

private:
  bool mayStay(unsigned number) const;
  std::optional<unsigned> getDepth(const Poly &poly) const;
  Poly unwrap(const Poly &poly, bool *mayWrap = nullptr, unsigned level = 0);
  std::optional<int> getSign(const Poly &poly);
  std::optional<Poly> getBound(unsigned number, int direction);
  std::optional<Polynomial> getExtreme(Poly poly, int direction);

  Evaluator &evaluator;
  Facts facts;
  bool ofOneIteration;
};

} // namespace

bool RangeFinder::mayStay(unsigned number) const {
  Atom atom = evaluator.getAtom(number);
  return atom.isInvariant || (ofOneIteration && atom.loop == evaluator.scope);
}

/// One more than the depth of the deepest counter that must leave `poly`, or
/// zero. Nothing if it holds another atom that must.
std::optional<unsigned> RangeFinder::getDepth(const Poly &poly) const {
  unsigned deepest = 0;
  for (unsigned number : poly.getVariables()) {
    const Loop *loop = evaluator.getAtom(number).loop;
    if (!mayStay(number) && !loop)
      return std::nullopt;
    if (!mayStay(number))
      deepest = std::max(deepest, loop->getDepth() + 1);
  }
  return deepest;
}

/// Opens the atoms that do not wrap here. If `mayWrap` is given, it also opens
/// those that wrap just as addresses do, and then sets it.
Poly RangeFinder::unwrap(const Poly &poly, bool *mayWrap, unsigned level) {
  return poly.substitute([&](unsigned number) {
    std::optional<Poly> opened = evaluator.getUnwrapped(number);
    if (!opened || level > kMaxUnwraps)
      return Poly::variable(number);
    Atom atom = evaluator.getAtom(number);
    auto [least, beyond] = atom.getRange();
    if (proves(evaluator, facts, *opened - least) &&
        proves(evaluator, facts, Poly(beyond - 1) - *opened))
      return unwrap(*opened, mayWrap, level + 1);
    if (!mayWrap || atom.isInvariant ||
        atom.getWidth() <
            evaluator.function.program.queries.getLayout().getIndexWidth())
      return Poly::variable(number);
    *mayWrap = true;
    return unwrap(*opened, mayWrap, level + 1);
  });
}

std::optional<int> RangeFinder::getSign(const Poly &poly) {
  for (int sign : {1, -1}) {
    auto hasSign = [&](const auto &term) {
      return term.second * sign > 0 &&
             llvm::all_of(term.first, [&](unsigned number) {
               return proves(evaluator, facts, Poly::variable(number));
             });
    };
    if (llvm::all_of(poly.getTerms(), hasSign) ||
        proves(evaluator, facts, poly * sign))
      return sign;
  }
  return std::nullopt;
}

/// The greatest value of a counter if `direction` is 1, or else the least.
std::optional<Poly> RangeFinder::getBound(unsigned number, int direction) {
  Poly counter = Poly::variable(number);
  Facts known = evaluator.getFactsOf(number);
  // The last guards are the farthest, and a loop's test is farther than the
  // tests in its body.
  llvm::append_range(known, llvm::reverse(facts));
  for (bool unwraps : {false, true})
    for (const Poly &fact : known) {
      auto [coefficient, rest] =
          (unwraps && !getDepth(fact) ? unwrap(fact) : fact).divide(number);
      if (std::optional<unsigned> depth = getDepth(rest);
          coefficient == Poly(-direction) && depth && depth < getDepth(counter))
        return rest * direction;
    }
  return std::nullopt;
}

std::optional<Polynomial> RangeFinder::getExtreme(Poly poly, int direction) {
  for (std::optional<unsigned> depth; (depth = getDepth(poly)) != 0;) {
    if (!depth || poly.isUnwieldy())
      return std::nullopt;
    SmallVector<unsigned> numbers = poly.getVariables();
    unsigned number = *llvm::find_if(numbers, [&](unsigned each) {
      return getDepth(Poly::variable(each)) == depth;
    });
    auto [coefficient, rest] = poly.divide(number);
    if (llvm::is_contained(coefficient.getVariables(), number))
      return std::nullopt;
    std::optional<int> sign = getSign(coefficient);
    std::optional<Poly> bound =
        sign ? getBound(number, *sign * direction) : std::nullopt;
    if (!bound)
      return std::nullopt;
    poly = rest + coefficient * *bound;
  }

  Polynomial result;
  for (const auto &[monomial, coefficient] : poly.getTerms()) {
    if (abs(coefficient) >= powerOfTwo(62))
      return std::nullopt;
    if (monomial.empty()) {
      result.constant = int64_t(coefficient);
      continue;
    }
    result.terms.push_back({int64_t(coefficient)});
    for (unsigned number : monomial)
      result.terms.back().factors.push_back(evaluator.getAtom(number).variable);
  }
  return result;
}

std::optional<ByteRange> RangeFinder::find(const Span &span) {
  bool mayWrap = span.mayWrap;
  Poly offset = unwrap(span.offset, &mayWrap);
  std::optional<Polynomial> begin = getExtreme(offset, -1);
  std::optional<Polynomial> end =
      begin ? getExtreme(offset + unwrap(span.size), 1) : std::nullopt;
  if (!end)
    return std::nullopt;
  return ByteRange{*begin, *end, mayWrap};
}

/// Widens `into` to hold `other`, if that adds few bytes that neither holds.
static bool merge(Subset &into, const Subset &other) {
  if (!into.range || !other.range) {
    into.range.reset();
    return true;
  }
  ByteRange &a = *into.range;
  const ByteRange &b = *other.range;
  bool hasFixedSize = a.begin.terms == a.end.terms;
  if (a.begin.terms != b.begin.terms || a.end.terms != b.end.terms ||
      (hasFixedSize && (a.end.constant < b.begin.constant ||
                        b.end.constant < a.begin.constant)))
    return false;
  a.begin.constant = std::min(a.begin.constant, b.begin.constant);
  a.end.constant = std::max(a.end.constant, b.end.constant);
  a.mayWrap |= b.mayWrap;
  return true;
}

static Subset findSubset(Evaluator &evaluator, const MemoryAccess &access,
                         bool ofOneIteration) {
  Subset subset{access.objects};
  if (std::optional<Span> span = evaluator.getSpan(access)) {
    subset.base = span->base;
    subset.global = span->global;
    subset.range = RangeFinder(evaluator, access.op->getBlock(), ofOneIteration)
                       .find(*span);
    return subset;
  }
  const Address &root = access.root.address;
  subset.global = dyn_cast_if_present<LLVM::GlobalOp>(root.global);
  if (root.base &&
      evaluator.function.getInvariants(evaluator.scope).isInvariant(root.base))
    subset.base = root.base;
  return subset;
}

Footprint loops::findFootprint(Evaluator &evaluator, bool ofOneIteration) {
  Function &function = evaluator.function;
  using Key = std::tuple<const ObjectSet *, Value, Operation *, unsigned>;
  llvm::MapVector<Key, SmallVector<Subset, 1>> groups;
  for (const MemoryAccess *access :
       function.accesses.get(function.nest.getOps(evaluator.scope))) {
    if (isFrameOp(access->op))
      continue;
    Subset subset = findSubset(evaluator, *access, ofOneIteration);
    auto &group =
        groups[{subset.objects, subset.base, subset.global, access->writes}];
    if (!subset.range)
      group.clear();
    if (llvm::none_of(MutableArrayRef(group).take_back(kMergeWindow),
                      [&](Subset &old) { return merge(old, subset); }))
      group.push_back(subset);
  }
  Footprint footprint;
  for (auto &[key, group] : groups)
    (std::get<3>(key) ? footprint.writes : footprint.reads).append(group);
  return footprint;
}
