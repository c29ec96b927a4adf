//===- AliasAnalysis.cpp - Our analyses behind MLIR's interface -----------===//

#include "memopt/Analysis/AliasAnalysis.h"

using namespace mlir;
using namespace memopt;

PointsToAliasAnalysis::PointsToAliasAnalysis(ModuleOp module,
                                             PointsToOptions options)
    : memory(module), queries(std::make_unique<AliasQueries>(module)),
      modRef(&memory.getModRef(std::move(options))),
      pointsTo(&modRef->getPointsTo()) {}

/// A client may ask about values from different iterations of a loop, so the
/// two boxes count only if they are the same in each.
static bool areDisjointViews(const Access &first, const Access &second,
                             const AliasQueries &queries) {
  auto isFixed = [](const Access &access) {
    return llvm::all_of(access.address.getValues(), [](Value value) {
      Block *block = value.getParentBlock();
      return block->isEntryBlock() &&
             isa<FunctionOpInterface>(block->getParentOp());
    });
  };
  auto getFunction = [](Value view) {
    return view.getParentRegion()->getParentOfType<FunctionOpInterface>();
  };
  if (getFunction(first.view) != getFunction(second.view))
    return false;
  return isFixed(first) && isFixed(second)
             ? queries.areDisjoint(first, second)
             : queries.areAlwaysDisjoint(first, second);
}

AliasResult PointsToAliasAnalysis::alias(Value lhs, Value rhs) {
  if (lhs == rhs)
    return AliasResult::MustAlias;
  if (isBuffer(lhs) && isBuffer(rhs)) {
    bool mayShare = pointsTo->mayShareElements(lhs, rhs) &&
                    !areDisjointViews(queries->getAccess({lhs}),
                                      queries->getAccess({rhs}), *queries);
    return mayShare ? AliasResult::MayAlias : AliasResult::NoAlias;
  }
  // One object stands for many, so equal sets prove nothing.
  const ObjectSet &left = pointsTo->getPointsTo(lhs);
  const ObjectSet &right = pointsTo->getPointsTo(rhs);
  return left.empty() || right.empty() || pointsTo->mayOverlap(left, right)
             ? AliasResult::MayAlias
             : AliasResult::NoAlias;
}

ModRefResult PointsToAliasAnalysis::getModRef(Operation *op, Value location) {
  const Effects *effects = modRef->getEffects(op);
  const ObjectSet &objects = pointsTo->getPointsTo(location);
  // The effects of an op leave out those of the ops in its regions.
  bool hidesOps = op->getNumRegions() && mem::isForeign(op) &&
                  !isa<FunctionOpInterface>(op) &&
                  !getMemoryModel(op).onlyAccesses();
  if (!effects || hidesOps || objects.empty() || effects->returnsTwice)
    return ModRefResult::getModAndRef();
  ModRefResult result = ModRefResult::getNoModRef();
  // Whatever runs after an exit may read. And the sets leave out memory that
  // never changes, so they cannot show that it is not read.
  bool mayBeImmutable = false;
  for (ObjectId object : objects)
    mayBeImmutable |=
        object == kAllEscaped ||
        llvm::any_of(modRef->getFieldsOf(object), [&](FieldId field) {
          return modRef->isImmutableField(field);
        });
  bool onlyStores = (isa<LLVM::StoreOp, mem::StoreOp>(op) ||
                     (mem::isForeign(op) &&
                      getMemoryModel(op).kind == MemoryModel::Kind::Store)) &&
                    !effects->observable;
  if (effects->mayExit || (mayBeImmutable && !onlyStores) ||
      pointsTo->mayOverlap(*effects->reads, objects))
    result = result.merge(ModRefResult::getRef());
  if (pointsTo->mayOverlap(*effects->writes, objects))
    result = result.merge(ModRefResult::getMod());
  return result;
}
