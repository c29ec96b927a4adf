//===- FlowGraph.cpp - One graph for blocks and for scf -------------------===//
//
// Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast
// Dominance Algorithm".
//
//===----------------------------------------------------------------------===//

#include "FlowGraph.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kUnreached = ~0u;

bool memopt::mem::detail::isStructured(Operation *op) {
  return isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp>(op);
}

bool Edge::isBranch() const { return from->end->getNumSuccessors(); }

bool Edge::goesBack() const { return from->order > to->order || from == to; }

Operation *Edge::getSender() const {
  // `addInput` may have given it an else region.
  auto conditional = dyn_cast<scf::IfOp>(from->end);
  if (conditional && to->after == from->end && conditional.elseBlock())
    return conditional.elseYield();
  return from->end;
}

Value Edge::getPassed(Value input) const {
  if (isBranch())
    return getIncomingValue(from->end->getBlockOperands()[index],
                            cast<BlockArgument>(input));
  auto argument = dyn_cast<BlockArgument>(input);
  unsigned position = argument ? argument.getArgNumber()
                               : cast<OpResult>(input).getResultNumber();
  if (argument && position == 0 && isa<scf::ForOp>(to->block->getParentOp()))
    return {};
  return getSender()->getOperands().take_back(to->getInputs().size() -
                                              position)[0];
}

bool Node::canMerge() const {
  if (after || !block->isEntryBlock())
    return after || hasEditableArguments(block);
  return isStructured(block->getParentOp());
}

void FlowGraph::addNodes(Region &region) {
  for (Block &block : region) {
    SmallVector<Node *, 1> parts;
    auto add = [&](Operation *end) {
      storage.push_back({&block,
                         parts.empty() ? nullptr : parts.back()->end,
                         end,
                         {},
                         {},
                         kUnreached});
      parts.push_back(&storage.back());
    };
    for (Operation &op : block) {
      if (!op.getNumRegions())
        continue;
      if (!isStructured(&op)) {
        complete = false;
        continue;
      }
      add(&op);
      for (Region &inner : op.getRegions())
        addNodes(inner);
    }
    add(&block.back());
    for (auto [before, next] : llvm::zip(parts, llvm::drop_begin(parts)))
      around[before->end] = {before, next};
    byBlock[&block] = std::move(parts);
  }
}

void FlowGraph::addEdges(Node *node) {
  Operation *end = node->end;
  auto add = [&](Node *to) {
    node->outgoing.push_back({node, to, unsigned(node->outgoing.size())});
    to->incoming.push_back(node->outgoing.back());
  };
  for (Block *successor : end->getSuccessors())
    add(byBlock.at(successor).front());

  auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(end);
  Operation *owner = terminator ? end->getParentOp() : end;
  if (!isStructured(owner))
    return;
  // Upstream leaves out edges by the trip count, which would hide operands.
  if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    add(byBlock.at(loop.getBody()).front());
    if (terminator || !runsAtLeastOnce(loop))
      add(around.at(owner).second);
    return;
  }
  SmallVector<RegionSuccessor> successors;
  cast<RegionBranchOpInterface>(owner).getSuccessorRegions(
      terminator ? RegionBranchPoint(terminator) : RegionBranchPoint::parent(),
      successors);
  for (RegionSuccessor successor : successors)
    add(successor.isParent()
            ? around.at(owner).second
            : byBlock.at(&successor.getSuccessor()->front()).front());
}

FlowGraph::FlowGraph(LLVM::LLVMFuncOp function) : function(function) {
  addNodes(function.getBody());
  SmallVector<std::pair<Node *, unsigned>> stack;
  auto reach = [&](Node *node) {
    if (std::exchange(node->order, 0) != kUnreached)
      return;
    addEdges(node);
    stack.push_back({node, node->outgoing.size()});
  };
  reach(byBlock.at(&function.front()).front());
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
  for (Node *node : nodes)
    for (Edge edge : node->outgoing)
      cyclic |= edge.goesBack();
  findDominators();
}

FlowGraph::~FlowGraph() {
  for (Operation *op : llvm::make_first_range(replaced))
    op->destroy();
}

Node *FlowGraph::findNode(Value value) const {
  value = getCurrent(value);
  auto found = byBlock.find(value.getParentBlock());
  if (found == byBlock.end())
    return nullptr;
  ArrayRef<Node *> parts = found->second;
  Node *node = parts.front();
  if (Operation *op = value.getDefiningOp())
    node = *llvm::partition_point(parts.drop_back(), [&](Node *part) {
      return !op->isBeforeInBlock(part->end);
    });
  return node->order == kUnreached ? nullptr : node;
}

void FlowGraph::findDominators() {
  unsigned count = nodes.size();
  SmallVector<unsigned> parents(count, kUnreached);
  parents[0] = 0;
  for (bool changed = true; std::exchange(changed, false);)
    for (unsigned order : llvm::seq<unsigned>(1, count)) {
      unsigned common = kUnreached;
      for (Edge edge : llvm::reverse(nodes[order]->incoming)) {
        unsigned other = edge.from->order;
        if (parents[other] == kUnreached)
          continue;
        while (common != kUnreached && common != other) {
          unsigned &later = common > other ? common : other;
          later = parents[later];
        }
        common = other;
      }
      changed |= std::exchange(parents[order], common) != common && cyclic;
    }

  SmallVector<unsigned> sizes(count, 1), nextFree(count, 1);
  for (unsigned order = count - 1; order; --order)
    sizes[parents[order]] += sizes[order];
  subtrees.assign(count, {0, sizes[0]});
  for (unsigned order : llvm::seq<unsigned>(1, count)) {
    unsigned first = nextFree[parents[order]];
    subtrees[order] = {first, nextFree[parents[order]] += sizes[order]};
    nextFree[order] = first + 1;
  }
}

bool FlowGraph::dominates(const Node *first, const Node *second) const {
  auto [begin, end] = subtrees[first->order];
  unsigned number = subtrees[second->order].first;
  return begin <= number && number < end;
}

bool FlowGraph::canSplit(Edge edge) {
  Operation *end = edge.from->end;
  return isa<BrOp, CondBrOp, LLVM::BrOp, LLVM::CondBrOp, LLVM::SwitchOp>(end) ||
         (isa<InvokeBrOp>(end) && edge.index == 0);
}

Node *FlowGraph::split(ArrayRef<Edge> edges) {
  Node *to = edges.front().to;
  OpBuilder builder(function.getContext());
  Block *block = builder.createBlock(to->block);
  SmallVector<Value> operands;
  if (edges.size() == 1) {
    SuccessorOperands passed = cast<BranchOpInterface>(edges[0].from->end)
                                   .getSuccessorOperands(edges[0].index);
    llvm::append_range(operands, passed.getForwardedOperands());
    unsigned index = 0;
    editSuccessorOperands(cast<BranchOpInterface>(edges[0].from->end),
                          [&](Block *, SmallVectorImpl<Value> &values) {
                            if (index++ == edges[0].index)
                              values.clear();
                          });
  } else {
    for (BlockArgument argument : to->block->getArguments())
      operands.push_back(
          block->addArgument(argument.getType(), argument.getLoc()));
  }
  auto branch = BrOp::create(builder, edges[0].from->end->getLoc(), operands,
                             LLVM::LoopAnnotationAttr(), to->block);
  // An edge that closes a loop says what holds for the loop.
  if (edges[0].goesBack() && edges.size() == 1)
    branch.setLoopAnnotationAttr(
        edges[0].from->end->getAttrOfType<LLVM::LoopAnnotationAttr>(
            "loop_annotation"));

  storage.push_back({block, nullptr, branch, {}, {}, to->order});
  Node *node = &storage.back();
  nodes.push_back(node);
  byBlock[block] = {node};
  node->outgoing.push_back({node, to, 0});
  for (Edge edge : SmallVector<Edge>(edges)) {
    // The new edge takes the place of the first.
    auto *place = llvm::find(to->incoming, edge);
    if (node->incoming.empty())
      *place = node->outgoing.front();
    else
      to->incoming.erase(place);
    edge.from->end->setSuccessor(block, edge.index);
    edge.to = node;
    edge.from->outgoing[edge.index] = edge;
    node->incoming.push_back(edge);
  }
  return node;
}

bool FlowGraph::canInsertOn(Edge edge) {
  return edge.from->outgoing.size() == 1 || canSplit(edge);
}

Node *FlowGraph::getNodeBefore(Edge edge) {
  return edge.from->outgoing.size() == 1 ? edge.from : split(edge);
}

Value FlowGraph::addResult(Operation *op, Type type) {
  SmallVector<Type> types(op->getResultTypes());
  types.push_back(type);
  OpBuilder builder(op);
  Operation *wider = moveToNewOp(builder, op, types);
  op->replaceAllUsesWith(wider->getResults().drop_back());
  op->dropAllReferences();
  op->remove();
  replaced[op] = wider;
  auto [before, next] = around.at(op);
  before->end = next->after = wider;
  around[wider] = {before, next};
  return wider->getResults().back();
}

std::pair<Value, Value> FlowGraph::addInput(Node *node, Value filler) {
  Operation *owner = node->after ? node->after : node->block->getParentOp();
  auto pass = [&](Operation *sender) {
    sender->insertOperands(sender->getNumOperands(), filler);
  };
  auto receive = [&](Block *block) -> Value {
    return block->addArgument(filler.getType(), owner->getLoc());
  };
  Value argument;
  if (auto loop = dyn_cast<scf::WhileOp>(owner)) {
    if (!node->after && node->block == loop.getBeforeBody()) {
      pass(loop);
      pass(loop.getYieldOp());
      return {receive(node->block), nullptr};
    }
    pass(loop.getConditionOp());
    argument = receive(loop.getAfterBody());
  } else {
    auto conditional = dyn_cast<scf::IfOp>(owner);
    if (conditional && !conditional.elseBlock()) {
      OpBuilder builder(owner);
      builder.createBlock(&conditional.getElseRegion());
      scf::YieldOp::create(builder, owner->getLoc());
    }
    for (Region &region : owner->getRegions())
      for (Block &block : region)
        if (isa<scf::YieldOp>(block.back()))
          pass(&block.back());
    if (auto counted = dyn_cast<scf::ForOp>(owner)) {
      pass(counted);
      argument = receive(counted.getBody());
    }
  }
  Value result = addResult(owner, filler.getType());
  return node->after ? std::pair(result, argument)
                     : std::pair(argument, result);
}

void FlowGraph::allowTokens(Block *block) {
  Operation *branch = &block->back();
  if (!isa<LLVM::BrOp, LLVM::CondBrOp>(branch))
    return;
  OperationState state(branch->getLoc(),
                       isa<LLVM::BrOp>(branch) ? BrOp::getOperationName()
                                               : CondBrOp::getOperationName(),
                       branch->getOperands(), {}, branch->getAttrs(),
                       branch->getSuccessors());
  byBlock.at(block).back()->end = OpBuilder(branch).create(state);
  branch->erase();
}

Value FlowGraph::getCurrent(Value value) const {
  while (Operation *op = replaced.lookup(value.getDefiningOp()))
    value = op->getResult(cast<OpResult>(value).getResultNumber());
  return value;
}
