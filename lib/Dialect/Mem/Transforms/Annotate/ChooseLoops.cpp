//===- ChooseLoops.cpp - The loops that facts will not make slower --------===//
//
// LLVM hoists every load that it may, and keeps every location in a register
// that it may, whether or not there is one. So count what the facts would free
// in a loop, and see how much of that fits. What fits saves its cost. What does
// not is spilled, and costs that once more each time that the loop is entered.
//
// Complexity: linear in the ops of each loop, and so O(N * D) for loops nested
// D deep, up to `kMaxDepth`.
//
//===----------------------------------------------------------------------===//

#include "Annotations.h"

#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/Cost.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::LoopChoice;

/// A loop with more levels of loops in it than this gets facts only in those.
static constexpr unsigned kMaxDepth = 6;
/// The same for one with more kinds of writers.
static constexpr unsigned kMaxWriters = 64;

namespace {

class LoopScale {
public:
  LoopScale(const Loop &loop, const ModRefAnalysis &modRef)
      : loop(loop), modRef(modRef) {}
  bool isWorthFacts();

private:
  bool isInvariant(Value value) const {
    return !loop.contains(value) || invariant.contains(value);
  }
  bool isLeftAlone(const FieldSet &fields, bool ownStoresAreFine) const;
  void visit(Operation *op);

  const Loop &loop;
  const ModRefAnalysis &modRef;
  /// What the loop writes, and whether only by plain stores.
  DenseMap<const FieldSet *, bool> writers;
  DenseSet<Value> invariant, booked;
  RegisterPressure pressure;
  unsigned saved = 0, spilled = 0;
};

} // namespace

bool LoopScale::isLeftAlone(const FieldSet &fields,
                            bool ownStoresAreFine) const {
  return llvm::all_of(writers, [&](auto writer) {
    return (ownStoresAreFine && writer.second && writer.first == &fields) ||
           !modRef.mayOverlap(*writer.first, fields);
  });
}

void LoopScale::visit(Operation *op) {
  if (op->getNumResults() != 1 ||
      !llvm::all_of(op->getOperands(),
                    [&](Value value) { return isInvariant(value); }))
    return;
  Value result = op->getResult(0);
  const Effects *effects = modRef.getEffects(op);
  if (!effects) {
    invariant.insert(result);
    return;
  }
  if (effects->observable || !effects->writtenFields->empty() ||
      !isLeftAlone(*effects->readFields, isa<LLVM::LoadOp>(op)))
    return;
  if (isLeftAlone(*effects->readFields, /*ownStoresAreFine=*/false))
    invariant.insert(result);
  if (isa<LLVM::LoadOp>(op) && !booked.insert(op->getOperand(0)).second)
    return;
  if (pressure.hasRoomFor(result.getType()) || mem::isCall(op)) {
    pressure.add(result.getType());
    saved += estimateCost(op);
  } else {
    spilled += estimateCost(op);
  }
}

bool LoopScale::isWorthFacts() {
  for (Block *block : loop.getBlocks())
    for (Operation &op : *block)
      if (const Effects *effects = modRef.getEffects(&op);
          effects && !effects->writtenFields->empty())
        writers.try_emplace(effects->writtenFields, true).first->second &=
            isa<LLVM::StoreOp>(op);
  if (writers.size() > kMaxWriters)
    return false;
  // Without a writer, facts free nothing here, but may in a loop round it.
  if (writers.empty())
    return true;
  pressure = estimatePressure(loop);
  // The blocks are in reverse post-order, so definitions come first.
  for (Block *block : loop.getBlocks())
    for (Operation &op : *block)
      visit(&op);
  return saved >= spilled;
}

LoopChoice memopt::detail::chooseLoops(LLVM::LLVMFuncOp function,
                                       const ModRefAnalysis &modRef) {
  LoopChoice choice;
  Region &body = function.getBody();
  if (body.hasOneBlock() || !mayHaveLoop(body))
    return choice;
  FlowGraph graph(body);
  LoopInfo loops(graph, /*maxHeight=*/kMaxDepth + 1);
  // The loops round one that is crowded.
  DenseSet<const Loop *> excluded;
  DenseMap<const Loop *, bool> hasRoom;
  // A value that LLVM keeps through a loop with calls takes a callee-saved
  // register. If the loop round it has none to spare, as an interpreter's has
  // not, one of its values is spilled.
  auto competesWithParent = [&](const Loop &loop) {
    if (!loop.getParent() || llvm::none_of(loop.getOps(), mem::isCall))
      return false;
    auto [entry, isNew] = hasRoom.try_emplace(loop.getParent());
    if (isNew)
      entry->second =
          estimatePressure(*loop.getParent())
              .hasRoomFor(IntegerType::get(function.getContext(), 64));
    return !entry->second;
  };
  for (const Loop *loop : llvm::reverse(loops.getLoops())) {
    if (loop->getHeaderBlock()->getParent() != &body)
      continue;
    if (!excluded.contains(loop) && LoopScale(*loop, modRef).isWorthFacts()) {
      if (!competesWithParent(*loop))
        choice.blocks.insert_range(loop->getBlocks());
      continue;
    }
    if (!excluded.contains(loop))
      choice.crowded.push_back(loop->getHeaderBlock());
    excluded.insert(loop->getParent());
  }
  return choice;
}
