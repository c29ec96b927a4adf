//===- LoopGuards.cpp - A place before an scf.for that does run -----------===//

#include "FlowGraph.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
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

static std::optional<APInt> getBound(Value value) {
  // An index has at least 32 bits.
  APInt bound;
  if (value.getType().isIndex() && matchPattern(value, m_ConstantInt(&bound)) &&
      bound.isIntN(31))
    return bound;
  return memopt::mem::getConstantInt(value);
}

bool memopt::mem::detail::runsAtLeastOnce(Operation *op) {
  auto loop = cast<scf::ForOp>(op);
  std::optional<APInt> lower = getBound(loop.getLowerBound());
  std::optional<APInt> upper = getBound(loop.getUpperBound());
  if (lower && upper)
    return loop.getUnsignedCmp() ? lower->ult(*upper) : lower->slt(*upper);
  auto guard = dyn_cast<scf::IfOp>(loop->getParentOp());
  Operation *test = guard && loop->getBlock() == guard.thenBlock()
                        ? guard.getCondition().getDefiningOp()
                        : nullptr;
  if (!test)
    return false;
  OpBuilder builder(loop.getContext());
  OwningOpRef<Operation *> wanted = buildTest(builder, loop);
  return OperationEquivalence::isEquivalentTo(
      test, *wanted, OperationEquivalence::IgnoreLocations);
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
