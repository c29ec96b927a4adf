//===- AtomSystem.cpp - Constraints on a loop's values at two moments -----===//

#include "AtomSystem.h"

using namespace mlir;
using namespace memopt::loops;

static constexpr unsigned kMaxUnknowns = 48, kMaxFacts = 12;

std::pair<unsigned, unsigned> AtomSystem::getKey(unsigned number,
                                                 unsigned side) const {
  return {number, evaluator.getAtom(number).isInvariant ? 0 : side};
}

unsigned AtomSystem::placeAtom(unsigned number, unsigned side) {
  unsigned unknown = countUnknowns();
  if (auto [entry, isNew] = unknowns.try_emplace(getKey(number, side), unknown);
      !isNew)
    return entry->second;
  Atom atom = evaluator.getAtom(number);
  addUnknown(/*isParameter=*/atom.isInvariant);
  if (unknown > kMaxUnknowns)
    return unknown;
  for (const Poly &fact : evaluator.getFactsOf(number))
    requireAtLeastZero(place(fact, side));
  if (std::optional<Poly> unwrapped = evaluator.getUnwrapped(number)) {
    Poly opened = reduceProducts(place(*unwrapped, side), atom.getWidth());
    requireZero(opened + addWraps(atom.getWidth()) - Poly::variable(unknown));
  }
  return unknown;
}

Poly AtomSystem::place(const Poly &poly, unsigned side) {
  return poly.substitute(
      [&](unsigned number) { return Poly::variable(placeAtom(number, side)); });
}

void AtomSystem::assume(const Facts &facts, unsigned side) {
  auto isPlaced = [&](unsigned number) {
    return unknowns.contains(getKey(number, side));
  };
  auto bears = [&](unsigned number) {
    if (isPlaced(number))
      return true;
    std::optional<Poly> unwrapped = evaluator.getUnwrapped(number);
    return unwrapped && llvm::any_of(unwrapped->getVariables(), isPlaced);
  };
  BitVector taken(facts.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (auto [index, fact] : llvm::enumerate(facts))
      if (!taken[index] && taken.count() < kMaxFacts &&
          llvm::any_of(fact.getVariables(), bears)) {
        requireAtLeastZero(place(fact, side));
        taken.set(index);
        changed = true;
      }
}

bool AtomSystem::maySolve() const {
  ConstraintSystem bounded = *this;
  for (auto [key, unknown] : unknowns) {
    Atom atom = evaluator.getAtom(key.first);
    // A counter that nothing tests may have become poison unnoticed.
    if (atom.isIteration() ||
        (atom.loop && !evaluator.function.getCounters(*atom.loop).limit))
      continue;
    auto [least, beyond] = atom.getRange();
    bool isBounded = needsBounds || countWraps() || atom.getWidth() <= 16;
    if (isBounded || atom.isUnsigned())
      bounded.requireAtLeastZero(Poly::variable(unknown) - least);
    if (isBounded)
      bounded.requireAtLeastZero(Poly(beyond - 1) - Poly::variable(unknown));
  }
  return bounded.maySolve();
}

bool memopt::loops::proves(Evaluator &evaluator, const Facts &facts,
                           const Poly &claim) {
  if (std::optional<Integer> constant = claim.getIfConstant())
    return *constant >= 0;
  if (llvm::is_contained(facts, claim))
    return true;
  AtomSystem system(evaluator);
  system.requireAtLeastZero(Poly(-1) - system.place(claim, 0));
  system.assume(facts, 0);
  system.boundAllAtoms();
  return !system.maySolve();
}
