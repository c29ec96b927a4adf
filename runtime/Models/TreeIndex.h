//===- TreeIndex.h - A hash index beside an ordered tree --------*- C++ -*-===//
//
// A `map` or `set` that is traversed stays the library's red-black tree, with
// the library's nodes. One that is searched often also gets a hash index of
// those nodes, so that a search for a key takes constant time. The index's
// address is kept in the first word of the object, where the library has only
// padding.
//
// Within this class, a call of a member of the tree is the library's own.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_TREEINDEX_H
#define MEMOPT_RUNTIME_MODELS_TREEINDEX_H

#include "Heap.h"
#include "Index.h"
#include "Keys.h"

namespace __memopt {

template <class T>
struct [[gnu::visibility("hidden")]] TreeIndex {
  using C = typename T::Container;
  using Key = typename C::key_type;
  using Value = typename C::value_type;
  using Iterator = typename C::iterator;
  using ConstIterator = typename C::const_iterator;
  using Inserted = std::pair<Iterator, bool>;
  using Parts = PartsOf<typename T::Parts>;
  template <class Name>
  using Generic = member::generic<Name>;
  // The padding, the header and the count.
  static_assert(sizeof(C) == 48, "");

  /// A smaller tree is as quick to search, unless its keys hold strings.
  static constexpr Size kFewest = __is_trivially_destructible(Key) ? 24 : 4;
  /// How far before the element an iterator points.
  static constexpr Size kIteratorOffset = 32;

  struct Side {
    Index index;
    /// The nodes in the index. It is only used if the tree has as many, which
    /// it may not while an element's constructor or destructor runs.
    Size size;
  };
  /// The address of a `Side`, or twice the number of searches so far, plus one.
  using Slot = Size __attribute__((may_alias));

  [[gnu::always_inline]] static Slot *getSlot(const C &self) {
    return reinterpret_cast<Slot *>(const_cast<C *>(__builtin_addressof(self)));
  }
  [[gnu::always_inline]] static Side *getSide(const C &self) {
    Size word = __atomic_load_n(getSlot(self), Acquire);
    return word & 1 ? nullptr : reinterpret_cast<Side *>(word);
  }
  [[gnu::always_inline]] static Word hash(const Key &key) {
    return Parts::hash(typename T::Parts(), Keys<T>::getBytes(key));
  }
  [[gnu::always_inline]] static char *getNode(const Value &value) {
    return reinterpret_cast<char *>(
        const_cast<Value *>(__builtin_addressof(value)));
  }
  [[gnu::always_inline]] static const Key &getKey(char *node) {
    return Keys<T>::of(*reinterpret_cast<Value *>(node));
  }

  /// The compiler calls the first before each constructor. It calls the second
  /// before and after each other member that may change the tree and has no
  /// `run` here.
  static void init(C &self) noexcept { *getSlot(self) = 1; }
  static void drop(C &self) noexcept {
    release(getSide(self));
    init(self);
  }

  [[gnu::always_inline]] static void release(Side *side) {
    if (!side)
      return;
    glibcFree(side->index.getBlock());
    glibcFree(side);
  }
  /// A tree does without an index if there is no memory for one. Threads that
  /// only read the tree may race to this.
  [[gnu::noinline]] static void build(const C &self) noexcept {
    Index index = Index::allocate(self.size() + 1, tryMalloc);
    if (!index.groups)
      return;
    auto *side = static_cast<Side *>(tryMalloc(sizeof(Side)));
    if (!side)
      return glibcFree(index.getBlock());
    *side = {index, 0};
    for (const Value &value : self) {
      index.add(hash(Keys<T>::of(value)), getNode(value));
      ++side->size;
    }
    Size word = __atomic_load_n(getSlot(self), Relaxed);
    if (!(word & 1) ||
        !__atomic_compare_exchange_n(getSlot(self), &word, Size(side), false,
                                     Release, Relaxed))
      release(side);
  }
  /// Notes a search that an index would have saved. One is built once there
  /// have been as many as the tree has elements, which pays for it.
  [[gnu::always_inline]] static void count(const C &self) {
    if (self.size() >= kFewest && isMallocStock())
      countSlowly(self);
  }
  [[gnu::noinline]] static void countSlowly(const C &self) noexcept {
    Size word = __atomic_load_n(getSlot(self), Relaxed);
    if (word & 1 && word / 2 > self.size() + 32)
      build(self);
    else if (word & 1 && isAlone())
      __atomic_store_n(getSlot(self), word + 2, Relaxed);
    else if (word & 1)
      __atomic_compare_exchange_n(getSlot(self), &word, word + 2, true, Relaxed,
                                  Relaxed);
  }

  /// Returns false if there is no index. Otherwise sets `found` to the element
  /// with `key`, or to the end.
  [[gnu::always_inline]] static bool lookUp(C &self, const Key &key,
                                            Iterator &found) {
    Side *side = getSide(self);
    if (!side || side->size != self.size())
      return false;
    found = search(self, *side, key);
    return true;
  }
  static Iterator search(C &self, const Side &side, const Key &key) {
    char **slot = side.index.find(
        hash(key), [&](char *node) __attribute__((always_inline)) {
          return Parts::isEqual(Keys<T>::getBytes(key),
                                Keys<T>::getBytes(getKey(node)));
        });
    Iterator found = self.end();
    if (slot)
      found._M_node =
          reinterpret_cast<decltype(found._M_node)>(*slot - kIteratorOffset);
    return found;
  }
  [[gnu::always_inline]] static Iterator find(const C &tree, const Key &key) {
    C &self = const_cast<C &>(tree);
    Iterator found;
    if (lookUp(self, key, found))
      return found;
    count(self);
    return self.find(key);
  }

  /// Follows a member of the library that may have added `value`.
  [[gnu::always_inline]] static void note(C &self, Size before,
                                          const Value &value) {
    if (Side *side = getSide(self))
      add(self, *side, getNode(value));
    else if (self.size() == before)
      count(self);
  }
  [[gnu::noinline]] static void add(C &self, Side &side, char *node) noexcept {
    if (side.size == self.size())
      return;
    if (side.size + 1 != self.size() ||
        side.size == Index::getCapacity(side.index.mask)) {
      drop(self);
      return build(self);
    }
    side.index.add(hash(getKey(node)), node);
    ++side.size;
  }
  [[gnu::always_inline]] static Iterator note(C &self, Size before,
                                              Iterator it) {
    note(self, before, *it);
    return it;
  }
  [[gnu::always_inline]] static Inserted note(C &self, Size before,
                                              Inserted result) {
    note(self, before, result.first);
    return result;
  }
  /// Runs `insert`, which is the library's.
  template <class Insert>
  [[gnu::always_inline]] static auto insertBy(C &self, Insert insert)
      -> decltype(insert()) {
    Size before = self.size();
    return note(self, before, insert());
  }

  static void forget(Side &side, char *node) noexcept {
    Word code = hash(getKey(node));
    side.index.remove(code, side.index.find(code, [&](const char *other) {
      return other == node;
    }));
    --side.size;
  }
  [[gnu::always_inline]] static Iterator erase(C &self, ConstIterator it) {
    if (Side *side = getSide(self); side && side->size == self.size())
      forget(*side, getNode(*it));
    else if (side)
      drop(self);
    return self.erase(it);
  }

  //===--------------------------------------------------------------------===//
  // Members
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static Iterator run(member::find, const C &self,
                                             const Key &key) {
    return find(self, key);
  }
  [[gnu::always_inline]] static bool run(member::contains, const C &self,
                                         const Key &key) {
    return find(self, key)._M_node != self.end()._M_node;
  }
  [[gnu::always_inline]] static Size run(member::count, const C &self,
                                         const Key &key) {
    return run(member::contains(), self, key);
  }
  template <class U = C>
  [[gnu::always_inline]] static typename U::mapped_type &
  run(member::at, const C &self, const Key &key) {
    Iterator found = find(self, key);
    if (found._M_node == self.end()._M_node)
      std::__throw_out_of_range("map::at");
    return (*found).second;
  }
  template <class K, class U = C>
  [[gnu::always_inline]] static typename U::mapped_type &run(member::subscript,
                                                             C &self, K &&key) {
    if (Iterator found;
        lookUp(self, key, found) && found._M_node != self.end()._M_node)
      return (*found).second;
    Size before = self.size();
    auto &mapped = self[static_cast<K &&>(key)];
    constexpr Size kAlignment = alignof(typename U::mapped_type);
    const char *start =
        reinterpret_cast<const char *>(__builtin_addressof(mapped)) -
        (sizeof(Key) + kAlignment - 1) / kAlignment * kAlignment;
    note(self, before, *reinterpret_cast<const Value *>(start));
    return mapped;
  }

  template <class V, class = If<isLike<V, Value>()>>
  [[gnu::always_inline]] static Inserted run(member::insert, C &self,
                                             V &&value) {
    if (Iterator found; lookUp(self, Keys<T>::of(value), found) &&
                        found._M_node != self.end()._M_node)
      return {found, false};
    return insertBy(self,
                    [&] { return self.insert(static_cast<V &&>(value)); });
  }
  template <class P>
  [[gnu::always_inline]] static Inserted run(Generic<member::insert>, C &self,
                                             P &&value) {
    return insertBy(self, [&] {
      return self.template insert<P>(static_cast<P &&>(value));
    });
  }
  template <class... Args>
  [[gnu::always_inline]] static Inserted run(Generic<member::emplace>, C &self,
                                             Args &&...args) {
    return insertBy(
        self, [&] { return self.emplace(static_cast<Args &&>(args)...); });
  }
  template <class... Args>
  [[gnu::always_inline]] static Iterator run(Generic<member::emplace_hint>,
                                             C &self, ConstIterator hint,
                                             Args &&...args) {
    return insertBy(self, [&] {
      return self.emplace_hint(hint, static_cast<Args &&>(args)...);
    });
  }
  template <class K, class... Args, class = If<isLike<K, Key>()>>
  [[gnu::always_inline]] static Inserted run(Generic<member::try_emplace>,
                                             C &self, K &&key, Args &&...args) {
    if (Iterator found;
        lookUp(self, key, found) && found._M_node != self.end()._M_node)
      return {found, false};
    return insertBy(self, [&] {
      return self.try_emplace(static_cast<K &&>(key),
                              static_cast<Args &&>(args)...);
    });
  }

  [[gnu::always_inline]] static Size run(member::erase, C &self,
                                         const Key &key) {
    Iterator found = find(self, key);
    if (found._M_node == self.end()._M_node)
      return 0;
    erase(self, found);
    return 1;
  }
  template <class It,
            class = If<__is_same(It, Iterator) || __is_same(It, ConstIterator)>>
  [[gnu::always_inline]] static Iterator run(member::erase, C &self, It &&it) {
    return erase(self, it);
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_TREEINDEX_H
