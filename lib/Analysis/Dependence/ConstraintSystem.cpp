//===- ConstraintSystem.cpp - Solve inequalities in the integers ----------===//
//
// MLIR's Presburger library decides the linear ones. A product is one more
// unknown to it, which can only add solutions.
//
// That alone could not tell the rows of `a[i * n + j]` apart. So where a
// difference of addresses holds `n * d`, the cases are tried in turn: `d` is
// zero and so is the product, or the product is at least as far from zero as
// `n` is.
//
// What may wrap is an equation with a multiple of a large power of two. The
// library's search for an integer point can take minutes on those. So the few
// values of each multiple are tried in turn, and the search gets only the
// constraints whose numbers are then small.
//
// Those large numbers also make each pivot slow. Most systems have a solution
// without them, in which nothing wraps, so that is looked for first.
//
// Dropping a constraint is always sound, and limits do so.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Dependence/ConstraintSystem.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"

using namespace mlir;
using namespace memopt::loops;

static constexpr unsigned kMaxProducts = 3;
/// The search for an integer point takes time exponential in their number.
static constexpr unsigned kMaxIntegerUnknowns = 16;
static constexpr int64_t kMaxSearchedNumber = 1 << 24;
/// How many values of one multiple are tried, and how many cases in all.
static constexpr int64_t kMaxWraps = 4, kMaxCases = 200;

Poly ConstraintSystem::addUnknown(bool isParameter) {
  parameters.push_back(isParameter);
  return Poly::variable(parameters.size() - 1);
}

Poly ConstraintSystem::addWraps(unsigned width) {
  wraps.push_back(parameters.size());
  return addUnknown() * powerOfTwo(width);
}

/// A product has no bounds, so nor would its wraps. Modulo `width` bits, the
/// products of parameters of `poly` are just one more number of that width.
Poly ConstraintSystem::reduceProducts(const Poly &poly, unsigned width) {
  Poly shared;
  for (const auto &[monomial, coefficient] : poly.getTerms())
    if (monomial.size() > 1 && llvm::all_of(monomial, [&](unsigned unknown) {
          return parameters[unknown];
        }))
      shared.add(monomial, coefficient);
  if (shared == 0)
    return poly;
  Poly &residue = residues[{shared.getTerms(), width}];
  if (residue == 0) {
    residue = addUnknown();
    requireAtLeastZero(residue);
    requireAtLeastZero(Poly(powerOfTwo(width) - 1) - residue);
  }
  return poly - shared + residue;
}

/// Replaces by new unknowns the multiples of parameters, the one with the
/// most terms first. That is the innermost dimension of an array.
Poly ConstraintSystem::nameProducts(Poly poly) {
  while (products.size() < kMaxProducts) {
    std::map<unsigned, unsigned> counts;
    for (const Monomial &monomial : llvm::make_first_range(poly.getTerms()))
      for (unsigned unknown : monomial)
        if (monomial.size() > 1 && parameters[unknown])
          ++counts[unknown];
    if (counts.empty())
      break;
    unsigned factor = llvm::max_element(counts, llvm::less_second())->first;
    auto [rest, remainder] = poly.divide(factor);
    Integer scale(0);
    for (const Integer &coefficient : llvm::make_second_range(rest.getTerms()))
      scale = gcd(scale, abs(coefficient));
    Poly reduced;
    for (const auto &[monomial, coefficient] : rest.getTerms())
      reduced.add(monomial, coefficient / scale);

    Poly result = addUnknown();
    size_t index = products.size();
    products.push_back({result, Poly::variable(factor)});
    reduced = nameProducts(reduced);
    products[index].rest = reduced;
    poly = remainder + result * scale;
  }
  return poly;
}

void ConstraintSystem::requireZeroExactly(const Poly &poly) {
  needsIntegers = true;
  requireZero(nameProducts(poly));
}

class ConstraintSystem::Solver {
public:
  explicit Solver(const ConstraintSystem &system);
  bool maySolve() { return hasSmallSolution() || tryProducts(base, 0); }

private:
  using Polyhedron = presburger::IntegerPolyhedron;

  SmallVector<Integer> toRow(const Poly &poly) const;
  bool tryProducts(const Polyhedron &known, size_t first);
  bool tryWraps(const Polyhedron &known, size_t first);
  Polyhedron keepSmall(const Polyhedron &known,
                       const std::map<unsigned, Integer> &values) const;
  bool hasSmallSolution() const;
  bool mayHoldInteger(const Polyhedron &known) const;

  const ConstraintSystem &system;
  std::map<Monomial, unsigned> columns;
  /// By column, the values that are being tried for the multiples.
  std::map<unsigned, Integer> tried;
  int64_t cases = 0;
  Polyhedron base{presburger::PresburgerSpace::getSetSpace()};
};

SmallVector<Integer> ConstraintSystem::Solver::toRow(const Poly &poly) const {
  SmallVector<Integer> row(columns.size() + 1);
  for (const auto &[monomial, coefficient] : poly.getTerms())
    row[monomial.empty() ? columns.size() : columns.at(monomial)] = coefficient;
  return row;
}

ConstraintSystem::Solver::Solver(const ConstraintSystem &system)
    : system(system) {
  auto addColumns = [&](const Poly &poly) {
    for (const Monomial &monomial : llvm::make_first_range(poly.getTerms()))
      if (!monomial.empty())
        columns.try_emplace(monomial, columns.size());
  };
  llvm::for_each(system.inequalities, addColumns);
  llvm::for_each(system.equalities, addColumns);
  for (const Product &product : system.products)
    for (const Poly *part : {&product.result, &product.factor, &product.rest})
      addColumns(*part);
  base.appendVar(presburger::VarKind::SetDim, columns.size());
  for (const Poly &poly : system.inequalities)
    base.addInequality(toRow(poly));
  for (const Poly &poly : system.equalities)
    base.addEquality(toRow(poly));
}

/// Puts `values` into their columns, and leaves out each constraint that then
/// has a large number.
presburger::IntegerPolyhedron ConstraintSystem::Solver::keepSmall(
    const Polyhedron &known, const std::map<unsigned, Integer> &values) const {
  SmallVector<Integer> row;
  auto shrinks = [&](ArrayRef<Integer> original) {
    row.assign(original.begin(), original.end());
    for (const auto &[column, value] : values)
      row.back() += std::exchange(row[column], Integer(0)) * value;
    return llvm::all_of(row, [](const Integer &number) {
      return abs(number) <= kMaxSearchedNumber;
    });
  };
  Polyhedron small(known.getSpace());
  for (unsigned index : llvm::seq(known.getNumInequalities()))
    if (shrinks(known.getInequality(index)))
      small.addInequality(row);
  for (unsigned index : llvm::seq(known.getNumEqualities()))
    if (shrinks(known.getEquality(index)))
      small.addEquality(row);
  return small;
}

/// Solves the small constraints with no wraps, and tests the others on the
/// result.
bool ConstraintSystem::Solver::hasSmallSolution() const {
  if (system.needsIntegers)
    return false;
  std::map<unsigned, Integer> none;
  for (unsigned unknown : system.wraps)
    none[columns.at({unknown})] = 0;
  auto sample = presburger::Simplex(keepSmall(base, none)).getRationalSample();
  if (!sample)
    return false;
  Integer scale(1);
  for (const presburger::Fraction &each : *sample)
    scale = lcm(scale, each.den);
  auto evaluate = [&](const Poly &poly) {
    Integer sum(0);
    for (const auto &[monomial, coefficient] : poly.getTerms()) {
      presburger::Fraction value =
          monomial.empty() ? 1 : (*sample)[columns.at(monomial)];
      sum += coefficient * (scale / value.den * value.num);
    }
    return sum;
  };
  return llvm::all_of(system.inequalities,
                      [&](const Poly &poly) { return evaluate(poly) >= 0; }) &&
         llvm::all_of(system.equalities,
                      [&](const Poly &poly) { return evaluate(poly) == 0; }) &&
         !base.isEmptyByGCDTest();
}

bool ConstraintSystem::Solver::mayHoldInteger(const Polyhedron &known) const {
  return !known.isEmptyByGCDTest() &&
         (!system.needsIntegers ||
          columns.size() > kMaxIntegerUnknowns + tried.size() ||
          !keepSmall(known, tried).isIntegerEmpty());
}

bool ConstraintSystem::Solver::tryWraps(const Polyhedron &known, size_t first) {
  if (++cases > kMaxCases)
    return true;
  presburger::Simplex simplex(known);
  if (simplex.isEmpty())
    return false;
  // The last is that of the addresses, which says the most.
  for (; first < system.wraps.size(); ++first) {
    unsigned unknown = system.wraps.rbegin()[first];
    Poly multiple = Poly::variable(unknown);
    auto [least, most] = simplex.computeIntegerBounds(toRow(multiple));
    if (!least.isBounded() || !most.isBounded() || *most - *least >= kMaxWraps)
      continue;
    unsigned column = columns.at({unknown});
    for (Integer value = *least; value <= *most; ++value) {
      Polyhedron fixed = known;
      fixed.addEquality(toRow(multiple - value));
      tried[column] = value;
      if (tryWraps(fixed, first + 1))
        return true;
    }
    tried.erase(column);
    return false;
  }
  return mayHoldInteger(known);
}

bool ConstraintSystem::Solver::tryProducts(const Polyhedron &known,
                                           size_t first) {
  if (first == system.products.size())
    return tryWraps(known, 0);
  if (presburger::Simplex(known).isEmpty())
    return false;

  const auto &[result, factor, rest] = system.products[first];
  Polyhedron zero = known;
  zero.addEquality(toRow(rest));
  zero.addEquality(toRow(result));
  if (tryProducts(zero, first + 1))
    return true;
  for (int restSign : {1, -1})
    for (int factorSign : {1, -1}) {
      Polyhedron signs = known;
      signs.addInequality(toRow(rest * restSign - 1));
      signs.addInequality(toRow(factor * factorSign));
      signs.addInequality(toRow((result * restSign - factor) * factorSign));
      if (tryProducts(signs, first + 1))
        return true;
    }
  return false;
}

bool ConstraintSystem::maySolve() const { return Solver(*this).maySolve(); }
