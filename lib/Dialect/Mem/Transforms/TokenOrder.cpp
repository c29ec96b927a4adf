//===- TokenOrder.cpp - Tokens that follow the order of the ops -----------===//

#include "TokenOrder.h"

#include "Merges.h"

using namespace mlir;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// Goes through the definitions and uses of `type` in `node`, in order.
static void visitTokens(Node *node, Type type, function_ref<void(Value)> define,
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
  DenseMap<Node *, Value> atEnd;
  bool isRight = true;
  for (bool changed = true; isRight && std::exchange(changed, false);)
    for (Node *node : graph.getNodes()) {
      std::optional<Value> met;
      for (Edge edge : node->incoming)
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
  MLIRContext *context = graph.getFunction().getContext();
  return graph.isComplete() &&
         llvm::all_of(indicesOf(partitions), [&](unsigned partition) {
           return followsOrder(graph, StateType::get(context, partition));
         });
}

void memopt::mem::detail::rethreadTokens(FlowGraph &graph,
                                         TokenMask partitions) {
  Location loc = graph.getFunction().getLoc();
  OpBuilder builder(loc.getContext());
  for (unsigned partition : indicesOf(partitions)) {
    Type type = builder.getType<StateType>(partition);
    Variable state(graph, type, loc);
    // Merging moves the operands of branches, so uses wait on a stand-in.
    SmallVector<std::pair<Operation *, Merges::Id>> standIns;
    for (Node *node : graph.getNodes()) {
      Value latest;
      auto define = [&](Value token) { state.assign(node, latest = token); };
      visitTokens(node, type, define, [&](OpOperand &use) {
        if (!latest) {
          standIns.emplace_back(UnrealizedConversionCastOp::create(
                                    builder, loc, type, ValueRange()),
                                state.read(node));
          latest = standIns.back().first->getResult(0);
        }
        use.set(latest);
      });
    }
    state.build();
    for (auto [standIn, id] : standIns) {
      standIn->getResult(0).replaceAllUsesWith(state.get(id));
      standIn->destroy();
    }
  }
}
