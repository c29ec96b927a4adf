//===- Facts.h - What the compiler tells the models -------------*- C++ -*-===//
//
// This file is also the first of the models, so it includes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_CONTAINERS_FACTS_H
#define MEMOPT_CONTAINERS_FACTS_H

// The models are part of the implementation, and no program's name may clash.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
namespace __memopt {

/// What the front end has found out about a container's type.
enum Fact : unsigned {
  IsVector = 1,
  IsTree = 2,
  IsMap = 4,
  /// Two keys are equal exactly if all their `Parts` are.
  HasKeyParts = 8,
  /// No program can tell when an element is destroyed, or when one is copied.
  DestroysQuietly = 16,
  CopiesQuietly = 32,
  /// A value-initialized element or mapped value is all zeros.
  StartsAsZero = 64,
  /// The source is C++17 or later, where `map::emplace` may look first.
  IsCxx17 = 128,
  /// A key's hash is taken once and kept, since it may be slow to take, or read
  /// memory that the key does not own.
  CachesHash = 256,
  /// A `deque` or a `list`. These count as vectors too.
  IsQueue = 512,
  IsList = 1024
};

/// What all tables of a type must support. It is decided on LLVM IR, perhaps
/// only at link time, and is a constant from then on.
enum Mode : unsigned {
  IsEnabled = 1,
  /// Each node has a link to the next.
  IsTraversed = 2,
  /// The links are in the library's order.
  KeepsOrder = 4,
  /// Each node also has a link to the one before.
  HasBackLinks = 8,
  /// This comes alone. The table is the library's tree, with an index beside
  /// it.
  IsIndexedTree = 16
};

} // namespace __memopt

#endif // MEMOPT_CONTAINERS_FACTS_H
