//===- AtomSystem.h - Constraints on a loop's values at two moments -*- C++
//-*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_ATOMSYSTEM_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_ATOMSYSTEM_H

#include "Evaluator.h"
#include "memopt/Analysis/Dependence/ConstraintSystem.h"

namespace memopt::loops {

/// Compares two moments of one run of the evaluator's scope, called sides, such
/// as two iterations of a loop. An invariant atom is one unknown, and any other
/// atom is one on each side.
class AtomSystem : public ConstraintSystem {
public:
  explicit AtomSystem(Evaluator &evaluator) : evaluator(evaluator) {}

  /// Turns atoms into unknowns, and adds what is known of them.
  Poly place(const Poly &poly, unsigned side);
  /// Adds those of `facts` that bear on the atoms that were placed so far.
  void assume(const Facts &facts, unsigned side);
  /// Says that each atom fits its type, which is left out while nothing wraps.
  void boundAllAtoms() { needsBounds = true; }

  bool maySolve() const;

private:
  unsigned placeAtom(unsigned number, unsigned side);
  std::pair<unsigned, unsigned> getKey(unsigned number, unsigned side) const;

  Evaluator &evaluator;
  /// By atom and side.
  llvm::MapVector<std::pair<unsigned, unsigned>, unsigned> unknowns;
  bool needsBounds = false;
};

/// Whether `claim` is at least zero wherever `facts` hold.
bool proves(Evaluator &evaluator, const Facts &facts, const Poly &claim);

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_ATOMSYSTEM_H
