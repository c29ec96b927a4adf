//===- Signature.h - What a compiled function takes and gives ---*- C++ -*-===//
//
// Arguments go in, and results come out, as bytes: one value after another,
// without padding. Generated code builds the collections from them, so a caller
// need not know how any implementation lies in memory.
//
//   a scalar          its bits, in `ValueType::getFixedSize()` bytes
//   a tuple or array  its parts
//   a seq or set      a 64-bit count, then the elements
//   a map             a 64-bit count, then each key followed by its value
//   a memref          its 64-bit rank, then upstream's descriptor. An argument
//                     has the descriptor's address in its place
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_EXECUTIONENGINE_SIGNATURE_H
#define MEMOPT_EXECUTIONENGINE_SIGNATURE_H

#include "llvm/ADT/APFloat.h"

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace memopt::jit {

/// What the type of a ranked memref says of its layout, in elements.
struct Shape {
  static constexpr int64_t kDynamic = std::numeric_limits<int64_t>::min();

  std::vector<int64_t> sizes;
  /// Empty if the memref is contiguous, in row-major order.
  std::vector<int64_t> strides;
  int64_t offset = 0;
};

struct ValueType {
  enum Kind {
    Bool,
    Integer,
    Float,
    Pointer,
    Tuple,
    Array,
    Seq,
    Set,
    Map,
    MemRef,
    /// A tuple that may hold itself: `Signature::namedTuples[length]`.
    NamedTuple
  };
  enum Sign { Signless, Signed, Unsigned };
  /// What a seq of `i8` stands for.
  enum Text { Numbers, Bytes, UTF8 };

  static ValueType getInteger(unsigned width, Sign sign) {
    return {.kind = width == 1 ? Bool : Integer, .width = width, .sign = sign};
  }
  static ValueType getFloat(const llvm::fltSemantics &semantics) {
    return {.kind = Float,
            .width = llvm::APFloat::getSizeInBits(semantics),
            .semantics = &semantics};
  }
  static ValueType getPointer() { return {.kind = Pointer, .width = 64}; }

  bool isNumber() const { return kind < Pointer; }
  bool isScalar() const { return kind <= Pointer; }

  /// The bytes of each value, if the type holds no collection.
  std::optional<uint64_t> getFixedSize() const {
    if (isScalar())
      return kind == Integer || kind == Bool
                 ? llvm::PowerOf2Ceil(llvm::divideCeil(width, 8))
                 : width / 8;
    if (kind != Tuple && kind != Array)
      return std::nullopt;
    std::optional<uint64_t> size = getSizeOfParts();
    return size && kind == Array ? *size * length : size;
  }

  /// The bytes of one value of each part, if none holds a collection.
  std::optional<uint64_t> getSizeOfParts() const {
    uint64_t total = 0;
    for (const ValueType &part : parts) {
      std::optional<uint64_t> size = part.getFixedSize();
      if (!size)
        return std::nullopt;
      total += *size;
    }
    return total;
  }

  Kind kind;
  /// The bits of a scalar.
  unsigned width = 0;
  Sign sign = Signless;
  const llvm::fltSemantics *semantics = nullptr;
  /// The elements of an array.
  uint64_t length = 0;
  /// Whether a pointer or a memref is only read through.
  bool isConst = false;
  Text text = Numbers;
  /// Absent from a memref of any rank.
  std::optional<Shape> shape;
  /// The fields; the element; the key and the value; or what a pointer points
  /// to, if that is known to be a number.
  std::vector<ValueType> parts;
};

struct Signature {
  /// The function's name in the module.
  std::string symbol;
  /// Why the function cannot be called, if it cannot.
  std::string obstacle;
  std::vector<ValueType> arguments, results;
  std::vector<ValueType> namedTuples;
};

} // namespace memopt::jit

#endif // MEMOPT_EXECUTIONENGINE_SIGNATURE_H
