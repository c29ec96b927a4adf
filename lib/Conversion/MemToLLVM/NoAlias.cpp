//===- NoAlias.cpp - The arguments that nothing else reaches --------------===//
//
// `noalias` says that, during a call, memory that is written and is accessed
// through the argument is accessed in no other way. That holds if
//
// - the function does not write the argument's objects; or
// - each op that touches them is a load or store with it for a base; or
// - they are not shared, and neither another argument nor their own contents
//   lead to them.
//
// LLVM also takes it that a call which cannot reach such memory does not read
// it by leaving. That is wrong for an exit handler and after a `longjmp`.
//
//===----------------------------------------------------------------------===//

#include "Facts.h"

#include "memopt/Analysis/Origins.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::Origin;

/// How many objects a search for another path looks at.
static constexpr unsigned kMaxReached = 256;

namespace {
/// What some ops of a function have in common.
struct Use {
  const ObjectSet *reads, *writes;
  /// The argument that is the base of a plain access, or -1.
  int argument;
  /// It may free memory, or is volatile or atomic.
  bool isPinned;
};
} // namespace

static bool hasOtherPath(BlockArgument argument,
                         const PointsToAnalysis &pointsTo) {
  const ObjectSet &own = pointsTo.getPointsTo(argument);
  llvm::SmallSetVector<const ObjectSet *, 16> sets;
  for (Value other : argument.getOwner()->getArguments())
    if (other != argument)
      sets.insert(&pointsTo.getPointsTo(other));
  unsigned count = 0;
  auto addContents = [&](const ObjectSet &set) {
    for (ObjectId object : set) {
      if (++count > kMaxReached)
        return;
      sets.insert(&pointsTo.getContents(object));
    }
  };
  addContents(own);
  for (size_t next = 0; next < sets.size(); ++next) {
    if (sets[next]->intersects(own))
      return true;
    addContents(*sets[next]);
  }
  return count > kMaxReached;
}

static SmallVector<Use> findUses(LLVM::LLVMFuncOp function,
                                 const ModRefAnalysis &modRef,
                                 const Layout &layout) {
  memopt::detail::Origins origins(layout);
  SmallVector<Use> uses;
  DenseSet<std::tuple<const ObjectSet *, const ObjectSet *, int, int>> seen;
  function.getBody().walk([&](Operation *op) {
    const Effects *effects = modRef.getEffects(op);
    if (!effects)
      return;
    Origin origin;
    if (isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::MemsetOp>(op))
      origin = origins.get(op->getOperand(isa<LLVM::StoreOp>(op)));
    Use use{effects->reads, effects->writes,
            origin.kind == Origin::Argument ? int(origin.argument) : -1,
            effects->observable || effects->onlyFrees};
    if (seen.insert({use.reads, use.writes, use.argument, use.isPinned}).second)
      uses.push_back(use);
  });
  return uses;
}

static bool canBeNoAlias(BlockArgument argument, ArrayRef<Use> uses,
                         const PointsToAnalysis &pointsTo, bool mayExit,
                         bool mayResume) {
  const ObjectSet &own = pointsTo.getPointsTo(argument);
  bool isBase = false, isWritten = false, isPinned = false;
  bool hasOtherOp = false, othersWrite = false, hasOtherAccess = false;
  for (const Use &use : uses) {
    bool writes = pointsTo.mayOverlap(*use.writes, own);
    bool touches = writes || pointsTo.mayOverlap(*use.reads, own);
    isWritten |= writes;
    isPinned |= writes && use.isPinned;
    if (use.argument == int(argument.getArgNumber())) {
      isBase = true;
      continue;
    }
    hasOtherOp = true;
    othersWrite |= !use.writes->empty();
    hasOtherAccess |= touches;
  }
  // Leave it off where it would tell LLVM nothing.
  if (own.empty() || !isBase || !(isWritten ? hasOtherOp : othersWrite))
    return false;
  if (!isWritten)
    return true;
  bool isShared = false;
  for (ObjectId object : own)
    isShared |= pointsTo.getObjects()[object].shared;
  if (isPinned || (mayExit && (isShared || mayResume)))
    return false;
  return !hasOtherAccess || (!isShared && !hasOtherPath(argument, pointsTo));
}

SmallVector<unsigned> memopt::detail::findNoAliasArguments(
    LLVM::LLVMFuncOp function, const ModRefAnalysis &modRef, bool mayResume) {
  SmallVector<unsigned> found;
  const PointsToAnalysis &pointsTo = modRef.getPointsTo();
  SmallVector<Use> uses = findUses(function, modRef, pointsTo.getLayout());
  for (BlockArgument argument : function.getArguments())
    if (isa<LLVM::LLVMPointerType>(argument.getType()) &&
        !function.getArgAttr(argument.getArgNumber(),
                             LLVM::LLVMDialect::getNoAliasAttrName()) &&
        canBeNoAlias(argument, uses, pointsTo,
                     modRef.getEffects(function)->mayExit, mayResume))
      found.push_back(argument.getArgNumber());
  return found;
}
