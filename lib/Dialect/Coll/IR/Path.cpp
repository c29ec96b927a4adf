//===- Path.cpp - What paths lead to, and how they relate -----------------===//

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

Path decodePath(ArrayRef<int64_t> steps, ValueRange indices) {
  Path path;
  auto index = indices.begin();
  for (int64_t kind : steps)
    path.push_back({kind, Step::takesValue(kind) ? *index++ : Value()});
  return path;
}

void PathOpInterface::setPath(PathRef path) {
  SmallVector<int64_t> steps;
  SmallVector<Value> indices;
  for (Step step : path) {
    steps.push_back(step.kind);
    if (step.value)
      indices.push_back(step.value);
  }
  setSteps(steps);
  getIndicesMutable().assign(indices);
}

Type getPartType(Type base, ArrayRef<int64_t> steps) {
  auto ref = dyn_cast<RefType>(base);
  Type type = ref ? ref.getObjectType() : base;
  for (int64_t kind : steps)
    type = kind >= 0 ? cast<TupleType>(type).getFieldTypes()[kind]
                     : getElementType(type);
  return type;
}

/// `budget` bounds the number of ops that are compared.
static bool isSameComputation(Value a, Value b, int &budget) {
  if (a == b)
    return true;
  auto lhs = dyn_cast<OpResult>(a), rhs = dyn_cast<OpResult>(b);
  if (!lhs || !rhs || --budget < 0 ||
      lhs.getResultNumber() != rhs.getResultNumber() ||
      lhs.getOwner()->getNumRegions() != 0 ||
      !isMemoryEffectFree(lhs.getOwner()))
    return false;
  return OperationEquivalence::isEquivalentTo(
      lhs.getOwner(), rhs.getOwner(),
      [&](Value x, Value y) {
        return success(isSameComputation(x, y, budget));
      },
      nullptr, OperationEquivalence::IgnoreLocations);
}

bool mustBeEqual(Value a, Value b) {
  int budget = 16;
  return isSameComputation(a, b, budget);
}

/// `end` names another position after each insertion, so it equals nothing.
static bool isSameStep(Step a, Step b) {
  if (a.kind != b.kind || a.kind == Step::kEnd)
    return false;
  return a.isField() || mustBeEqual(a.value, b.value);
}

static bool areDistinctSteps(Step a, Step b) {
  if (a.isField())
    return a.kind != b.kind;
  Attribute lhs, rhs;
  if (a.kind != Step::kIndex || b.kind != Step::kIndex ||
      !matchPattern(a.value, m_Constant(&lhs)) ||
      !matchPattern(b.value, m_Constant(&rhs)) || lhs == rhs)
    return false;
  // An `llvm.mlir.constant` may hold an attribute of another type than its own.
  auto hasType = [&](Attribute attribute) {
    return isa<IntegerAttr, FloatAttr>(attribute) &&
           cast<TypedAttr>(attribute).getType() == a.value.getType();
  };
  if (!hasType(lhs) || !hasType(rhs))
    return false;
  if (isa<IntegerAttr>(lhs))
    return true;
  // As keys, both zeros are one, and so are all NaNs.
  APFloat x = cast<FloatAttr>(lhs).getValue();
  APFloat y = cast<FloatAttr>(rhs).getValue();
  return !(x.isZero() && y.isZero()) && !(x.isNaN() && y.isNaN());
}

bool startsWith(PathRef path, PathRef prefix) {
  return path.size() >= prefix.size() &&
         std::equal(prefix.begin(), prefix.end(), path.begin(), isSameStep);
}

bool isSamePath(PathRef a, PathRef b) {
  return a.size() == b.size() && startsWith(a, b);
}

bool areDisjoint(PathRef a, PathRef b) {
  return llvm::any_of(llvm::zip(a, b), [](auto steps) {
    return std::apply(areDistinctSteps, steps);
  });
}

bool existsWherever(PathRef path, PathRef valid) {
  while (!path.empty() && path.back().isField())
    path = path.drop_back();
  return startsWith(valid, path);
}

PathOpInterface asUpdate(Operation *op) {
  return op && op->hasTrait<UpdatesBase>() ? cast<PathOpInterface>(op)
                                           : nullptr;
}

static bool addsOrRemovesEntry(Operation *op) {
  return isa<InsertOp, RemoveOp, ClaimOp>(op);
}

PathOpInterface asLoad(Operation *op) {
  return isa_and_present<GetOp, ReadOp>(op) ? cast<PathOpInterface>(op)
                                            : nullptr;
}

PathOpInterface asBorrow(Operation *op) {
  return isa_and_present<SliceOp, CursorKeyOp>(op) ? cast<PathOpInterface>(op)
                                                   : asLoad(op);
}

Path getRequiredPath(PathOpInterface op) {
  Path path = op.getPath();
  if (addsOrRemovesEntry(op) || isa<HasOp, CursorFindOp>(*op))
    path.pop_back();
  return path;
}

Path getChangedPart(PathOpInterface update) {
  Path path = update.getPath();
  // In a seq, the other elements move.
  if (addsOrRemovesEntry(update) &&
      isa<SeqType>(update.getTypeAt(path.size() - 1)))
    path.pop_back();
  return path;
}

bool keepsShape(PathOpInterface update, PathRef path) {
  Path target = update.getPath();
  // The depth of the outermost collection whose shape may change.
  size_t depth = target.size();
  if (addsOrRemovesEntry(update))
    --depth;
  else if (isa<UpdateOp>(*update))
    ++depth;
  if (depth > path.size())
    return true;
  if (depth == path.size())
    return areDisjoint(PathRef(target).take_front(depth), path);
  return areDisjoint(getChangedPart(update), path);
}

} // namespace memopt::coll
