//===- System.h - Whether inequalities have an integer solution -*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_LOOPS_SYSTEM_H
#define MEMOPT_LIB_ANALYSIS_LOOPS_SYSTEM_H

#include "Evaluator.h"

namespace memopt::loops {

/// Constraints on two moments of one run of the evaluator's scope, called
/// sides. An invariant atom is one unknown, and any other atom is one on each
/// side.
class System {
public:
  explicit System(Evaluator &evaluator) : evaluator(evaluator) {}

  /// Turns atoms into unknowns, and adds what is known of them.
  Poly place(const Poly &poly, unsigned side);
  Poly addUnknown();
  /// Any multiple of two to the power of `width`.
  Poly addWraps(unsigned width);

  // These take polynomials in unknowns.
  void requireAtLeastZero(const Poly &poly) { inequalities.push_back(poly); }
  void requireZero(const Poly &poly) { equalities.push_back(poly); }
  /// Like `requireZero`, but it also reasons about the products in `poly`, and
  /// about what divides it.
  void requireZeroExactly(const Poly &poly);

  /// Adds those of `facts` that bear on the atoms that were placed so far.
  void assume(const Facts &facts, unsigned side);
  /// Says that each atom fits its type, which is left out while nothing wraps.
  void boundAllAtoms() { needsBounds = true; }

  size_t countWraps() const { return wraps.size(); }
  /// True where it cannot tell.
  bool maySolve() const;

private:
  struct Product {
    Poly result, factor, rest;
  };
  class Solver;

  unsigned placeAtom(unsigned number, unsigned side);
  std::pair<unsigned, unsigned> getKey(unsigned number, unsigned side) const;
  Poly nameProducts(Poly poly);
  Poly reduceProducts(const Poly &poly, unsigned width);

  Evaluator &evaluator;
  /// By atom and side.
  llvm::MapVector<std::pair<unsigned, unsigned>, unsigned> unknowns;
  /// For each unknown, whether it is the same on both sides.
  llvm::SmallVector<bool> isShared;
  llvm::SmallVector<Poly, 0> inequalities, equalities;
  llvm::SmallVector<Product, 0> products;
  llvm::SmallVector<unsigned> wraps;
  std::map<std::pair<std::map<Monomial, Integer>, unsigned>, Poly> residues;
  bool needsBounds = false, needsIntegers = false;
};

/// Whether `claim` is at least zero wherever `facts` hold.
bool proves(Evaluator &evaluator, const Facts &facts, const Poly &claim);

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_LOOPS_SYSTEM_H
