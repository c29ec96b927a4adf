//===- OrderedTree.h - A map or set in key order ----------------*- C++ -*-===//
//
// An AVL tree (Adelson-Velsky and Landis, 1962) whose nodes lie in one block
// and link by number. So a copy is one `memcpy` and has the same cursors: a
// cursor is a node's number. Rebalancing and erasing relink nodes and never
// move an entry. Node 0 stands for no node; it and free nodes have height 0.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_COLLECTIONS_ORDEREDTREE_H
#define MEMOPT_RUNTIME_COLLECTIONS_ORDEREDTREE_H

#include "Support.h"

namespace memopt::runtime {

template <typename Layout>
class OrderedTree {
public:
  COLL_INLINE Word size() const { return count; }

  Cursor find(const void *key) const {
    for (Link at = root; at;
         at = node(at).child[Layout::keyLess(slot(at), key)])
      if (Layout::keyEqual(slot(at), key))
        return at;
    return kNone;
  }

  Cursor add(const void *key, Site site) {
    Link fresh = allocateNode(site), parent = 0;
    Link *link = &root;
    while (*link) {
      parent = *link;
      link = &node(parent).child[Layout::keyLess(slot(parent), key)];
    }
    *link = fresh;
    node(fresh) = {{0, 0}, parent, 1};
    memcpy(slot(fresh), key, Layout::keySize());
    ++count;
    rebalanceFrom(parent);
    return fresh;
  }

  void erase(Cursor cursor) {
    Link gone = cursor;
    auto [left, right] = node(gone).child;
    Link lowest = node(gone).parent;
    if (!left || !right) {
      replace(gone, left ? left : right);
    } else {
      Link heir = outermost(right, 0);
      lowest = heir;
      if (heir != right) {
        lowest = node(heir).parent;
        replace(heir, node(heir).child[1]);
        adopt(heir, 1, right);
      }
      adopt(heir, 0, left);
      node(heir).height = node(gone).height;
      replace(gone, heir);
    }
    node(gone) = {{0, 0}, firstFree, 0};
    firstFree = gone;
    --count;
    rebalanceFrom(lowest);
  }

  COLL_INLINE bool holds(Cursor cursor) const {
    return Word(cursor) < used && node(cursor).height;
  }

  COLL_INLINE char *value(Cursor cursor) const {
    return slot(cursor) + Layout::valueOffset();
  }

  COLL_INLINE void key(Cursor cursor, void *out) const {
    memcpy(out, slot(cursor), Layout::keySize());
  }

  Cursor next(Cursor cursor) const { return neighbor(cursor, 1); }
  Cursor previous(Cursor cursor) const { return neighbor(cursor, 0); }
  Cursor scan(Cursor cursor, Word &) const { return next(cursor); }

  COLL_INLINE void reset() { count = root = firstFree = used = 0; }

  COLL_INLINE void duplicate(Site site) {
    nodes = duplicateBlock(nodes, used * stride(), site);
    capacity = used;
  }

  COLL_INLINE void release() { collRelease(nodes); }

private:
  using Link = uint32_t;

  /// The slot follows. A free node's `parent` is the next free one.
  struct Node {
    Link child[2], parent;
    int32_t height;
  };

  COLL_INLINE static Word stride() {
    return (sizeof(Node) + Layout::slotSize() + 3) & ~Word(3);
  }
  COLL_INLINE Node &node(Link at) const {
    return *reinterpret_cast<Node *>(nodes + at * stride());
  }
  COLL_INLINE char *slot(Link at) const {
    return nodes + at * stride() + sizeof(Node);
  }

  Link allocateNode(Site site) {
    if (Link reused = firstFree) {
      firstFree = node(reused).parent;
      return reused;
    }
    if (used == capacity) {
      if (capacity > UINT32_MAX / 2)
        collFault(Fault::SizeOverflow, site);
      capacity = capacity ? 2 * capacity : 4;
      nodes = static_cast<char *>(
          collReallocate(nodes, countBytes(capacity, stride(), site), site));
    }
    if (used == 0)
      node(used++) = {};
    return used++;
  }

  COLL_INLINE Link outermost(Link at, int side) const {
    while (Link child = node(at).child[side])
      at = child;
    return at;
  }

  COLL_INLINE Cursor neighbor(Cursor cursor, int side) const {
    if (cursor == kNone)
      return root ? outermost(root, !side) : kNone;
    Link at = cursor;
    if (Link child = node(at).child[side])
      return outermost(child, !side);
    for (Link parent = 0; (parent = node(at).parent); at = parent)
      if (node(parent).child[side] != at)
        return parent;
    return kNone;
  }

  COLL_INLINE void adopt(Link parent, int side, Link child) {
    node(parent).child[side] = child;
    node(child).parent = parent;
  }

  /// Hangs `fresh` where `old` hangs.
  COLL_INLINE void replace(Link old, Link fresh) {
    Link parent = node(old).parent;
    (parent ? node(parent).child[node(parent).child[1] == old] : root) = fresh;
    node(fresh).parent = parent;
  }

  COLL_INLINE int32_t heightOf(Link at, int side) const {
    return node(node(at).child[side]).height;
  }

  COLL_INLINE void updateHeight(Link at) {
    int32_t left = heightOf(at, 0), right = heightOf(at, 1);
    node(at).height = 1 + (left > right ? left : right);
  }

  /// Lifts the child on `side` above `at`, and returns it.
  Link rotate(Link at, int side) {
    Link lifted = node(at).child[side];
    replace(at, lifted);
    adopt(at, side, node(lifted).child[!side]);
    adopt(lifted, !side, at);
    updateHeight(at);
    updateHeight(lifted);
    return lifted;
  }

  void rebalanceFrom(Link at) {
    for (; at; at = node(at).parent) {
      int32_t before = node(at).height;
      int side = heightOf(at, 1) > heightOf(at, 0);
      if (heightOf(at, side) > heightOf(at, !side) + 1) {
        Link child = node(at).child[side];
        if (heightOf(child, !side) > heightOf(child, side))
          rotate(child, !side);
        at = rotate(at, side);
      }
      updateHeight(at);
      if (node(at).height == before)
        return;
    }
  }

  char *nodes;
  Word count;
  Link root, firstFree, used, capacity;
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIME_COLLECTIONS_ORDEREDTREE_H
