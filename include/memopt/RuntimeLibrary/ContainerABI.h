//===- ContainerABI.h - How containers talk to the compiler -----*- C++ -*-===//
//
// A container that may be lifted is only touched through *members*: functions
// that take its address and a constant description of its type. For C, those
// are the `memopt_impl_` functions of the header that programs include, and all
// sizes, flags and signatures here are derived from it.
//
// The models of the standard containers, in runtime/Models, call the same
// members as `memopt_std_` functions. Those have no bodies, so a module in
// which one is left is thrown away.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIMELIBRARY_CONTAINERABI_H
#define MEMOPT_RUNTIMELIBRARY_CONTAINERABI_H

#include "memopt/detail/storage.h"
#include "llvm/ADT/StringRef.h"

#include <cstddef>

namespace memopt::coll::lift {

/// The description of a standard container. Each has the first flag.
struct StandardType {
  static constexpr size_t kFlag = 16;
  /// A sequence that changes cheaply at both ends, and then moves no element.
  static constexpr size_t kQueueFlag = 32;

  memopt_type type;
  /// The bytes of the container itself.
  size_t size;
};

inline constexpr llvm::StringLiteral kStandardPrefix = "memopt_std_";

// The models and lib/Conversion/LLVMToColl/Prepare also use these functions.

/// `seed(slot, number)` says that the containers in a stack slot are on trial.
/// The number is negative if that is only for the sake of another slot.
inline constexpr llvm::StringLiteral kSeedFunction = "memopt_std_seed";
/// `refuse.REASON(pointer)` keeps what the pointer leads to from being lifted.
inline constexpr llvm::StringLiteral kRefusePrefix = "memopt_std_refuse.";
/// `built(container, room)` says that an element was constructed in `room`, and
/// is then copied. That is wrong if the constructor has kept its address.
inline constexpr llvm::StringLiteral kBuiltFunction = "memopt_std_built";
/// `precedes(a, b)` is `a < b` within one vector, and anything otherwise.
inline constexpr llvm::StringLiteral kPrecedesFunction = "memopt_std_precedes";
/// `position(table, type, cursor)` is the pointer that the library's iterator
/// holds: null at the end, and otherwise a word before the element.
/// `cursor(position)` undoes that.
inline constexpr llvm::StringLiteral kPositionFunction = "memopt_std_position",
                                     kCursorFunction = "memopt_std_cursor";
/// The attribute of a copy of a function that expects containers on trial. Its
/// value has a 1 for each parameter that leads to one, and a 0 for the others.
inline constexpr llvm::StringLiteral kBoundAttribute = "memopt-bound";

/// Each member takes a container and its type, and then the operands in
/// `signature`.
struct Member {
  enum Kind {
    Init,
    Destroy,
    Size,
    Clear,
    Reserve,
    Copy,
    Move,
    /// Does nothing, but only to two containers that are both lifted.
    Meet,
    Swap,
    Element,
    /// As `Element`, but the library gives null if there is no storage.
    Bound,
    InsertZeros,
    Zeros,
    Insert,
    Append,
    EraseRange,
    Truncate,
    Pop,
    Find,
    Claim,
    Entry,
    Erase,
    Remove,
    First,
    Next
  };

  Kind kind;
  llvm::StringLiteral name;
  /// `i` is a 64-bit integer, `c` a container, and `k` the address of a key.
  llvm::StringRef signature;
  /// `i`, `e` for the address of an entry, or `v` for none.
  char result;
  bool changes;

  bool takesContainer() const { return signature == "c"; }
  bool takesKey() const { return signature == "k"; }
};

/// Returns the member that a function of this name is, or null.
const Member *findMember(llvm::StringRef function);

/// The position in a `memopt_type` of the field at `offset`. Each field takes
/// one word.
constexpr unsigned getTypeField(size_t offset) {
  return offset / sizeof(size_t);
}

} // namespace memopt::coll::lift

#endif // MEMOPT_RUNTIMELIBRARY_CONTAINERABI_H
