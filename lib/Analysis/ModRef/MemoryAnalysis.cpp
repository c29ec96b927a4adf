//===- MemoryAnalysis.cpp - Points-to and mod/ref, as an MLIR analysis ----===//

#include "memopt/Analysis/ModRef/MemoryAnalysis.h"

#include "ModRefResults.h"
#include "memopt/Analysis/PointsTo/ModuleConstraints.h"
#include "memopt/Utils/Remarks.h"

using namespace mlir;
using namespace memopt;

const PointsToAnalysis &MemoryAnalysis::getPointsTo(PointsToOptions options) {
  options.explain &= wantsRemarks(module.getContext());
  if (!pointsTo || options.wholeProgram != current.wholeProgram ||
      options.budget != current.budget ||
      options.entryPoints != current.entryPoints ||
      (options.crossCheck && !current.crossCheck) ||
      (options.explain && !current.explain)) {
    modRef.reset();
    pointsTo.reset();
    pointsTo = std::make_unique<PointsToAnalysis>(module, current = options);
  }
  return *pointsTo;
}

const ModRefAnalysis &MemoryAnalysis::getModRef(PointsToOptions options) {
  getPointsTo(std::move(options));
  if (!modRef)
    modRef = std::make_unique<ModRefAnalysis>(module, *pointsTo);
  return *modRef;
}

void MemoryAnalysis::notifyReplaced(Value from, Value to) {
  if (!pointsTo)
    return;
  auto &terms = pointsTo->sets->problem.terms;
  if (auto found = terms.find(from); found != terms.end())
    terms.insert({to, detail::Term(found->second)});
}

void MemoryAnalysis::notifyErased(ArrayRef<Operation *> accesses) {
  // A new op or value may come to have the address of one that has gone.
  for (Operation *op : accesses)
    for (Value result : op->getResults())
      if (pointsTo)
        pointsTo->sets->problem.terms.erase(result);
  if (!modRef || accesses.empty())
    return;
  ModRefAnalysis::Results &results = *modRef->results;
  DenseSet<Operation *> erased(llvm::from_range, accesses);
  for (Operation *op : accesses)
    results.effects.erase(op);
  auto isErased = [&](const auto &access) {
    return erased.contains(access.op);
  };
  llvm::erase_if(results.ownAccesses, isErased);
  for (auto &ofField : results.accessesOfField)
    llvm::erase_if(ofField, isErased);
}

void MemoryAnalysis::notifyCloned(Operation *access, Operation *copy) {
  if (!modRef)
    return;
  ModRefAnalysis::Results &results = *modRef->results;
  results.effects.insert({copy, Effects(results.effects.at(access))});
  auto addCopies = [&](auto &list) {
    for (size_t index : llvm::seq(list.size()))
      if (auto entry = list[index]; entry.op == access) {
        entry.op = copy;
        list.push_back(entry);
      }
  };
  addCopies(results.ownAccesses);
  llvm::for_each(results.accessesOfField, addCopies);
}

void MemoryAnalysis::notifyTouches(Operation *op, const FieldSet &fields,
                                   bool writes) {
  ModRefAnalysis::Results &results = *modRef->results;
  auto found = results.effects.find(op);
  if (found == results.effects.end())
    return;
  auto add = [&](const FieldSet *&own, const ObjectSet *&objects) {
    own = results.pool.intern(*own | fields);
    objects = results.pool.intern(results.fields->getObjects(*own));
  };
  add(found->second.readFields, found->second.reads);
  if (writes)
    add(found->second.writtenFields, found->second.writes);
}
