//===- ForeignOps.cpp - Encode the ops of other dialects ------------------===//
//
// A load or a store is split into its address and its access, so that the
// passes see the same `mem.load` and `mem.store` as for a pointer:
//
//     %x = affine.load %m[%i + 1]      %p = mem.element "affine.load" %m[%i]
//                                      %x = mem.load %p reads(%s)
//
// Any other op stays as it is, within a `mem.wrap`.
//
//===----------------------------------------------------------------------===//

#include "Encoding.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using namespace memopt;

bool memopt::detail::canPassTokens(Operation *op) {
  return isStructured(op) && llvm::all_of(op->getRegions(), [](Region &region) {
           return region.empty() || region.hasOneBlock();
         });
}

void memopt::detail::forEachThreadedOp(Region &body,
                                       function_ref<void(Operation *)> visit) {
  for (Block &block : body)
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (op.getNumRegions() && canPassTokens(&op))
        for (Region &region : op.getRegions())
          forEachThreadedOp(region, visit);
      visit(&op);
    }
}

/// Whether a verifier may ask where `op` is, or what defines its results. Those
/// of the ops with a model do not, but an affine op looks through a `dim` at
/// an allocation.
static bool mayMindWrapping(Operation *op) {
  if (isa<CallOpInterface>(op))
    return false;
  if (op->getNumRegions() && !isa<LoopLikeOpInterface>(op))
    return !getMemoryModel(op).onlyAccesses();
  if (!op->getNumRegions() && !isa<MemoryModelOpInterface>(op))
    return true;
  return !isa<FunctionOpInterface>(op->getParentOp()) &&
         llvm::any_of(op->getUsers(), [](Operation *user) {
           return isa<ShapedDimOpInterface, CastOpInterface>(user) &&
                  isBuffer(user->getOperand(0));
         });
}

void memopt::detail::planWrappedOps(EncodingPlan &plan) {
  auto &uses = plan.partitions.uses;
  // For each op with regions, the tokens of the ops in them.
  DenseMap<Operation *, TokenUse> held;
  auto addTo = [](TokenUse &sum, TokenUse part) {
    sum.writes |= part.writes;
    sum.reads = (sum.reads | part.reads) & ~sum.writes;
    sum.writeOnly = 0;
  };
  plan.function.getFunctionBody().walk([&](Operation *op) {
    auto own = uses.find(op), inner = held.find(op);
    bool spins = plan.spins.contains(op);
    if (own == uses.end() && inner == held.end() && !spins)
      return;
    TokenUse use = own == uses.end() ? TokenUse() : own->second;
    if (inner != held.end()) {
      addTo(use, inner->second);
      if (!canPassTokens(op))
        uses[op] = use;
    }
    if (mem::isForeign(op) && uses.contains(op))
      plan.needsCheck |= mayMindWrapping(op);
    if (spins)
      use.writes |= mem::bit(mem::kIOIndex);
    if (op->getParentOp() != plan.function)
      addTo(held[op->getParentOp()], use);
  });
}

bool memopt::detail::deservesOwnTokens(Region &region) {
  Operation *owner = region.getParentOp();
  bool holdsCode = isa<LoopLikeOpInterface>(owner) ||
                   owner->hasTrait<OpTrait::AutomaticAllocationScope>() ||
                   owner->getName().getStringRef() == "omp.loop_nest";
  if (!holdsCode || canPassTokens(owner) || !region.hasOneBlock() ||
      !region.front().mightHaveTerminator())
    return false;
  bool hasAccess = false;
  forEachThreadedOp(region, [&](Operation *op) {
    hasAccess |= isa<LLVM::LoadOp, LLVM::StoreOp>(op) ||
                 (mem::isForeign(op) && !op->getNumRegions() &&
                  getMemoryModel(op).isLoadOrStore());
  });
  return hasAccess;
}

/// The address of the load or store `op`. It is null if the op is more than its
/// model says, or its operands are not as a `mem.element` needs them.
static Value buildElement(OpBuilder &builder, Operation *op,
                          const MemoryModel &model) {
  const BufferUse &use = model.uses[0];
  if (op->getNumRegions() || op->getNumResults() != (model.value ? 0 : 1) ||
      !isa<MemRefType>(use.buffer.getType()) ||
      !llvm::all_of(use.indices.getTypes(), llvm::IsaPred<IndexType>))
    return {};

  SmallVector<int32_t> positions;
  BitVector taken(op->getNumOperands());
  auto take = [&](unsigned position) {
    positions.push_back(position);
    taken.set(position);
  };
  auto find = [&](Value value) {
    for (OpOperand &operand : op->getOpOperands())
      if (operand.get() == value && !taken[operand.getOperandNumber()])
        return take(operand.getOperandNumber()), true;
    return false;
  };
  if (model.value)
    take(model.value->getOperandNumber());
  if (!find(use.buffer) || !llvm::all_of(use.indices, find))
    return {};
  SmallVector<Value> others;
  for (OpOperand &operand : op->getOpOperands())
    if (!taken[operand.getOperandNumber()]) {
      others.push_back(operand.get());
      take(operand.getOperandNumber());
    }

  return mem::ElementOp::create(
      builder, op->getLoc(), builder.getType<LLVM::LLVMPointerType>(),
      use.buffer, use.indices, others, TypeAttr::get(use.type),
      use.map ? AffineMapAttr::get(use.map) : nullptr,
      use.coverage == BufferUse::Coverage::Beyond ? builder.getUnitAttr()
                                                  : nullptr,
      op->getName().getIdentifier(), op->getPropertiesAsAttribute(),
      llvm::is_sorted(positions) ? nullptr
                                 : builder.getDenseI32ArrayAttr(positions));
}

void memopt::detail::encodeForeign(RewriterBase &rewriter, Operation *op,
                                   TokenUse use, mem::EntryOp entry) {
  MemoryModel model = getMemoryModel(op);
  bool isPlain = model.isLoadOrStore() &&
                 !(use.writes & mem::bit(mem::kIOIndex)) &&
                 (model.value ? use.writes && !use.reads : !use.writes);
  Value address = isPlain ? buildElement(rewriter, op, model) : nullptr;

  OperationState state(op->getLoc(), !address ? mem::WrapOp::getOperationName()
                                     : model.value
                                         ? mem::StoreOp::getOperationName()
                                         : mem::LoadOp::getOperationName());
  if (address) {
    if (model.value)
      state.addOperands(model.value->get());
    state.addOperands(address);
    if (!op->getRawDictionaryAttrs().empty())
      state.addAttribute(mem::kOriginalAttributes, op->getRawDictionaryAttrs());
  } else {
    state.addRegion()->emplaceBlock();
    if (use.writeOnly)
      state.addAttribute("write_only", getWriteOnlyAttr(op->getContext(), use));
  }
  state.addTypes(op->getResultTypes());
  addTokens(state, use, entry);
  Operation *encoded = rewriter.create(state);
  op->replaceAllUsesWith(encoded->getResults().take_front(op->getNumResults()));
  if (address)
    return rewriter.eraseOp(op);

  Block *body = &encoded->getRegion(0).front();
  op->moveBefore(body, body->end());
  rewriter.setInsertionPointToEnd(body);
  mem::YieldOp::create(rewriter, op->getLoc(), op->getResults());
}
