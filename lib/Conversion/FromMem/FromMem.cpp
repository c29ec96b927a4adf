//===- FromMem.cpp - Drop the tokens --------------------------------------===//
//
// Replaces each `mem` op with the LLVM op that it stands for, and erases the
// tokens. After that, only the order of the ops says which state each one sees.
// So every function is first checked, and if need be repaired, to have its ops
// in an order that agrees with its tokens. Only then is any rewritten.
//
//===----------------------------------------------------------------------===//

#include "Decoding.h"

#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Dialect/Mem/Utils/TokenOrder.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Threading.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace memopt {
#define GEN_PASS_DEF_CONVERTMEMTOLLVM
#include "memopt/Conversion/FromMem/Passes.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;

static bool isOurs(Operation *op) {
  return isa_and_present<mem::MemDialect>(op->getDialect());
}

/// Whether `op` passes its tokens on, or makes one from others.
static bool onlyPassesTokens(Operation *op) {
  return isa<BranchOpInterface, RegionBranchOpInterface,
             RegionBranchTerminatorOpInterface, SelectLikeOpInterface>(op) ||
         op->hasTrait<OpTrait::ConstantLike>();
}

static LogicalResult checkDecodable(LLVM::LLVMFuncOp function) {
  WalkResult result = function.getBody().walk([](Operation *op) {
    if (auto opaque = dyn_cast<mem::OpaqueOp>(op)) {
      Operation *rebuilt = memopt::detail::rebuild(opaque);
      if (!rebuilt)
        return WalkResult::interrupt();
      rebuilt->destroy();
    }
    if (isOurs(op) ||
        (llvm::none_of(op->getOperands(), mem::isToken) &&
         llvm::none_of(op->getResults(), mem::isToken)) ||
        onlyPassesTokens(op))
      return WalkResult::advance();
    op->emitOpError("takes or makes a token, but is no op that can carry one");
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

static void eraseTokenOperands(Operation *op) {
  BitVector tokens(op->getNumOperands());
  for (OpOperand &use : op->getOpOperands())
    tokens[use.getOperandNumber()] = mem::isToken(use.get());
  if (tokens.none())
    return;
  if (auto sizes =
          op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")) {
    SmallVector<int32_t> left(sizes.asArrayRef());
    unsigned position = 0;
    for (int32_t &size : left)
      for (unsigned end = position + size; position < end; ++position)
        size -= tokens[position];
    op->setAttr("operandSegmentSizes",
                DenseI32ArrayAttr::get(op->getContext(), left));
  }
  op->eraseOperands(tokens);
}

/// Makes `op`, which is not ours, take and yield no tokens. Where it yielded
/// one, `placeholder` is used instead.
static void dropTokens(Operation *op, Value placeholder,
                       RewriterBase &rewriter) {
  if (!op->getNumSuccessors())
    eraseTokenOperands(op);
  if (llvm::none_of(op->getResults(), mem::isToken))
    return;
  SmallVector<Value> values =
      llvm::filter_to_vector(ValueRange(op->getResults()),
                             [](Value value) { return !mem::isToken(value); });
  ResultRange kept = op->getResults().take_front(0);
  rewriter.setInsertionPoint(op);
  if (op->getNumRegions())
    kept =
        moveToNewOp(rewriter, op, ValueRange(values).getTypes())->getResults();
  for (auto [from, to] : llvm::zip_equal(values, kept))
    from.replaceAllUsesWith(to);
  for (Value result : op->getResults())
    result.replaceAllUsesWith(placeholder);

  // The encoding gives an `scf.if` an else region to yield tokens from.
  auto conditional = dyn_cast_if_present<scf::IfOp>(op->getPrevNode());
  if (isa<scf::IfOp>(op) && values.empty() &&
      llvm::hasSingleElement(*conditional.elseBlock()))
    rewriter.eraseBlock(conditional.elseBlock());
  rewriter.eraseOp(op);
}

static void decode(LLVM::LLVMFuncOp function,
                   const FrozenRewritePatternSet &patterns) {
  EdgeOrderGuard keepOrder(function.getBody());
  mem::EntryOp entry = mem::getEntry(function);
  Value placeholder = entry.getTokens().back();
  function->walk([&](Region *region) {
    for (Block &block : *region)
      for (Value argument : block.getArguments())
        if (mem::isToken(argument))
          argument.replaceAllUsesWith(placeholder);
    eraseBlockArguments(*region, mem::isToken);
    if (!region->empty() && region != &function.getBody())
      region->front().eraseArguments(mem::isToken);
  });

  PatternRewriter rewriter(function.getContext());
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  function.getBody().walk([&](Operation *op) {
    if (!isOurs(op))
      return dropTokens(op, placeholder, rewriter);
    // An invoke goes together with its branch.
    if (isa<mem::EntryOp, mem::InvokeOp>(op))
      return;
    rewriter.setInsertionPoint(op);
    [[maybe_unused]] LogicalResult result =
        applicator.matchAndRewrite(op, rewriter);
    assert(succeeded(result) && "every op has a pattern");
  });
  rewriter.eraseOp(entry);
}

LogicalResult memopt::convertMemToLLVM(ModuleOp module) {
  MLIRContext *context = module.getContext();
  mem::PhaseTimer timer(context, "decode");
  SmallVector<LLVM::LLVMFuncOp> functions = mem::getEncodedFunctions(module);
  AliasQueries queries(module);
  // Every function is checked, so that the errors do not depend on timing.
  std::atomic<bool> isValid = true;
  parallelForEach(context, functions, [&](LLVM::LLVMFuncOp function) {
    if (failed(checkDecodable(function)) ||
        failed(mem::detail::repairStaleTokens(function, queries)))
      isValid = false;
  });
  if (!isValid)
    return failure();

  RewritePatternSet set(context);
  detail::populateDecodingPatterns(set);
  FrozenRewritePatternSet patterns(std::move(set));
  parallelForEach(context, functions, [&](LLVM::LLVMFuncOp function) {
    decode(function, patterns);
  });
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    function.walk([](LLVM::LoadOp load) {
      if (!load->getRawDictionaryAttrs().empty())
        load->removeDiscardableAttr(mem::detail::kOrdinaryAttr);
    });
  return success();
}

namespace {
struct ConvertMemToLLVMPass
    : memopt::ModulePass<
          memopt::impl::ConvertMemToLLVMBase<ConvertMemToLLVMPass>> {
  void runOnModule(ModuleOp module) override {
    if (failed(convertMemToLLVM(module)))
      signalPassFailure();
  }
};
} // namespace
