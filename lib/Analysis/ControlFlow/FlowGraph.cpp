//===- FlowGraph.cpp - One control-flow graph over blocks and regions -----===//

#include "memopt/Analysis/ControlFlow/FlowGraph.h"

#include "memopt/Analysis/ControlFlow/Guards.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Utils/Constants.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/GenericDomTreeConstruction.h"

using namespace mlir;
using namespace memopt;

static constexpr unsigned kUnreached = ~0u;

namespace {
/// Shows LLVM the `Edges` of a node, and the `Far` end of each.
template <auto Edges, auto Far>
struct FlowTraits {
  using NodeRef = FlowNode *;
  struct GetFar {
    FlowNode *operator()(const FlowEdge &edge) const { return edge.*Far; }
  };
  using ChildIteratorType = llvm::mapped_iterator<const FlowEdge *, GetFar>;
  // NOLINTBEGIN(readability-identifier-naming): LLVM looks them up.
  static ChildIteratorType child_begin(FlowNode *node) {
    return {(node->*Edges).begin(), {}};
  }
  static ChildIteratorType child_end(FlowNode *node) {
    return {(node->*Edges).end(), {}};
  }
  // NOLINTEND(readability-identifier-naming)
};
using ForwardTraits = FlowTraits<&FlowNode::outgoing, &FlowEdge::to>;
} // namespace

template <>
struct llvm::GraphTraits<FlowNode *> : ForwardTraits {
  static unsigned getNumber(const FlowNode *node) { return node->number; }
};
template <>
struct llvm::GraphTraits<const FlowNode *> : GraphTraits<FlowNode *> {};
template <>
struct llvm::GraphTraits<llvm::Inverse<FlowNode *>>
    : FlowTraits<&FlowNode::incoming, &FlowEdge::from> {};
template <>
struct llvm::GraphTraits<FlowGraph *> : ForwardTraits {
  static FlowNode *getEntryNode(FlowGraph *graph) { return &graph->front(); }
  static unsigned getMaxNumber(FlowGraph *graph) {
    return graph->getNumberLimit();
  }
  static unsigned getNumberEpoch(FlowGraph *) { return 0; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM looks them up.
  using nodes_iterator = FlowNode *const *;
  static nodes_iterator nodes_begin(FlowGraph *graph) {
    return graph->getNodes().begin();
  }
  static nodes_iterator nodes_end(FlowGraph *graph) {
    return graph->getNodes().end();
  }
  // NOLINTEND(readability-identifier-naming)
};

struct FlowGraph::DominatorTree : llvm::DomTreeBase<FlowNode> {};

bool FlowEdge::isBranch() const { return from->end->getNumSuccessors(); }

bool FlowEdge::goesBack() const {
  return from->order > to->order || from == to;
}

Operation *FlowEdge::getSender() const {
  // A new phi may have given it an else region.
  if (to->after == from->end && isIfElse(from->end) &&
      !from->end->getRegion(1).empty())
    return &from->end->getRegion(1).front().back();
  return from->end;
}

Value FlowEdge::getPassed(Value input) const {
  if (isBranch())
    return getIncomingValue(from->end->getBlockOperands()[index],
                            cast<BlockArgument>(input));
  auto argument = dyn_cast<BlockArgument>(input);
  unsigned position = argument ? argument.getArgNumber()
                               : cast<OpResult>(input).getResultNumber();
  if (argument && position == 0 && isCountedLoop(to->block->getParentOp()))
    return {};
  return getSender()->getOperands().take_back(to->getInputs().size() -
                                              position)[0];
}

std::optional<Guard> FlowEdge::getGuard() const {
  if (isConditionalBranch(from->end))
    return Guard{from->end->getOperand(0), index == 0};
  if (auto choice = dyn_cast<scf::IfOp>(from->end))
    return Guard{choice.getCondition(), to->block == choice.thenBlock()};
  if (auto test = dyn_cast<scf::ConditionOp>(from->end))
    return Guard{test.getCondition(), to->after != test->getParentOp()};
  return std::nullopt;
}

bool FlowEdge::needsNull(Value pointer) const {
  std::optional<Guard> guard = getGuard();
  std::optional<Comparison> test = guard ? getComparison(*guard) : std::nullopt;
  return test && test->kind == Comparison::Kind::Equal &&
         test->left == pointer && test->right.getDefiningOp<LLVM::ZeroOp>();
}

bool FlowNode::canMerge() const {
  if (after || !block->isEntryBlock())
    return after || hasEditableArguments(block);
  return isStructured(block->getParentOp());
}

/// An index has at least 32 bits.
static std::optional<APInt> getBound(Value value) {
  std::optional<APInt> bound = getConstantIntOrIndex(value);
  return bound && value.getType().isIndex() && !bound->isIntN(31) ? std::nullopt
                                                                  : bound;
}

std::pair<IntegerSet, SmallVector<Value>>
memopt::getEntryCondition(Operation *op) {
  auto loop = cast<affine::AffineForOp>(op);
  AffineMap lower = loop.getLowerBoundMap(), upper = loop.getUpperBoundMap();
  unsigned dimensions = lower.getNumDims(), symbols = lower.getNumSymbols();
  SmallVector<AffineExpr> gaps;
  for (AffineExpr from : lower.getResults())
    for (AffineExpr to : upper.getResults())
      gaps.push_back(to.shiftDims(upper.getNumDims(), dimensions)
                         .shiftSymbols(upper.getNumSymbols(), symbols) -
                     from - 1);
  ValueRange first = loop.getLowerBoundOperands(),
             second = loop.getUpperBoundOperands();
  SmallVector<Value> operands(first.take_front(dimensions));
  llvm::append_range(operands, second.take_front(upper.getNumDims()));
  llvm::append_range(operands, first.drop_front(dimensions));
  llvm::append_range(operands, second.drop_front(upper.getNumDims()));
  return {IntegerSet::get(dimensions + upper.getNumDims(),
                          symbols + upper.getNumSymbols(), gaps,
                          SmallVector<bool>(gaps.size(), false)),
          operands};
}

static bool affineLoopRuns(affine::AffineForOp loop) {
  if (loop.hasConstantBounds())
    return loop.getConstantLowerBound() < loop.getConstantUpperBound();
  auto guard = dyn_cast<affine::AffineIfOp>(loop->getParentOp());
  if (!guard || loop->getBlock() != guard.getThenBlock())
    return false;
  auto [set, operands] = getEntryCondition(loop);
  return guard.getIntegerSet() == set &&
         llvm::equal(guard.getOperands(), operands);
}

bool memopt::runsAtLeastOnce(Operation *op) {
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return affineLoopRuns(loop);
  auto loop = cast<scf::ForOp>(op);
  std::optional<APInt> lower = getBound(loop.getLowerBound());
  std::optional<APInt> upper = getBound(loop.getUpperBound());
  if (lower && upper)
    return loop.getUnsignedCmp() ? lower->ult(*upper) : lower->slt(*upper);
  auto guard = dyn_cast<scf::IfOp>(loop->getParentOp());
  return guard && loop->getBlock() == guard.thenBlock() &&
         getComparison({guard.getCondition(), /*holds=*/true}) ==
             Comparison{Comparison::Kind::Less, loop.getLowerBound(),
                        loop.getUpperBound(), loop.getUnsignedCmp()};
}

FlowNode *FlowGraph::createNode(Block *block, Operation *after,
                                Operation *end) {
  storage.push_back(
      {this, block, after, end, {}, {}, kUnreached, unsigned(storage.size())});
  return &storage.back();
}

/// Whether each block in the regions of `op` ends in a terminator.
static bool hasControlFlow(Operation *op) {
  return !op->hasTrait<OpTrait::IsTerminator>() && op->getNextNode() &&
         llvm::all_of(op->getRegions(), [](Region &region) {
           return llvm::all_of(region, [](Block &block) {
             return block.mightHaveTerminator();
           });
         });
}

void FlowGraph::addNodes(Region &region, Regions regions) {
  for (Block &block : region) {
    SmallVector<FlowNode *, 1> parts;
    auto add = [&](Operation *end) {
      parts.push_back(
          createNode(&block, parts.empty() ? nullptr : parts.back()->end, end));
    };
    for (Operation &op : block) {
      if (!op.getNumRegions() ||
          (regions == Regions::Structured && isa<mem::WrapOp>(op)))
        continue;
      if (!isStructured(&op) &&
          (regions == Regions::Structured || !hasControlFlow(&op))) {
        complete = false;
        continue;
      }
      add(&op);
      for (Region &inner : op.getRegions())
        addNodes(inner, regions);
    }
    add(&block.back());
    for (auto [before, next] : llvm::zip(parts, llvm::drop_begin(parts)))
      around[before->end] = {before, next};
    byBlock[&block] = std::move(parts);
  }
}

void FlowGraph::addEdges(FlowNode *node) {
  Operation *end = node->end;
  auto add = [&](FlowNode *to) {
    node->outgoing.push_back({node, to, unsigned(node->outgoing.size())});
    to->incoming.push_back(node->outgoing.back());
  };
  auto enter = [&](Region &region) {
    if (!region.empty())
      add(byBlock.at(&region.front()).front());
  };
  for (Block *successor : end->getSuccessors())
    add(byBlock.at(successor).front());

  bool leaves = end == &node->block->back();
  if (leaves && (end->getNumSuccessors() || end->getParentRegion() == &body))
    return;
  Operation *owner = leaves ? end->getParentOp() : end;
  FlowNode *next = around.at(owner).second;
  auto branch = dyn_cast<RegionBranchOpInterface>(owner);
  if (!isStructured(owner)) {
    if (!leaves)
      llvm::for_each(owner->getRegions(), enter);
    else if (branch ? isa<LoopLikeOpInterface>(owner) || branch.hasLoop()
                    : !isa<mem::WrapOp>(owner))
      enter(*end->getParentRegion());
    return add(next);
  }
  auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(end);
  if (leaves && !terminator)
    return;
  // Upstream leaves out edges by the trip count, which would hide operands.
  if (isCountedLoop(owner)) {
    enter(owner->getRegion(0));
    if (leaves || !runsAtLeastOnce(owner))
      add(next);
    return;
  }
  if (isa<affine::AffineIfOp>(owner)) {
    if (!leaves)
      llvm::for_each(owner->getRegions(), enter);
    if (leaves || owner->getRegion(1).empty())
      add(next);
    return;
  }
  SmallVector<RegionSuccessor> successors;
  branch.getSuccessorRegions(leaves ? RegionBranchPoint(terminator)
                                    : RegionBranchPoint::parent(),
                             successors);
  for (RegionSuccessor successor : successors) {
    if (successor.isParent())
      add(next);
    else
      enter(*successor.getSuccessor());
  }
}

FlowGraph::FlowGraph(Region &body, Regions regions) : body(body) {
  addNodes(body, regions);
  SmallVector<std::pair<FlowNode *, unsigned>> stack;
  auto reach = [&](FlowNode *node) {
    if (std::exchange(node->order, 0) != kUnreached)
      return;
    addEdges(node);
    stack.push_back({node, node->outgoing.size()});
  };
  reach(byBlock.at(&body.front()).front());
  while (!stack.empty()) {
    auto &[node, left] = stack.back();
    if (left)
      reach(node->outgoing[--left].to);
    else
      nodes.push_back(stack.pop_back_val().first);
  }
  std::reverse(nodes.begin(), nodes.end());
  for (auto [order, node] : llvm::enumerate(nodes))
    node->order = order;
  for (FlowNode *node : nodes)
    for (FlowEdge edge : node->outgoing)
      cyclic |= edge.goesBack();
}

FlowGraph::~FlowGraph() = default;

FlowNode *FlowGraph::findNode(Block *block) const {
  auto found = byBlock.find(block);
  FlowNode *node = found == byBlock.end() ? nullptr : found->second.front();
  return node && node->order != kUnreached ? node : nullptr;
}

FlowNode *FlowGraph::findEnclosingNode(Block *block) const {
  for (; block && block->getParentOp();
       block = block->getParentOp()->getBlock())
    if (FlowNode *node = findNode(block); node || block->getParent() == &body)
      return node;
  return nullptr;
}

FlowNode *FlowGraph::findNode(Value value) const {
  auto found = byBlock.find(value.getParentBlock());
  if (found == byBlock.end())
    return nullptr;
  ArrayRef<FlowNode *> parts = found->second;
  FlowNode *node = parts.front();
  if (Operation *op = value.getDefiningOp())
    node = *llvm::partition_point(parts.drop_back(), [&](FlowNode *part) {
      return !op->isBeforeInBlock(part->end);
    });
  return node->order == kUnreached ? nullptr : node;
}

bool FlowGraph::dominates(const FlowNode *first, const FlowNode *second) const {
  if (!dominators) {
    dominators = std::make_unique<DominatorTree>();
    dominators->recalculate(*first->graph);
    dominators->updateDFSNumbers();
  }
  return dominators->dominates(first, second);
}

SmallVector<Operation *, 0> memopt::collectOps(ArrayRef<FlowNode *> nodes) {
  SmallVector<Operation *, 0> ops;
  for (FlowNode *node : nodes) {
    llvm::append_range(ops, llvm::make_pointer_range(node->getOps()));
    ops.push_back(node->end);
  }
  return ops;
}
