//===- LocalBuffer.cpp - The buffers that a function allocates ------------===//

#include "LocalBuffer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// Whether `user` has run, and on this device, by the end of each op that holds
/// it within `scope`.
static bool runsInPlace(Operation *user, Operation *scope) {
  for (Operation *op = user->getParentOp(); op != scope; op = op->getParentOp())
    if (!mem::isForeign(op) ||
        getMemoryModel(op).kind == MemoryModel::Kind::Unknown)
      return false;
  return true;
}

std::optional<LocalBuffer> LocalBuffer::find(Operation *allocation,
                                             bool allowCalls) {
  LocalBuffer local{allocation->getResult(0)};
  DenseSet<Operation *> seen;
  for (SmallVector<Value> views{local.buffer}; !views.empty();) {
    Value view = views.pop_back_val();
    for (OpOperand &use : view.getUses()) {
      Operation *op = use.getOwner();
      if (!mem::isForeign(op) || !runsInPlace(op, allocation->getParentOp()))
        return std::nullopt;
      MemoryModel model = getMemoryModel(op);
      SmallVectorImpl<Operation *> *list = &local.others;
      if ((model.onlyAccesses() && model.value != &use) ||
          (allowCalls &&
           isa<CallOpInterface, DestinationStyleOpInterface>(op) &&
           llvm::all_of(op->getResultTypes(), isNumeric)))
        list = &local.accesses;
      else if (model.kind == MemoryModel::Kind::Free && view == local.buffer)
        list = &local.frees;
      else if (model.kind == MemoryModel::Kind::View && !model.touchesMemory())
        views.push_back(op->getResult(0));
      else if (model.kind != MemoryModel::Kind::None)
        return std::nullopt;
      if (seen.insert(op).second)
        list->push_back(op);
    }
  }
  return local;
}

SmallVector<Operation *>
memopt::mem::detail::findBufferAllocations(FunctionOpInterface function) {
  SmallVector<Operation *> allocations;
  function.getFunctionBody().walk([&](Operation *op) {
    // In another memory space, a copy is made for its speed, or to be shared.
    if (isa<memref::AllocOp, memref::AllocaOp>(op) &&
        !cast<MemRefType>(op->getResultTypes()[0]).getMemorySpace())
      allocations.push_back(op);
  });
  return allocations;
}
