//===- ModuleConstraints.h - How a module maps to its constraints -*- C++
//-*-===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_MODULECONSTRAINTS_H
#define MEMOPT_ANALYSIS_POINTSTO_MODULECONSTRAINTS_H

#include "memopt/Analysis/PointsTo.h"
#include "memopt/Analysis/PointsTo/Constraints.h"
#include "memopt/Support/SetPool.h"

namespace memopt::detail {

/// The places of a node, each moved by `offsets`. A GEP needs no node of its
/// own, and makes no new place, as long as it is only an address.
struct Term {
  Node node = kNoNode;
  Offsets offsets = {};
  /// The value is computed from an allocation or a symbol's address with no
  /// call or load between, so LLVM too takes it to stay in that object.
  bool isRooted = false;
  /// It is that of a buffer, from which no index leads to another object.
  bool isBuffer = false;
};

/// The copy of a wrapper's body that one call has.
struct Context {
  /// The context that the call is in.
  unsigned parent = 0;
  mlir::Operation *call = nullptr, *callee = nullptr;
};

struct ModuleConstraints {
  Constraints constraints;
  /// Object `i` has cell `i`.
  std::vector<Object> objects;
  /// The first stands for each function's own body.
  std::vector<Context> contexts{1};
  std::vector<unsigned> contextOfObject;
  llvm::DenseMap<mlir::Value, Term> terms;
  /// For a value in a wrapper, its nodes in the further copies of the body.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<Node>> copiedNodes;
  /// For a function with a body: its parameters and results, in all copies.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Node>> interfaces;
  /// The calls of wrappers that got no copy, because too many others had.
  llvm::SmallVector<mlir::Operation *> callsOverBudget;
};

ModuleConstraints buildConstraints(mlir::ModuleOp module,
                                   const Symbols &symbols, bool copyWrappers);

/// A solved problem.
///
/// Programs get from one object to another by adding the distance between them,
/// as in `(char *)self + self->offset`. To compute such a distance lets both
/// objects escape. So a pointer into an escaped object that has moved by a
/// variable offset counts as one to anything escaped. The solver need not know,
/// since all escaped objects have the same contents.
struct PointsToSets {
  struct Entry {
    const PlaceSet *places;
    const ObjectSet *objects;
  };

  ModuleConstraints problem;
  Places places;
  SetPool pool;
  Entry empty = {pool.intern({}), pool.intern({})};
  std::vector<Entry> ofNode;
  /// For each set that holds an escaped object: what it stands for, and what it
  /// does once it has moved by a variable offset.
  llvm::DenseMap<const PlaceSet *, std::array<Entry, 2>> widened;

  Entry get(Node node) const { return node == kNoNode ? empty : ofNode[node]; }
  Term getTerm(mlir::Value value) const {
    Term term = problem.terms.lookup(value);
    term.isBuffer = value && isBuffer(value);
    return term;
  }
  /// What `term` points to once it has moved by `further`.
  Entry get(Term term, Offsets further = {}) const {
    Entry entry = get(term.node);
    auto found = term.isBuffer || (term.isRooted && !further.stride)
                     ? widened.end()
                     : widened.find(entry.places);
    return found == widened.end()
               ? entry
               : found->second[term.offsets.stride || further.stride];
  }
};

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_POINTSTO_MODULECONSTRAINTS_H
