//===- Objects.h - Rewrites that look at all uses of an object --*- C++ -*-===//
//
// Each rewrite is planned on the unchanged module, so that one analysis serves
// them all.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_OBJECTS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_OBJECTS_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Utils/Constants.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::mem::detail {

inline constexpr Reporter kObjectReporter{"mem-simplify-objects"};

/// What the rewrites know of a module.
struct ObjectContext {
  ObjectContext(mlir::ModuleOp module, const ModRefAnalysis &modRef,
                const AliasQueries &queries);

  /// Whether it is memory of which `getAccesses` lists every access.
  bool isTracked(ObjectId object) const;

  const ModRefAnalysis &modRef;
  const PointsToAnalysis &pointsTo;
  const AliasQueries &queries;
  /// The ops that may change, in the order of the module.
  llvm::SetVector<mlir::Operation *> accesses;
  llvm::SmallVector<mlir::Operation *> calls;
};

/// Gives the uses of each load that always reads one constant that constant,
/// tells `memory`, and returns those loads.
llvm::SetVector<mlir::Operation *>
foldConstantFields(const ObjectContext &context, MemoryAnalysis &memory);

/// The writes that nothing reads, and the loads that only feed those. The loads
/// in `folded` count as gone.
llvm::SmallVector<mlir::Operation *>
findUnreadFields(const ObjectContext &context,
                 const llvm::SetVector<mlir::Operation *> &folded);

/// No larger object moves to the stack.
inline constexpr uint64_t kObjectBytes = 512;

/// Visits each function after its callees. `plan` is told whether it may be
/// running twice on one stack and how many bytes it may take, and returns how
/// many it took.
void planBottomUp(
    const ObjectContext &context,
    llvm::function_ref<uint64_t(mlir::FunctionOpInterface, bool, uint64_t)>
        plan);

/// A call of an allocator that is to become a stack slot.
struct StackSlot {
  mlir::LLVM::CallOp call;
  uint64_t size;
};
llvm::SmallVector<StackSlot> planHeapToStack(const ObjectContext &context);
void moveToStack(llvm::ArrayRef<StackSlot> slots, mlir::ModuleOp module,
                 bool isWholeProgram);

/// An indirect call, and all that it may run.
struct DirectCall {
  mlir::Operation *call;
  llvm::SmallVector<mlir::FlatSymbolRefAttr, 2> callees;
};
llvm::SmallVector<DirectCall> planDirectCalls(const ObjectContext &context);
void makeDirect(const DirectCall &plan);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_OBJECTS_H
