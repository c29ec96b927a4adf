//===- Pool.h - Where a table keeps its nodes -------------------*- C++ -*-===//
//
// Nodes are cut from chunks and never move, so references and iterators are as
// stable as the library's. Erased nodes are used again, and chunks are freed
// when the table is cleared or destroyed.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_POOL_H
#define MEMOPT_RUNTIME_MODELS_POOL_H

#include "Binding.h"

namespace __memopt {

/// The head of a block of nodes.
struct Chunk {
  Chunk *next;
  char *end;
};

/// The nodes of the first chunk follow this.
struct Pool {
  /// The start of the part of the last chunk that has never been used.
  char *cursor;
  char *free;
  Chunk *last;
  /// The nodes before the cursor that hold no element of the table.
  Size holes;
  Chunk first;

  static constexpr Size kLargestChunk = 32 << 10;

  static char *getStart(Chunk *chunk) {
    return reinterpret_cast<char *>(chunk + 1);
  }

  void start(Size bytes) {
    first = {nullptr, getStart(&first) + bytes};
    rewind();
  }
  /// Forgets all nodes, and frees each chunk but the first.
  void rewind() {
    for (Chunk *chunk = first.next; chunk;) {
      Chunk *next = chunk->next;
      __memopt::deleteBlock(chunk,
                            chunk->end - reinterpret_cast<char *>(chunk));
      chunk = next;
    }
    first.next = nullptr;
    last = &first;
    cursor = getStart(last);
    free = nullptr;
    holes = 0;
  }

  /// Adds a chunk for about `count` nodes of `stride` bytes, which start
  /// `padding` bytes after its head.
  [[gnu::noinline]] void grow(Size count, Size stride, Size padding) {
    if (count * stride > kLargestChunk)
      count = kLargestChunk / stride + 1;
    auto *chunk = static_cast<Chunk *>(
        ::operator new(sizeof(Chunk) + padding + count * stride));
    cursor = getStart(chunk) + padding;
    *chunk = {nullptr, cursor + count * stride};
    last = last->next = chunk;
  }

  /// The result counts as a hole until the caller says otherwise. The link of a
  /// free node is copied as bytes, since it overlays an element of any type.
  [[gnu::always_inline]] char *take(Size size, Size stride, Size padding) {
    char *node = free;
    if (node) {
      __builtin_memcpy(&free, node, sizeof free);
      return node;
    }
    // Small nodes come in larger steps, as they waste less.
    if (__builtin_expect(cursor == last->end, 0))
      grow(size / 2 + 64 / stride + 1, stride, padding);
    node = cursor;
    cursor += stride;
    ++holes;
    return node;
  }
  [[gnu::always_inline]] void recycle(char *node) {
    __builtin_memcpy(node, &free, sizeof free);
    free = node;
  }
  /// Undoes `take` if nothing was taken since.
  [[gnu::always_inline]] bool giveBack(char *node, Size stride) {
    if (node + stride != cursor)
      return false;
    cursor = node;
    --holes;
    return true;
  }

  /// Calls `visit` with the part of each chunk that has been used.
  template <class Visit>
  [[gnu::always_inline]] void forEachChunk(Size padding, Visit visit) {
    for (Chunk *chunk = &first; chunk; chunk = chunk->next)
      visit(getStart(chunk) + (chunk == &first ? 0 : padding),
            chunk == last ? cursor : chunk->end);
  }
  /// Visits all nodes, holes too, in the order in which they were first taken.
  template <class Visit>
  [[gnu::always_inline]] void forEach(Size stride, Size padding, Visit visit) {
    forEachChunk(padding,
                 [&](char *node, char *end) __attribute__((always_inline)) {
                   for (; node != end; node += stride)
                     visit(node);
                 });
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_POOL_H
