//===- Mem.h - The mem dialect ----------------------------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_IR_MEM_H
#define MEMOPT_DIALECT_MEM_IR_MEM_H

#include "memopt/Dialect/Mem/IR/PhaseTimes.h"
#include "memopt/Utils/Buffers.h"
#include "memopt/Utils/Constants.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "memopt/Dialect/Mem/IR/MemDialect.h.inc"
#include "memopt/Dialect/Mem/IR/MemEnums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "memopt/Dialect/Mem/IR/MemAttrs.h.inc"
#define GET_TYPEDEF_CLASSES
#include "memopt/Dialect/Mem/IR/MemTypes.h.inc"

namespace memopt::mem {

/// A function has at most this many partitions, so that a set of its tokens
/// fits a `TokenMask`.
constexpr unsigned kMaxPartitions = 63;
constexpr unsigned kIOIndex = kMaxPartitions;
/// One bit for each partition, and bit `kIOIndex` for the I/O token.
using TokenMask = uint64_t;

inline bool isToken(mlir::Value value) {
  return mlir::isa<StateType, IOType>(value.getType());
}

/// The partition of `token`, or `kIOIndex`.
inline unsigned getTokenIndex(mlir::Value token) {
  auto state = mlir::dyn_cast<StateType>(token.getType());
  return state ? state.getPartition() : kIOIndex;
}

namespace detail {

template <typename Range>
Range trailingTokens(Range values) {
  size_t first = values.size();
  while (first && isToken(values[first - 1]))
    --first;
  return values.drop_front(first);
}

mlir::LogicalResult verifyTokens(mlir::Operation *op);
void nameTokensOf(mlir::Operation *op, mlir::OpAsmSetValueNameFn setName);

template <typename OpT>
struct NamesTokens : mlir::OpTrait::TraitBase<OpT, NamesTokens> {
  void nameTokens(mlir::OpAsmSetValueNameFn setName) {
    nameTokensOf(this->getOperation(), setName);
  }
};

} // namespace detail
} // namespace memopt::mem

#include "memopt/Dialect/Mem/IR/MemInterfaces.h.inc"
#define GET_OP_CLASSES
#include "memopt/Dialect/Mem/IR/MemOps.h.inc"

namespace memopt::mem {

/// On a `mem.load` or `mem.store` of a `mem.element`: the attributes of the
/// original op that are not among its properties.
inline constexpr llvm::StringLiteral kOriginalAttributes = "op_attributes";

/// The `mem.entry` of `function`, or null if it is not encoded.
EntryOp getEntry(mlir::FunctionOpInterface function);

/// The `mem.entry` that starts `body`, or null.
EntryOp getEntry(mlir::Region &body);

/// The regions that start with a `mem.entry`: the body of `function`, which is
/// encoded, and then those within its `mem.wrap` ops.
llvm::SmallVector<mlir::Region *, 1>
getEncodedBodies(mlir::FunctionOpInterface function);

/// The encoded functions of `module`.
llvm::SmallVector<mlir::FunctionOpInterface>
getEncodedFunctions(mlir::ModuleOp module);

/// Whether `module` has an `llvm.func` with a body.
bool definesLLVMFunction(mlir::ModuleOp module);

/// Whether the `passthrough` list of `function` holds the LLVM attribute
/// `name`.
bool hasLLVMAttribute(mlir::FunctionOpInterface function, llvm::StringRef name);

/// Whether passes may change `function` and tell LLVM facts about it. They may
/// not if it is `optnone`, a coroutine that is not yet split, or is to be
/// checked by a sanitizer, which looks for the very accesses that passes assume
/// away.
bool mayOptimize(mlir::FunctionOpInterface function);

/// Whether `op` calls a function, in the LLVM dialect or in ours.
inline bool isCall(mlir::Operation *op) {
  return mlir::isa<mlir::LLVM::CallOp, mlir::LLVM::InvokeOp, CallOp, InvokeOp,
                   AllocOp, FreeOp>(op);
}

/// The same, or whether it is a call of any other dialect.
inline bool isAnyCall(mlir::Operation *op) {
  return isCall(op) || (!isLLVMOp(op) && mlir::isa<mlir::CallOpInterface>(op));
}

/// Whether `op` has a `MemoryModel`: it is not ours, nor of the LLVM dialect.
inline bool isForeign(mlir::Operation *op) {
  return !mlir::isa_and_present<mlir::LLVM::LLVMDialect, MemDialect>(
      op->getDialect());
}

/// The op that a `mem.wrap` holds. Any other op stands for itself.
inline mlir::Operation *unwrap(mlir::Operation *op) {
  auto wrap = mlir::dyn_cast<WrapOp>(op);
  return wrap ? wrap.getWrapped() : op;
}

/// The address of `op`, if that is a `mem.load` or `mem.store` in a buffer.
inline ElementOp getElement(mlir::Operation *op) {
  if (!mlir::isa<LoadOp, StoreOp>(op))
    return {};
  return op->getOperand(mlir::isa<StoreOp>(op)).getDefiningOp<ElementOp>();
}

/// Whether `op` has regions whose effects its own tokens do not sum up.
inline bool hasOpenRegions(mlir::Operation *op) {
  return op->getNumRegions() && !mlir::isa<WrapOp>(op);
}

/// Whether `op` itself, leaving aside the ops in its regions, may touch memory
/// or be observed without taking tokens. In an encoded function, only a
/// `mem.wrap` holds such an op.
bool needsTokens(mlir::Operation *op);

/// Erases `op` as if it did nothing: each token that it produced becomes the
/// one that it consumed. Its other results become `values`.
void replaceTokenOp(mlir::RewriterBase &rewriter, TokenOpInterface op,
                    mlir::ValueRange values = {});

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_IR_MEM_H
