//===- Remarks.cpp - Say what a pass did, or why not ----------------------===//

#include "Remarks.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/Remarks.h"

using namespace mlir;
using namespace memopt;
using mem::detail::Reporter;

static void report(decltype(remark::passed) start, StringRef pass,
                   Operation *op, StringRef name, Reporter::Message message) {
  if (!mem::detail::wantsRemarks(op->getContext()))
    return;
  auto options = remark::RemarkOpts::name(name).category(pass).function(
      op->getParentOfType<LLVM::LLVMFuncOp>().getName());
  if (auto remark = start(op->getLoc(), options))
    remark << StringRef(message());
}

void Reporter::passed(Operation *op, StringRef name, Message message) const {
  report(remark::passed, pass, op, name, message);
}

void Reporter::missed(Operation *op, StringRef name, Message message) const {
  report(remark::missed, pass, op, name, message);
}

std::string mem::detail::describeKind(Operation *op) {
  if (isCall(op)) {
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
  if (isa<AllocaOp>(op))
    return "stack slot";
  if (isa<LifetimeStartOp, LifetimeEndOp>(op))
    return isa<LifetimeEndOp>(op) ? "end of a lifetime" : "start of a lifetime";
  return op->getName().getStringRef().rsplit('.').second.str();
}

std::string mem::detail::describeOp(Operation *op) {
  std::string text = "the " + describeKind(op);
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (place && place.getLine())
    text += llvm::formatv(" at {0}:{1}:{2}", place.getFilename().getValue(),
                          place.getLine(), place.getColumn());
  return text;
}
