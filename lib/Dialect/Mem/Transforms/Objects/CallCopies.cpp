//===- CallCopies.cpp - Hand a pointer down a chain of calls --------------===//

#include "CallCopies.h"

#include "Objects.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"

using namespace mlir;
using namespace memopt::mem::detail;

std::pair<Operation *, Value> CallCopies::reach(const CallPath &path,
                                                Value pointer) {
  IRMapping none, *mapping = &none;
  for (auto [original, callee] : path.steps) {
    Operation *call = mapping->lookupOrDefault(original);
    Copy &copy = copies[call];
    if (!copy.function) {
      copy.function = cloneAsInternal(callee, "local", /*keepsPromises=*/false,
                                      symbols, copy.mapping);
      call->setAttr("callee", FlatSymbolRefAttr::get(copy.function));
      // The result of a wrapper is no longer a new object.
      if (isa<LLVM::LLVMPointerType>(callee.getFunctionType().getReturnType()))
        for (Operation *op : {call, copy.function.getOperation()})
          op->removeAttr("res_attrs");
      call->removeAttr("memory_effects");
      dropTailMark(call);
    }
    Value &parameter = copy.parameters[pointer];
    if (!parameter) {
      unsigned index = copy.function.getNumArguments();
      // That fails only for a function type that cannot be changed.
      (void)copy.function.insertArgument(index, pointer.getType(), nullptr,
                                         callee.getLoc());
      parameter = copy.function.getArgument(index);
      cast<CallOpInterface>(call).getArgOperandsMutable().append(pointer);
      if (auto all = call->getAttrOfType<ArrayAttr>("arg_attrs")) {
        SmallVector<Attribute> longer(all.getValue());
        longer.resize(index + 1, DictionaryAttr::get(call->getContext()));
        call->setAttr("arg_attrs", ArrayAttr::get(call->getContext(), longer));
      }
    }
    pointer = parameter;
    mapping = &copy.mapping;
  }
  return {mapping->lookupOrDefault(path.op), pointer};
}
