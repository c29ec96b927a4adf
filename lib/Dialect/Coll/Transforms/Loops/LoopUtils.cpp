//===- LoopUtils.cpp - What the loop passes share -------------------------===//

#include "LoopUtils.h"

#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

bool isSimple(const Loop *loop) {
  Operation *entry = loop ? loop->getEntryOp() : nullptr;
  return entry && (loop->getRegionOp()
                       ? isa<FoldOp, UpdateOp, scf::ForOp, scf::WhileOp>(entry)
                       : entry->getNumSuccessors() == 1);
}

bool isInvariant(const Loop &loop, Value value, unsigned depth) {
  constexpr unsigned kDeepest = 4;
  if (!loop.contains(value))
    return true;
  Operation *op = value.getDefiningOp();
  auto size = dyn_cast_if_present<SizeOp>(op);
  return op && depth < kDeepest && !hasStorage(value.getType()) &&
         ((canSpeculate(op) && !isa<LLVM::FreezeOp>(op)) ||
          (size && size.getIndices().empty())) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value each) { return isInvariant(loop, each, depth + 1); });
}

Value hoist(const Loop &loop, OpBuilder &builder, Value value) {
  if (!loop.contains(value))
    return value;
  IRMapping mapping;
  for (Value operand : value.getDefiningOp()->getOperands())
    mapping.map(operand, hoist(loop, builder, operand));
  builder.clone(*value.getDefiningOp(), mapping);
  return mapping.lookup(value);
}

SmallVector<Operation *> getLatches(const Loop &loop) {
  return llvm::map_to_vector(loop.getBackEdges(),
                             [](FlowEdge edge) { return edge.from->end; });
}

std::optional<UnitCounter> getCounter(const Loop &loop) {
  InductionVariables variables = findInductionVariables(
      loop, [&](Value value) { return isInvariant(loop, value); });
  const std::optional<LoopBound> &limit = variables.limit;
  if (!limit || limit->kind != LoopBound::Kind::Before || limit->testsNext ||
      variables.all[0].constantStep != 1)
    return std::nullopt;
  Operation *test = &loop.getHeaderBlock()->back();
  if (limit->stays && (!isConditionalBranch(test) ||
                       test->getOperand(0) != limit->stays->condition ||
                       loop.contains(test->getSuccessor(limit->stays->holds)) ||
                       getLatches(loop).size() != 1 ||
                       getLatches(loop)[0]->getNumSuccessors() != 1))
    return std::nullopt;
  return UnitCounter{variables.all[0].value, variables.all[0].first,
                     limit->value, !variables.isUnsigned};
}

Value findOrigin(Value value, const LayoutAnalysis &layouts,
                 function_ref<bool(Value)> isOrigin,
                 function_ref<bool(PathOpInterface)> mayPass) {
  constexpr size_t kMostValues = 256;
  SetVector<Value> values;
  values.insert(value);
  Value origin;
  for (size_t next = 0; next < values.size(); ++next) {
    Value each = values[next];
    PathOpInterface update = asUpdate(each.getDefiningOp());
    const PhiWeb *web = layouts.getPhiWeb(each);
    if (next > kMostValues)
      return {};
    if (isOrigin(each)) {
      if (std::exchange(origin, each))
        return {};
    } else if (update && update->getResult(0) == each && mayPass(update)) {
      values.insert(update.getBase());
    } else if (web && !web->function && !web->inputs.empty()) {
      for (OpOperand *input : web->inputs)
        values.insert(input->get());
    } else {
      return {};
    }
  }
  return origin;
}

OperandRange getInits(Operation *loop) {
  return isa<FoldOp>(loop) ? cast<FoldOp>(loop).getInits()
                           : cast<UpdateOp>(loop).getInits();
}

Operation *rebuildLoop(OpBuilder &builder, PathOpInterface loop,
                       OperationName kind, Value base, ValueRange inits) {
  OperationState state(loop.getLoc(), kind);
  state.addOperands(base);
  state.addOperands(loop.getIndices());
  state.addOperands(inits);
  if (kind.hasTrait<UpdatesBase>())
    state.addTypes(base.getType());
  state.addTypes(inits.getTypes());
  state.addAttributes(loop->getAttrDictionary().getValue());
  state.attributes.set(
      "operandSegmentSizes",
      builder.getDenseI32ArrayAttr(
          {1, int32_t(loop.getIndices().size()), int32_t(inits.size())}));
  state.addRegion();
  Operation *result = builder.create(state);
  result->getRegion(0).takeBody(loop->getRegion(0));
  return result;
}

Value castToIndex(OpBuilder &builder, Location loc, Value value,
                  bool isSigned) {
  if (value.getType().isIndex())
    return value;
  if (isSigned)
    return arith::IndexCastOp::create(builder, loc, builder.getIndexType(),
                                      value);
  return arith::IndexCastUIOp::create(builder, loc, builder.getIndexType(),
                                      value);
}

Value stripIndexCasts(Value value) {
  while (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(
      value.getDefiningOp())) {
    Value source = value.getDefiningOp()->getOperand(0);
    if (!source.getType().isInteger(64) && !value.getType().isInteger(64))
      break;
    value = source;
  }
  return value;
}

} // namespace memopt::coll
