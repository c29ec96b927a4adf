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
inline constexpr Reporter kBufferReporter{"mem-simplify-buffers"};

/// What the rewrites know of a module.
struct ObjectContext {
  ObjectContext(mlir::ModuleOp module, const ModRefAnalysis &modRef,
                const AliasQueries &queries);

  /// Whether it is memory of which `getAccesses` lists every access.
  bool isTracked(ObjectId object) const;

  /// What `call`, direct or not, may run.
  CallTargets getTargets(mlir::Operation *call) const;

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

/// Whether each block of `allocation` has `size` bytes at `offset`, in `field`,
/// written before anything may read that field.
bool isSetBeforeRead(mlir::Operation *allocation, FieldId field,
                     uint64_t offset, uint64_t size,
                     const ObjectContext &context);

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

/// Whether the frame is used in a way that a new slot would not survive, or has
/// a limit on its size.
bool hasUnusualFrame(mlir::LLVM::LLVMFuncOp function,
                     const ModRefAnalysis &modRef);
bool isMustTail(mlir::Operation *op);
/// A call that is marked `tail` promises to touch no slot of its caller.
void dropTailMark(mlir::Operation *op);
/// Whether the library's function `name` never returns, and never jumps.
bool endsProcess(llvm::StringRef name);

/// Takes `op` out of its block, and adds it to `erased`. The analyses know ops
/// by their addresses, so none is destroyed until they have been asked for the
/// last time.
inline void detach(mlir::Operation *op,
                   llvm::SmallVectorImpl<mlir::Operation *> &erased) {
  op->dropAllReferences();
  op->remove();
  erased.push_back(op);
}

/// Removes from `allocations`, and from their function, the temporaries whose
/// source or target can stand for them. They are stack slots or buffers.
void removeTemporaries(llvm::SmallVectorImpl<mlir::Operation *> &allocations,
                       const ObjectContext &context, MemoryAnalysis &memory,
                       llvm::SmallVectorImpl<mlir::Operation *> &erased);

/// The bytes of a `byval` parameter, if its copy is worth removing.
std::optional<uint64_t> getLargeCopySize(mlir::LLVM::LLVMFuncOp function,
                                         unsigned index, const Layout &layout);
/// Makes plain pointers of the `byval` parameters that need no copy. Returns
/// whether there was one.
bool passOriginals(mlir::LLVM::LLVMFuncOp function,
                   const ObjectContext &context,
                   llvm::SmallVectorImpl<mlir::Operation *> &erased);

/// The ops of `function` that make a new buffer, in their order.
llvm::SmallVector<mlir::Operation *>
findBufferAllocations(mlir::FunctionOpInterface function);

/// Moves `allocation`, and what frees it, out of as many loops as it can.
void hoistAllocation(mlir::Operation *allocation);

/// Adds those of `allocations` to `slots` that fit into `room` bytes of their
/// function's frame, and returns the bytes that they take.
uint64_t planBufferSlots(llvm::ArrayRef<mlir::Operation *> allocations,
                         bool isRecursive, uint64_t room,
                         llvm::SmallVectorImpl<mlir::Operation *> &slots);

void moveBufferToStack(mlir::Operation *allocation, const CallGraph &calls);

/// An indirect call, and all that it may run.
struct DirectCall {
  mlir::Operation *call;
  llvm::SmallVector<mlir::FlatSymbolRefAttr, 2> callees;
  /// For each of them, whether LLVM should inline it.
  llvm::SmallVector<bool, 2> inlines = {};
};
llvm::SmallVector<DirectCall> planDirectCalls(const ObjectContext &context);
void makeDirect(const DirectCall &plan);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_OBJECTS_H
