//===- CheckTables.h - What the analyses predicted --------------*- C++ -*-===//
//
// `--mem-instrument` writes these records into one constant, and the program
// reads them as it runs. Every member takes four bytes.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIMELIBRARY_CHECKTABLES_H
#define MEMOPT_RUNTIMELIBRARY_CHECKTABLES_H

#include <cstdint>

namespace memopt::check {

/// Where a record starts in the constant. Zero is none.
template <typename T>
struct Ref {
  uint32_t at = 0;
};
template <typename T>
struct List {
  Ref<T> first;
  uint32_t size = 0;
};
using Text = Ref<char>;

/// The least alignment of an object.
constexpr uintptr_t kCellBytes = 8;
/// The size and alignment of the stack slot that stands for a frame.
constexpr uintptr_t kAnchorBytes = 16;

/// As a bound on offsets: there is none.
constexpr uint32_t kNoEnd = UINT32_MAX;
constexpr uint32_t kNoPartition = UINT32_MAX;
/// The field that stands for all that has escaped.
constexpr uint32_t kEscapedField = 0;

/// What an object is, or what a set holds beside its members.
enum Flag : uint32_t {
  Escaped = 1 << 0,
  Shared = 1 << 1,
  /// Memory whose start and end the program is not told.
  Untracked = 1 << 2,
  OnStack = 1 << 3,
  OnHeap = 1 << 4,
  ThreadLocal = 1 << 5,
};

struct Field {
  uint32_t offset, isImmutable;
};

struct Object {
  uint32_t id, flags;
  /// `origin` holds whole lines, which say where it is allocated.
  Text name, origin;
  uint32_t firstField;
  List<Field> fields;
  /// Offsets from `from` to `to` repeat with `period`, if that is not zero.
  uint32_t from, to, period;
};

struct Place {
  uint32_t object, min, max, stride;
};

/// Where a pointer may point, sorted by object.
struct Places {
  uint32_t flags;
  List<Place> members;
};

/// Sorted.
struct FieldSet {
  uint32_t flags;
  List<uint32_t> members;
};

struct Assignment {
  uint32_t field, partition;
};

struct Function {
  /// Sorted. An escaped field that is not listed is with `kEscapedField`, and
  /// any other in `rest`.
  List<Assignment> partitions;
  uint32_t rest;
};

/// Each call of an allocator wrapper runs a copy of it, which has its own
/// objects. A context numbers the copy; zero is the function itself.
struct Copy {
  uint32_t callerContext;
  Ref<Function> callee;
  uint32_t context;
};

enum Mode : uint32_t { Read, Write };

struct Op {
  /// Such as `x.c:3:5`, and `the store in 'f'`.
  Text where, name;
  Ref<Function> function;
  /// For each `Mode`: what the op may touch, and the partitions for which it
  /// holds a token that allows it, low half first.
  Ref<FieldSet> fields[2];
  uint32_t tokens[2][2];
  uint32_t mayRunOutsideCode;
  List<Copy> copies;
};

struct Access {
  Ref<Op> op;
  Ref<Places> places;
  Mode mode;
  /// It is a library's, which may touch no byte at all.
  uint32_t mayBeEmpty;
};

struct Instance {
  uint32_t context;
  Ref<Object> object;
};

struct Allocation {
  List<Instance> instances;
  /// The write that it counts as.
  Ref<Access> access;
};

} // namespace memopt::check

#endif // MEMOPT_RUNTIMELIBRARY_CHECKTABLES_H
