//===- LocalBuffer.h - The buffers that a function allocates ----*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_LOCALBUFFER_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_LOCALBUFFER_H

#include "Objects.h"

namespace memopt::mem::detail {

inline constexpr Reporter kBufferReporter{"mem-simplify-buffers"};

/// All uses of an allocation, through its views.
struct LocalBuffer {
  /// It is absent if the address may go anywhere else than to an op that only
  /// accesses it. With `allowCalls`, a call that returns no buffer may take it
  /// too, and may then keep it. So may a `linalg` op that holds a call.
  static std::optional<LocalBuffer> find(mlir::Operation *allocation,
                                         bool allowCalls = false);

  mlir::Value buffer;
  /// The ops that read or write it.
  llvm::SmallVector<mlir::Operation *> accesses = {};
  /// The views of it, and the ops that ask for its shape.
  llvm::SmallVector<mlir::Operation *> others = {};
  llvm::SmallVector<mlir::Operation *, 1> frees = {};
};

/// The ops of `function` that make a new buffer, in their order.
llvm::SmallVector<mlir::Operation *>
findBufferAllocations(mlir::FunctionOpInterface function);

/// Removes from `allocations`, and from their function, the temporaries whose
/// source or target can stand for them. The ops that go are added to `erased`,
/// for the caller to destroy.
void removeTemporaries(llvm::SmallVectorImpl<mlir::Operation *> &allocations,
                       const ObjectContext &context,
                       llvm::SmallVectorImpl<mlir::Operation *> &erased);

/// Moves `allocation`, and what frees it, out of as many loops as it can.
void hoistAllocation(mlir::Operation *allocation);

/// Adds those of `allocations` to `slots` that fit into `room` bytes of their
/// function's frame, and returns the bytes that they take.
uint64_t planBufferSlots(llvm::ArrayRef<mlir::Operation *> allocations,
                         bool isRecursive, uint64_t room,
                         llvm::SmallVectorImpl<mlir::Operation *> &slots);

void moveBufferToStack(mlir::Operation *allocation, const CallGraph &calls);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_LOCALBUFFER_H
