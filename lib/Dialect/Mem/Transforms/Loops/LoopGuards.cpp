//===- LoopGuards.cpp - A place before an scf.for that does run -----------===//

#include "LoopGuards.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// The LLVM dialect has no index type, and a function may have no other.
static Operation *buildTest(OpBuilder &builder, scf::ForOp loop) {
  Value lower = loop.getLowerBound(), upper = loop.getUpperBound();
  if (lower.getType().isIndex() || !loop->getParentOfType<LLVM::LLVMFuncOp>())
    return arith::CmpIOp::create(builder, loop.getLoc(),
                                 loop.getUnsignedCmp()
                                     ? arith::CmpIPredicate::ult
                                     : arith::CmpIPredicate::slt,
                                 lower, upper);
  return LLVM::ICmpOp::create(builder, loop.getLoc(),
                              loop.getUnsignedCmp() ? LLVM::ICmpPredicate::ult
                                                    : LLVM::ICmpPredicate::slt,
                              lower, upper);
}

/// An `if` with the results of `loop`, whose two blocks are empty.
static Operation *buildGuard(OpBuilder &builder, Operation *loop) {
  if (auto counted = dyn_cast<scf::ForOp>(loop))
    return scf::IfOp::create(builder, loop->getLoc(), loop->getResultTypes(),
                             buildTest(builder, counted)->getResult(0),
                             /*addThenBlock=*/true, /*addElseBlock=*/true);
  auto [set, operands] = getEntryCondition(loop);
  return affine::AffineIfOp::create(builder, loop->getLoc(),
                                    loop->getResultTypes(), set, operands,
                                    /*withElseRegion=*/true);
}

LoopGuards::LoopGuards(FunctionOpInterface function) {
  function.walk([&](Operation *loop) {
    if (!isCountedLoop(loop) || runsAtLeastOnce(loop))
      return;
    OpBuilder builder(loop);
    Operation *guard = buildGuard(builder, loop);
    loop->replaceAllUsesWith(guard);
    OperationName yield = loop->getRegion(0).front().back().getName();
    ValueRange initial = loop->getOperands().take_back(loop->getNumResults());
    for (auto [region, values] :
         llvm::zip_equal(guard->getRegions(),
                         std::array{ValueRange(loop->getResults()), initial})) {
      region.front().clear();
      builder.setInsertionPointToEnd(&region.front());
      builder.create(loop->getLoc(), yield.getIdentifier(), values);
    }
    loop->moveBefore(&guard->getRegion(0).front().front());
    guards.push_back(&guard->getRegion(0).front());
  });
}

LoopGuards::~LoopGuards() {
  for (Block *body : guards) {
    Operation *guard = body->getParentOp(), *loop = &body->front();
    if (!isCountedLoop(loop) || loop->getNextNode() != &body->back())
      continue;
    ValueRange results = body->back().getOperands();
    ValueRange initial = loop->getOperands().take_back(loop->getNumResults());
    bool isSame = llvm::all_of_zip(
        results, guard->getRegion(1).front().back().getOperands(),
        [&](Value ran, Value other) {
          return ran.getDefiningOp() == loop &&
                 initial[cast<OpResult>(ran).getResultNumber()] == other;
        });
    if (!isSame)
      continue;
    Operation *test =
        isa<scf::IfOp>(guard) ? guard->getOperand(0).getDefiningOp() : nullptr;
    loop->moveBefore(guard);
    guard->replaceAllUsesWith(results);
    guard->erase();
    if (test)
      test->erase();
  }
}
