//===- Pool.h - Where a table keeps its nodes -------------------*- C++ -*-===//
//
// Nodes are cut from chunks and never move, so references and iterators are as
// stable as the library's. Erased nodes are used again, and chunks are freed
// when the table is emptied or destroyed.
//
// An element's constructor, or a new-handler, may do just that in the middle of
// an insertion. So the node that is being built is *pinned*, and its chunk
// stays.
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

  [[gnu::always_inline]] Size getBytes() const {
    return end - reinterpret_cast<const char *>(this + 1);
  }
};

/// The nodes of the first chunk follow this.
struct [[gnu::visibility("hidden")]] Pool {
  /// The start of the part of the last chunk that has never been used.
  char *cursor;
  char *free;
  Chunk *last;
  /// The nodes before the cursor that hold no element of the table.
  Size holes;
  /// The node that is being built, or the pool itself if there are several.
  char *pinned;
  Chunk first;

  static constexpr Size kLargestChunk = 32 << 10;
  /// What `holes` starts from if some chunks are only kept for one node.
  static constexpr Size kManyHoles = Size(1) << 60;

  static char *getStart(Chunk *chunk) {
    return reinterpret_cast<char *>(chunk + 1);
  }

  void start(Size bytes) {
    first = {nullptr, getStart(&first) + bytes};
    pinned = nullptr;
    rewind();
  }
  [[gnu::always_inline]] bool isPinned(Chunk *chunk) const {
    return pinned == reinterpret_cast<const char *>(this) ||
           Size(pinned) - Size(getStart(chunk)) < chunk->getBytes();
  }
  /// Forgets all nodes, and frees each chunk but the first and those that are
  /// pinned.
  void rewind() {
    for (Chunk **link = &first.next; Chunk *chunk = *link;) {
      if (isPinned(chunk)) {
        link = &chunk->next;
        continue;
      }
      *link = chunk->next;
      __memopt::deleteBlock(chunk, sizeof *chunk + chunk->getBytes());
    }
    last = &first;
    cursor = isPinned(last) ? last->end : getStart(last);
    free = nullptr;
    holes = pinned ? kManyHoles : 0;
  }

  [[gnu::always_inline]] bool isFull() const {
    return !free && cursor == last->end;
  }
  /// The bytes of the nodes in the next chunk, for a table of `size`. Small
  /// nodes come in larger steps, as they waste less.
  [[gnu::always_inline]] static Size getNextBytes(Size size, Size stride) {
    Size count = size / 2 + 64 / stride + 1;
    return (count * stride > kLargestChunk ? kLargestChunk / stride + 1
                                           : count) *
           stride;
  }
  /// Goes on in `chunk`, whose nodes start `padding` bytes after its head.
  void extend(Chunk *chunk, Size padding, Size bytes) {
    cursor = getStart(chunk) + padding;
    *chunk = {last->next, cursor + bytes};
    last = last->next = chunk;
  }
  /// Takes over the chunks of `other`, and its own `block`, to free them at the
  /// next `rewind`.
  void absorb(Pool &other, char *block) {
    Chunk whole = other.first;
    auto *chunk = reinterpret_cast<Chunk *>(block), *end = chunk;
    for (*chunk = whole; end->next;)
      end = end->next;
    end->next = last->next;
    last->next = chunk;
  }

  /// The pool must not be full. The result counts as a hole until the caller
  /// says otherwise. The link of a free node is copied as bytes, since it
  /// overlays an element of any type.
  [[gnu::always_inline]] char *take(Size stride) {
    char *node = free;
    if (node) {
      __builtin_memcpy(&free, node, sizeof free);
      return node;
    }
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

  /// Pins `node`, and returns what `pinned` must be set back to.
  [[gnu::always_inline]] char *pin(char *node) {
    char *outer = pinned;
    pinned = outer ? reinterpret_cast<char *>(this) : node;
    return outer;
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
