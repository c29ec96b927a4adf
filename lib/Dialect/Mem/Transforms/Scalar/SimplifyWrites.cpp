//===- SimplifyWrites.cpp - Erase and sink writes, by their bytes ---------===//
//
// A write goes if `WriteLiveness` finds no reader. Otherwise it is delayed, as
// in Knoop, Rüthing and Steffen, "Partial Dead Code Elimination":
//
//     memset(seen, 0, 128);             if (known)
//     if (known)                          return kind;
//       return kind;                    memset(seen, 0, 128);
//     return count(seen);               return count(seen);
//
// The write can be delayed into a node if it can be delayed through each
// predecessor. It can be delayed through a node that does not touch its bytes,
// change its source, or let them be seen. It then runs on each edge where the
// delay ends, unless nothing reads it from there.
//
// All rewrites are planned on the unchanged module. They are right together:
// each only removes runs of a write that no read would have seen, and no write
// passes another one to the same bytes.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/Frequencies.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Analysis/WriteLiveness.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Transforms/EditableFlowGraph.h"
#include "memopt/Utils/ModulePass.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/IR/Matchers.h"

namespace memopt::mem {
#define GEN_PASS_DEF_SIMPLIFYWRITESPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr Reporter kWrites{"mem-simplify-writes"};
/// A write is delayed through at most this many nodes and ops.
static constexpr unsigned kMaxDelayNodes = 16, kMaxDelayOps = 400;
/// A write may move to this many places. A store outside the frame moves to
/// one.
static constexpr unsigned kMaxPlaces = 3;
/// A write that has sunk may have made way for an earlier one, this many times.
static constexpr unsigned kSinkRounds = 4;
/// The share of its runs that a write may keep, and one that needs a register
/// until it runs.
static constexpr double kFillShare = 0.9, kStoreShare = 0.65;

namespace {

/// An edge of a node, or the start of the node, in terms that outlast one flow
/// graph.
struct WritePlace {
  /// The op that ends the node.
  Operation *end;
  std::optional<unsigned> edge;
};

/// A write, and where it is to run instead.
struct WritePlan {
  Operation *write;
  SmallVector<WritePlace, 1> places = {};
};

/// Finds the edges to which one write can sink.
class Sinker {
public:
  Sinker(Operation *write, FlowNode *home, const LocationModRef &written,
         WriteLiveness &liveness, const ModRefAnalysis &modRef,
         const AliasQueries &queries)
      : write(write), home(home), written(written), liveness(liveness) {
    if (std::optional<Access> read = getPlainAccess(write, false, queries))
      source.emplace(*read, *modRef.getEffects(write)->readFields, write,
                     modRef, queries);
  }

  /// The edges on which the write is needed, if there is one on which it is
  /// not.
  std::optional<SmallVector<FlowEdge>> run();

private:
  bool canPass(Operation *op);
  bool canPass(FlowNode *node, Operation *first);
  void keepClosed();
  SmallVector<FlowEdge> getFrontier() const;
  bool isNeeded(FlowEdge edge);

  Operation *write;
  FlowNode *home;
  const LocationModRef &written;
  std::optional<LocationModRef> source;
  WriteLiveness &liveness;
  /// The nodes at whose end the write has not run yet. `home` is the first.
  llvm::SmallSetVector<FlowNode *, 8> passed;
  llvm::SmallDenseMap<std::pair<FlowNode *, unsigned>, bool> needed;
  unsigned steps = 0;
};

} // namespace

static bool isSingleStore(Operation *op) {
  return isa<LLVM::StoreOp>(op) ||
         (isForeign(op) && getMemoryModel(op).kind == MemoryModel::Kind::Store);
}

/// Whether `op` is a plain store, fill or copy of any dialect.
static bool isPlainWrite(Operation *op) {
  return !op->getNumResults() && isPlainAccess(op) &&
         (!isForeign(op) ||
          getMemoryModel(op).kind != MemoryModel::Kind::Compute);
}

static bool isInFrame(const LocationModRef &location) {
  return AliasQueries::isOnOwnStack(location.getAccess().address);
}

/// Whether delaying `write` keeps a value alive. That costs about as much as a
/// single store.
static bool needsRegister(Operation *write, const LocationModRef &written) {
  auto store = dyn_cast<LLVM::StoreOp>(write);
  if (!store || !isInFrame(written) ||
      !written.getAccess().address.terms.empty())
    return isSingleStore(write);
  Value value = store.getValue();
  return !matchPattern(value, m_Constant()) &&
         llvm::all_of(value.getUsers(), [&](Operation *user) {
           return user->getBlock() == write->getBlock() || isDebugOp(user);
         });
}

bool Sinker::canPass(Operation *op) {
  return ++steps < kMaxDelayOps && !written.mayRead(op) &&
         !written.mayWrite(op) && !written.mayBeSeenDuring(op) &&
         !(source && source->mayWrite(op));
}

bool Sinker::canPass(FlowNode *node, Operation *first) {
  if (node->outgoing.empty() ||
      (node->end->getNumRegions() && !isStructured(node->end)) ||
      (written.isShared() && liveness.maySpin(node)))
    return false;
  // An address and a value that are kept across a call would cost more than
  // their store.
  bool stopsAtCalls = isa<LLVM::StoreOp>(write) && !isInFrame(written) &&
                      !matchPattern(write->getOperand(0), m_Constant());
  for (Operation *op = first; op != node->end; op = op->getNextNode())
    if ((stopsAtCalls && isAnyCall(op)) ||
        op->walk([&](Operation *inner) {
            return WalkResult(success(canPass(inner)));
          }).wasInterrupted())
      return false;
  return canPass(node->end) && !(stopsAtCalls && isAnyCall(node->end));
}

/// Takes each node out of `passed` that can be entered with the write done.
void Sinker::keepClosed() {
  while (passed.remove_if([&, all = passed](FlowNode *node) {
    return node != home && llvm::any_of(node->incoming, [&](FlowEdge edge) {
             return !all.contains(edge.from);
           });
  })) {
  }
}

SmallVector<FlowEdge> Sinker::getFrontier() const {
  SmallVector<FlowEdge> edges;
  for (FlowNode *node : passed)
    for (FlowEdge edge : node->outgoing)
      if (edge.to == home || !passed.contains(edge.to))
        edges.push_back(edge);
  return edges;
}

bool Sinker::isNeeded(FlowEdge edge) {
  auto [entry, isNew] = needed.try_emplace({edge.from, edge.index});
  if (isNew)
    entry->second = liveness.findReader(written, write, edge) != nullptr;
  return entry->second;
}

std::optional<SmallVector<FlowEdge>> Sinker::run() {
  if (!canPass(home, write->getNextNode()))
    return std::nullopt;
  passed.insert(home);
  DenseSet<FlowNode *> tried{home};
  for (size_t next = 0; next < passed.size(); ++next)
    for (FlowEdge edge : passed[next]->outgoing)
      if (passed.size() < kMaxDelayNodes &&
          home->graph->dominates(home, edge.to) &&
          tried.insert(edge.to).second &&
          canPass(edge.to, &*edge.to->getOps().begin()))
        passed.insert(edge.to);
  keepClosed();

  // A delay is of use only on the way to an edge where the write is dead.
  llvm::SmallSetVector<FlowNode *, 8> useful;
  SmallVector<FlowEdge> frontier = getFrontier();
  for (FlowEdge edge : frontier)
    if (frontier.size() > 1 && !isNeeded(edge))
      useful.insert(edge.from);
  if (useful.empty())
    return std::nullopt;
  for (size_t next = 0; next < useful.size(); ++next)
    if (useful[next] != home)
      for (FlowEdge edge : useful[next]->incoming)
        useful.insert(edge.from);
  passed.remove_if([&](FlowNode *node) { return !useful.contains(node); });
  return llvm::filter_to_vector(getFrontier(),
                                [&](FlowEdge edge) { return isNeeded(edge); });
}

/// Whether `edges` holds each edge into `node`.
static bool holdsAllInto(FlowNode *node, ArrayRef<FlowEdge> edges) {
  return llvm::all_of(node->incoming, [&](FlowEdge edge) {
    return llvm::is_contained(edges, edge);
  });
}

/// Adds to `plan` where the write is to run for `edges`, and returns how often
/// that is. It is infinite if there is no such place, or no good one.
static double choosePlaces(WritePlan &plan, bool isLocal,
                           ArrayRef<FlowEdge> edges, const LoopInfo &loops,
                           const Frequencies &frequencies) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  bool isStore = isSingleStore(plan.write);
  double total = 0;
  for (FlowEdge edge : edges) {
    bool isAtTarget = holdsAllInto(edge.to, edges);
    // The body of a loop op may dominate what follows, but its values end with
    // it.
    if (!plan.write->getParentRegion()->isAncestor(
            (isAtTarget ? edge.to : edge.from)->block->getParent()))
      return kNever;
    if (isAtTarget) {
      if (edge == edge.to->incoming.front())
        plan.places.push_back({edge.to->end, std::nullopt});
      total += frequencies.get(edge.to) / double(edge.to->incoming.size());
    } else if (edge.from->outgoing.size() == 1 ||
               (!isStore && !edge.goesBack() &&
                EditableFlowGraph::canSplit(edge))) {
      plan.places.push_back({edge.from->end, edge.index});
      total += frequencies.get(edge.from) / double(edge.from->outgoing.size());
    } else {
      return kNever;
    }
    // A store behind a test can keep a loop from being vectorized, unless a
    // call already does.
    if (isStore && loops.getLoopFor(edge.to) && !isAnyCall(edge.to->end) &&
        llvm::none_of(edge.to->getOps(),
                      [](Operation &op) { return isAnyCall(&op); }))
      return kNever;
  }
  return plan.places.size() > (isStore && !isLocal ? 1 : kMaxPlaces) ? kNever
                                                                     : total;
}

static bool sinksAny(ArrayRef<WritePlan> plans) {
  return llvm::any_of(
      plans, [](const WritePlan &plan) { return !plan.places.empty(); });
}

/// Why `write` stays, if `reader` may read what it writes.
static std::string describeReader(Operation *write, Operation *reader) {
  return describeKind(write) + " stays: " +
         (reader == write ? "a later read could not be ruled out"
          : reader->hasTrait<OpTrait::IsTerminator>() && !isAnyCall(reader)
              ? "it may be read after " + describeOp(reader)
              : describeOp(reader) + " may read it");
}

static SmallVector<WritePlan, 0> planWrites(FunctionOpInterface function,
                                            bool isLastRound,
                                            WriteLiveness &liveness,
                                            const ModRefAnalysis &modRef,
                                            const AliasQueries &queries) {
  const LoopInfo &loops = liveness.getLoops(function);
  std::optional<Frequencies> frequencies;
  SmallVector<WritePlan, 0> plans;
  SmallVector<std::pair<Operation *, Operation *>> readers;
  for (FlowNode *node : loops.getGraph().getNodes())
    for (Operation &op : node->getOps()) {
      const Effects *effects =
          isPlainWrite(&op) ? modRef.getEffects(&op) : nullptr;
      if (!effects || effects->observable)
        continue;
      LocationModRef written(*getPlainAccess(&op, /*writes=*/true, queries),
                             *effects->writtenFields, &op, modRef, queries);
      WritePlan plan{&op};
      Operation *reader = liveness.findReader(written, &op, node);
      std::optional<SmallVector<FlowEdge>> edges;
      if (reader && !isLastRound)
        edges = Sinker(&op, node, written, liveness, modRef, queries).run();
      if (edges && !frequencies)
        frequencies.emplace(loops);
      if (reader &&
          (!edges ||
           choosePlaces(plan, isInFrame(written), *edges, loops, *frequencies) >
               frequencies->get(node) *
                   (needsRegister(&op, written) ? kStoreShare : kFillShare))) {
        readers.emplace_back(&op, reader);
      } else if (kWrites.mayRewrite(&op)) {
        kWrites.passed(&op, plan.places.empty() ? "Unread" : "Sunk", [&] {
          return describeKind(&op) +
                 (plan.places.empty()
                      ? " removed: nothing reads what it writes"
                      : " moved to the paths that read what it writes");
        });
        plans.push_back(std::move(plan));
      }
    }
  liveness.release(function);
  if (!sinksAny(plans))
    for (auto [write, reader] : readers)
      kWrites.missed(write, "WriteStays",
                     [&] { return describeReader(write, reader); });
  return plans;
}

/// Puts the copies of the writes of `plans`, which are in `function`, in their
/// places.
static void insertCopies(FunctionOpInterface function,
                         ArrayRef<WritePlan> plans, MemoryAnalysis &memory) {
  EditableFlowGraph graph(function.getFunctionBody());
  DenseMap<Operation *, FlowNode *> byEnd;
  for (FlowNode *node : graph.getNodes())
    byEnd[node->end] = node;
  for (const WritePlan &plan : plans)
    for (auto [end, index] : plan.places) {
      FlowNode *node = byEnd.at(end);
      Operation *next = index ? graph.getNodeBefore(node->outgoing[*index])->end
                              : &*node->getOps().begin();
      OpBuilder builder(isa<LLVM::LandingpadOp>(next) ? next->getNextNode()
                                                      : next);
      Operation *copy = builder.clone(*plan.write);
      dropLocalFacts(copy, /*scopesHold=*/false);
      memory.notifyCloned(plan.write, copy);
    }
}

namespace {
struct SimplifyWritesPass
    : ModulePass<mem::impl::SimplifyWritesPassBase<SimplifyWritesPass>> {
  using Base::Base;

  void runOnModule(ModuleOp module) override {
    SmallVector<FunctionOpInterface> functions;
    for (auto function : module.getOps<FunctionOpInterface>())
      if (mayOptimize(function) && !getEntry(function) &&
          function.getFunctionBody()
              .walk([](Operation *op) {
                return WalkResult(failure(isPlainWrite(op)));
              })
              .wasInterrupted())
        functions.push_back(function);
    if (functions.empty())
      return preserveAnalyses();

    auto &memory = getModuleAnalysis<MemoryAnalysis>();
    const ModRefAnalysis &modRef =
        memory.getModRef(getLinkOptions<PointsToOptions>());
    PhaseTimer timer(&getContext(), kWrites.category);
    const auto &queries = getModuleAnalysis<AliasQueries>();
    llvm::erase_if(functions, [&](FunctionOpInterface function) {
      return modRef.mayResume(function) ||
             (!isLLVMOp(function) && !modRef.getPointsTo().isExact(function));
    });
    for (unsigned round = 0; !functions.empty(); ++round) {
      std::optional<WriteLiveness> liveness(std::in_place, modRef, queries);
      auto plans =
          llvm::map_to_vector(functions, [&](FunctionOpInterface each) {
            return planWrites(each, round == kSinkRounds, *liveness, modRef,
                              queries);
          });
      liveness.reset();
      SmallVector<FunctionOpInterface> changed;
      SmallVector<Operation *> erased;
      for (auto [function, own] : llvm::zip_equal(functions, plans)) {
        if (sinksAny(own)) {
          insertCopies(function, own, memory);
          changed.push_back(function);
        }
        for (const WritePlan &plan : own)
          erased.push_back(plan.write);
      }
      memory.notifyErased(erased);
      for (Operation *op : erased)
        op->erase();
      functions = std::move(changed);
    }
    markAnalysesPreserved<MemoryAnalysis, AliasQueries>();
  }
};
} // namespace
