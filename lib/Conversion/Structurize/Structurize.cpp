//===- Structurize.cpp - From branches to scf -----------------------------===//
//
// Decides whether a function can be structured, and then runs the steps of
// Structurize.h on it.
//
// Stock passes erase an `scf.while` that has no effects, even if it never ends.
// So each one that `mustprogress` does not cover is given an effect.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Conversion/Structurize/Passes.h"
#include "memopt/Dialect/Mem/Utils/TokenOrder.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// MLIR parses, prints and walks regions by recursion.
static constexpr unsigned kMaxDepth = 500;
/// Upstream's restructuring takes quadratic time.
static constexpr unsigned kMaxBlocks = 20000;

static bool isSupportedTerminator(Operation *op) {
  return isConditionalBranch(op) ||
         isa<LLVM::BrOp, LLVM::SwitchOp, LLVM::ReturnOp, LLVM::UnreachableOp,
             mem::BrOp, mem::ReturnOp, cf::BranchOp, cf::SwitchOp>(op);
}

/// Whether `op` has to do with tokens in a way that cannot be redone.
static bool hidesTokens(Operation *op) {
  if (llvm::none_of(op->getOperands(), mem::isToken) &&
      llvm::none_of(op->getResults(), mem::isToken))
    return false;
  for (Region *region = op->getParentRegion();
       !isa<LLVM::LLVMFuncOp>(region->getParentOp());
       region = region->getParentRegion())
    if (!isStructuredSCF(region->getParentOp()) || !region->hasOneBlock())
      return true;
  return !isStructuredSCF(op) && !op->hasTrait<OpTrait::IsTerminator>() &&
         !op->hasTrait<OpTrait::ConstantLike>() &&
         !isa<mem::TokenOpInterface, mem::EntryOp, SelectLikeOpInterface>(op);
}

static std::string describeObstacle(Operation *op, LLVM::LLVMFuncOp function) {
  if (isa<LLVM::InvokeOp, mem::InvokeOp>(op))
    return "it has an invoke";
  if (isa<LLVM::IndirectBrOp, LLVM::BlockTagOp>(op))
    return "it has an indirectbr, or takes the address of a label";
  if (isMustTailCall(op))
    return "it has a musttail call";
  // Such a slot might have to pass through a region, and LLVM forbids that.
  if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, mem::LifetimeStartOp,
          mem::LifetimeEndOp>(op) &&
      op->getOperand(0).getParentBlock() != &function.front())
    return "it marks the lifetime of a slot from outside its entry block";
  if (hidesTokens(op) ||
      (op->getParentOp() == function && op == &op->getBlock()->back() &&
       !isSupportedTerminator(op)))
    return ("it has a '" + op->getName().getStringRef() + "'").str();
  return {};
}

/// A block lies one region deeper than its dominator if control may get from
/// there to an exit without it.
static unsigned estimateDepth(Region &body) {
  DominanceInfo dominance;
  PostDominanceInfo postDominance;
  DenseMap<DominanceInfoNode *, unsigned> depths;
  unsigned deepest = 0;
  for (DominanceInfoNode *node :
       llvm::depth_first(dominance.getRootNode(&body)))
    if (DominanceInfoNode *above = node->getIDom()) {
      unsigned depth =
          depths.lookup(above) +
          !postDominance.postDominates(node->getBlock(), above->getBlock());
      deepest = std::max(deepest, depths[node] = depth);
    }
  return deepest;
}

/// Emits a remark if not.
static bool canStructurize(LLVM::LLVMFuncOp function) {
  auto refuse = [&](Location loc, const Twine &reason) {
    emitRemark(loc) << "'" << function.getName()
                    << "' is not structured: " << reason;
    return false;
  };
  WalkResult result = function.getBody().walk([&](Operation *op) {
    std::string reason = describeObstacle(op, function);
    return WalkResult(success(reason.empty() || refuse(op->getLoc(), reason)));
  });
  Region &body = function.getBody();
  if (result.wasInterrupted() || body.hasOneBlock())
    return !result.wasInterrupted();
  if (body.getBlocks().size() > kMaxBlocks)
    return refuse(function.getLoc(),
                  "it has more than " + Twine(kMaxBlocks) + " blocks");
  if (estimateDepth(body) > kMaxDepth)
    return refuse(function.getLoc(),
                  "it nests more than " + Twine(kMaxDepth) + " deep");
  return true;
}

/// Constants must not pass through regions: intrinsics and counted loops need
/// to see them. Spins are placed anew at the end.
static void hoistConstantsAndEraseSpins(LLVM::LLVMFuncOp function) {
  Block &entry = function.front();
  for (Block &block : llvm::drop_begin(function.getBody()))
    for (Operation &op : llvm::make_early_inc_range(block))
      if (op.hasTrait<OpTrait::ConstantLike>())
        op.moveBefore(&entry.back());
  function.walk([](Operation *op) {
    if (isa<mem::SpinOp>(op) ||
        (isa<LLVM::AssumeOp>(op) && op->hasAttr(kSpinAttr)))
      op->erase();
  });
}

static void keepEndlessLoops(LLVM::LLVMFuncOp function, Constants &constants) {
  if (mem::hasLLVMAttribute(function, "mustprogress"))
    return;
  mem::EntryOp entry = mem::getEntry(function);
  function.walk([&](scf::WhileOp loop) {
    auto hints = loop->getAttrOfType<LLVM::LoopAnnotationAttr>(kLoopAnnotation);
    if (hints && hints.getMustProgress() && hints.getMustProgress().getValue())
      return;
    OpBuilder builder(loop.getConditionOp());
    Location loc = loop.getConditionOp().getLoc();
    if (entry) {
      Value io = entry.getTokens().back();
      mem::SpinOp::create(builder, loc, io.getType(), io);
    } else {
      LLVM::AssumeOp::create(builder, loc, constants.getBool(true))
          ->setDiscardableAttr(kSpinAttr, builder.getUnitAttr());
    }
  });
}

static LogicalResult removeBranches(LLVM::LLVMFuncOp function,
                                    Constants &constants) {
  Region &body = function.getBody();
  if (body.hasOneBlock())
    return success();
  HintsByHeader hints = takeLoopHints(body);
  // Upstream merges only exits whose attributes are equal.
  for (Block &block : body)
    if (!block.getNumSuccessors())
      block.back().setDiscardableAttrs(ArrayRef<NamedAttribute>());
  mem::mergeReturns(function);
  closeDeadEnds(function, constants);
  SmallVector<Region *> regions =
      structurizeSimpleLoops(body, hints, constants);
  regions.push_back(&body);
  for (Region *region : regions)
    if (failed(structurizeBranches(*region, hints, constants)))
      return failure();
  assert(body.hasOneBlock() && "a function with one exit keeps no branch");
  return success();
}

static void eraseEmptyElseRegions(LLVM::LLVMFuncOp function) {
  function.walk([](scf::IfOp op) {
    if (!op.getNumResults() && op.elseBlock() &&
        llvm::hasSingleElement(*op.elseBlock()))
      op.elseBlock()->erase();
  });
}

LogicalResult mem::structurize(LLVM::LLVMFuncOp function,
                               const AliasQueries &queries) {
  bool hasRegions = llvm::any_of(
      function.front(), [](Operation &op) { return isStructuredSCF(&op); });
  if ((function.getBody().hasOneBlock() && !hasRegions) ||
      !canStructurize(function))
    return success();
  bool isEncoded = getEntry(function) != nullptr;
  if (isEncoded && failed(repairStaleTokens(function, queries)))
    return failure();

  IRRewriter rewriter(function.getContext());
  (void)eraseUnreachableBlocks(rewriter, function.getBody());
  TokenMask returned = isEncoded ? detachTokens(function) : 0;
  hoistConstantsAndEraseSpins(function);
  Constants constants(function);
  if (failed(removeBranches(function, constants)))
    return failure();
  narrowRegions(function);
  raiseCountedLoops(function, constants);
  keepEndlessLoops(function, constants);
  eraseEmptyElseRegions(function);
  for (Operation &op : llvm::make_early_inc_range(function.front()))
    if (op.hasTrait<OpTrait::ConstantLike>() && op.use_empty())
      op.erase();
  if (isEncoded)
    attachTokens(function, returned);
  return success();
}
