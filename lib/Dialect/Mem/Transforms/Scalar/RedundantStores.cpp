//===- RedundantStores.cpp - Erase stores of the value that is there ------===//
//
//     %v = mem.load %p
//     mem.call @plot(...)            // writes other fields
//     mem.store %v, %p               // goes
//
// Idea: ask `AvailableValues` what a load in the place of the store would read.
// The store goes if each source has its value.
//
// A value in a loop is another one in each iteration, so the search must not
// have passed its definition. The store may also be what gives the bytes their
// type again. So TBAA is not asked, and each source must have the same tags.
//
//===----------------------------------------------------------------------===//

#include "AvailableValues.h"
#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr Reporter kRedundantStores{"mem-eliminate-redundant-stores"};

static bool isConstantValue(Value value) {
  return matchPattern(value, m_Constant());
}

static bool hasOnlyZeroBits(Value value) {
  return value.getDefiningOp<LLVM::ZeroOp>() || matchPattern(value, m_Zero()) ||
         matchPattern(value, m_PosZeroFloat());
}

static bool isSameValue(Value first, Value second) {
  Attribute one, other;
  return first == second ||
         (first.getType() == second.getType() &&
          matchPattern(first, m_Constant(&one)) &&
          matchPattern(second, m_Constant(&other)) && one == other);
}

/// Whether the bytes that `source` leaves are those that `store` writes.
static bool leavesStoredValue(Source source, StoreOp store) {
  Value value = store.getValue();
  if (auto load = dyn_cast<LoadOp>(source.op))
    return load.getRes() == value && load.getTbaaAttr() == store.getTbaaAttr();
  if (auto earlier = dyn_cast<StoreOp>(source.op))
    return isSameValue(earlier.getValue(), value) &&
           earlier.getTbaaAttr() == store.getTbaaAttr();
  if (auto fill = dyn_cast<WrapOp>(source.op))
    return isSameValue(fill.getModel().value->get(), value);
  auto fill = dyn_cast<MemsetOp>(source.op);
  return hasOnlyZeroBits(value) &&
         (fill ? hasOnlyZeroBits(fill.getVal()) && !fill.getTbaaAttr()
               : isa<AllocOp>(source.op) &&
                     memopt::detail::allocatesZeros(source.op));
}

/// Whether some earlier op might show that `store` changes nothing.
static bool mayBeRedundant(StoreOp store, const AliasQueries &queries) {
  Value value = store.getValue();
  if (auto load = value.getDefiningOp<LoadOp>();
      load &&
      queries.getRead(load)->address == queries.getWrite(store)->address)
    return true;
  return isConstantValue(value) ||
         llvm::any_of(llvm::make_range(value.user_begin(), value.user_end()),
                      [&, count = 0](Operation *user) mutable {
                        return ++count > 8 ||
                               (user != store && isa<StoreOp>(user) &&
                                user->getOperand(0) == value);
                      });
}

static bool isRedundant(StoreOp store, FlowNode *node, const FlowGraph &graph,
                        const AvailableValues &available,
                        const AliasQueries &queries) {
  Value value = store.getValue();
  Access access = *queries.getWrite(store);
  if (!access.size || store.getConsumedTokens().empty())
    return false;
  access.tbaa = nullptr;
  OperationState state(store.getLoc(), LoadOp::getOperationName());
  state.addOperands(store.getAddr());
  state.addOperands(store.getConsumedTokens());
  state.addTypes(value.getType());
  auto probe = cast<LoadOp>(OpBuilder(store).create(state));
  std::optional<Availability> found =
      available.findOnEveryPath(probe, node, access);
  probe.erase();
  if (!found || found->source.op)
    return found && leavesStoredValue(found->source, store);

  FlowNode *home = isConstantValue(value) ? nullptr : graph.findNode(value);
  return llvm::all_of(found->merges, [&](const Availability::Merge &merge) {
    return (!home ||
            (home != merge.node && graph.dominates(home, merge.node))) &&
           llvm::all_of(merge.incoming, [&](Source source) {
             return !source.op || leavesStoredValue(source, store);
           });
  });
}

void mem::eliminateRedundantStores(FunctionOpInterface function,
                                   const AliasQueries &queries) {
  IRRewriter rewriter(function.getContext());
  for (Region *body : getEncodedBodies(function)) {
    FlowGraph graph(*body);
    std::optional<AvailableValues> available;
    for (FlowNode *node : graph.getNodes())
      for (Operation &op : llvm::make_early_inc_range(node->getOps())) {
        auto store = dyn_cast<StoreOp>(op);
        if (!store || !mayBeRedundant(store, queries))
          continue;
        if (!available)
          available.emplace(graph, queries);
        if (!isRedundant(store, node, graph, *available, queries) ||
            !kRedundantStores.mayRewrite(store))
          continue;
        kRedundantStores.passed(store, "Redundant",
                                "store removed: its value is already there");
        replaceTokenOp(rewriter, store);
      }
  }
}
