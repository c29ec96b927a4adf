//===- MemoryModel.h - What an op does to buffers ---------------*- C++ -*-===//
//
// A *buffer* is a value of a `memref` type. The *model* of an op says which
// elements of which buffers it touches. A dialect with a load of its own needs
// no more than this:
//
//     MemoryModel getMemoryModel(Operation *op) const {
//       auto get = cast<GetOp>(op);
//       return MemoryModel::load(get.getBuffer(), get.getIndices(), get);
//     }
//
// The values that a model names must be operands of its op. docs/memref.md is
// the guide.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_INTERFACES_MEMORYMODEL_H
#define MEMOPT_INTERFACES_MEMORYMODEL_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"

namespace memopt {

/// The elements of one buffer that an op reads or writes.
struct BufferUse {
  enum class Coverage {
    /// Each of the elements that are named, and no other.
    All,
    /// Any of the elements that are named and lie within the buffer.
    Some,
    /// It may run past the end of a dimension, and so touch any element of the
    /// allocation.
    Beyond
  };

  mlir::Value buffer;
  bool reads = false, writes = false;
  Coverage coverage = Coverage::Some;
  /// If this is null, the use names the whole buffer. Otherwise it names one
  /// value of this type at `indices`: an element, or a vector that spans the
  /// last dimensions.
  mlir::Type type = {};
  mlir::ValueRange indices = {};
  /// If set, the position is the result of this map on `indices`.
  mlir::AffineMap map = {};
};

struct MemoryModel {
  enum class Kind {
    /// Touches no memory, but by the ops in its regions, and keeps no address.
    None,
    /// The same, but it may keep the addresses of its operands, and its results
    /// may be any buffer.
    Pure,
    /// Its result is a view of `source`, and it reads `uses`.
    View,
    /// Its result is the address of `symbol`.
    Address,
    /// Its one result is the value at its one use. It does nothing else, and
    /// may be copied, moved or erased.
    Load,
    /// Puts `value` at its one use, and has no result. Otherwise as `Load`.
    Store,
    /// Puts `value` into each element of its one use, and does nothing else.
    Fill,
    /// Copies its first use to its second, and does nothing else.
    Copy,
    /// Reads and writes `uses`, with all the ops in its regions, and does
    /// nothing else.
    Compute,
    /// Reads and writes `uses`, and must stay as it is. The ops in its regions
    /// speak for themselves.
    Touch,
    /// Reads and writes `uses`, and may synchronize with other threads.
    Atomic,
    /// Its result is a new buffer. If `source` is set, the op frees that and
    /// keeps its contents.
    Allocate,
    AllocateOnStack,
    /// Frees its one use.
    Free,
    /// May do all that a call of outside code may.
    Unknown
  };

  static MemoryModel load(mlir::Value buffer, mlir::ValueRange indices,
                          mlir::Value result, mlir::AffineMap map = {});
  static MemoryModel store(mlir::Value buffer, mlir::ValueRange indices,
                           mlir::OpOperand &value, mlir::AffineMap map = {});
  static MemoryModel fill(mlir::Value buffer, mlir::OpOperand &value);
  static MemoryModel copy(mlir::Value from, mlir::Value to);
  static MemoryModel view(mlir::Value source);

  bool isLoadOrStore() const {
    return kind == Kind::Load || kind == Kind::Store;
  }
  /// Whether the op does nothing but read and write `uses`, and take its
  /// buffers by their shapes alone.
  bool onlyAccesses() const {
    return kind >= Kind::Load && kind <= Kind::Compute;
  }
  bool allocates() const {
    return kind == Kind::Allocate || kind == Kind::AllocateOnStack;
  }
  bool touchesMemory() const { return !uses.empty() || kind > Kind::Address; }

  Kind kind = Kind::Unknown;
  llvm::SmallVector<BufferUse, 2> uses = {};
  mlir::OpOperand *value = nullptr;
  mlir::Value source = {};
  mlir::FlatSymbolRefAttr symbol = {};
};

/// The model of `op`, which is not of the LLVM dialect. An op without
/// `MemoryModelOpInterface` gets the one that MLIR's interfaces justify. That
/// of a call is `Unknown`: the analyses follow calls themselves.
MemoryModel getMemoryModel(mlir::Operation *op);

/// Attaches the models of upstream's dialects. `registerAll` calls it.
void registerUpstreamMemoryModels(mlir::DialectRegistry &registry);

inline bool isBuffer(mlir::Value value) {
  return mlir::isa<mlir::BaseMemRefType>(value.getType());
}

/// Whether `type` is a number, or a vector or tensor of numbers.
bool isNumeric(mlir::Type type);

} // namespace memopt

#include "memopt/Interfaces/MemoryModel.h.inc"

#endif // MEMOPT_INTERFACES_MEMORYMODEL_H
