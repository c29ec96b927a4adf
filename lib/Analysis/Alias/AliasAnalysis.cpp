//===- AliasAnalysis.cpp - Our analyses behind MLIR's interface -----------===//

#include "memopt/Analysis/AliasAnalysis.h"

using namespace mlir;
using namespace memopt;

PointsToAliasAnalysis::PointsToAliasAnalysis(ModuleOp module,
                                             PointsToOptions options)
    : memory(module), modRef(&memory.getModRef(options)),
      pointsTo(&modRef->getPointsTo()) {}

AliasResult PointsToAliasAnalysis::alias(Value lhs, Value rhs) {
  if (lhs == rhs)
    return AliasResult::MustAlias;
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
  if (!effects || objects.empty() || effects->returnsTwice)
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
  bool onlyStores =
      isa<LLVM::StoreOp, mem::StoreOp>(op) && !effects->observable;
  if (effects->mayExit || (mayBeImmutable && !onlyStores) ||
      pointsTo->mayOverlap(*effects->reads, objects))
    result = result.merge(ModRefResult::getRef());
  if (pointsTo->mayOverlap(*effects->writes, objects))
    result = result.merge(ModRefResult::getMod());
  return result;
}
