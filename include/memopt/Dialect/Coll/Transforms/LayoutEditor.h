//===- LayoutEditor.h - Change the types of collections ---------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTEDITOR_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTEDITOR_H

#include "memopt/Dialect/Coll/Analysis/OpFrequencies.h"

namespace memopt::coll {

/// What a pass on layouts works through: the analyses of one module, and the
/// changes of type that they allow.
class LayoutEditor {
public:
  /// Gives each use of a zero its own op.
  LayoutEditor(mlir::ModuleOp module, mlir::AnalysisManager analyses);

  mlir::ModuleOp getModule() const { return module; }
  // These two describe the module as it was at construction, or at the last
  // `reanalyze`.
  const LayoutAnalysis &getLayouts() {
    return analyses.getAnalysis<LayoutAnalysis, mlir::ModuleOp>();
  }
  const OpFrequencies &getFrequencies() {
    return analyses.getAnalysis<OpFrequencies, mlir::ModuleOp>();
  }

  /// Drops the analyses, after the module has been changed.
  void reanalyze();
  /// Whether the constructor changed the module, or `reanalyze` was called.
  bool hasChanged() const { return changed; }

  /// Gives each part the type that `choose` returns. That gets the part's type
  /// with the new types of its children. Updates all values and signatures; the
  /// caller rewrites the ops that no longer fit.
  void retype(llvm::function_ref<mlir::Type(Part *, mlir::Type)> choose) {
    retype(getLayouts(), choose);
  }
  /// The same, by another analysis of the same module.
  void retype(const LayoutAnalysis &layouts,
              llvm::function_ref<mlir::Type(Part *, mlir::Type)> choose);

  /// Makes the signatures agree with the types of the values that cross them.
  void updateSignatures();

private:
  mlir::ModuleOp module;
  mlir::AnalysisManager analyses;
  bool changed;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTEDITOR_H
