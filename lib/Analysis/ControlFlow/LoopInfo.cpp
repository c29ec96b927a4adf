//===- LoopInfo.cpp - The natural loops of a flow graph -------------------===//
//
// A back edge is one whose target, the header, dominates its source. Going
// backwards from those sources finds the header's loop. Inner headers come
// first, so a search can skip over each loop that is already known.
//
// LLVM's `LoopInfoBase` does the same, but lists each block in every loop round
// it, which is quadratic in the depth of a nest.
//
// Complexity: almost linear in the edges.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/LoopInfo.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace memopt;

bool memopt::mayHaveLoop(Region &body) {
  // In any order of the blocks, a cycle has an edge that does not go forwards.
  llvm::SmallPtrSet<Block *, 32> seen;
  for (Block &block : body) {
    seen.insert(&block);
    for (Block *next : block.getSuccessors())
      if (seen.contains(next))
        return true;
    for (Operation &op : block)
      if (op.getNumRegions())
        return true;
  }
  return false;
}

void LoopInfo::findLoops() {
  DenseMap<Loop *, Loop *> shortcuts;
  auto getOutermost = [&](Loop *inner) {
    Loop *loop = shortcuts.lookup_or(inner, inner);
    while (loop->parent)
      loop = loop->parent;
    return shortcuts[inner] = loop;
  };
  for (FlowNode *header : llvm::reverse(graph.getNodes())) {
    SmallVector<FlowNode *> worklist;
    for (FlowEdge edge : header->incoming) {
      if (!edge.goesBack())
        continue;
      if (graph.dominates(header, edge.from))
        worklist.push_back(edge.from);
      else
        otherCycle = true;
    }
    if (worklist.empty())
      continue;
    Loop *loop = &storage.emplace_back(*this, header);
    innermost[header->number] = loop;
    while (!worklist.empty()) {
      FlowNode *node = worklist.pop_back_val();
      if (Loop *&known = innermost[node->number]; !known) {
        known = loop;
      } else {
        Loop *inner = getOutermost(known);
        if (inner == loop)
          continue;
        inner->parent = loop;
        loop->height = std::max(loop->height, inner->height + 1);
        loop->size += inner->size;
        node = inner->header;
      }
      for (FlowEdge edge : node->incoming)
        worklist.push_back(edge.from);
    }
  }
}

LoopInfo::LoopInfo(const FlowGraph &graph, unsigned maxHeight)
    : graph(graph), innermost(graph.getNumberLimit()) {
  if (graph.hasCycle())
    findLoops();
  auto dropIfTooHigh = [&](Loop *&loop) {
    if (loop && loop->height > maxHeight)
      loop = nullptr, otherCycle = true;
  };
  // For each loop, and for null, the next preorder number within it.
  DenseMap<Loop *, unsigned> nextNumbers;
  for (FlowNode *node : graph.getNodes()) {
    Loop *&loop = innermost[node->number];
    dropIfTooHigh(loop);
    (loop ? loop->outline : outline).push_back(node);
    if (!loop || loop->header != node)
      continue;
    dropIfTooHigh(loop->parent);
    (loop->parent ? loop->parent->outline : outline).push_back(node);
    loop->depth = loop->parent ? loop->parent->depth + 1 : 0;
    loop->number = nextNumbers[loop->parent];
    nextNumbers[loop->parent] += loop->size;
    nextNumbers[loop] = loop->number + 1;
    loops.push_back(loop);
    LDBG("loop-info") << "loop at " << loop->getAnchor()->getLoc() << ": depth "
                      << loop->depth << ", height " << loop->height;
  }
}

Operation *Loop::getRegionOp() const {
  return header->block->isEntryBlock() ? header->block->getParentOp() : nullptr;
}

Operation *Loop::getAnchor() const {
  if (Operation *op = getRegionOp())
    return op;
  SmallVector<FlowEdge, 1> edges = getBackEdges();
  return llvm::max_element(edges,
                           [](FlowEdge first, FlowEdge second) {
                             return first.from->order < second.from->order;
                           })
      ->from->end;
}

Operation *Loop::getEntryOp() const {
  SmallVector<FlowEdge, 1> edges = getEntryEdges();
  return llvm::all_of(edges,
                      [&](FlowEdge edge) { return edge.from == edges[0].from; })
             ? edges[0].from->end
             : nullptr;
}

bool Loop::contains(FlowNode *node) const {
  return contains(info.getLoopFor(node));
}

bool Loop::contains(Block *block) const {
  return contains(info.getLoopFor(block));
}

ArrayRef<FlowNode *> Loop::getNodes() const {
  if (!nodes.empty())
    return nodes;
  for (SmallVector<const Loop *> worklist{this}; !worklist.empty();) {
    const Loop *loop = worklist.pop_back_val();
    for (FlowNode *node : loop->outline) {
      if (const Loop *own = info.getLoopFor(node); own == loop)
        nodes.push_back(node);
      else
        worklist.push_back(own);
    }
  }
  llvm::sort(nodes, [](FlowNode *first, FlowNode *second) {
    return first->order < second->order;
  });
  return nodes;
}

ArrayRef<Operation *> Loop::getOps() const {
  if (ops.empty())
    ops = collectOps(getNodes());
  return ops;
}

SmallVector<Block *> Loop::getBlocks() const {
  SmallVector<Block *> blocks;
  for (FlowNode *node : getNodes())
    if (!node->after && node->block->getParent() == header->block->getParent())
      blocks.push_back(node->block);
  return blocks;
}

SmallVector<FlowEdge, 1> Loop::getEntryEdges() const {
  return llvm::filter_to_vector<1>(
      header->incoming, [&](FlowEdge edge) { return !contains(edge.from); });
}

SmallVector<FlowEdge, 1> Loop::getBackEdges() const {
  return llvm::filter_to_vector<1>(
      header->incoming, [&](FlowEdge edge) { return contains(edge.from); });
}

SmallVector<FlowEdge> Loop::getExitEdges() const {
  SmallVector<FlowEdge> edges;
  for (FlowNode *node : getNodes())
    for (FlowEdge edge : node->outgoing)
      if (!contains(edge.to))
        edges.push_back(edge);
  return edges;
}

ArrayRef<LoopExit> Loop::getExits() const {
  if (exits)
    return *exits;
  exits.emplace();
  SmallVector<FlowEdge, 1> backEdges = getBackEdges();
  for (FlowEdge edge : getExitEdges()) {
    Operation *branch = edge.from->end;
    if (auto condition = dyn_cast<scf::ConditionOp>(branch))
      exits->push_back(
          {branch, Guard{condition.getCondition(), /*holds=*/true}});
    // The edges of a loop op itself are no exits, but one into a region that
    // never returns is.
    bool isOwn =
        branch == getRegionOp() || (branch->getParentOp() == getRegionOp() &&
                                    branch->hasTrait<OpTrait::IsTerminator>());
    if ((!edge.isBranch() && isOwn) ||
        isa<LLVM::UnreachableOp>(edge.to->block->front()))
      continue;
    exits->push_back({branch});
    if (isConditionalBranch(branch) && info.getLoopFor(edge.from) == this &&
        llvm::all_of(backEdges, [&](FlowEdge back) {
          return info.getGraph().dominates(edge.from, back.from);
        }))
      exits->back().stays = {branch->getOperand(0), edge.index == 1};
  }
  return *exits;
}

ArrayRef<Recurrence> Loop::getRecurrences() const {
  if (recurrences)
    return *recurrences;
  recurrences.emplace();
  for (Value value : header->block->getArguments()) {
    if (mem::isToken(value))
      continue;
    llvm::SmallSetVector<Value, 1> first, next;
    Value start;
    for (OpOperand *use : getIncoming(value)) {
      bool isBack = contains(use->getOwner());
      (isBack ? next : first).insert(lookThroughPhis(use->get()));
      start = isBack ? start : use->get();
    }
    bool isPlain = first.size() == 1 && next.size() == 1;
    recurrences->push_back(isPlain ? Recurrence{value, start, next[0]}
                                   : Recurrence{value});
  }
  return *recurrences;
}
