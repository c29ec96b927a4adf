//===- Translations.h - Into MLIR and back, beside a remainder --*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_TRANSLATIONS_H
#define MEMOPT_LIB_TARGET_LLVMIR_TRANSLATIONS_H

#include "DebugRecords.h"
#include "Remainder.h"
#include "memopt/Utils/CrashGuard.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/IR/ValueHandle.h"

#include <deque>

namespace memopt::detail {

/// Imports what can pass of `remainder.module`, whose symbols must all have
/// names, and fills in the rest of `remainder`. Returns null after an error.
mlir::OwningOpRef<mlir::ModuleOp>
importView(Remainder &remainder, mlir::MLIRContext *context, Process process);

/// A view on its way back.
struct ExportedView {
  std::unique_ptr<llvm::Module> module;
  llvm::StringMap<Fingerprint> fingerprints;
  /// An instruction is null if it has been erased since.
  std::deque<std::pair<llvm::WeakVH, llvm::MDNode *>> notes;
  std::vector<ExportedDebugOp> debugOps;
};

/// Translates `view`. Changes neither `view` nor the remainder.
mlir::FailureOr<ExportedView>
exportView(mlir::ModuleOp view, const Remainder &remainder, Process process);

/// Finds, while the remainder is still intact, the faults in functions that
/// `mergeView` would. The view as a whole need not be valid: it may have an
/// alias of a declaration.
mlir::LogicalResult verifyBodies(const ExportedView &view, mlir::Location loc);

/// Makes `remainder.module` what `view` and the remainder together stand for,
/// and verifies it. A failure, reported at `loc`, leaves it unusable.
mlir::LogicalResult mergeView(ExportedView view, Remainder &remainder,
                              mlir::Location loc);

/// Splits repeated edges into a block with arguments, in a fixed order.
void splitRepeatedEdges(mlir::ModuleOp module);

/// Verifies the result of an export.
mlir::LogicalResult verifyExported(const llvm::Module &module,
                                   mlir::Location loc);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_TRANSLATIONS_H
