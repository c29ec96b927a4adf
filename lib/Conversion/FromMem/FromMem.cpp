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
#define GEN_PASS_DEF_CONVERTFROMMEM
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

/// Checks that `element` is only an address, and that its ops can be rebuilt.
static LogicalResult checkUses(mem::ElementOp element) {
  for (OpOperand &use : element->getUses()) {
    Operation *user = use.getOwner();
    if (!isa<mem::LoadOp, mem::StoreOp>(user) ||
        use.getOperandNumber() != (isa<mem::StoreOp>(user) ? 1 : 0))
      return user->emitOpError(
          "uses a 'mem.element', but not as the address of a load or store");
    Operation *rebuilt = memopt::detail::rebuild(user, element);
    if (!rebuilt)
      return failure();
    LogicalResult isValid = success();
    if (!isa<MemoryModelOpInterface>(rebuilt))
      isValid = element.emitOpError("stands for '")
                << rebuilt->getName() << "', which has no memory model";
    rebuilt->destroy();
    if (failed(isValid))
      return failure();
  }
  return success();
}

static LogicalResult checkDecodable(FunctionOpInterface function) {
  WalkResult result = function.getFunctionBody().walk([](Operation *op) {
    if (auto opaque = dyn_cast<mem::OpaqueOp>(op)) {
      Operation *rebuilt = memopt::detail::rebuild(opaque);
      if (!rebuilt)
        return WalkResult::interrupt();
      rebuilt->destroy();
    }
    if (auto element = dyn_cast<mem::ElementOp>(op);
        element && failed(checkUses(element)))
      return WalkResult::interrupt();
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
  if (tokens.any())
    eraseOperands(op, tokens);
}

/// Makes `op`, which is not ours, take and yield no tokens. Where it yielded
/// one, `placeholder` is used instead.
static void dropTokens(Operation *op, Value placeholder,
                       RewriterBase &rewriter) {
  bool keepsElse =
      isIfElse(op) && op->removeDiscardableAttr(mem::detail::kEmptyElseAttr);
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
  if (isIfElse(op) && values.empty() && !keepsElse) {
    Block *otherwise = &op->getPrevNode()->getRegion(1).front();
    if (llvm::hasSingleElement(*otherwise))
      rewriter.eraseBlock(otherwise);
  }
  rewriter.eraseOp(op);
}

static void decode(FunctionOpInterface function,
                   const FrozenRewritePatternSet &patterns) {
  EdgeOrderGuard keepOrder(function.getFunctionBody());
  Value placeholder = mem::getEntry(function).getTokens().back();
  function->walk([&](Region *region) {
    for (Block &block : *region)
      for (Value argument : block.getArguments())
        if (mem::isToken(argument))
          argument.replaceAllUsesWith(placeholder);
    eraseBlockArguments(*region, mem::isToken);
    if (!region->empty() && region != &function.getFunctionBody())
      region->front().eraseArguments(mem::isToken);
  });

  PatternRewriter rewriter(function.getContext());
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  SmallVector<Operation *> unused;
  function.getFunctionBody().walk([&](Operation *op) {
    if (!isOurs(op))
      return dropTokens(op, placeholder, rewriter);
    if (isa<mem::EntryOp, mem::ElementOp>(op))
      return unused.push_back(op);
    // An invoke goes together with its branch, and a yield with its wrap.
    if (isa<mem::InvokeOp, mem::YieldOp>(op))
      return;
    rewriter.setInsertionPoint(op);
    if (mem::ElementOp element = mem::getElement(op)) {
      Operation *rebuilt =
          rewriter.insert(memopt::detail::rebuild(op, element));
      return mem::replaceTokenOp(rewriter, cast<mem::TokenOpInterface>(op),
                                 rebuilt->getResults());
    }
    [[maybe_unused]] LogicalResult result =
        applicator.matchAndRewrite(op, rewriter);
    assert(succeeded(result) && "every op has a pattern");
  });
  for (Operation *op : unused)
    rewriter.eraseOp(op);
}

LogicalResult memopt::convertMemToLLVM(ModuleOp module) {
  MLIRContext *context = module.getContext();
  mem::PhaseTimer timer(context, "decode");
  SmallVector<FunctionOpInterface> functions = mem::getEncodedFunctions(module);
  AliasQueries queries(module);
  // Every function is checked, so that the errors do not depend on timing.
  std::atomic<bool> isValid = true;
  parallelForEach(context, functions, [&](FunctionOpInterface function) {
    if (failed(checkDecodable(function)) ||
        failed(mem::detail::repairStaleTokens(function, queries)))
      isValid = false;
  });
  if (!isValid)
    return failure();

  RewritePatternSet set(context);
  detail::populateDecodingPatterns(set);
  FrozenRewritePatternSet patterns(std::move(set));
  auto all = llvm::to_vector(module.getOps<FunctionOpInterface>());
  parallelForEach(context, all, [&](FunctionOpInterface function) {
    if (mem::getEntry(function))
      decode(function, patterns);
    function.walk([](LLVM::LoadOp load) {
      if (!load->getRawDictionaryAttrs().empty())
        load->removeDiscardableAttr(mem::detail::kOrdinaryAttr);
    });
  });
  return success();
}

namespace {
template <typename PassBase>
struct DecodingPass : HostOrDevicePass<PassBase> {
  void runOnModule(ModuleOp module) override {
    if (failed(convertMemToLLVM(module)))
      this->signalPassFailure();
  }
};

struct ConvertFromMemPass
    : DecodingPass<memopt::impl::ConvertFromMemBase<ConvertFromMemPass>> {};

struct ConvertMemToLLVMPass
    : DecodingPass<memopt::impl::ConvertMemToLLVMBase<ConvertMemToLLVMPass>> {};
} // namespace
