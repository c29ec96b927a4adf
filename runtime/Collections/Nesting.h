//===- Nesting.h - Visit a recursive value on a bounded stack ---*- C++ -*-===//
//
// To free, copy or compare a tree recurses once for each level, and a list is a
// tree of any depth. So a collection that can hold its own type is visited
// through `collVisit`. That recurses for some levels, and leaves what lies
// deeper on a worklist, which the outermost call then works through.
//
// Only Support.cpp includes this file.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_NESTING_H
#define MEMOPT_RUNTIME_COLLECTIONS_NESTING_H

#include "Support.h"

namespace memopt::runtime {

/// Takes a header, and a second operand such as another header. False ends the
/// whole visit.
using Visit = bool (*)(void *header, const void *operand, Pending *pending);

struct Task {
  Visit visit;
  /// Null if `copy` stands in for the header.
  void *header;
  const void *operand;
  Word copy[6];
};

struct Pending {
  Task *tasks;
  Word count, capacity, depth;
};

COLL_OUTLINE static void putOff(Pending &pending, Task task, Word bytesToKeep) {
  if (pending.count == pending.capacity) {
    pending.capacity = 2 * pending.capacity + 4;
    pending.tasks = static_cast<Task *>(collReallocate(
        pending.tasks, pending.capacity * sizeof(Task), "unknown location"));
  }
  if (bytesToKeep) {
    memcpy(task.copy, task.header, bytesToKeep);
    task.header = nullptr;
  }
  pending.tasks[pending.count++] = task;
}

COLL_OUTLINE static bool visitAll(Visit visit, void *header,
                                  const void *operand) {
  Pending pending = Pending();
  bool goesOn = visit(header, operand, &pending);
  while (goesOn && pending.count) {
    Task task = pending.tasks[--pending.count];
    goesOn = task.visit(task.header ? task.header : task.copy, task.operand,
                        &pending);
  }
  collRelease(pending.tasks);
  return goesOn;
}

/// If the header may be freed before the visit ends, `bytesToKeep` is its size.
/// `other` is the second header, or else the first again.
// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" COLL_INLINE bool collVisit(Visit visit, void *header,
                                      const void *operand, const void *other,
                                      Word bytesToKeep, Pending *pending) {
  constexpr Word kDeepest = 64;
  // Most collections of a tree are in its leaves, and have never had a block.
  if (!*static_cast<void **>(header) && !*static_cast<void *const *>(other))
    return true;
  if (!pending)
    return visitAll(visit, header, operand);
  if (pending->depth == kDeepest) [[unlikely]] {
    putOff(*pending, {visit, header, operand, {}}, bytesToKeep);
    return true;
  }
  ++pending->depth;
  bool goesOn = visit(header, operand, pending);
  --pending->depth;
  return goesOn;
}

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_NESTING_H
