//===- OpNames.cpp - What remarks call an op ------------------------------===//

#include "memopt/Dialect/Mem/Utils/OpNames.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Dialect/Mem/IR/Mem.h"

using namespace mlir;
using namespace memopt;

std::string mem::detail::describeKind(Operation *op) {
  op = unwrap(op);
  if (isAnyCall(op)) {
    auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
    return callee ? ("call of '" + callee.getValue() + "'").str()
                  : "indirect call";
  }
  if (auto opaque = dyn_cast<OpaqueOp>(op)) {
    StringRef name = opaque.getOpName();
    return name == "llvm.load" || name == "llvm.store"
               ? ("volatile or atomic " + name.split('.').second).str()
               : ("'" + name + "'").str();
  }
  if (isa<AllocaOp, LLVM::AllocaOp>(op))
    return "stack slot";
  if (isa<LifetimeStartOp, LLVM::LifetimeStartOp>(op))
    return "start of a lifetime";
  if (isa<LifetimeEndOp, LLVM::LifetimeEndOp>(op))
    return "end of a lifetime";
  return op->getName().getStringRef().rsplit('.').second.str();
}

std::string mem::detail::describeOp(Operation *op) {
  std::string position = getSourcePosition(op->getLoc());
  std::string name = getAccessExpression(op);
  if (!name.empty())
    name = (isa<StoreOp, LLVM::StoreOp>(op) ? " to '" : " of '") + name + "'";
  return "the " + describeKind(op) + name +
         (position.empty() ? "" : " at " + position);
}
