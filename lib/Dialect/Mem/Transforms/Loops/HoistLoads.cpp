//===- HoistLoads.cpp - Move loads and reading calls out of loops ---------===//
//
// Idea: a load whose address does not change in a loop, and whose bytes nothing
// there may write, has one value. It moves before the loop if it cannot trap
// there. A call that only reads moves if nothing in the loop writes its
// partitions, and it was sure to run.
//
// Outer loops go first, so each op moves once, as far as it can. Within a loop
// the ops go in order, so a load that has moved frees those that use its value.
//
// The value then takes a register throughout the loop. If there is none, the
// load stays, since a spill would only trade it for another.
//
//===----------------------------------------------------------------------===//

#include "LoopEffects.h"
#include "LoopGuards.h"
#include "SafeLoads.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// A load in fewer of the iterations than this is not worth a register.
static constexpr double kLeastFrequency = 0.2;
static constexpr Reporter kHoistLoads{"mem-hoist-loads"};

namespace {

class Hoister {
public:
  Hoister(EditableFlowGraph &graph, const Frequencies &frequencies,
          const Loop &loop, const AliasQueries &queries)
      : graph(graph), frequencies(frequencies), loop(loop), queries(queries),
        effects(loop, queries) {}

  bool run();

private:
  Value getTokenOnEntry(Value token) const;
  bool isWorthARegister(LoadOp load, FlowNode *node, bool isCertain);
  bool prepare(TokenOpInterface op, ValueRange values);
  bool visitLoad(LoadOp load, FlowNode *node);
  bool visitCall(CallOp call);

  EditableFlowGraph &graph;
  const Frequencies &frequencies;
  const Loop &loop;
  const AliasQueries &queries;
  LoopEffects effects;
  FlowNode *preheader = nullptr;
  std::optional<RegisterPressure> pressure;
  mutable DenseMap<Value, Value> onEntry;
};

} // namespace

/// The state that `token` descends from when the loop starts, or null.
Value Hoister::getTokenOnEntry(Value token) const {
  SmallVector<Value> path;
  while (token && loop.contains(graph.findNode(token))) {
    if (Value known = onEntry.lookup(token)) {
      token = known;
      break;
    }
    path.push_back(token);
    FlowNode *node = graph.findNode(token);
    if (node->isInput(token))
      token = llvm::find_if(node->incoming, [](FlowEdge edge) {
                return !edge.goesBack();
              })->getPassed(token);
    else if (auto writer = token.getDefiningOp<TokenOpInterface>())
      token = writer.getTokenBefore(token);
    else
      token = nullptr;
  }
  for (Value each : path)
    onEntry[each] = token;
  return token;
}

bool Hoister::isWorthARegister(LoadOp load, FlowNode *node, bool isCertain) {
  if (!pressure)
    pressure = estimatePressure(loop);
  if (frequencies.getPerIteration(node, loop) < kLeastFrequency)
    return false;
  // There it may be all that keeps the loop from being vectorized.
  if (isCertain && loop.getHeight() == 1 && !pressure->hasCall)
    return true;
  return pressure->hasRoomFor(load.getType(), !effects.hasHotCall(frequencies));
}

/// Moves `op` to the preheader, with `values` and with the tokens there.
bool Hoister::prepare(TokenOpInterface op, ValueRange values) {
  if (!kHoistLoads.mayRewrite(op))
    return false;
  if (!preheader)
    preheader = graph.getPreheader(loop);
  SmallVector<Value> tokens = llvm::map_to_vector(
      op.getAllTokens(), [&](Value token) { return getTokenOnEntry(token); });
  if (llvm::is_contained(tokens, nullptr))
    return false;
  graph.hoist(values, loop, preheader);
  op->setOperands(op->getNumOperands() - tokens.size(), tokens.size(), tokens);
  op->moveBefore(preheader->end);
  return true;
}

bool Hoister::visitLoad(LoadOp load, FlowNode *node) {
  Access access = *queries.getRead(load);
  // The address in a buffer is always the load's own.
  bool isInBuffer = access.address.isInBuffer();
  SmallVector<Value, 2> values = isInBuffer
                                     ? SmallVector<Value, 2>{load.getAddr()}
                                     : access.address.getValues();
  if (!graph.canHoist(values, loop))
    return false;
  auto decline = [&](function_ref<std::string()> reason) {
    kHoistLoads.missed(load, "NotHoisted",
                       [&] { return "load stays in its loop: " + reason(); });
    return false;
  };
  if (Operation *writer =
          effects.findWriter(access, getPartitions(load.getTokens())))
    return decline([&] {
      return effects.isOverBudget() ? "the budget for the loop is spent"
                                    : describeOp(writer) + " may write there";
    });
  std::optional<Safety> safety =
      findSafety(load, access, loop, loop.getHeader(), nullptr, queries);
  if (!safety)
    return decline([] { return "it may not run, and may trap"; });
  if (!isWorthARegister(load, node, safety->isCertain))
    return decline([] { return "it is not worth a register"; });

  // Its own address may be poison where the load would not have run.
  bool keepsAddress = isInBuffer || (graph.canHoist(load.getAddr(), loop) &&
                                     isSureToRun(load, loop));
  if (keepsAddress)
    values = {load.getAddr()};
  if (!prepare(load, values))
    return false;
  if (!keepsAddress) {
    OpBuilder builder(load);
    load.getAddrMutable().set(buildAddress(builder, load.getLoc(),
                                           load.getAddr().getType(),
                                           access.address, queries));
  }
  dropLocalFacts(load, !effects.declaresScopes());
  limitPromises(load, *safety);
  pressure->add(load.getType());
  kHoistLoads.passed(load, "Hoisted",
                     [] { return "load moved out of its loop"; });
  return true;
}

bool Hoister::visitCall(CallOp call) {
  if (!call.getProducedTokens().empty() || call->use_empty() ||
      !graph.canHoist(call.getValueOperands(), loop))
    return false;
  Operation *writer = effects.findWriter(getPartitions(call.getAllTokens()));
  if (writer || !isSureToRun(call, loop)) {
    kHoistLoads.missed(call, "NotHoisted", [&] {
      return "call stays in its loop: " +
             (writer ? describeOp(writer) + " may write what it reads"
                     : "it may not run");
    });
    return false;
  }
  if (!prepare(call, call.getValueOperands()))
    return false;
  for (StringRef name : {"access_groups", "alias_scopes", "noalias_scopes"})
    call->removeAttr(name);
  kHoistLoads.passed(call, "Hoisted", [&] {
    return describeKind(call) + " moved out of its loop";
  });
  return true;
}

bool Hoister::run() {
  bool changed = false;
  for (const Effect &effect : effects.get())
    if (auto load = dyn_cast<LoadOp>(effect.op))
      changed |= visitLoad(load, effect.node);
    else if (auto call = dyn_cast<CallOp>(effect.op))
      changed |= visitCall(call);
  return changed;
}

static bool hoistIn(Region &body, const AliasQueries &queries) {
  EditableFlowGraph graph(body);
  if (!graph.hasCycle())
    return false;
  LoopInfo loops(graph, kMaxLoopHeight);
  Frequencies frequencies(loops);
  bool changed = false;
  for (const Loop *loop : loops.getLoops())
    if (graph.canHavePreheader(*loop))
      changed |= Hoister(graph, frequencies, *loop, queries).run();
  return changed;
}

bool mem::hoistLoads(FunctionOpInterface function,
                     const AliasQueries &queries) {
  if (!mayHaveLoop(function.getFunctionBody()))
    return false;
  LoopGuards guards(function);
  bool changed = false;
  for (Region *body : getEncodedBodies(function))
    changed |= hoistIn(*body, queries);
  return changed;
}
