//===- ConstraintSystem.h - Whether inequalities have an integer solution -*-
// C++ -*-===//

#ifndef MEMOPT_ANALYSIS_DEPENDENCE_CONSTRAINTSYSTEM_H
#define MEMOPT_ANALYSIS_DEPENDENCE_CONSTRAINTSYSTEM_H

#include "memopt/Support/Poly.h"

namespace memopt::loops {

/// Polynomial equations and inequalities over the integers. Their variables are
/// the unknowns that the system has handed out.
class ConstraintSystem {
public:
  /// A parameter is an unknown that may be a stride, such as `n` in `a[i * n +
  /// j]`.
  Poly addUnknown(bool isParameter = false);
  unsigned countUnknowns() const { return parameters.size(); }
  /// Any multiple of two to the power of `width`.
  Poly addWraps(unsigned width);
  size_t countWraps() const { return wraps.size(); }
  /// Something without products of parameters that equals `poly` modulo `width`
  /// bits.
  Poly reduceProducts(const Poly &poly, unsigned width);

  void requireAtLeastZero(const Poly &poly) { inequalities.push_back(poly); }
  void requireZero(const Poly &poly) { equalities.push_back(poly); }
  /// Like `requireZero`, but it also reasons about the products in `poly`, and
  /// about what divides it.
  void requireZeroExactly(const Poly &poly);

  /// False only if there is no solution. It is true where a limit is reached.
  bool maySolve() const;

private:
  struct Product {
    Poly result, factor, rest;
  };
  class Solver;

  Poly nameProducts(Poly poly);

  /// For each unknown, whether it is a parameter.
  llvm::SmallVector<bool> parameters;
  llvm::SmallVector<Poly, 0> inequalities, equalities;
  llvm::SmallVector<Product, 0> products;
  llvm::SmallVector<unsigned> wraps;
  std::map<std::pair<std::map<Monomial, Integer>, unsigned>, Poly> residues;
  bool needsIntegers = false;
};

} // namespace memopt::loops

#endif // MEMOPT_ANALYSIS_DEPENDENCE_CONSTRAINTSYSTEM_H
