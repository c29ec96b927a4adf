//===- ReplayInPlace.h - Find the library's order with no memory -*- C++
//-*-===//
//
// A traversal cannot fail, so a table must be able to settle when memory has
// run out. Order.h has the rule, and a quicker way for when there is memory.
//
// The nodes are numbered by their place in the pool. While this runs, the link
// of each holds two numbers: the next node of the list, and one slot of a hash
// table that leads from a bucket to its last node so far.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_REPLAYINPLACE_H
#define MEMOPT_RUNTIME_MODELS_REPLAYINPLACE_H

#include "Keys.h"
#include "Pool.h"

namespace __memopt {

/// The word before an element. The library's iterators point here.
struct Link {
  /// Set in a link that holds numbers.
  static constexpr Size kBusy = 2;

  Link *next;
};

/// The library's hash of the element that follows a link.
using LinkHash = Size (*)(Link *);

class [[gnu::visibility("hidden")]] ReplayInPlace {
public:
  ReplayInPlace(Pool &pool, Size stride, LinkHash getHash)
      : stride(stride), getHash(getHash) {
    Size chunks = 0;
    for (Chunk *chunk = &pool.first; chunk; chunk = chunk->next)
      ++chunks;
    Size gap = chunks / kMostSamples + 1, seen = 0;
    pool.forEachChunk(0, [&](char *start, char *end) {
      if (seen++ % gap == 0)
        samples[sampleCount++] = {reinterpret_cast<Chunk *>(start) - 1, places};
      places += (end - start) / stride;
    });
  }

  /// Makes the list that the first `size` elements have in `buckets` buckets.
  void regroup(Size size, Size buckets) {
    for (Size node = 0; node < places; ++node)
      if (at(node)->next)
        set(node, node < unread ? get(node, Next) : kNone, kNone);
    Size rest = first, last = first = kNone;
    auto add = [&](Size node) {
      Size slot = findSlot(getHash(at(node)) % buckets, buckets);
      Size before = get(slot, Slot) == kNone ? last : get(slot, Slot);
      set(slot, get(slot, Next), node);
      setNext(node, before == kNone ? kNone : get(before, Next));
      if (before == kNone)
        first = node;
      else
        setNext(before, node);
      last = before == last ? node : last;
    };
    while (rest != kNone)
      add(step(rest));
    for (; done < size; ++unread)
      if (at(unread)->next) {
        add(unread);
        ++done;
      }

    for (rest = first, first = kNone; rest != kNone;) {
      Size node = step(rest);
      setNext(node, first);
      first = node;
    }
  }

  /// Returns the links in order, one for each call. The caller may overwrite
  /// those that it has been given.
  Link *takeNext() { return at(step(first)); }

private:
  enum Part : unsigned { Next = 2, Slot = 33 };
  static constexpr Size kNone = (Size(1) << 31) - 1, kMostSamples = 256;

  Link *at(Size node) const {
    Size low = 0;
    for (Size half = kMostSamples / 2; half; half /= 2)
      if (low + half < sampleCount && samples[low + half].node <= node)
        low += half;
    Chunk *chunk = samples[low].chunk;
    Size offset = (node - samples[low].node) * stride;
    for (; offset >= chunk->getBytes(); chunk = chunk->next)
      offset -= chunk->getBytes();
    return reinterpret_cast<Link *>(Pool::getStart(chunk) + offset);
  }
  Size get(Size node, Part part) const {
    return Size(at(node)->next) >> part & kNone;
  }
  void set(Size node, Size next, Size slot) const {
    __atomic_store_n(
        &at(node)->next,
        reinterpret_cast<Link *>(next << Next | slot << Slot | Link::kBusy),
        Relaxed);
  }
  void setNext(Size node, Size next) const { set(node, next, get(node, Slot)); }
  /// Returns `node`, and moves it on to the next.
  Size step(Size &node) const {
    Size current = node;
    node = get(current, Next);
    return current;
  }

  /// The slots may all fill up, so the probes after the first are random. A
  /// hole, whose link is null, has no slot.
  Size findSlot(Size bucket, Size buckets) const {
    for (Word probe = bucket, slot = bucket;; probe += buckets) {
      Size word = Size(at(slot %= places)->next), last = word >> Slot;
      if (word && (last == kNone || getHash(at(last)) % buckets == bucket))
        return slot;
      slot = Hashing::finish(Hashing::mix(probe));
    }
  }

  /// Evenly spaced chunks, each with the number of its first node.
  struct {
    Chunk *chunk;
    Size node;
  } samples[kMostSamples];
  Size sampleCount = 0, places = 0;
  const Size stride;
  const LinkHash getHash;
  /// The list starts at `first`, and has the `done` elements before `unread`.
  Size first = kNone, done = 0, unread = 0;
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_REPLAYINPLACE_H
