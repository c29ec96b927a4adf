//===- ContainerABI.h - How the containers' headers talk to the compiler -*- C++
//-*-===//
//
// The ABI is defined once, by the header that programs include. All sizes,
// flags and signatures here are derived from it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIMELIBRARY_CONTAINERABI_H
#define MEMOPT_RUNTIMELIBRARY_CONTAINERABI_H

#include "memopt/detail/storage.h"
#include "llvm/ADT/StringRef.h"

#include <cstddef>

namespace memopt::coll::lift {

/// The bytes of a container itself.
inline constexpr int64_t kContainerSize = sizeof(memopt_storage);

/// A `memopt_impl_` function. Each takes a container and its type, and then the
/// operands in `signature`.
struct Member {
  enum Kind {
    Init,
    Destroy,
    Size,
    Capacity,
    Clear,
    Reserve,
    Copy,
    Move,
    Swap,
    Element,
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
