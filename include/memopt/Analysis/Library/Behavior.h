//===- Behavior.h - What one op does with pointers and memory ---*- C++ -*-===//
//
// The one place that knows the meaning of ops. Points-to reads the flows, and
// mod/ref the accesses, so the two cannot disagree about an op.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_LIBRARY_BEHAVIOR_H
#define MEMOPT_ANALYSIS_LIBRARY_BEHAVIOR_H

#include "memopt/Analysis/Library/Symbols.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/Offsets.h"

namespace memopt::detail {

inline bool isPointer(mlir::Value value) {
  return mlir::isa<mlir::LLVM::LLVMPointerType>(value.getType());
}

inline bool isPointerOrBuffer(mlir::Value value) {
  return isPointer(value) || isBuffer(value);
}

/// No pointer is wider, in bytes.
constexpr int32_t kWordSize = 8;

/// Whether `value` is a constant that cannot be a usable address. Any other
/// number can, such as the fixed address of a device.
bool isZeroOrUndefined(mlir::Value value);

/// What is known of the contents of memory. Bytes may change between pointer
/// and number only in an access that has no type, such as `memcpy`. The last
/// two views tell the typed accesses when that may have happened.
enum View : unsigned {
  /// The pointers there.
  Values,
  /// The pointers that an access without a type has put there.
  Untyped,
  /// Anything escaped, if a number was stored there.
  Numbers,
};
constexpr unsigned kViews = Numbers + 1;

/// How pointers move. A null value stands for outside code.
struct PointerFlow {
  enum Kind {
    Copy,       ///< to = from + shift
    Load,       ///< to = from[extent]
    Store,      ///< to[extent] = from + shift
    CopyMemory, ///< to[extent] = from[extent]
    Move        ///< to[extent] = to[extent] + shift
  } kind;
  mlir::Value to, from;
  Extent extent = {};
  View view = Values;
  Offsets shift = {};
  /// For `CopyMemory`: a guess at the size of the elements that it copies.
  int32_t elementSize = 0;
};

/// Some bytes, counted from where a pointer points.
struct Bytes {
  mlir::Value pointer;
  Extent extent;
};

struct Behavior {
  enum Trait : unsigned {
    ReadsEscaped = 1 << 0,
    WritesEscaped = 1 << 1,
    ReadsShared = 1 << 2,
    WritesShared = 1 << 3,
    WritesErrno = 1 << 4,
    /// May run any function that has escaped.
    CallsBack = 1 << 5,
    /// May unwind, `longjmp` or end the process.
    MayExit = 1 << 6,
    Observable = 1 << 7,
    ReturnsTwice = 1 << 8,
    /// Frees the dynamic stack slots of its function.
    RestoresStack = 1 << 9,
    /// A call that does nothing but allocate, or nothing but free.
    OnlyAllocates = 1 << 10,
    OnlyFrees = 1 << 11,
    /// Calls a part of the allocator, which another file may have replaced.
    UsesAllocator = 1 << 12,

    Synchronizes = ReadsShared | WritesShared | Observable,
    /// All shared memory covers whatever a callback could touch.
    Unknown = Synchronizes | MayExit,
  };

  unsigned traits = 0;
  llvm::SmallVector<PointerFlow, 3> flows;
  /// What the op itself reads and writes.
  llvm::SmallVector<Bytes, 2> reads, writes;
  /// Set if the first result is a new object.
  std::optional<mem::ObjectKind> allocates;

  /// For a call that runs code of this module: the function, or a pointer to
  /// it.
  mlir::FunctionOpInterface function;
  mlir::Value functionPointer;
  mlir::ValueRange arguments;
  mlir::Value result;

  void escape(mlir::Value value) {
    flows.push_back({PointerFlow::Copy, {}, value});
  }
  void setUnknown(mlir::Value value) {
    flows.push_back({PointerFlow::Copy, value, {}});
  }
  /// Reads through `pointer` as bytes, which can go anywhere.
  void readBytes(mlir::Value pointer, Extent extent = Extent::onward()) {
    reads.push_back({pointer, extent});
    flows.push_back({PointerFlow::Load, {}, pointer, extent});
  }
  /// Writes some of `extent`. A pointer there that loses only some of its bytes
  /// may then be anywhere in its object.
  void movePointers(mlir::Value pointer, Extent extent) {
    flows.push_back(
        {PointerFlow::Move, pointer, {}, extent, Values, Offsets::anywhere()});
  }
  /// Writes bytes that may spell the address of anything escaped.
  void writeBytes(mlir::Value pointer, Extent extent = Extent::onward()) {
    writes.push_back({pointer, extent});
    flows.push_back({PointerFlow::Store, pointer, {}, extent});
    movePointers(pointer, extent);
  }
  /// Starts or ends the life of the object that `pointer` points to.
  void writeObject(mlir::Value pointer) {
    writes.push_back({pointer, Extent::anywhere()});
  }
  /// Copies `length` bytes; any number, if that is null. `to` is a multiple of
  /// `alignment`.
  void copyBytes(mlir::Value to, mlir::Value from, mlir::Value length = {},
                 uint64_t alignment = 1);
  /// Hands all operands to outside code, and takes all results from it.
  void exchangeWithOutside(mlir::Operation *op);
};

/// Describes a call.
Behavior describeCall(mlir::Operation *op, const Symbols &symbols);

/// The model that applies to `call`, or null if it may run anything but the
/// library's function.
const LibraryModel *findCallModel(mlir::Operation *call,
                                  const Symbols &symbols);

/// The pointer or buffer that `op` frees without reading it, or null.
mlir::Value getFreed(mlir::Operation *op, const Symbols &symbols);

/// The function, without tokens, whose body `op` runs on just the arguments
/// that it passes. It is null for any other op.
mlir::FunctionOpInterface findPlainCallee(mlir::Operation *op,
                                          const Symbols &symbols);

/// Whether `call`, or its callee, has the attribute `name` on an argument.
bool hasArgumentAttr(mlir::Operation *call, unsigned index,
                     llvm::StringRef name, const Symbols &symbols);

/// Describes an op for which `mem::isForeign` holds.
Behavior describeForeign(mlir::Operation *op, const Symbols &symbols);

/// Describes a `mem.load` or a `mem.store` of `value` at `element`.
Behavior describeElementAccess(mem::ElementOp element, mlir::Value value,
                               bool writes);

/// Whether the ops in the regions of `op` may run on several threads that wait
/// for each other, or after `op` has ended.
bool mayShareWithOtherThreads(mlir::Operation *op);

/// Describes any op that needs or takes tokens, but for `llvm.return`.
Behavior describe(mlir::Operation *op, const Symbols &symbols);

/// Whether `describe` applies to `op`.
bool hasBehavior(mlir::Operation *op);

} // namespace memopt::detail

#endif // MEMOPT_ANALYSIS_LIBRARY_BEHAVIOR_H
