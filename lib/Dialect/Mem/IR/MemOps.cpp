//===- MemOps.cpp - Builders, effects and branch interfaces ---------------===//

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt::mem;

void EntryOp::build(OpBuilder &builder, OperationState &state,
                    ArrayAttr partitions) {
  SmallVector<Type> types;
  for (unsigned partition : llvm::seq(partitions.size()))
    types.push_back(builder.getType<StateType>(partition));
  types.push_back(builder.getType<IOType>());
  build(builder, state, types, partitions);
}

void CallOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!takesIO())
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

SuccessorOperands BrOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(getDestOperandsMutable());
}

SuccessorOperands CondBrOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getTrueDestOperandsMutable()
                                      : getFalseDestOperandsMutable());
}

SuccessorOperands InvokeBrOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getNormalDestOperandsMutable()
                                      : getUnwindDestOperandsMutable());
}

memopt::BufferUse ElementOp::getUse() {
  using enum BufferUse::Coverage;
  return {getBuffer(),
          false,
          false,
          getUnbounded() ? Beyond : All,
          getValueType(),
          getIndices(),
          getMap().value_or(AffineMap())};
}

Operation *WrapOp::getWrapped() {
  Operation *yield = &getBody()->back();
  return yield->getPrevNode() ? yield->getPrevNode() : yield;
}

memopt::MemoryModel WrapOp::getModel() {
  Operation *op = getWrapped();
  return op == &getBody()->front() && isForeign(op) ? getMemoryModel(op)
                                                    : MemoryModel();
}

EntryOp memopt::mem::getEntry(Region &body) {
  if (body.empty())
    return {};
  auto entries = body.front().getOps<EntryOp>();
  return entries.empty() ? EntryOp() : *entries.begin();
}

EntryOp memopt::mem::getEntry(FunctionOpInterface function) {
  return getEntry(function.getFunctionBody());
}

SmallVector<Region *, 1>
memopt::mem::getEncodedBodies(FunctionOpInterface function) {
  SmallVector<Region *, 1> bodies{&function.getFunctionBody()};
  function.getFunctionBody().walk([&](EntryOp entry) {
    if (entry->getParentRegion() != bodies[0])
      bodies.push_back(entry->getParentRegion());
  });
  return bodies;
}

SmallVector<FunctionOpInterface>
memopt::mem::getEncodedFunctions(ModuleOp module) {
  return llvm::filter_to_vector(module.getOps<FunctionOpInterface>(),
                                [](FunctionOpInterface function) {
                                  return getEntry(function) != nullptr;
                                });
}

bool memopt::mem::definesLLVMFunction(ModuleOp module) {
  return llvm::any_of(
      module.getOps<LLVM::LLVMFuncOp>(),
      [](LLVM::LLVMFuncOp function) { return !function.isExternal(); });
}

/// Whether the name of one of the `passthrough` attributes `matches`.
static bool hasPassthrough(FunctionOpInterface function,
                           function_ref<bool(StringRef)> matches) {
  auto typed = dyn_cast<LLVM::LLVMFuncOp>(*function);
  ArrayAttr attributes = typed ? typed.getPassthroughAttr() : nullptr;
  return attributes && llvm::any_of(attributes, [&](Attribute attribute) {
           // One with a value is a pair.
           if (auto pair = dyn_cast<ArrayAttr>(attribute);
               pair && !pair.empty())
             attribute = pair[0];
           auto key = dyn_cast<StringAttr>(attribute);
           return key && matches(key.getValue());
         });
}

bool memopt::mem::hasLLVMAttribute(FunctionOpInterface function,
                                   StringRef name) {
  return hasPassthrough(function, [&](StringRef key) { return key == name; });
}

bool memopt::mem::mayOptimize(FunctionOpInterface function) {
  auto typed = dyn_cast<LLVM::LLVMFuncOp>(*function);
  // A coroutine that is not yet split can move to another thread at any
  // suspend, where even the address of a thread-local changes.
  return !(typed && typed.isOptimizeNone()) &&
         !hasPassthrough(function, [](StringRef key) {
           return key == "presplitcoroutine" || key.starts_with("sanitize_");
         });
}

bool memopt::mem::needsTokens(Operation *op) {
  // Upstream takes assembly for pure unless it is volatile, even with a memory
  // operand or clobber. It does the same for constrained conversions, which
  // read the rounding mode and raise exceptions.
  if (isa<LLVM::InlineAsmOp, LLVM::FPExceptionBehaviorOpInterface,
          LLVM::ReturnOp>(op))
    return true;
  if (isa_and_present<MemDialect>(op->getDialect()))
    return false;
  if (!isLLVMOp(op))
    return getMemoryModel(op).touchesMemory();
  // These declare no effects, or ones that stand for something else.
  if (isa<LLVM::AssumeOp, LLVM::BlockTagOp, LLVM::DbgDeclareOp,
          LLVM::DbgLabelOp, LLVM::DbgValueOp, LLVM::EhTypeidForOp,
          LLVM::LandingpadOp, LLVM::NoAliasScopeDeclOp, LLVM::Prefetch,
          LLVM::UnreachableOp, LLVM::vscale>(op))
    return false;
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return !effects.hasNoEffect();
  return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

void memopt::mem::replaceTokenOp(RewriterBase &rewriter, TokenOpInterface op,
                                 ValueRange values) {
  SmallVector<Value> replacements(values);
  for (Value token : op.getConsumedTokens()) {
    // In a block that never runs, an op may consume what it produces.
    if (token.getDefiningOp() == op) {
      ResultRange initial =
          getEntry(op->getParentOfType<FunctionOpInterface>()).getTokens();
      token =
          initial[std::min<size_t>(getTokenIndex(token), initial.size() - 1)];
    }
    replacements.push_back(token);
  }
  rewriter.replaceOp(op, replacements);
}
