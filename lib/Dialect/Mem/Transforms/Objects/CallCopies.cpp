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
      LLVM::LLVMFunctionType type = copy.function.getFunctionType();
      SmallVector<Type> types(type.getParams());
      types.push_back(pointer.getType());
      copy.function.setFunctionType(
          LLVM::LLVMFunctionType::get(type.getReturnType(), types));
      parameter =
          copy.function.front().addArgument(pointer.getType(), callee.getLoc());
      if (auto plain = dyn_cast<LLVM::CallOp>(call))
        plain.getCalleeOperandsMutable().append(pointer);
      else
        cast<LLVM::InvokeOp>(call).getCalleeOperandsMutable().append(pointer);
      for (Operation *op : {call, copy.function.getOperation()})
        if (auto all = op->getAttrOfType<ArrayAttr>("arg_attrs")) {
          SmallVector<Attribute> longer(all.getValue());
          longer.resize(types.size(), DictionaryAttr::get(op->getContext()));
          op->setAttr("arg_attrs", ArrayAttr::get(op->getContext(), longer));
        }
    }
    pointer = parameter;
    mapping = &copy.mapping;
  }
  return {mapping->lookupOrDefault(path.op), pointer};
}
