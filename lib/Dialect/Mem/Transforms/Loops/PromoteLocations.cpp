//===- PromoteLocations.cpp - Keep a location in a register ---------------===//
//
// Scalar promotion, as in LLVM's LICM, but also where the loop sometimes calls
// a function that may touch the location:
//
//     for (...) {                 t = *p;
//       *p += x;                  for (...) { t += x;
//       if (rare) log(p);           if (rare) { *p = t; log(p); t = *p; }
//     }                           }  *p = t;
//
// Idea: the loads and stores of a location become reads and writes of a
// variable, which is written back before each op that may touch the location
// and at each exit. Exits, calls that may unwind and ops that synchronize are
// such ops, because the encoding gave them the token.
//
// Invariant: a write-back only happens on a path that has had a store since the
// last one. Where that depends on the path, a flag says it. So no path writes a
// location that it did not write before, nor across an op that synchronizes,
// and neither another thread nor a read-only page can tell.
//
// New ops get the entry's tokens at first, and all are threaded at the end.
//
//===----------------------------------------------------------------------===//

#include "LoopGuards.h"
#include "Promotion.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/TokenOrder.h"
#include "memopt/Transforms/SSABuilder.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using Event = Promotion::Event;

/// A round leaves the loops within one that it changes to the next.
static constexpr unsigned kPromotionRounds = 3;

namespace {

struct LoopPlan {
  const Loop *loop;
  SmallVector<Promotion, 0> promotions;
  FlowNode *preheader = nullptr;
  /// The values of a flag. Sharing them lets equal flags be one.
  Value clean, dirty;
};

/// A store that only runs if its flag is set.
struct GuardedStore {
  StoreOp store;
  /// Holds the flag as its operand, so that it follows replacements.
  Operation *test;
};

class Promoter {
public:
  Promoter(Region &body, const AliasQueries &queries)
      : graph(body), queries(queries), builder(body.getContext()) {}

  /// Returns whether it changed anything.
  bool run(SmallVectorImpl<GuardedStore> &guarded);
  bool hasSkippedLoops = false;

private:
  /// A new store, and its operands to be.
  struct WriteBack {
    StoreOp store;
    SSABuilder::Id value;
    std::optional<SSABuilder::Id> flag;
  };
  /// The source of an exit, and the node that only it leads to.
  using Exit = std::pair<FlowNode *, FlowNode *>;

  template <typename OpT>
  OpT copyAccess(OpT model, const Promotion &plan, Value pointer,
                 TokenMask partitions);
  SmallVector<Exit> prepareExits(const LoopPlan &plan);
  Value hoistAddress(const Promotion &plan, const LoopPlan &loop);
  void promote(const Promotion &plan, LoopPlan &loop, ArrayRef<Exit> exits,
               SmallVectorImpl<GuardedStore> &guarded);
  void eraseAccesses();

  EditableFlowGraph graph;
  const AliasQueries &queries;
  IRRewriter builder;
  llvm::MapVector<Value, Value> loaded;
  SmallVector<StoreOp> stores;
};

} // namespace

template <typename OpT>
OpT Promoter::copyAccess(OpT model, const Promotion &plan, Value pointer,
                         TokenMask partitions) {
  SmallVector<Value> tokens, operands{pointer ? pointer : model.getAddr()};
  for (unsigned index : indicesOf(partitions))
    tokens.push_back(getEntry(graph.getBody()).getTokens()[index]);
  SmallVector<Type> types{plan.type};
  if constexpr (std::is_same_v<OpT, StoreOp>) {
    operands.insert(operands.begin(), model.getValue());
    types.assign(ValueRange(tokens).getTypes().begin(),
                 ValueRange(tokens).getTypes().end());
  }
  operands.append(tokens);
  auto copy =
      OpT::create(builder, model.getLoc(), types, operands, model->getAttrs());
  copy.setTbaaAttr(plan.access.tbaa);
  copy.setAliasScopesAttr(plan.access.scopes);
  copy.setNoaliasScopesAttr(plan.access.noaliasScopes);
  dropLocalFacts(copy, plan.scopesHold);
  return copy;
}

/// Gives each exit that needs a store a node of its own.
SmallVector<Promoter::Exit> Promoter::prepareExits(const LoopPlan &plan) {
  SmallVector<Exit> exits;
  for (FlowEdge edge : plan.loop->getExitEdges()) {
    if (llvm::all_of(plan.promotions, [&](const Promotion &promotion) {
          return promotion.dirtyAtEnd.at(edge.from) == Dirty::Never;
        }))
      continue;
    exits.emplace_back(
        edge.from, edge.to->incoming.size() == 1 ? edge.to : graph.split(edge));
  }
  return exits;
}

/// Makes the address of the location before its loop, and leaves the builder
/// there. In a buffer it is null: a new load or store then has the
/// `mem.element` of its model, which says what op it is to be.
Value Promoter::hoistAddress(const Promotion &plan, const LoopPlan &loop) {
  LoadOp load = plan.load;
  StoreOp store = plan.store;
  builder.setInsertionPoint(loop.preheader->end);
  Address address = plan.access.address;
  if (address.isInBuffer()) {
    for (Value own :
         {load ? load.getAddr() : Value(), store ? store.getAddr() : Value()})
      if (own)
        graph.hoist(own, *loop.loop, loop.preheader);
    return {};
  }
  if (address.base)
    address.base = graph.getCurrent(address.base);
  for (Address::Term &term : address.terms)
    term.index = graph.getCurrent(term.index);
  graph.hoist(address.getValues(), *loop.loop, loop.preheader);
  return buildAddress(builder, store ? store.getLoc() : load.getLoc(),
                      (store ? store.getAddr() : load.getAddr()).getType(),
                      address, queries);
}

void Promoter::promote(const Promotion &plan, LoopPlan &loop,
                       ArrayRef<Exit> exits,
                       SmallVectorImpl<GuardedStore> &guarded) {
  LoadOp load = plan.load;
  StoreOp store = plan.store;
  Operation *model = store ? store.getOperation() : load;
  Location loc = model->getLoc();
  kPromotionReporter.passed(model, "Promoted", [] {
    return "location kept in a register through its loop";
  });

  Value pointer = hoistAddress(plan, loop);
  auto loadIf = [&](std::optional<Safety> safety) -> Value {
    if (!safety)
      return buildPoison(builder, loc, plan.type);
    LoadOp copy = copyAccess(load, plan, pointer, plan.touched);
    limitPromises(copy, *safety);
    return copy;
  };

  SSABuilder ssa(graph);
  SSABuilder::Variable value = ssa.addVariable(plan.type, loc);
  SSABuilder::Variable flag = ssa.addVariable(builder.getI1Type(), loc);
  ssa.assign(value, loop.preheader, loadIf(plan.initialLoad));
  Value &clean = loop.clean, &dirty = loop.dirty;
  if (plan.needsFlag && !clean) {
    auto build = [&](bool value) -> Value {
      if (model->getParentOfType<LLVM::LLVMFuncOp>())
        return LLVM::ConstantOp::create(builder, loc,
                                        builder.getBoolAttr(value));
      return arith::ConstantOp::create(builder, loc,
                                       builder.getBoolAttr(value));
    };
    clean = build(false);
    dirty = build(true);
  }
  ssa.assign(flag, loop.preheader, clean);

  SmallVector<WriteBack> writeBacks;
  auto writeBack = [&](Dirty state, FlowNode *node, Operation *before,
                       auto read) {
    if (state == Dirty::Never)
      return;
    builder.setInsertionPoint(before);
    writeBacks.push_back({copyAccess(store, plan, pointer, plan.written),
                          read(ssa, value, node), std::nullopt});
    writeBacks.back().store.setAlignment(plan.storeAlignment);
    if (state == Dirty::Sometimes)
      writeBacks.back().flag = read(ssa, flag, node);
  };
  SmallVector<std::pair<Value, SSABuilder::Id>> reads;
  for (const Event &event : plan.events) {
    if (event.kind == Event::Load) {
      reads.emplace_back(event.op->getResult(0), ssa.read(value, event.node));
    } else if (event.kind == Event::Store) {
      ssa.assign(value, event.node, event.op->getOperand(0));
      ssa.assign(flag, event.node, dirty);
      stores.push_back(cast<StoreOp>(event.op));
    } else {
      writeBack(event.dirty, event.node, event.op,
                std::mem_fn(&SSABuilder::read));
      ssa.assign(flag, event.node, clean);
    }
    if (event.kind == Event::MayWrite) {
      builder.setInsertionPoint(event.reload ? event.op->getNextNode()
                                             : event.op);
      ssa.assign(value, event.node, loadIf(event.reload));
    }
  }
  // The node of an exit may be the preheader, on the way round an outer cycle.
  for (auto [from, node] : exits) {
    Operation *first = &*node->getOps().begin();
    while (isa<LLVM::LandingpadOp, LLVM::BlockTagOp>(first))
      first = first->getNextNode();
    writeBack(plan.dirtyAtEnd.at(from), node, first,
              std::mem_fn(&SSABuilder::readAtStart));
  }

  ssa.build();
  for (auto [result, id] : reads)
    loaded[result] = ssa.getValue(id);
  for (WriteBack &each : writeBacks) {
    each.store.getValueMutable().set(ssa.getValue(each.value));
    if (!each.flag)
      continue;
    builder.setInsertionPoint(each.store);
    guarded.push_back({each.store, UnrealizedConversionCastOp::create(
                                       builder, loc, builder.getI1Type(),
                                       ssa.getValue(*each.flag))});
  }
}

/// Only now, since one location's values may be another's addresses.
void Promoter::eraseAccesses() {
  for (StoreOp store : stores)
    replaceTokenOp(builder, store);
  for (auto &[result, value] : loaded) {
    while (Value next = loaded.lookup(value))
      value = next;
    result.replaceAllUsesWith(graph.getCurrent(value));
  }
  for (Value result : llvm::make_first_range(loaded))
    result.getDefiningOp()->erase();
}

bool Promoter::run(SmallVectorImpl<GuardedStore> &guarded) {
  if (!graph.hasCycle())
    return false;
  LoopInfo loops(graph, kMaxLoopHeight);
  Frequencies frequencies(loops);
  SmallVector<LoopPlan> plans;
  DenseSet<const Loop *> taken;
  TokenMask partitions = 0;
  for (const Loop *loop : loops.getLoops()) {
    if (taken.contains(loop->getParent())) {
      taken.insert(loop);
      hasSkippedLoops = true;
      continue;
    }
    if (!graph.canHavePreheader(*loop))
      continue;
    LoopPlan plan{loop, planPromotions(graph, frequencies, *loop, queries)};
    if (plan.promotions.empty())
      continue;
    for (const Promotion &promotion : plan.promotions)
      partitions |= promotion.touched;
    taken.insert(loop);
    plans.push_back(std::move(plan));
  }
  if (plans.empty() || !tokensFollowOrder(graph, partitions))
    return false;

  // One loop's exit may be another's entry, and its stores must come first.
  for (LoopPlan &plan : plans)
    plan.preheader = graph.getPreheader(*plan.loop);
  SmallVector<SmallVector<Exit>> exits = llvm::map_to_vector(
      plans, [&](const LoopPlan &plan) { return prepareExits(plan); });
  for (auto [plan, own] : llvm::zip_equal(plans, exits))
    for (const Promotion &promotion : plan.promotions)
      promote(promotion, plan, own, guarded);
  eraseAccesses();
  threadTokens(graph, partitions);
  return true;
}

/// Makes `store` run only if `flag` is set.
static void guardStore(StoreOp store, Value flag, bool isStructured) {
  OpBuilder builder(store);
  Location loc = store.getLoc();
  SmallVector<Value> before(store.getTokens());
  if (isStructured) {
    auto test = scf::IfOp::create(builder, loc, store->getResultTypes(), flag,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
    store->replaceAllUsesWith(test);
    store->moveBefore(test.thenBlock(), test.thenBlock()->end());
    builder.setInsertionPointAfter(store);
    scf::YieldOp::create(builder, loc, store.getNext());
    builder.setInsertionPointToEnd(test.elseBlock());
    scf::YieldOp::create(builder, loc, before);
    return;
  }
  Block *head = store->getBlock(), *body = head->splitBlock(store);
  Block *rest = body->splitBlock(store->getNextNode());
  for (Value token : store.getNext())
    token.replaceAllUsesWith(rest->addArgument(token.getType(), loc));
  builder.setInsertionPointToEnd(body);
  BrOp::create(builder, loc, store.getNext(), LLVM::LoopAnnotationAttr(), rest);
  builder.setInsertionPointToEnd(head);
  CondBrOp::create(builder, loc, flag, ValueRange(), before,
                   DenseI32ArrayAttr(), LLVM::LoopAnnotationAttr(), body, rest);
}

static bool promoteIn(Region &body, const AliasQueries &queries) {
  bool changed = false;
  for (unsigned round = 0; round < kPromotionRounds; ++round) {
    SmallVector<GuardedStore> guarded;
    Promoter promoter(body, queries);
    if (!promoter.run(guarded))
      break;
    changed = true;
    bool hasRegions =
        body.hasOneBlock() || !isa<LLVM::LLVMFuncOp>(body.getParentOp());
    for (auto [store, test] : guarded) {
      guardStore(store, test->getOperand(0),
                 hasRegions || store->getParentRegion() != &body);
      test->erase();
    }
    if (!promoter.hasSkippedLoops)
      break;
  }
  return changed;
}

bool mem::promoteLocations(FunctionOpInterface function,
                           const AliasQueries &queries) {
  if (!mayHaveLoop(function.getFunctionBody()))
    return false;
  LoopGuards guards(function);
  bool changed = false;
  for (Region *body : getEncodedBodies(function))
    changed |= promoteIn(*body, queries);
  return changed;
}
