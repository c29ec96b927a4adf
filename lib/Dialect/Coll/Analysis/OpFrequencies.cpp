//===- OpFrequencies.cpp - Loops, and how often each op runs --------------===//
//
// Where there is no profile, what a loop goes through suggests its trip count.
// The guesses make a walk over a map of seqs weigh about as much as the one
// loop that filled it.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"

#include "memopt/Analysis/ControlFlow/InductionVariables.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll {

constexpr double kAssocTripCount = 8, kNestedTripCount = 4;
/// Keeps the counts along a long chain of calls finite.
constexpr double kMostCalls = 1e30;

Value stripCasts(Value value) {
  // The bound ends a cycle in unreachable code.
  for (int step = 0; step < 8; ++step) {
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp,
                         arith::ExtUIOp, arith::ExtSIOp, arith::TruncIOp,
                         LLVM::ZExtOp, LLVM::SExtOp, LLVM::TruncOp>(op))
      break;
    value = op->getOperand(0);
  }
  return value;
}

static double guessElements(PathOpInterface op, const LayoutAnalysis &layouts) {
  if (auto array = dyn_cast<ArrayType>(op.getTargetType()))
    return std::clamp<double>(array.getSize(), 1, kGuessedTripCount);
  if (layouts.trace(op).back()->isInContainer)
    return kNestedTripCount;
  return isa<AssocType>(op.getTargetType()) ? kAssocTripCount
                                            : kGuessedTripCount;
}

/// Guesses the trip count of a loop that counts up to `bound`.
static double guessTripCount(Value bound, const LayoutAnalysis &layouts) {
  bound = stripCasts(bound);
  if (auto size = bound.getDefiningOp<SizeOp>())
    return guessElements(size, layouts);
  // A comparison with 0 or 1 more likely ends a count down.
  APInt constant;
  if (matchPattern(bound, m_ConstantInt(&constant)) && constant.ugt(1))
    return double(constant.getLimitedValue(uint64_t(kGuessedTripCount)));
  return kGuessedTripCount;
}

static double guessTripCount(const Loop &loop, const LayoutAnalysis &layouts) {
  Operation *op = loop.getRegionOp();
  if (auto counted = dyn_cast_if_present<scf::ForOp>(op))
    return guessTripCount(counted.getUpperBound(), layouts);
  if (op)
    return isa<FoldOp, UpdateOp>(op)
               ? guessElements(cast<PathOpInterface>(op), layouts)
               : kGuessedTripCount;
  for (const Recurrence &recurrence : loop.getRecurrences())
    if (auto next = recurrence.next
                        ? recurrence.next.getDefiningOp<CursorNextOp>()
                        : nullptr)
      return guessElements(next, layouts);
  std::optional<LoopBound> limit =
      findInductionVariables(loop, [](Value) { return true; }).limit;
  return limit ? guessTripCount(limit->value, layouts) : kGuessedTripCount;
}

void OpFrequencies::countCalls() {
  const Calls &calls = layouts.getCalls();
  // Callees come first.
  SmallVector<Operation *> order;
  calls.forEachComponent([&](ArrayRef<Operation *> members, bool isRecursive) {
    for (Operation *member : members)
      if (functions.contains(member)) {
        order.push_back(member);
        functions[member]->isCycle |= isRecursive;
      }
  });
  for (Operation *op : llvm::reverse(order)) {
    Function &function = *functions[op];
    double total = 0;
    for (Operation *call : calls.getCallers(op)) {
      total += find(call->getBlock()) ? get(call) : 1;
      function.isCalledInCycle |= repeats(call);
    }
    double guess = std::min(total > 0 ? total : 1, kMostCalls) *
                   (function.isCycle ? kGuessedTripCount : 1);
    // What the profile never saw run still counts for a little.
    std::optional<double> count = getEntryCount(op);
    function.calls = count ? std::max(*count, 1e-3) : guess;
  }
}

OpFrequencies::OpFrequencies(ModuleOp, AnalysisManager &analyses)
    : layouts(analyses.getAnalysis<LayoutAnalysis, ModuleOp>()) {
  auto guess = [&](const Loop &loop) { return guessTripCount(loop, layouts); };
  for (FunctionOpInterface op : layouts.getFunctions()) {
    Function &function = *(functions[op] = std::make_unique<Function>(
                               op.getFunctionBody(), guess));
    function.isCycle = function.loops.hasOtherCycle();
    for (Operation *each : collectOps(function.graph.getNodes()))
      ranks.try_emplace(each, ranks.size());
    op->walk([&](Block *block) {
      functionOf[block] = &function;
      for (Operation &each : *block)
        ranks.try_emplace(&each, ranks.size());
    });
  }
  countCalls();
}

double OpFrequencies::get(Block *block) const {
  const Function *function = find(block);
  FlowNode *node = function->graph.findEnclosingNode(block);
  return node ? function->frequencies.get(node) * function->calls : 0;
}

const Loop *OpFrequencies::getLoop(Operation *op) const {
  const Function *function = find(op->getBlock());
  return function ? function->loops.getLoopFor(op->getBlock()) : nullptr;
}

Cycle OpFrequencies::getCycle(Operation *op) const {
  if (const Loop *loop = getLoop(op))
    return loop;
  const Function *function = find(op->getBlock());
  return function && function->isCycle ? function->graph.getBody().getParentOp()
                                       : Cycle();
}

Cycle OpFrequencies::getParent(Cycle cycle) const {
  const auto *loop = dyn_cast<const Loop *>(cycle);
  if (!loop || loop->getParent())
    return loop ? loop->getParent() : Cycle();
  const Function *function = find(loop->getHeaderBlock());
  return function->isCycle ? function->graph.getBody().getParentOp() : Cycle();
}

bool OpFrequencies::repeats(Operation *op) const {
  const Function *function = find(op->getBlock());
  return function && (function->isCalledInCycle || getCycle(op));
}

SmallVector<Operation *> OpFrequencies::getSweeps(Part *assoc) {
  SmallVector<Operation *> sweeps;
  for (Part *holder : assoc->getHolders()) {
    for (Value value : holder->values)
      if (isa_and_present<NewOp, RefNewOp>(value.getDefiningOp()))
        sweeps.push_back(value.getDefiningOp());
    for (Part::Visit visit : holder->visits)
      if (visit.getRest() == 0 &&
          isa<ClearOp, CopyOp, CursorFirstOp, CursorLastOp, FoldOp,
              InsertRangeOp, IntersectOp, SubtractOp, KeysOp, TakeOp, UpdateOp>(
              *visit.op))
        sweeps.push_back(visit.op);
  }
  return sweeps;
}

bool OpFrequencies::isSweptOnce(Part *assoc) const {
  return !assoc->isInContainer &&
         llvm::none_of(getSweeps(assoc),
                       [&](Operation *op) { return repeats(op); });
}

bool OpFrequencies::isCounter(Value position) const {
  constexpr size_t kMostValues = 12;
  SetVector<Value> values;
  values.insert(stripCasts(position));
  for (size_t next = 0; next < std::min(values.size(), kMostValues); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    if (const PhiWeb *web = layouts.getPhiWeb(value)) {
      for (OpOperand *input : web->inputs)
        values.insert(stripCasts(input->get()));
    } else if (!op) {
      if (cast<BlockArgument>(value).getArgNumber() == 0 &&
          !layouts.getSlot(value) &&
          isa<FoldOp, UpdateOp, scf::ForOp>(
              value.getParentBlock()->getParentOp()))
        return true;
    } else if (isa<SizeOp, CursorNextOp, CursorPreviousOp>(op) ||
               (isa<arith::AddIOp, arith::SubIOp, LLVM::AddOp, LLVM::SubOp>(
                    op) &&
                matchPattern(op->getOperand(1), m_Constant()) &&
                !values.insert(stripCasts(op->getOperand(0))))) {
      return true;
    }
  }
  return false;
}

} // namespace memopt::coll
