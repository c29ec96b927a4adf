//===- Flatten.cpp - From regions to plain blocks -------------------------===//
//
// Lowers folds, updates and the `scf` ops that carry collections to blocks and
// branches, with cursors for iteration. The passes that assign ownership and
// share lookups then need to know only one kind of control flow. Nothing here
// folds or erases an op, so every check survives.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace memopt::coll {

static bool hasCollType(Value value) {
  return isa<CollDialect>(value.getType().getDialect());
}

static bool touchesStorage(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), hasStorage) ||
         llvm::any_of(op->getResultTypes(), hasStorage);
}

//===----------------------------------------------------------------------===//
// Selects
//===----------------------------------------------------------------------===//

// `--canonicalize` splits selects off an `scf.if`. Apart, each would need both
// its operands alive, so they go back into one branch.

/// Returns an `scf.if` on the select's condition that is close before or after.
static scf::IfOp findSibling(arith::SelectOp select, bool before) {
  for (Operation *op = select;
       (op = before ? op->getPrevNode() : op->getNextNode());) {
    auto branch = dyn_cast<scf::IfOp>(op);
    Value condition = branch ? branch.getCondition() : Value();
    auto frozen = branch ? condition.getDefiningOp<LLVM::FreezeOp>() : nullptr;
    if (condition == select.getCondition() ||
        (frozen && frozen.getVal() == select.getCondition()))
      return branch;
    if (op->getNumRegions() || touchesStorage(op))
      break;
  }
  return nullptr;
}

static void lowerSelect(arith::SelectOp select, scf::IfOp sibling,
                        IRRewriter &rewriter) {
  if (sibling) {
    replaceAllUsesInRegionWith(select, select.getTrueValue(),
                               sibling.getThenRegion());
    replaceAllUsesInRegionWith(select, select.getFalseValue(),
                               sibling.getElseRegion());
  }
  if (select->use_empty())
    return rewriter.eraseOp(select);
  SmallVector<Type> types = {select.getType()};
  if (sibling)
    llvm::append_range(types, sibling.getResultTypes());
  rewriter.setInsertionPoint(sibling ? sibling : select.getOperation());
  // A select on poison gives poison, but a branch on it is undefined.
  Value condition =
      sibling ? sibling.getCondition()
              : freeze(rewriter, select.getLoc(), select.getCondition());
  auto branch = scf::IfOp::create(rewriter, select.getLoc(), types, condition);
  for (auto [number, region] : llvm::enumerate(branch->getRegions())) {
    if (sibling)
      region.takeBody(sibling->getRegion(number));
    if (region.empty()) {
      rewriter.createBlock(&region);
      scf::YieldOp::create(rewriter, select.getLoc());
    }
    Operation *yield = region.front().getTerminator();
    Value chosen = number == 0 ? select.getTrueValue() : select.getFalseValue();
    if (sibling && chosen.getDefiningOp() == sibling)
      chosen = yield->getOperand(cast<OpResult>(chosen).getResultNumber());
    yield->insertOperands(0, chosen);
  }
  rewriter.replaceOp(select, branch.getResult(0));
  if (sibling)
    rewriter.replaceOp(sibling, branch.getResults().drop_front());
}

static void lowerSelects(ModuleOp module, IRRewriter &rewriter) {
  SmallVector<arith::SelectOp> selects, rest;
  module.walk([&](arith::SelectOp select) {
    if (hasStorage(select.getType())) {
      selects.push_back(select);
    } else if (hasCollType(select)) {
      // It may become the key of a lookup that the program would not have run.
      rewriter.setInsertionPoint(select);
      select.getConditionMutable().set(
          freeze(rewriter, select.getLoc(), select.getCondition()));
    }
  });
  for (arith::SelectOp select : selects) {
    if (scf::IfOp sibling = findSibling(select, /*before=*/true))
      lowerSelect(select, sibling, rewriter);
    else
      rest.push_back(select);
  }
  for (arith::SelectOp select : llvm::reverse(rest))
    lowerSelect(select, findSibling(select, /*before=*/false), rewriter);
}

//===----------------------------------------------------------------------===//
// scf
//===----------------------------------------------------------------------===//

/// Upstream's pattern compares only 32 bits of the index.
static LogicalResult lowerIndexSwitch(scf::IndexSwitchOp op,
                                      PatternRewriter &rewriter) {
  Block *head = op->getBlock();
  Block *tail = rewriter.splitBlock(head, Block::iterator(op));
  SmallVector<Location> locations(op.getNumResults(), op.getLoc());
  Block *merge = rewriter.createBlock(tail, op.getResultTypes(), locations);
  cf::BranchOp::create(rewriter, op.getLoc(), tail);
  SmallVector<Block *> targets;
  for (Region &region : op->getRegions()) {
    targets.push_back(&region.front());
    Operation *yield = region.front().getTerminator();
    rewriter.setInsertionPoint(yield);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, merge,
                                              yield->getOperands());
    rewriter.inlineRegionBefore(region, merge);
  }
  rewriter.setInsertionPointToEnd(head);
  auto cases = llvm::map_to_vector(
      op.getCases(), [](int64_t value) { return APInt(64, value, true); });
  cf::SwitchOp::create(
      rewriter, op.getLoc(),
      arith::IndexCastOp::create(rewriter, op.getLoc(), rewriter.getI64Type(),
                                 op.getArg()),
      targets.front(), ValueRange(), cases, ArrayRef(targets).drop_front(),
      SmallVector<ValueRange>(cases.size()));
  rewriter.replaceOp(op, merge->getArguments());
  return success();
}

/// Upstream's drivers go forwards, and so split ever longer blocks, which takes
/// quadratic time and memory.
static LogicalResult lowerSCF(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  patterns.add(lowerIndexSwitch, /*benefit=*/2);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(module.getContext());

  auto lowerAll = [&](function_ref<bool(Operation *)> isChosen) {
    SmallVector<Operation *> ops;
    module.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
      if (isChosen(op))
        ops.push_back(op);
    });
    return llvm::all_of(ops, [&](Operation *op) {
      rewriter.setInsertionPoint(op);
      if (succeeded(applicator.matchAndRewrite(op, rewriter)))
        return true;
      op->emitOpError("cannot be lowered to blocks");
      return false;
    });
  };
  // Each of these becomes the next.
  return success(
      lowerAll(llvm::IsaPred<scf::ForallOp>) &&
      lowerAll(llvm::IsaPred<scf::ParallelOp>) &&
      lowerAll(llvm::IsaPred<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp,
                             scf::IndexSwitchOp, scf::WhileOp>));
}

//===----------------------------------------------------------------------===//
// Entry points
//===----------------------------------------------------------------------===//

static LogicalResult checkLowerable(Operation *op, ModuleOp module) {
  bool isOurs = isa_and_present<CollDialect>(op->getDialect());
  if (!isOurs && !touchesStorage(op))
    return success();
  Operation *parent = op->getParentOp();
  if (!isa<func::FuncOp, LLVM::LLVMFuncOp>(parent) ||
      parent->getParentOp() != module) {
    InFlightDiagnostic diag =
        op->emitOpError("can be lowered only in a 'func.func' or 'llvm.func' "
                        "of the top module, "
                        "and in 'scf' ops there");
    diag.attachNote(parent->getLoc()) << "it is in this op";
    return diag;
  }
  if (isOurs || isa<BranchOpInterface, func::CallOp, func::CallIndirectOp,
                    func::ReturnOp>(op))
    return success();
  return op->emitOpError(
      "takes or yields a collection, and it is not known who "
      "then owns that");
}

LogicalResult flatten(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  if (failed(expandOps(module)))
    return failure();
  lowerSelects(module, rewriter);
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<FoldOp, UpdateOp, DeleteOp>(op) ||
        (isa<ub::PoisonOp>(op) && hasCollType(op->getResult(0))))
      ops.push_back(op);
  });
  for (Operation *op : llvm::reverse(ops)) {
    rewriter.setInsertionPoint(op);
    if (isa<FoldOp, UpdateOp>(op))
      expandLoop(cast<PathOpInterface>(op), rewriter);
    else if (isa<DeleteOp>(op))
      rewriter.eraseOp(op);
    else
      rewriter.replaceOp(
          op, createZero(rewriter, op->getLoc(), op->getResult(0).getType()));
  }
  if (failed(lowerSCF(module)))
    return failure();

  WalkResult result = module.walk(
      [&](Operation *op) { return WalkResult(checkLowerable(op, module)); });
  // An `llvm.blockaddress` may name a block that nothing branches to.
  for (auto function : module.getOps<FunctionOpInterface>())
    if (llvm::any_of(function.getFunctionBody().getOps(),
                     [](Operation &op) {
                       return isa_and_present<CollDialect>(op.getDialect());
                     }) ||
        !getStorageValues(function).empty())
      (void)eraseUnreachableBlocks(rewriter, function->getRegions());
  return failure(result.wasInterrupted());
}

/// Puts a new block on an edge. A copy of `pad` starts it, if there is one.
static void splitEdge(BranchOpInterface branch, unsigned number,
                      LLVM::LandingpadOp pad) {
  Block *target = branch->getSuccessor(number);
  SuccessorOperands operands = branch.getSuccessorOperands(number);
  OpBuilder builder(branch.getContext());
  Block *middle = builder.createBlock(target);
  SmallVector<Value> values;
  for (BlockArgument argument :
       target->getArguments().take_front(operands.getProducedOperandCount()))
    values.push_back(
        middle->addArgument(argument.getType(), argument.getLoc()));
  llvm::append_range(values, operands.getForwardedOperands());
  if (pad)
    values.push_back(builder.clone(*pad)->getResult(0));
  cf::BranchOp::create(builder, branch.getLoc(), target, values);
  operands.getMutableForwardedOperands().clear();
  branch->setSuccessor(middle, number);
}

LogicalResult splitEdges(FunctionOpInterface function) {
  for (Block *block :
       llvm::to_vector(llvm::make_pointer_range(function.getFunctionBody()))) {
    auto pad = dyn_cast<LLVM::LandingpadOp>(block->front());
    bool isShared = !block->hasOneUse(), changed = false;
    for (BlockOperand *edge :
         llvm::to_vector(llvm::make_pointer_range(block->getUses()))) {
      Operation *terminator = edge->getOwner();
      auto branch = dyn_cast<BranchOpInterface>(terminator);
      if (!branch || isa<LLVM::IndirectBrOp>(terminator))
        return terminator->emitOpError(
            "cannot be in a function with collections, since no code can be "
            "put on its edges");
      unsigned number = edge->getOperandNumber();
      if (isa<cf::BranchOp, LLVM::BrOp>(terminator) ||
          (!isShared &&
           branch.getSuccessorOperands(number).getForwardedOperands().empty()))
        continue;
      splitEdge(branch, number, pad);
      changed = true;
    }
    if (pad && changed) {
      pad.replaceAllUsesWith(block->addArgument(pad.getType(), pad.getLoc()));
      pad.erase();
    }
  }
  return success();
}

} // namespace memopt::coll
