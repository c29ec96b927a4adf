//===- BTree.h - A map or set in key order ----------------------*- C++ -*-===//
//
// A B+-tree (Bayer and McCreight, 1972). The leaves hold the entries, and are
// linked in order. Nodes lie in two pools and link by number, so a copy takes
// two calls of `memcpy` and has the same cursors. A cursor is a leaf's number
// times 32, plus a slot.
//
// Removing a key must keep the other cursors valid, so it moves no entry. It
// leaves a *hole*, which the next insertion into that leaf closes, and it frees
// a leaf only when that is empty. An insertion rebuilds a tree that has become
// sparse. Sen and Tarjan show that such a tree stays shallow ("Deletion Without
// Rebalancing in Multiway Search Trees").
//
// Holes and inner nodes hold bytewise copies of keys. Where keys own memory,
// those are always copies of live keys, and so own nothing themselves.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_BTREE_H
#define MEMOPT_RUNTIME_COLLECTIONS_BTREE_H

#include "Support.h"

namespace memopt::runtime {

template <typename Layout>
class BTree {
public:
  COLL_INLINE Word size() const { return count; }

  Cursor find(const void *key) const {
    if (!count)
      return kNone;
    Link at = descend(key);
    Cursor cursor = firstFrom(at, countBelow(at, key));
    return cursor == kNone || Layout::keyLess(key, keyAt(cursor)) ? kNone
                                                                  : cursor;
  }

  /// Returns the cursor of the least key that is not below `key`.
  Cursor lowerBound(const void *key) const {
    if (!count)
      return kNone;
    Link at = descend(key);
    return firstFromOrLater(at, countBelow(at, key));
  }

  Cursor add(const void *key, Site site) {
    bool isNew = false;
    return findOrAdd(key, isNew, site, [] {});
  }

  /// It descends once. `beforeAdding` runs if the key is absent.
  template <typename Callback>
  COLL_INLINE Cursor findOrAdd(const void *key, bool &isNew, Site site,
                               Callback beforeAdding) {
    Link at = count ? descend(key) : 0;
    Word slot = count ? countBelow(at, key) : 0;
    Cursor cursor = count ? firstFrom(at, slot) : kNone;
    isNew = cursor == kNone || Layout::keyLess(key, keyAt(cursor));
    if (!isNew)
      return cursor;
    beforeAdding();
    if (!count)
      return append(kNone, key, site);
    if (Word used = leaves.head().used;
        used > 8 && count < used * width() / 4) {
      rebuild(site);
      at = descend(key);
      return insert(at, countBelow(at, key), key, site);
    }
    return insert(at, closeHoles(at) ? countBelow(at, key) : slot, key, site);
  }

  /// Adds a key above all others to a tree without holes. `last` is the cursor
  /// of the greatest so far.
  Cursor append(Cursor last, const void *key, Site site) {
    if (last != kNone)
      return insert(leafOf(last), slotOf(last) + 1, key, site);
    root = leaves.allocate(leafBytes(), site);
    return insert(root, 0, key, site);
  }

  void erase(Cursor cursor) {
    Link at = leafOf(cursor);
    leaf(at).live &= ~(1U << slotOf(cursor));
    if (!--count)
      return reset();
    if (!leaf(at).live)
      at = removeLeaf(at);
    if (Layout::keyOwns() && at)
      relinkLeaf(at);
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    return count && Word(cursor) / kMostSlots - 1 < leaves.head().used &&
           (leaf(leafOf(cursor)).live >> slotOf(cursor) & 1);
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return leafValue(leafOf(cursor), slotOf(cursor));
  }

  COLL_INLINE char *keyAt(Cursor cursor) const {
    return leafKey(leafOf(cursor), slotOf(cursor));
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    memcpy(out, keyAt(cursor), Layout::keySize());
  }

  Cursor next(Cursor cursor) const {
    if (cursor == kNone)
      return count ? firstFrom(outermost(false), 0) : kNone;
    return firstFromOrLater(leafOf(cursor), slotOf(cursor) + 1);
  }

  Cursor previous(Cursor cursor) const {
    if (!count)
      return kNone;
    Link at = cursor == kNone ? outermost(true) : leafOf(cursor);
    Word bits = leaf(at).live;
    if (cursor != kNone)
      bits &= (Word(1) << slotOf(cursor)) - 1;
    if (!bits) {
      at = leaf(at).previous;
      if (!at)
        return kNone;
      bits = leaf(at).live;
    }
    return cursorOf(at, highestBit(bits));
  }

  /// `ahead` holds the live slots after `cursor` in its leaf.
  COLL_INLINE Cursor scan(Cursor cursor, Word &ahead) const {
    Link at = leafOf(cursor);
    if (!ahead) {
      at = cursor != kNone ? leaf(at).next : count ? outermost(false) : 0;
      if (!at)
        return kNone;
      ahead = leaf(at).live;
      if (Link later = leaf(at).next; later && count > kCached)
        prefetch(&leaf(later), leafBytes());
    }
    Word slot = lowestBit(ahead);
    ahead &= ahead - 1;
    return cursorOf(at, slot);
  }

  COLL_INLINE void reset() {
    leaves.reset();
    inners.reset();
    count = root = height = 0;
  }

  COLL_INLINE void duplicate(Site site) {
    leaves.duplicate(leafBytes(), site);
    inners.duplicate(innerBytes(), site);
  }

  /// Renews the copies of keys, after the keys were given new memory.
  void relink() {
    for (Link at = outermost(false); at; at = leaf(at).next)
      relinkLeaf(at);
  }

  COLL_INLINE void release() {
    collRelease(leaves.block);
    collRelease(inners.block);
  }

private:
  /// Numbers a node in its pool, from 1.
  using Link = uint32_t;

  static constexpr Word kMostSlots = 32;
  /// A tree of this many keys is likely to be in a near cache.
  static constexpr Word kCached = 8192;

  /// A leaf goes on with its keys and values, and an inner node with its
  /// children and their least keys. That of the first child is not used.
  struct alignas(16) Node {
    Link parent;
    /// The children, or the slots with their holes.
    uint32_t size;
    /// A bit for each slot that holds an entry.
    uint32_t live;
    /// A free node's `next` is the next free one.
    Link previous, next;
  };

  struct Pool {
    struct alignas(16) Head {
      Link used, capacity, firstFree;
    };

    COLL_INLINE Head &head() const { return *reinterpret_cast<Head *>(block); }
    COLL_INLINE Node &at(Link link, Word bytes) const {
      return *reinterpret_cast<Node *>(block + sizeof(Head) +
                                       (Word(link) - 1) * bytes);
    }

    Link allocate(Word bytes, Site site) {
      Head now = block ? head() : Head();
      Link link = now.firstFree ? now.firstFree : ++now.used;
      if (now.firstFree) {
        now.firstFree = at(link, bytes).next;
      } else if (link > now.capacity) {
        if (now.capacity > UINT32_MAX / 2)
          collFault(Fault::SizeOverflow, site);
        now.capacity = now.capacity ? 2 * now.capacity : 1;
        block = static_cast<char *>(collReallocate(
            block, sizeof(Head) + countBytes(now.capacity, bytes, site), site));
      }
      head() = now;
      at(link, bytes) = Node();
      return link;
    }

    COLL_INLINE void free(Link link, Word bytes) const {
      at(link, bytes).next = head().firstFree;
      head().firstFree = link;
    }

    COLL_INLINE void reset() const {
      if (block)
        head().used = head().firstFree = 0;
    }

    COLL_INLINE void duplicate(Word bytes, Site site) {
      if (!block)
        return;
      block = duplicateBlock(block, sizeof(Head) + head().used * bytes, site);
      head().capacity = head().used;
    }

    char *block;
  };

  /// The slots of a leaf.
  COLL_INLINE static Word width() {
    return larger(4, smaller(kMostSlots, 768 / larger(Layout::slotSize(), 1)));
  }
  COLL_INLINE static Word valuesOffset() {
    return sizeof(Node) + roundUp(width() * Layout::keySize(), 16);
  }
  COLL_INLINE static Word leafBytes() {
    return valuesOffset() + roundUp(width() * Layout::valueSize(), 16);
  }
  COLL_INLINE static Word innerBytes() {
    return sizeof(Node) + kMostSlots * (sizeof(Link) + Layout::keySize());
  }

  COLL_INLINE Node &leaf(Link at) const { return leaves.at(at, leafBytes()); }
  COLL_INLINE Node &inner(Link at) const { return inners.at(at, innerBytes()); }
  /// Leaves are at level 0.
  COLL_INLINE Node &node(Link at, Word level) const {
    return level ? inner(at) : leaf(at);
  }
  COLL_INLINE char *leafKey(Link at, Word slot) const {
    return reinterpret_cast<char *>(&leaf(at) + 1) + slot * Layout::keySize();
  }
  COLL_INLINE char *leafValue(Link at, Word slot) const {
    return reinterpret_cast<char *>(&leaf(at)) + valuesOffset() +
           slot * Layout::valueSize();
  }
  COLL_INLINE Link *children(Link at) const {
    return reinterpret_cast<Link *>(&inner(at) + 1);
  }
  COLL_INLINE char *innerKey(Link at, Word child) const {
    return reinterpret_cast<char *>(children(at) + kMostSlots) +
           child * Layout::keySize();
  }

  COLL_INLINE static Cursor cursorOf(Link at, Word slot) {
    return validCursor(at * kMostSlots + slot);
  }
  COLL_INLINE static Link leafOf(Cursor cursor) {
    return Word(cursor) / kMostSlots;
  }
  COLL_INLINE static Word slotOf(Cursor cursor) {
    return Word(cursor) % kMostSlots;
  }

  COLL_INLINE static void prefetch(const Node *start, Word bytes) {
    for (Word offset = 0; offset < smaller(bytes, 640); offset += 64)
      __builtin_prefetch(reinterpret_cast<const char *>(start) + offset);
  }

  COLL_INLINE Link descend(const void *key) const {
    Link at = root;
    for (Word level = height; level; --level) {
      at = children(at)[countLeading(inner(at).size - 1, [&](Word index) {
        return !Layout::keyLess(key, innerKey(at, index + 1));
      })];
      if (count > kCached)
        prefetch(&node(at, level - 1), level > 1 ? innerBytes() : leafBytes());
    }
    return at;
  }

  COLL_INLINE Word countBelow(Link at, const void *key) const {
    return countLeading(leaf(at).size, [&](Word slot) {
      return Layout::keyLess(leafKey(at, slot), key);
    });
  }

  COLL_INLINE Cursor firstFrom(Link at, Word slot) const {
    Word bits = Word(leaf(at).live) >> slot;
    return bits ? cursorOf(at, slot + lowestBit(bits)) : kNone;
  }

  COLL_INLINE Cursor firstFromOrLater(Link at, Word slot) const {
    Cursor cursor = firstFrom(at, slot);
    return cursor == kNone && leaf(at).next ? firstFrom(leaf(at).next, 0)
                                            : cursor;
  }

  COLL_INLINE Link outermost(bool last) const {
    Link at = root;
    for (Word level = height; level; --level)
      at = children(at)[last ? inner(at).size - 1 : 0];
    return at;
  }

  COLL_INLINE Word indexIn(Link parent, Link child) const {
    Word index = 0;
    while (children(parent)[index] != child)
      ++index;
    return index;
  }

  COLL_INLINE void moveEntries(Link to, Word first, Link from, Word slot,
                               Word entries) const {
    memmove(leafKey(to, first), leafKey(from, slot),
            entries * Layout::keySize());
    memmove(leafValue(to, first), leafValue(from, slot),
            entries * Layout::valueSize());
  }

  COLL_INLINE void moveChildren(Link to, Word first, Link from, Word index,
                                Word entries) const {
    memmove(children(to) + first, children(from) + index,
            entries * sizeof(Link));
    memmove(innerKey(to, first), innerKey(from, index),
            entries * Layout::keySize());
  }

  COLL_INLINE void setSize(Link at, Word slots) const {
    leaf(at).size = slots;
    leaf(at).live = (Word(1) << slots) - 1;
  }

  /// Returns whether there were any.
  COLL_INLINE bool closeHoles(Link at) const {
    Word live = leaf(at).live, kept = 0;
    if (live + 1 == Word(1) << leaf(at).size)
      return false;
    for (; live; live &= live - 1)
      moveEntries(at, kept++, at, lowestBit(live), 1);
    setSize(at, kept);
    return true;
  }

  /// The leaf has no holes.
  Cursor insert(Link at, Word slot, const void *key, Site site) {
    Link left = at, right = 0;
    if (leaf(at).size == width()) {
      // Keys that come in order leave full leaves behind.
      Word kept = slot == width() && !leaf(at).next ? width() : width() / 2;
      right = leaves.allocate(leafBytes(), site);
      moveEntries(right, 0, left, kept, width() - kept);
      setSize(left, kept);
      setSize(right, width() - kept);
      leaf(right).previous = left;
      leaf(right).next = leaf(left).next;
      if (leaf(left).next)
        leaf(leaf(left).next).previous = right;
      leaf(left).next = right;
      if (slot >= kept) {
        at = right;
        slot -= kept;
      }
    }
    if (slot != leaf(at).size)
      moveEntries(at, slot + 1, at, slot, leaf(at).size - slot);
    memcpy(leafKey(at, slot), key, Layout::keySize());
    setSize(at, leaf(at).size + 1);
    ++count;
    if (right)
      adopt(left, right, 0, site);
    return cursorOf(at, slot);
  }

  /// Puts the new node `right` after its sibling `left`.
  COLL_OUTLINE void adopt(Link left, Link right, Word level, Site site) {
    if (level == height) {
      root = node(left, level).parent = inners.allocate(innerBytes(), site);
      children(root)[inner(root).size++] = left;
      ++height;
    }
    if (Link full = node(left, level).parent; inner(full).size == kMostSlots) {
      constexpr Word kHalf = kMostSlots / 2;
      Link uncle = inners.allocate(innerBytes(), site);
      moveChildren(uncle, 0, full, kHalf, kHalf);
      inner(full).size = inner(uncle).size = kHalf;
      for (Word index = 0; index < kHalf; ++index)
        node(children(uncle)[index], level).parent = uncle;
      adopt(full, uncle, level + 1, site);
    }
    Link parent = node(right, level).parent = node(left, level).parent;
    Word index = indexIn(parent, left) + 1;
    moveChildren(parent, index + 1, parent, index,
                 inner(parent).size++ - index);
    children(parent)[index] = right;
    memcpy(innerKey(parent, index),
           level ? innerKey(right, 0) : leafKey(right, 0), Layout::keySize());
  }

  /// Frees an empty leaf, which is not the only one. Returns the next.
  COLL_OUTLINE Link removeLeaf(Link at) {
    Node gone = leaf(at);
    if (gone.previous)
      leaf(gone.previous).next = gone.next;
    if (gone.next)
      leaf(gone.next).previous = gone.previous;
    leaves.free(at, leafBytes());
    Link parent = gone.parent;
    for (; inner(parent).size == 1; parent = inner(parent).parent)
      inners.free(at = parent, innerBytes());
    Word index = indexIn(parent, at);
    moveChildren(parent, index, parent, index + 1,
                 --inner(parent).size - index);
    for (; height && inner(root).size == 1; --height) {
      inners.free(root, innerBytes());
      root = children(root)[0];
    }
    return gone.next;
  }

  /// Fills the holes of a leaf, and its place in an inner node, with copies of
  /// live keys.
  void relinkLeaf(Link at) const {
    Word live = leaf(at).live;
    const char *key = leafKey(at, lowestBit(live));
    for (Word slot = 0; slot < leaf(at).size; ++slot) {
      if (live >> slot & 1)
        key = leafKey(at, slot);
      else
        memcpy(leafKey(at, slot), key, Layout::keySize());
    }
    key = leafKey(at, 0);
    for (Word level = 0; level < height; ++level) {
      Link parent = node(at, level).parent;
      if (Word index = indexIn(parent, at)) {
        memcpy(innerKey(parent, index), key, Layout::keySize());
        return;
      }
      at = parent;
    }
  }

  COLL_OUTLINE void rebuild(Site site) {
    BTree fresh = BTree();
    Word ahead = 0;
    Cursor last = kNone;
    for (Cursor cursor = kNone; (cursor = scan(cursor, ahead)) != kNone;) {
      last = fresh.append(last, keyAt(cursor), site);
      memcpy(fresh.value(last), value(cursor), Layout::valueSize());
    }
    release();
    *this = fresh;
  }

  Pool leaves, inners;
  Word count;
  Link root, height;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_BTREE_H
