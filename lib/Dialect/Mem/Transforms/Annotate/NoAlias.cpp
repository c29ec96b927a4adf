//===- NoAlias.cpp - The arguments that nothing else reaches --------------===//
//
// `noalias` says that, during a call, memory that is written and is accessed
// through the argument is accessed in no other way. That holds if
//
// - the function does not write the argument's objects; or
// - each op that touches them is a load or store whose base is the argument,
//   or another argument for which each call passes other objects; or
// - they are not shared, and neither another argument nor their own contents
//   lead to them.
//
// LLVM also takes it that a call which cannot reach such memory does not read
// it by leaving. That is wrong for an exit handler and after a `longjmp`.
//
// Where two pointers compare equal, LLVM may use one in the place of the other,
// and so break the promise itself. An argument whose objects are written is
// therefore not `noalias` if a pointer to them is compared with one from
// another source, in any function, since that may be inlined.
//
//===----------------------------------------------------------------------===//

#include "Annotations.h"

#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Analysis/PointsTo/Origins.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::Origin;
using memopt::detail::Surroundings;

/// How many objects a search for another path looks at.
static constexpr unsigned kMaxReached = 256;

namespace {
/// What some ops of a function have in common.
struct Use {
  const ObjectSet *reads, *writes;
  /// The argument that is the base of a plain access, or -1.
  int argument;
  /// It may free memory, or is volatile, atomic or otherwise observable.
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

/// Whether each call passes different objects for `argument` and for `other`.
static bool areAlwaysApart(BlockArgument argument, unsigned other,
                           const PointsToAnalysis &pointsTo,
                           const Surroundings &surroundings) {
  Operation *function = argument.getOwner()->getParentOp();
  return surroundings.onlyCalledDirectly.contains(function) &&
         llvm::none_of(
             pointsTo.getSymbols().getCallGraph().getCallers(function),
             [&](Operation *call) {
               OperandRange passed =
                   cast<CallOpInterface>(call).getArgOperands();
               return pointsTo.mayOverlap(
                   pointsTo.getPointsTo(passed[argument.getArgNumber()]),
                   pointsTo.getPointsTo(passed[other]));
             });
}

static bool canBeNoAlias(BlockArgument argument, ArrayRef<Use> uses,
                         const PointsToAnalysis &pointsTo, bool mayExit,
                         const Surroundings &surroundings) {
  // A variable offset may lead from an escaped object to another.
  ObjectSet own = pointsTo.getPointsTo(argument);
  for (const Use &use : uses)
    if (use.argument == int(argument.getArgNumber()))
      own |= *use.reads | *use.writes;
  bool isBase = false, isWritten = false, isPinned = false;
  bool hasOtherOp = false, othersWrite = false, hasOtherAccess = false;
  for (const Use &use : uses) {
    bool writes = pointsTo.mayOverlap(*use.writes, own);
    bool touches = writes || pointsTo.mayOverlap(*use.reads, own);
    isWritten |= writes;
    isPinned |= use.isPinned && (use.argument < 0 ? writes : touches);
    if (use.argument == int(argument.getArgNumber())) {
      isBase = true;
      continue;
    }
    hasOtherOp = true;
    othersWrite |= !use.writes->empty();
    hasOtherAccess = hasOtherAccess ||
                     (touches && (use.argument < 0 ||
                                  !areAlwaysApart(argument, use.argument,
                                                  pointsTo, surroundings)));
  }
  // Leave it off where it would tell LLVM nothing.
  if (own.empty() || !isBase || !(isWritten ? hasOtherOp : othersWrite))
    return false;
  if (isPinned)
    return false;
  if (!isWritten)
    return true;
  bool isShared = false;
  for (ObjectId object : own)
    isShared |= pointsTo.getObjects()[object].shared;
  if (pointsTo.mayOverlap(own, surroundings.compared) ||
      (mayExit && (isShared || surroundings.mayResume)))
    return false;
  return !hasOtherAccess || (!isShared && !hasOtherPath(argument, pointsTo));
}

/// Adds the objects of what `test` compares, unless that is a constant, or both
/// sides are computed from one argument or from the frame.
static void addCompared(LLVM::ICmpOp test, memopt::detail::Origins &origins,
                        const PointsToAnalysis &pointsTo, ObjectSet &compared) {
  if (llvm::any_of(test->getOperands(), [](Value side) {
        return isa_and_present<LLVM::ZeroOp, LLVM::ConstantOp>(
            side.getDefiningOp());
      }))
    return;
  Origin left = origins.get(test.getLhs()), right = origins.get(test.getRhs());
  if (left.kind == right.kind && left.argument == right.argument &&
      (left.kind == Origin::Argument || left.kind == Origin::Frame))
    return;
  for (Value side : test->getOperands())
    compared |= pointsTo.getPointsTo(side);
}

Surroundings memopt::detail::findSurroundings(ModuleOp module,
                                              const ModRefAnalysis &modRef) {
  Surroundings surroundings;
  Origins origins(modRef.getPointsTo().getLayout());
  module.walk([&](LLVM::ICmpOp test) {
    addCompared(test, origins, modRef.getPointsTo(), surroundings.compared);
  });
  surroundings.mayResume = modRef.mayResume();
  const CallGraph &graph = modRef.getPointsTo().getSymbols().getCallGraph();
  for (const Object &object : modRef.getPointsTo().getObjects())
    if (object.kind == mem::ObjectKind::Function && !object.escaped &&
        !graph.isAddressTaken(object.site) &&
        llvm::all_of(graph.getCallers(object.site),
                     llvm::IsaPred<LLVM::CallOp, LLVM::InvokeOp>))
      surroundings.onlyCalledDirectly.insert(object.site);
  return surroundings;
}

SmallVector<unsigned>
memopt::detail::findNoAliasArguments(LLVM::LLVMFuncOp function,
                                     const ModRefAnalysis &modRef,
                                     const Surroundings &surroundings) {
  SmallVector<unsigned> found;
  const PointsToAnalysis &pointsTo = modRef.getPointsTo();
  SmallVector<Use> uses = findUses(function, modRef, pointsTo.getLayout());
  for (BlockArgument argument : function.getArguments())
    if (isa<LLVM::LLVMPointerType>(argument.getType()) &&
        !function.getArgAttr(argument.getArgNumber(),
                             LLVM::LLVMDialect::getNoAliasAttrName()) &&
        canBeNoAlias(argument, uses, pointsTo,
                     modRef.getEffects(function)->mayExit, surroundings))
      found.push_back(argument.getArgNumber());
  return found;
}
