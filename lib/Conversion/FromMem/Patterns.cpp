//===- Patterns.cpp - Decode one op ---------------------------------------===//

#include "Decoding.h"

using namespace mlir;
using namespace memopt;

/// All attributes of `op`. Unlike `getAttrs`, this interns no dictionary.
static NamedAttrList listAttributes(Operation *op) {
  NamedAttrList attributes(op->getRawDictionaryAttrs());
  if (op->getPropertiesStorageSize())
    op->getName().populateInherentAttrs(op, attributes);
  return attributes;
}

/// Likewise, this interns only a dictionary of the discardable attributes.
static Operation *createDecoded(PatternRewriter &rewriter,
                                OperationState &state) {
  NamedAttrList attributes = std::exchange(state.attributes, {});
  Operation *op = rewriter.create(state);
  op->setAttrs(attributes.getAttrs());
  return op;
}

/// Starts an op called `name` with the operands, results and attributes of
/// `op`.
static OperationState describeWithoutTokens(mem::TokenOpInterface op,
                                            StringRef name) {
  return {op.getLoc(), name, op.getValueOperands(),
          op.getValueResults().getTypes(), listAttributes(op).getAttrs()};
}

/// Fixes the attributes of a call, and returns the number of bundle operands.
static int32_t completeCall(OperationState &state) {
  state.attributes.erase("write_only");
  auto sizes = cast_if_present<DenseI32ArrayAttr>(
      state.attributes.get("op_bundle_sizes"));
  if (sizes)
    return llvm::sum_of(sizes.asArrayRef());
  state.addAttribute("op_bundle_sizes",
                     DenseI32ArrayAttr::get(state.getContext(), {}));
  return 0;
}

template <typename SourceOp, typename TargetOp>
static LogicalResult decodeAs(SourceOp op, PatternRewriter &rewriter) {
  OperationState state =
      describeWithoutTokens(op, TargetOp::getOperationName());
  if (llvm::is_one_of<TargetOp, LLVM::MemcpyOp, LLVM::MemmoveOp,
                      LLVM::MemsetOp>())
    state.addAttribute("isVolatile", rewriter.getBoolAttr(false));
  if (std::is_same_v<TargetOp, LLVM::CallOp>) {
    int32_t bundled = completeCall(state);
    int32_t arguments = state.operands.size() - bundled;
    state.addAttribute("operandSegmentSizes",
                       rewriter.getDenseI32ArrayAttr({arguments, bundled}));
  }
  mem::replaceTokenOp(rewriter, op,
                      createDecoded(rewriter, state)->getResults());
  return success();
}

static LogicalResult decodeInvoke(mem::InvokeBrOp branch,
                                  PatternRewriter &rewriter) {
  auto invoke = cast<mem::InvokeOp>(branch->getPrevNode());
  Block *normal = branch.getNormalDest();
  ValueRange normalOperands = branch.getNormalDestOperands();
  ValueRange unwindOperands = branch.getUnwindDestOperands();
  // An `llvm.invoke` cannot pass on its own result.
  if (llvm::any_of(normalOperands, [&](Value operand) {
        return operand.getDefiningOp() == invoke;
      })) {
    OpBuilder::InsertionGuard guard(rewriter);
    Block *between = rewriter.createBlock(normal);
    LLVM::BrOp::create(rewriter, branch.getLoc(),
                       std::exchange(normalOperands, {}),
                       std::exchange(normal, between));
  }

  OperationState state =
      describeWithoutTokens(invoke, LLVM::InvokeOp::getOperationName());
  int32_t bundled = completeCall(state);
  int32_t arguments = state.operands.size() - bundled;
  state.operands.insert(state.operands.end() - bundled, normalOperands.begin(),
                        normalOperands.end());
  state.operands.insert(state.operands.end() - bundled, unwindOperands.begin(),
                        unwindOperands.end());
  state.addAttribute(
      "operandSegmentSizes",
      rewriter.getDenseI32ArrayAttr({arguments, int32_t(normalOperands.size()),
                                     int32_t(unwindOperands.size()), bundled}));
  state.addSuccessors({normal, branch.getUnwindDest()});
  mem::replaceTokenOp(rewriter, invoke,
                      createDecoded(rewriter, state)->getResults());
  rewriter.eraseOp(branch);
  return success();
}

template <typename SourceOp, typename TargetOp>
static LogicalResult decodeBranch(SourceOp op, PatternRewriter &rewriter) {
  OperationState state(op.getLoc(), TargetOp::getOperationName(),
                       op->getOperands(), {}, listAttributes(op).getAttrs(),
                       op->getSuccessors());
  rewriter.replaceOp(op, createDecoded(rewriter, state));
  return success();
}

/// Makes the op of `state`, for which `standIn` stands.
static Operation *createChecked(Operation *standIn, const OperationState &state,
                                Attribute properties) {
  if (!state.name.isRegistered() &&
      !standIn->getContext()->allowsUnregisteredDialects()) {
    standIn->emitOpError("stands for the unknown op '") << state.name << "'";
    return nullptr;
  }
  if (isa_and_present<mem::MemDialect>(state.name.getDialect()) ||
      state.name.hasTrait<OpTrait::IsTerminator>()) {
    standIn->emitOpError("cannot stand for '") << state.name << "'";
    return nullptr;
  }
  Operation *op = Operation::create(state);
  if (!properties || succeeded(op->setPropertiesFromAttribute(properties, [&] {
        return standIn->emitOpError("has properties that do not fit: ");
      })))
    return op;
  op->destroy();
  return nullptr;
}

Operation *memopt::detail::rebuild(mem::OpaqueOp opaque) {
  OperationState state = describeWithoutTokens(opaque, opaque.getOpName());
  state.attributes = opaque->getDiscardableAttrDictionary();
  return createChecked(opaque, state, opaque.getOpPropertiesAttr());
}

Operation *memopt::detail::rebuild(Operation *access, mem::ElementOp element) {
  OperationState state(access->getLoc(), element.getOpName());
  bool isStore = isa<mem::StoreOp>(access);
  Value value = isStore ? access->getOperand(0) : access->getResult(0);
  if (value.getType() != element.getValueType()) {
    access->emitOpError("must have the type of its 'mem.element', ")
        << element.getValueType();
    return nullptr;
  }
  if (isStore)
    state.addOperands(value);
  else
    state.addTypes(value.getType());
  state.addOperands(element->getOperands());

  if (std::optional<ArrayRef<int32_t>> positions = element.getPositions()) {
    auto all = llvm::seq<int32_t>(state.operands.size());
    if (!std::is_permutation(positions->begin(), positions->end(), all.begin(),
                             all.end())) {
      element.emitOpError("must list each position of its op's operands once");
      return nullptr;
    }
    for (auto [position, operand] :
         llvm::zip_equal(*positions, llvm::to_vector(state.operands)))
      state.operands[position] = operand;
  }
  if (auto attributes = dyn_cast_if_present<DictionaryAttr>(
          access->getDiscardableAttr(mem::kOriginalAttributes)))
    state.attributes = attributes;
  return createChecked(element, state, element.getOpPropertiesAttr());
}

static LogicalResult decodeWrap(mem::WrapOp op, PatternRewriter &rewriter) {
  Operation *yield = &op.getBody()->back();
  rewriter.inlineBlockBefore(op.getBody(), op);
  mem::replaceTokenOp(rewriter, op, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

static LogicalResult decodeOpaque(mem::OpaqueOp op, PatternRewriter &rewriter) {
  Operation *rebuilt = memopt::detail::rebuild(op);
  assert(rebuilt && "checked before the rewrite began");
  mem::replaceTokenOp(rewriter, op, rewriter.insert(rebuilt)->getResults());
  return success();
}

template <typename OpT>
static LogicalResult decodeAsNothing(OpT op, PatternRewriter &rewriter) {
  mem::replaceTokenOp(rewriter, op);
  return success();
}

void memopt::detail::populateDecodingPatterns(RewritePatternSet &patterns) {
  patterns.add(decodeAs<mem::LoadOp, LLVM::LoadOp>)
      .add(decodeAs<mem::StoreOp, LLVM::StoreOp>)
      .add(decodeAs<mem::MemcpyOp, LLVM::MemcpyOp>)
      .add(decodeAs<mem::MemmoveOp, LLVM::MemmoveOp>)
      .add(decodeAs<mem::MemsetOp, LLVM::MemsetOp>)
      .add(decodeAs<mem::AllocaOp, LLVM::AllocaOp>)
      .add(decodeAs<mem::LifetimeStartOp, LLVM::LifetimeStartOp>)
      .add(decodeAs<mem::LifetimeEndOp, LLVM::LifetimeEndOp>)
      .add(decodeAs<mem::ReturnOp, LLVM::ReturnOp>)
      .add(decodeAs<mem::ResumeOp, LLVM::ResumeOp>)
      .add(decodeAs<mem::CallOp, LLVM::CallOp>)
      .add(decodeAs<mem::AllocOp, LLVM::CallOp>)
      .add(decodeAs<mem::FreeOp, LLVM::CallOp>)
      .add(decodeBranch<mem::BrOp, LLVM::BrOp>)
      .add(decodeBranch<mem::CondBrOp, LLVM::CondBrOp>)
      .add(decodeInvoke)
      .add(decodeOpaque)
      .add(decodeWrap)
      .add(decodeAsNothing<mem::ExitOp>)
      .add(decodeAsNothing<mem::SpinOp>);
}
