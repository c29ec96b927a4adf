//===- Loop.cpp - What the loop passes share ------------------------------===//

#include "Loop.h"

#include "../Steps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

template <typename Start>
static void report(Start start, StringRef pass, Operation *op,
                   const Twine &text) {
  if (!op->getContext()->getRemarkEngine())
    return;
  StringRef function = op->getParentOfType<FunctionOpInterface>().getName();
  start(op->getLoc(),
        remark::RemarkOpts::name("Loop").category(pass).function(function))
      << StringRef(text.str());
}

void reportPassed(StringRef pass, Operation *op, const Twine &what) {
  report(remark::passed, pass, op, what);
}

void reportMissed(StringRef pass, Operation *op, const Twine &why) {
  report(remark::missed, pass, op, "unchanged, since " + why);
}

Loop::Loop(const Cycle *cycle, const Frequency &frequency)
    : cycle(cycle), frequency(&frequency) {
  if (!cycle || !cycle->header || !cycle->entry ||
      !(isOp() ? isa<FoldOp, UpdateOp, scf::ForOp, scf::WhileOp>(cycle->entry)
               : cycle->entry->getNumSuccessors() == 1))
    this->cycle = nullptr;
}

bool Loop::contains(Operation *op) const {
  if (isOp())
    return getEntry()->isProperAncestor(op);
  const Cycle *each = frequency->getCycle(op);
  while (each && each != cycle)
    each = each->parent;
  return each;
}

bool Loop::contains(Value value) const {
  return contains(&value.getParentBlock()->back());
}

bool Loop::isInvariant(Value value, unsigned depth) const {
  constexpr unsigned kDeepest = 4;
  if (!contains(value))
    return true;
  Operation *op = value.getDefiningOp();
  auto size = dyn_cast_if_present<SizeOp>(op);
  return op && depth < kDeepest && !hasStorage(value.getType()) &&
         ((canSpeculate(op) && !isa<LLVM::FreezeOp>(op)) ||
          (size && size.getIndices().empty())) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value each) { return isInvariant(each, depth + 1); });
}

Value Loop::hoist(OpBuilder &builder, Value value) const {
  if (!contains(value))
    return value;
  IRMapping mapping;
  for (Value operand : value.getDefiningOp()->getOperands())
    mapping.map(operand, hoist(builder, operand));
  builder.clone(*value.getDefiningOp(), mapping);
  return mapping.lookup(value);
}

SmallVector<Operation *> Loop::getLatches() const {
  if (isOp())
    return {&getEntry()->getRegions().back().back().back()};
  return llvm::filter_to_vector(getHeader()->getUsers(), [&](Operation *each) {
    return each != getEntry();
  });
}

std::optional<Loop::Counter> Loop::getCounter() const {
  if (auto loop = dyn_cast<scf::ForOp>(getEntry());
      loop && matchPattern(loop.getStep(), m_One()))
    return Counter{loop.getInductionVar(), loop.getLowerBound(),
                   loop.getUpperBound(), !loop.getUnsignedCmp()};
  Operation *branch = &getHeader()->back();
  SmallVector<Operation *> latches = getLatches();
  if (isOp() || !isa<cf::CondBranchOp, LLVM::CondBrOp>(branch) ||
      latches.size() != 1 || latches[0]->getNumSuccessors() != 1)
    return std::nullopt;
  bool staysIfTrue = contains(&branch->getSuccessor(0)->back());
  std::optional<Facts::Less> test =
      matchLess(branch->getOperand(0), staysIfTrue);
  auto value = test ? dyn_cast<BlockArgument>(test->lhs) : nullptr;
  if (!value || value.getOwner() != getHeader() ||
      contains(&branch->getSuccessor(staysIfTrue)->back()) ||
      !isInvariant(test->rhs))
    return std::nullopt;
  auto getSource = [&](Operation *edge) {
    return cast<BranchOpInterface>(edge).getSuccessorOperands(
        0)[value.getArgNumber()];
  };
  Operation *step = getSource(latches[0]).getDefiningOp();
  if (!isa_and_present<arith::AddIOp, LLVM::AddOp>(step) ||
      step->getOperand(0) != value ||
      !matchPattern(step->getOperand(1), m_One()))
    return std::nullopt;
  return Counter{value, getSource(getEntry()), test->rhs, test->isSigned};
}

Value findOrigin(Value value, const Flow &flow,
                 function_ref<bool(Value)> isOrigin,
                 function_ref<bool(PathOpInterface)> mayPass) {
  constexpr size_t kMostValues = 256;
  SetVector<Value> values;
  values.insert(value);
  Value origin;
  for (size_t next = 0; next < values.size(); ++next) {
    Value each = values[next];
    PathOpInterface update = asUpdate(each.getDefiningOp());
    const Junction *junction = flow.getJunction(each);
    if (next > kMostValues)
      return {};
    if (isOrigin(each)) {
      if (std::exchange(origin, each))
        return {};
    } else if (update && update->getResult(0) == each && mayPass(update)) {
      values.insert(update.getBase());
    } else if (junction && !junction->function && !junction->inputs.empty()) {
      for (OpOperand *input : junction->inputs)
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
