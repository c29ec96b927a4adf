//===- TokenOrder.cpp - Tokens that follow the order of the ops -----------===//

#include "memopt/Dialect/Mem/Utils/TokenOrder.h"

#include "memopt/Transforms/SSABuilder.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// Goes through the definitions and uses of `type` in `node`, in order.
static void visitTokens(FlowNode *node, Type type,
                        function_ref<void(Value)> define,
                        function_ref<void(OpOperand &)> use) {
  auto defineAll = [&](ValueRange values) {
    for (Value value : values)
      if (value.getType() == type)
        define(value);
  };
  auto useAll = [&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (operand.get().getType() == type)
        use(operand);
  };
  defineAll(node->getInputs());
  for (Operation &op : node->getOps()) {
    useAll(&op);
    defineAll(op.getResults());
  }
  useAll(node->end);
}

static bool followsOrder(const FlowGraph &graph, Type type) {
  // Null where paths disagree.
  DenseMap<FlowNode *, Value> atEnd;
  bool isRight = true;
  for (bool changed = true; isRight && std::exchange(changed, false);)
    for (FlowNode *node : graph.getNodes()) {
      std::optional<Value> met;
      for (FlowEdge edge : node->incoming)
        if (auto found = atEnd.find(edge.from); found != atEnd.end())
          met = !met || *met == found->second ? found->second : Value();
      Value latest = met.value_or(Value());
      visitTokens(
          node, type, [&](Value token) { latest = token; },
          [&](OpOperand &use) { isRight &= use.get() == latest; });
      auto [entry, isNew] = atEnd.try_emplace(node);
      changed |= std::exchange(entry->second, latest) != latest || isNew;
    }
  return isRight;
}

bool memopt::mem::detail::tokensFollowOrder(const FlowGraph &graph,
                                            TokenMask partitions) {
  MLIRContext *context = graph.getBody().getContext();
  return graph.isComplete() &&
         llvm::all_of(indicesOf(partitions), [&](unsigned partition) {
           return followsOrder(graph, StateType::get(context, partition));
         });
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
