//===- DebugRecords.h - Variables' locations, through MLIR ------*- C++ -*-===//
//
// A debug record stays in a note. Each SSA value in it becomes the operand of
// an `llvm.intr.dbg.value` or `dbg.declare`, so that it follows what passes do.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_DEBUGRECORDS_H
#define MEMOPT_LIB_TARGET_LLVMIR_DEBUGRECORDS_H

#include "Remainder.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/ValueHandle.h"

namespace memopt::detail {

/// Puts the ops for `record` before `op`. `lookUp` gives the MLIR value of an
/// instruction or argument, or null if it has none there.
void importDebugRecord(llvm::DbgRecord &record, mlir::Operation *op,
                       Remainder &remainder,
                       llvm::function_ref<mlir::Value(llvm::Value *)> lookUp);

/// One of those ops, as the export found it.
struct ExportedDebugOp {
  llvm::MDNode *note;
  bool isDeclare;
  llvm::WeakTrackingVH value;
  /// Null if it has been erased since.
  llvm::WeakVH block;
  /// Null at the start of the block.
  llvm::Instruction *previous;
};

void restoreDebugRecords(llvm::ArrayRef<ExportedDebugOp> ops);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_DEBUGRECORDS_H
