//===- Loops.cpp - The loops of a flow graph ------------------------------===//
//
// A header dominates the source of an edge into it. Going backwards from those
// sources finds its loop. Inner headers come first, so a search can skip over
// each loop that is already known.
//
//===----------------------------------------------------------------------===//

#include "Loops.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/Ops.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kMaxHeight = 8;
/// The iterations that a loop is taken to run.
static constexpr double kTrips = 8;

SmallVector<Edge, 1> Loop::getEntries() const {
  return llvm::filter_to_vector<1>(
      getHeader()->incoming, [&](Edge edge) { return !contains(edge.from); });
}

SmallVector<Edge> Loop::getExits() const {
  SmallVector<Edge> exits;
  for (Node *node : nodes)
    for (Edge edge : node->outgoing)
      if (!contains(edge.to))
        exits.push_back(edge);
  return exits;
}

Operation *Loop::getOp() const {
  Block *block = getHeader()->block;
  return block->isEntryBlock() ? block->getParentOp() : nullptr;
}

Loops::Loops(FlowGraph &graph) : graph(graph) {
  DenseMap<Loop *, Loop *> shortcuts;
  auto getOutermost = [&](Loop *inner) {
    Loop *loop = shortcuts.lookup_or(inner, inner);
    while (loop->parent)
      loop = loop->parent;
    return shortcuts[inner] = loop;
  };
  for (Node *header : llvm::reverse(graph.getNodes())) {
    SmallVector<Node *> worklist;
    for (Edge edge : header->incoming)
      if (graph.dominates(header, edge.from))
        worklist.push_back(edge.from);
    if (worklist.empty())
      continue;
    Loop *loop = &storage.emplace_back();
    loop->nodes.insert(header);
    innermost[header] = loop;
    while (!worklist.empty()) {
      Node *node = worklist.pop_back_val();
      auto [entry, isNew] = innermost.try_emplace(node, loop);
      if (!isNew) {
        Loop *inner = getOutermost(entry->second);
        if (inner == loop)
          continue;
        inner->parent = loop;
        loop->height = std::max(loop->height, inner->height + 1);
        node = inner->getHeader();
      }
      for (Edge edge : node->incoming)
        worklist.push_back(edge.from);
    }
  }
  for (Node *node : graph.getNodes())
    for (Loop *loop = innermost.lookup(node);
         loop && loop->height <= kMaxHeight; loop = loop->parent)
      loop->nodes.insert(node);
  for (Loop &loop : llvm::reverse(storage))
    if (loop.height <= kMaxHeight)
      loops.push_back(&loop);
}

bool Loops::canHavePreheader(const Loop &loop) {
  SmallVector<Edge, 1> entries = loop.getEntries();
  return entries.size() == 1 ? FlowGraph::canInsertOn(entries[0])
                             : llvm::all_of(entries, FlowGraph::canSplit);
}

Node *Loops::getPreheader(const Loop &loop) {
  SmallVector<Edge, 1> entries = loop.getEntries();
  return entries.size() == 1 ? graph.getNodeBefore(entries[0])
                             : graph.split(entries);
}

/// Relative to the other edges of its source.
double Loops::estimateWeight(Edge edge) const {
  Operation *end = edge.from->end;
  auto weights = end->getAttrOfType<DenseI32ArrayAttr>("branch_weights");
  if (weights && weights.size() == end->getNumSuccessors())
    return uint32_t(weights[edge.index]) + 1e-3;
  if (isa<LLVM::UnreachableOp>(edge.to->end) ||
      (edge.isBranch() && isa<LLVM::LandingpadOp>(edge.to->block->front())))
    return 1e-3;
  if (!innermost.lookup(edge.from)->contains(edge.to))
    return 1 / (kTrips - 1);
  // Two numbers are more often different than equal, unless one is a bit.
  auto test = isa<CondBrOp, LLVM::CondBrOp, scf::IfOp>(end)
                  ? end->getOperand(0).getDefiningOp<LLVM::ICmpOp>()
                  : nullptr;
  bool needsEquality =
      test && !test.getLhs().getDefiningOp<LLVM::AndOp>() &&
      test.getPredicate() ==
          (edge.index == 0 ? LLVM::ICmpPredicate::eq : LLVM::ICmpPredicate::ne);
  return needsEquality ? 0.6 : 1;
}

Frequencies Loops::estimateFrequencies(const Loop &loop) const {
  Frequencies frequencies{{loop.getHeader(), 1}};
  for (Node *node : loop.nodes) {
    Loop *own = innermost.lookup(node);
    double &frequency = frequencies[node];
    if (node != own->getHeader())
      frequency = std::min(frequency, frequencies.lookup(own->getHeader()));
    else if (own != &loop)
      frequency *= kTrips;
    double total = 0, here = frequency;
    for (Edge edge : node->outgoing)
      total += estimateWeight(edge);
    for (Edge edge : node->outgoing)
      if (!edge.goesBack())
        frequencies[edge.to] += here * estimateWeight(edge) / total;
  }
  return frequencies;
}

RegisterPressure Loops::estimatePressure(const Loop &loop) {
  if (Operation *op = loop.getOp())
    return memopt::estimatePressure(op);
  llvm::SetVector<Block *> blocks;
  for (Node *node : loop.nodes)
    if (node->block->getParent() == loop.getHeader()->block->getParent())
      blocks.insert(node->block);
  return memopt::estimatePressure(blocks.getArrayRef());
}

/// Whether `op` is cheap, and cannot trap.
static bool isHarmless(Operation *op) {
  return op->hasTrait<OpTrait::ConstantLike>() ||
         isa<LLVM::GEPOp, LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp,
             LLVM::LShrOp, LLVM::AShrOp, LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp,
             LLVM::SExtOp, LLVM::ZExtOp, LLVM::TruncOp, LLVM::ExtractValueOp,
             LLVM::ThreadlocalAddressOp, LLVM::ICmpOp, LLVM::SelectOp>(op) ||
         (op->getName().getDialectNamespace() == "arith" &&
          memopt::detail::canSpeculate(op));
}

bool Invariants::canHoist(Value value, unsigned &budget) const {
  if (isOutside(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || !budget || !isHarmless(op))
    return false;
  --budget;
  return llvm::all_of(op->getOperands(),
                      [&](Value operand) { return canHoist(operand, budget); });
}

bool Invariants::canHoist(ValueRange values) const {
  unsigned budget = 24;
  return llvm::all_of(values,
                      [&](Value value) { return canHoist(value, budget); });
}

void Invariants::hoist(ValueRange values, Node *preheader) const {
  for (Value value : values)
    if (!isOutside(value)) {
      hoist(value.getDefiningOp()->getOperands(), preheader);
      value.getDefiningOp()->moveBefore(preheader->end);
    }
}
