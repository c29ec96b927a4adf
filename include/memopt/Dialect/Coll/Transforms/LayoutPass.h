//===- LayoutPass.h - The base of the passes on layouts ------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTPASS_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTPASS_H

#include "memopt/Dialect/Coll/Transforms/LayoutEditor.h"
#include "memopt/Dialect/Coll/Transforms/LayoutRemarks.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace memopt::coll {

template <typename PassBase>
class LayoutPass : public ModulePass<PassBase> {
public:
  using Base = LayoutPass;
  using ModulePass<PassBase>::ModulePass;

protected:
  /// Returns false if it has left the module as it was, so that the analyses
  /// still hold.
  virtual bool rewrite(LayoutEditor &editor) = 0;

  // For a pass that decides on ops, and not on parts.
  void reportPassed(mlir::Operation *op, const llvm::Twine &what) const {
    this->getReporter().passed(op, "Loop", what);
  }
  void reportMissed(mlir::Operation *op, const llvm::Twine &why) const {
    this->getReporter().missed(op, "Loop", "unchanged, since " + why);
  }

private:
  void runOnModule(mlir::ModuleOp module) final {
    if (!this->getReporter().mayRewrite(module))
      return;
    LayoutEditor editor(module, this->getModuleManager());
    if (!rewrite(editor) && !editor.hasChanged())
      this->preserveAnalyses();
  }
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTPASS_H
