//===- Calls.cpp - Who calls whom, and what calls do to refs --------------===//

#include "memopt/Dialect/Coll/Analysis/Calls.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace memopt::coll;

bool memopt::coll::isInterposable(FunctionOpInterface function) {
  auto attribute = function->getAttrOfType<LLVM::LinkageAttr>(
      isa<LLVM::LLVMFuncOp>(function) ? "linkage" : "llvm.linkage");
  return attribute && (attribute.getLinkage() == LLVM::Linkage::Weak ||
                       attribute.getLinkage() == LLVM::Linkage::Linkonce);
}

Calls::Calls(ModuleOp module)
    : CallGraph(module,
                [](Operation *op) { return isa<func::CallOp, InvokeOp>(op); }) {
}

bool Calls::areAllCallersKnown(FunctionOpInterface function) const {
  return isa<func::FuncOp>(function) && function.isPrivate() &&
         !function.isExternal() && !function->hasAttr("llvm.linkage") &&
         !function->hasAttr("llvm.emit_c_interface") &&
         !isAddressTaken(function);
}

/// Leaves out direct calls. Refs of different types name different objects.
bool Calls::mayAccess(Operation *op, Type ref, PathRef path,
                      Access access) const {
  if (auto free = dyn_cast<RefFreeOp>(op))
    return free.getRef().getType() == ref;
  if (isa<RefReadOp, RefWriteOp, RefTakeOp>(op)) {
    auto other = cast<PathOpInterface>(op);
    return (access == Access::Any || !isa<RefReadOp>(op)) &&
           other.getBase().getType() == ref &&
           !areDisjoint(other.getPath(), path);
  }
  if (isa<OrderOpInterface, ApplyOp>(op))
    return op->hasAttr("callee");
  // Any other effect may run unknown code, or synchronize with a thread.
  return !isa_and_present<CollDialect>(op->getDialect()) && !getCallee(op) &&
         !isMemoryEffectFree(op);
}

bool Calls::mayAccess(Operation *op, RefReadOp read, Access access) {
  Type ref = read.getBase().getType();
  FunctionOpInterface callee = getCallee(op);
  if (!callee)
    return mayAccess(op, ref, read.getPath(), access);

  auto [entry, isNew] = accessors.try_emplace({ref, access});
  DenseSet<Operation *> &functions = entry->second;
  if (isNew) {
    SetVector<Operation *> found;
    for (auto function :
         getSymbolTable().getOp()->getRegion(0).getOps<FunctionOpInterface>())
      if (function.isExternal() || isInterposable(function) ||
          llvm::any_of(function.getFunctionBody().getOps(), [&](Operation &op) {
            return mayAccess(&op, ref, {}, access);
          }))
        found.insert(function);
    for (size_t next = 0; next < found.size(); ++next)
      for (Operation *call : getCallers(found[next]))
        found.insert(call->getParentOfType<FunctionOpInterface>());
    functions.insert_range(found);
  }
  return functions.contains(callee);
}
