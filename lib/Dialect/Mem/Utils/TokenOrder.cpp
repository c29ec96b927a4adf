//===- TokenOrder.cpp - Tokens that follow the order of the ops -----------===//

#include "memopt/Dialect/Mem/Utils/TokenOrder.h"

#include "memopt/Transforms/SSABuilder.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

bool memopt::mem::detail::tokensFollowOrder(const FlowGraph &graph,
                                            TokenMask partitions) {
  if (!graph.isComplete())
    return false;
  // The latest token of each of the partitions. It is null where paths
  // disagree.
  using Latest = SmallVector<Value, 2>;
  auto find = [&](Latest &latest, Value value) -> Value * {
    if (!isa<StateType>(value.getType()) ||
        !(partitions & bit(getTokenIndex(value))))
      return nullptr;
    return &latest[llvm::popcount(partitions &
                                  (bit(getTokenIndex(value)) - 1))];
  };
  std::vector<std::optional<Latest>> atEnd(graph.getNumberLimit());
  bool isRight = true;
  for (bool changed = true; isRight && std::exchange(changed, false);)
    for (FlowNode *node : graph.getNodes()) {
      Latest latest(llvm::popcount(partitions));
      bool isFirst = true;
      for (FlowEdge edge : node->incoming) {
        if (!atEnd[edge.from->number])
          continue;
        for (auto [own, passed] :
             llvm::zip_equal(latest, *atEnd[edge.from->number]))
          own = isFirst || own == passed ? passed : Value();
        isFirst = false;
      }
      auto define = [&](ValueRange values) {
        for (Value value : values)
          if (Value *token = find(latest, value))
            *token = value;
      };
      auto check = [&](Operation *op) {
        for (Value value : op->getOperands())
          if (Value *token = find(latest, value))
            isRight &= *token == value;
      };
      define(node->getInputs());
      for (Operation &op : node->getOps()) {
        check(&op);
        define(op.getResults());
      }
      check(node->end);
      changed |= std::exchange(atEnd[node->number], latest) != latest;
    }
  return isRight;
}

void memopt::mem::detail::threadTokens(EditableFlowGraph &graph,
                                       TokenMask partitions) {
  Region &body = graph.getBody();
  auto isThreaded = [&](Value value) {
    return isToken(value) && partitions & bit(getTokenIndex(value));
  };
  SSABuilder ssa(graph);
  std::array<SSABuilder::Variable, kIOIndex + 1> states;
  for (Value token : getEntry(body).getTokens())
    if (isThreaded(token))
      states[getTokenIndex(token)] =
          ssa.addVariable(token.getType(), body.getLoc(), token);

  SmallVector<std::pair<OpOperand *, SSABuilder::Id>> uses;
  // Adding a phi moves the operands of a node's last op, so those wait on a
  // stand-in.
  SmallVector<std::pair<Operation *, SSABuilder::Id>> standIns;
  OpBuilder detached(body.getContext());
  for (FlowNode *node : graph.getNodes()) {
    auto define = [&](ValueRange values) {
      for (Value token : llvm::make_filter_range(values, isThreaded))
        ssa.assign(states[getTokenIndex(token)], node, token);
    };
    auto read = [&](OpOperand &use) {
      return ssa.read(states[getTokenIndex(use.get())], node);
    };
    define(node->getInputs());
    for (Operation &op : node->getOps()) {
      for (OpOperand &use : op.getOpOperands())
        if (isThreaded(use.get()))
          uses.emplace_back(&use, read(use));
      define(op.getResults());
    }
    for (OpOperand &use : node->end->getOpOperands())
      if (isThreaded(use.get())) {
        standIns.emplace_back(
            UnrealizedConversionCastOp::create(
                detached, body.getLoc(), use.get().getType(), ValueRange()),
            read(use));
        use.set(standIns.back().first->getResult(0));
      }
  }
  ssa.build();
  for (auto [use, id] : uses)
    use->set(ssa.getValue(id));
  for (auto [standIn, id] : standIns) {
    standIn->getResult(0).replaceAllUsesWith(ssa.getValue(id));
    standIn->destroy();
  }
}
