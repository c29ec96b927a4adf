//===- Frequency.cpp - Loops, and how often each op runs ------------------===//
//
// A loop multiplies the weight of its ops by a guess of its rounds, and a
// condition halves it. The guesses make a walk over a map of seqs weigh about
// as much as the one loop that filled it.
//
//===----------------------------------------------------------------------===//

#include "Frequency.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace memopt::coll {

constexpr double kRounds = 24, kAssocRounds = 8, kNestedRounds = 4;
/// Keeps the weights of deep nests finite.
constexpr double kMostWeight = 1e30;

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

static double guessElements(PathOpInterface op, const Flow &flow) {
  if (auto array = dyn_cast<ArrayType>(op.getTargetType()))
    return std::clamp<double>(array.getSize(), 1, kRounds);
  if (flow.trace(op).back()->isInContainer)
    return kNestedRounds;
  return isa<AssocType>(op.getTargetType()) ? kAssocRounds : kRounds;
}

/// Guesses the rounds of a loop that counts up to `bound`.
static double guessRounds(Value bound, const Flow &flow) {
  bound = stripCasts(bound);
  if (auto size = bound.getDefiningOp<SizeOp>())
    return guessElements(size, flow);
  // A comparison with 0 or 1 more likely ends a count down.
  APInt constant;
  if (matchPattern(bound, m_ConstantInt(&constant)) && constant.ugt(1))
    return double(constant.getLimitedValue(uint64_t(kRounds)));
  return kRounds;
}

static double guessRounds(Block *header, const Flow &flow) {
  for (Value argument : header->getArguments())
    if (const Junction *junction = flow.getJunction(argument))
      for (OpOperand *input : junction->inputs)
        if (auto next = input->get().getDefiningOp<CursorNextOp>())
          return guessElements(next, flow);
  Operation *branch = header->getTerminator();
  Operation *test = branch->getNumSuccessors() == 2 && branch->getNumOperands()
                        ? branch->getOperand(0).getDefiningOp()
                        : nullptr;
  if (isa_and_present<arith::CmpIOp, LLVM::ICmpOp>(test) &&
      isa<BlockArgument>(stripCasts(test->getOperand(0))))
    return guessRounds(test->getOperand(1), flow);
  return kRounds;
}

void Frequency::weighBlock(Block *block, Context context) {
  contexts[block] = context;
  for (Operation &op : *block) {
    ranks.try_emplace(&op, ranks.size());
    Context inner = context;
    if (isa<FoldOp, UpdateOp, LoopLikeOpInterface>(op)) {
      inner.cycle = &cycles.emplace_back(
          Cycle{context.cycle, &op.getRegion(0).front(), &op});
      auto counted = dyn_cast<scf::ForOp>(op);
      auto fold = dyn_cast<PathOpInterface>(op);
      inner.weight *= counted ? guessRounds(counted.getUpperBound(), flow)
                      : fold  ? guessElements(fold, flow)
                              : kRounds;
    } else if (isa<scf::IfOp, scf::IndexSwitchOp>(op)) {
      inner.weight /= 2;
    }
    inner.weight = std::min(inner.weight, kMostWeight);
    for (Region &region : op.getRegions())
      weighRegion(region, inner);
  }
}

void Frequency::weighRegion(Region &region, Context outer) {
  if (region.empty())
    return;
  if (region.hasOneBlock())
    return weighBlock(&region.front(), outer);

  CFGLoopInfo loops(dominance.getDomTree(&region));
  for (Block *block :
       llvm::ReversePostOrderTraversal<Block *>(&region.front())) {
    CFGLoop *loop = loops.getLoopFor(block);
    bool isHeader = loop && loop->getHeader() == block;
    CFGLoop *round = isHeader ? loop->getParentLoop() : loop;
    Context context = round ? contexts.at(round->getHeader()) : outer;
    SmallVector<Block *> ends;
    if (round)
      round->getLoopLatches(ends);
    else if (isa<scf::ExecuteRegionOp>(region.getParentOp()))
      ends.push_back(&region.back());
    if (!llvm::all_of(
            ends, [&](Block *end) { return dominance.dominates(block, end); }))
      context.weight /= 2;
    if (isHeader) {
      Block *before = loop->getLoopPredecessor();
      context.cycle = &cycles.emplace_back(
          Cycle{context.cycle, block, before ? &before->back() : nullptr});
      context.weight =
          std::min(context.weight * guessRounds(block, flow), kMostWeight);
    }
    weighBlock(block, context);
    for (Block *next : block->getSuccessors())
      if (contexts.contains(next) && !dominance.dominates(next, block))
        functions[outer.function].isCycle = true;
  }
  for (Block &block : region)
    if (!contexts.contains(&block))
      weighBlock(&block, {0, outer.cycle, outer.function});
}

/// Visits callers first. An edge that closes a cycle marks its target.
void Frequency::weighCalls(const Calls &calls) {
  DenseSet<Operation *> seen, active;
  SmallVector<std::pair<Operation *, size_t>> stack;
  auto enter = [&](Operation *function) {
    if (active.contains(function))
      functions[function].isCycle = true;
    if (function && seen.insert(function).second) {
      active.insert(function);
      stack.emplace_back(function, 0);
    }
  };
  for (FunctionOpInterface start : flow.getFunctions()) {
    for (enter(start); !stack.empty();) {
      auto [function, next] = stack.back();
      ArrayRef<Operation *> callers = calls.getCallers(function);
      if (next < callers.size()) {
        ++stack.back().second;
        enter(contexts.lookup(callers[next]->getBlock()).function);
        continue;
      }
      double total = 0;
      for (Operation *call : callers)
        total += contexts.contains(call->getBlock()) ? get(call) : 1;
      Function &summary = functions[function];
      summary.isCalledInCycle =
          llvm::any_of(callers, [&](Operation *call) { return repeats(call); });
      summary.calls = std::min(total > 0 ? total : 1, kMostWeight) *
                      (summary.isCycle ? kRounds : 1);
      active.erase(function);
      stack.pop_back();
    }
  }
}

Frequency::Frequency(const Flow &flow) : flow(flow) {
  for (FunctionOpInterface function : flow.getFunctions()) {
    functions.try_emplace(function);
    weighRegion(function.getFunctionBody(), {1, nullptr, function});
  }
  weighCalls(flow.getCalls());
  for (Cycle &cycle : cycles) {
    Function &function = functions[contexts.at(cycle.header).function];
    if (!cycle.parent && function.isCycle)
      cycle.parent = &function.whole;
  }
}

double Frequency::get(Block *block) const {
  const Context &context = contexts.at(block);
  return context.weight * functions.at(context.function).calls;
}

const Cycle *Frequency::getCycle(Operation *op) const {
  Context context = contexts.lookup(op->getBlock());
  if (context.cycle || !context.function)
    return context.cycle;
  const Function &function = functions.at(context.function);
  return function.isCycle ? &function.whole : nullptr;
}

bool Frequency::repeats(Operation *op) const {
  Operation *function = contexts.lookup(op->getBlock()).function;
  return getCycle(op) || (function && functions.at(function).isCalledInCycle);
}

SmallVector<Operation *> Frequency::getSweeps(Part *assoc) {
  SmallVector<Operation *> sweeps;
  for (Part *holder : assoc->getHolders()) {
    for (Value value : holder->values)
      if (isa_and_present<NewOp, RefNewOp>(value.getDefiningOp()))
        sweeps.push_back(value.getDefiningOp());
    for (Part::Visit visit : holder->visits)
      if (visit.getRest() == 0 &&
          isa<ClearOp, CopyOp, CursorFirstOp, CursorLastOp, FoldOp,
              InsertRangeOp, KeysOp, TakeOp, UpdateOp>(*visit.op))
        sweeps.push_back(visit.op);
  }
  return sweeps;
}

bool Frequency::isSweptOnce(Part *assoc) const {
  return !assoc->isInContainer &&
         llvm::none_of(getSweeps(assoc),
                       [&](Operation *op) { return repeats(op); });
}

bool Frequency::isCounter(Value position) const {
  constexpr size_t kMostValues = 12;
  SetVector<Value> values;
  values.insert(stripCasts(position));
  for (size_t next = 0; next < std::min(values.size(), kMostValues); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    if (const Junction *junction = flow.getJunction(value)) {
      for (OpOperand *input : junction->inputs)
        values.insert(stripCasts(input->get()));
    } else if (!op) {
      if (cast<BlockArgument>(value).getArgNumber() == 0 &&
          !flow.getSlot(value) &&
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
