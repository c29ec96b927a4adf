//===- MemVerifiers.cpp - What makes mem IR valid -------------------------===//
//
// A use of a stale token, one that a writer has already consumed, is valid
// here, because stock passes make such uses. The conversion back to the LLVM
// dialect repairs or reports them.
//
//===----------------------------------------------------------------------===//

#include "OpParts.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace memopt::mem;
namespace parts = memopt::mem::detail;

LogicalResult StateType::verify(function_ref<InFlightDiagnostic()> emitError,
                                unsigned partition) {
  if (partition < kMaxPartitions)
    return success();
  return emitError() << "partition " << partition << " is above the limit of "
                     << kMaxPartitions - 1;
}

LogicalResult parts::verifyTokens(Operation *op) {
  auto threaded = cast<TokenOpInterface>(op);
  if (llvm::any_of(threaded.getValueOperands(), isToken) ||
      llvm::any_of(threaded.getValueResults(), isToken))
    return op->emitOpError("must list its tokens after its other values");

  OperandRange tokens = threaded.getAllTokens();
  ResultRange produced = threaded.getProducedTokens();
  if (produced.size() > tokens.size() ||
      !llvm::equal(threaded.getConsumedTokens().getTypes(),
                   produced.getTypes()))
    return op->emitOpError("produces the tokens (")
           << produced.getTypes() << "), but its last operands differ";

  TokenMask seen = 0;
  for (Value token : tokens) {
    TokenMask bit = TokenMask(1) << getTokenIndex(token);
    if (seen & bit)
      return op->emitOpError("takes two tokens of type ") << token.getType();
    seen |= bit;
  }
  if (seen >> kIOIndex && !op->hasTrait<OpTrait::IsTerminator>() &&
      (!threaded.takesIO() || produced.empty()))
    return op->emitOpError("must consume the I/O token, as its last operand");
  if (seen >> kIOIndex && !threaded.takesIO())
    return op->emitOpError("must take the I/O token as its last operand");

  auto function = op->getParentOfType<FunctionOpInterface>();
  EntryOp entry = function ? getEntry(function) : nullptr;
  if (!entry)
    return op->emitOpError("must be in a function that has a 'mem.entry'");
  if (unsigned needed = llvm::bit_width(seen << 1);
      needed > entry->getNumResults())
    return op->emitOpError("uses partition ")
           << needed - 2 << ", which 'mem.entry' does not list";
  return success();
}

LogicalResult parts::verifyWriter(TokenOpInterface op) {
  if (op.getProducedTokens().empty())
    return op.emitOpError("must write at least one state");
  if (!isa<MemcpyOp, MemmoveOp>(op) && !op.getReadTokens().empty())
    return op.emitOpError("must write every state that it takes");
  return success();
}

LogicalResult EntryOp::verify() {
  size_t count = getPartitions().size();
  bool inOrder = getNumResults() == count + 1;
  for (auto [index, token] : llvm::enumerate(getTokens()))
    inOrder &= getTokenIndex(token) == (index < count ? index : kIOIndex);
  if (!inOrder)
    return emitOpError("must yield the state of each of its ")
           << count << " partitions in order, then the I/O token";

  Region &body = *(*this)->getParentRegion();
  if (!isa<FunctionOpInterface>(body.getParentOp()) &&
      !body.getParentOp()->getParentOfType<WrapOp>())
    return emitOpError(
        "must start a function, or a region within a 'mem.wrap'");
  if (getEntry(body) != *this)
    return emitOpError("must stand once in a function, in its entry block");

  WalkResult result = body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<WrapOp>(op))
      return WalkResult::skip();
    // Later ops are not verified yet, and only valid ones can be asked for
    // their effects.
    bool asksOperands =
        isa<MemoryModelOpInterface, ViewLikeOpInterface>(op) ||
        (isa<MemoryEffectOpInterface>(op) &&
         !op->hasTrait<OpTrait::AlwaysSpeculatableImplTrait>() &&
         !isa<MemDialect>(op->getDialect()));
    if (asksOperands &&
        failed(op->getNumRegions() ? mlir::verify(op)
                                   : op->getName().verifyInvariants(op)))
      return WalkResult::interrupt();
    if (!needsTokens(op))
      return WalkResult::advance();
    op->emitOpError("needs tokens in an encoded function").attachNote(getLoc())
        << "encoded by this 'mem.entry'";
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

LogicalResult ElementOp::verify() {
  MemRefType type = getBuffer().getType();
  AffineMap map = getUse().map;
  size_t count = getIndices().size();
  if (map && map.getNumInputs() != count)
    return emitOpError("has ")
           << count << " indices, but its map takes " << map.getNumInputs();
  if (std::cmp_not_equal(map ? map.getNumResults() : count, type.getRank()))
    return emitOpError("must name a position in each dimension of ") << type;
  if (getValueType() != type.getElementType() &&
      !isa<VectorType>(getValueType()))
    return emitOpError("must name an element of ") << type << ", or a vector";
  return success();
}

LogicalResult WrapOp::verifyRegions() {
  auto yield = dyn_cast<YieldOp>(getBody()->back());
  if (!yield ||
      !llvm::equal(yield.getOperandTypes(), getValueResults().getTypes()))
    return emitOpError("must end in a 'mem.yield' of its results");
  return success();
}

LogicalResult ReturnOp::verify() {
  ArrayRef<Type> expected =
      cast<LLVM::LLVMFuncOp>((*this)->getParentOp()).getResultTypes();
  if (llvm::equal(getValueOperands().getTypes(), expected))
    return success();
  return emitOpError("returns (")
         << getValueOperands().getTypes() << "), but the function returns ("
         << expected << ")";
}

LogicalResult ResumeOp::verify() {
  if (getValueOperands().size() != 1)
    return emitOpError("must take one exception value");
  return success();
}

/// The number of operands that belong to operand bundles.
static int64_t countBundleOperands(Operation *call) {
  int64_t count = 0;
  if (auto sizes = call->getAttrOfType<DenseI32ArrayAttr>("op_bundle_sizes"))
    for (int32_t size : sizes.asArrayRef())
      count += static_cast<uint32_t>(size);
  return count;
}

static LogicalResult verifyCall(TokenOpInterface op, bool isDirect) {
  if (op.getValueResults().size() > 1)
    return op.emitOpError("must have at most one result beside its tokens");
  OperandRange operands = op.getValueOperands();
  int64_t remaining = std::ssize(operands) - countBundleOperands(op);
  if (remaining < 0)
    return op.emitOpError("has fewer operands than its bundles need");
  if (!isDirect &&
      (!remaining || !isa<LLVM::LLVMPointerType>(operands[0].getType())))
    return op.emitOpError("must name a callee, or take a pointer to one first");
  return success();
}

LogicalResult parts::verifyCallee(TokenOpInterface op, FlatSymbolRefAttr callee,
                                  SymbolTableCollection &symbols) {
  if (!callee)
    return success();
  Operation *target = symbols.lookupNearestSymbolFrom(op, callee);
  if (isa_and_present<LLVM::AliasOp, LLVM::IFuncOp>(target))
    return success();
  auto function = dyn_cast_if_present<LLVM::LLVMFuncOp>(target);
  if (!function)
    return op.emitOpError("calls ") << callee << ", which is no 'llvm.func'";

  OperandRange arguments =
      op.getValueOperands().drop_back(countBundleOperands(op));
  if (function.isVarArg())
    arguments = arguments.take_front(function.getNumArguments());
  if (llvm::equal(arguments.getTypes(), function.getArgumentTypes()) &&
      llvm::equal(op.getValueResults().getTypes(), function.getResultTypes()))
    return success();
  InFlightDiagnostic diag = op.emitOpError("does not match its callee's type ")
                            << function.getFunctionType();
  diag.attachNote(function.getLoc()) << "declared here";
  return diag;
}

LogicalResult CallOp::verify() {
  return verifyCall(*this, getCallee().has_value());
}

LogicalResult InvokeOp::verify() {
  if (!isa_and_present<InvokeBrOp>((*this)->getNextNode()))
    return emitOpError("must be followed at once by 'mem.invoke_br'");
  return verifyCall(*this, getCallee().has_value());
}

LogicalResult InvokeBrOp::verify() {
  if (!isa_and_present<InvokeOp>((*this)->getPrevNode()))
    return emitOpError("must follow a 'mem.invoke' at once");
  return success();
}

LogicalResult AllocOp::verify() {
  if (!getCallee() || getValueOperands().empty() ||
      getValueResults().size() != 1 ||
      !isa<LLVM::LLVMPointerType>(getResult(0).getType()))
    return emitOpError(
        "must name an allocator, take a size and yield a pointer");
  return failure(failed(verifyCall(*this, /*isDirect=*/true)) ||
                 failed(parts::verifyWriter(*this)));
}

LogicalResult FreeOp::verify() {
  if (!getCallee() || !getValueResults().empty() ||
      getValueOperands().size() != 1 ||
      !isa<LLVM::LLVMPointerType>(getOperand(0).getType()))
    return emitOpError(
        "must name a function, take a pointer and yield no value");
  return failure(failed(verifyCall(*this, /*isDirect=*/true)) ||
                 failed(parts::verifyWriter(*this)));
}
