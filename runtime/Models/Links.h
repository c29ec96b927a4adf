//===- Links.h - Shortcuts for the nodes of lists and trees -----*- C++ -*-===//
//
// The library keeps these few loads and stores in its shared object. Each use
// there is a call, after which LLVM must load all that it knew again. Strings.h
// says what a shortcut is.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_LINKS_H
#define MEMOPT_RUNTIME_MODELS_LINKS_H

#include "Binding.h"

namespace __memopt {

// NOLINTBEGIN(readability-identifier-naming): the library's names.
template <class Node>
struct [[gnu::visibility("hidden")]] ListLinks {
  [[gnu::always_inline]] static void connect(Node *before, Node *after) {
    before->_M_next = after;
    after->_M_prev = before;
  }
  static void _M_hook(Node &self, Node *position) {
    connect(position->_M_prev, &self);
    connect(&self, position);
  }
  static void _M_unhook(Node &self) { connect(self._M_prev, self._M_next); }
  /// Moves the nodes from `first` up to `last` before `self`.
  static void _M_transfer(Node &self, Node *first, Node *last) {
    if (&self == last)
      return;
    Node *back = last->_M_prev;
    connect(first->_M_prev, last);
    connect(self._M_prev, first);
    connect(back, &self);
  }
};

/// `Pointer` leads to a node, which may be constant.
template <class Pointer>
struct [[gnu::visibility("hidden")]] TreeLinks {
  /// The header and the root are each other's parent, and the header's right
  /// child is the last node. So a climb from a root that is last passes the
  /// header, which is the end.
  static Pointer _Rb_tree_increment(Pointer node) {
    if (Pointer below = node->_M_right) {
      while (below->_M_left)
        below = below->_M_left;
      return below;
    }
    while (node->_M_parent->_M_right == node)
      node = node->_M_parent;
    return node->_M_right == node->_M_parent ? node : node->_M_parent;
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_LINKS_H
