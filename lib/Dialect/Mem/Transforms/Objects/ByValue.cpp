//===- ByValue.cpp - Pass the original to a callee that only reads --------===//
//
// A call copies each `byval` argument. The attribute can go if the callee only
// borrows the copy to read it, no call may write what it passes while it runs,
// and the module has all the calls.
//
//===----------------------------------------------------------------------===//

#include "Uses.h"

#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Analysis/ModRef/Fields.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

std::optional<uint64_t> mem::detail::getLargeCopySize(LLVM::LLVMFuncOp function,
                                                      unsigned index,
                                                      const Layout &layout) {
  // A copy of two words costs no more than loading them through a pointer.
  constexpr uint64_t kLeastBytes = 24;
  auto type = function.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  const TypeLayout *known = type ? layout.get(type.getValue()) : nullptr;
  if (!known || known->stride < kLeastBytes)
    return std::nullopt;
  return known->stride;
}

/// Why some call of `function` must copy the `size` bytes of an argument, or
/// nothing.
static std::string findCallThatCopies(LLVM::LLVMFuncOp function, unsigned index,
                                      uint64_t size,
                                      const ObjectContext &context) {
  const memopt::detail::Symbols &symbols = context.pointsTo.getSymbols();
  if (symbols.isVisibleOutside(function) ||
      symbols.getCallGraph().isAddressTaken(function))
    return "not all calls of its function are known";
  for (Operation *call : symbols.getCallGraph().getCallers(function)) {
    auto caller = call->getParentOfType<FunctionOpInterface>();
    const Effects *effects = context.modRef.getEffects(call);
    if (!effects || !memopt::detail::findPlainCallee(call, symbols) ||
        !mayOptimize(caller) || isMustTail(call))
      return describeOp(call) + " cannot be changed";
    Value passed = cast<CallOpInterface>(call).getArgOperands()[index];
    FieldSet fields = context.modRef.getFieldLayout().find(
        {context.pointsTo.getSets(), {passed, Extent::first(size)}});
    if (fields.empty() ||
        context.modRef.mayOverlap(fields, *effects->writtenFields))
      return describeOp(call) + " may change the original";
  }
  return "";
}

bool mem::detail::passOriginals(LLVM::LLVMFuncOp function,
                                const ObjectContext &context,
                                SmallVectorImpl<Operation *> &erased) {
  const memopt::detail::Symbols &symbols = context.pointsTo.getSymbols();
  const Layout &layout = context.queries.getLayout();
  StringRef byValue = LLVM::LLVMDialect::getByValAttrName();
  bool hasChanged = false;
  for (BlockArgument parameter : function.getArguments()) {
    unsigned index = parameter.getArgNumber();
    std::optional<uint64_t> size = getLargeCopySize(function, index, layout);
    ArrayRef<Operation *> calls = symbols.getCallGraph().getCallers(function);
    if (!size || calls.empty() || hasUnusualFrame(function, context.modRef))
      continue;
    std::optional<AddressUses> uses =
        AddressUses::findWithBorrowers(parameter, symbols);
    uint64_t alignment = UINT32_MAX;
    for (Operation *call : calls)
      alignment = std::min(alignment, getArgumentAlignment(call, index));
    std::string obstacle =
        !uses || uses->neededAlignment > alignment
            ? "its address may be kept or compared"
        : !uses->writers.empty()
            ? describeOp(uses->writers[0]) + " writes it"
            : findCallThatCopies(function, index, *size, context);
    if (!obstacle.empty()) {
      kObjectReporter.missed(calls[0], "CopyStays",
                             "copy of an argument stays: " + Twine(obstacle));
      continue;
    }
    if (!kObjectReporter.mayRewrite(function))
      continue;
    hasChanged = true;
    uses->parameters.insert(parameter);
    uses->forgetObject(alignment, layout, erased);
    function.removeArgAttr(index, byValue);
    if (LLVM::MemoryEffectsAttr known = function.getMemoryEffectsAttr();
        known && known.getArgMem() == LLVM::ModRefInfo::NoModRef)
      function.removeMemoryEffectsAttr();
    for (Operation *call : calls) {
      kObjectReporter.passed(call, "CopyRemoved",
                             "copy removed: the callee reads the original");
      setArgumentAttr(call, index, byValue, nullptr);
      dropTailMark(call);
    }
  }
  return hasChanged;
}
