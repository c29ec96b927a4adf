//===- LoopGuards.cpp - A place before an scf.for that does run -----------===//

#include "LoopGuards.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// The LLVM dialect has no index type, and a function may have no other.
static Operation *buildTest(OpBuilder &builder, scf::ForOp loop) {
  Value lower = loop.getLowerBound(), upper = loop.getUpperBound();
  if (lower.getType().isIndex())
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

LoopGuards::LoopGuards(LLVM::LLVMFuncOp function) {
  function.walk([&](scf::ForOp loop) {
    if (runsAtLeastOnce(loop))
      return;
    OpBuilder builder(loop);
    Location loc = loop.getLoc();
    Operation *test = buildTest(builder, loop);
    auto guard = scf::IfOp::create(builder, loc, loop.getResultTypes(),
                                   test->getResult(0),
                                   /*addThenBlock=*/true,
                                   /*addElseBlock=*/true);
    loop->replaceAllUsesWith(guard);
    loop->moveBefore(guard.thenBlock(), guard.thenBlock()->end());
    builder.setInsertionPointAfter(loop);
    scf::YieldOp::create(builder, loc, loop.getResults());
    builder.setInsertionPointToEnd(guard.elseBlock());
    scf::YieldOp::create(builder, loc, loop.getInitArgs());
    tests.push_back(test);
  });
}

LoopGuards::~LoopGuards() {
  for (Operation *test : tests) {
    auto guard = cast<scf::IfOp>(*test->user_begin());
    auto loop = dyn_cast<scf::ForOp>(guard.thenBlock()->front());
    if (!loop || loop->getNextNode() != guard.thenYield())
      continue;
    ValueRange results = guard.thenYield().getOperands();
    bool isSame = llvm::all_of_zip(
        results, guard.elseYield().getOperands(), [&](Value ran, Value other) {
          return ran.getDefiningOp() == loop &&
                 loop.getTiedLoopInit(cast<OpResult>(ran))->get() == other;
        });
    if (!isSame)
      continue;
    loop->moveBefore(guard);
    guard->replaceAllUsesWith(results);
    guard.erase();
    test->erase();
  }
}
