//===- TableMembers.h - The members of maps and sets ------------*- C++ -*-===//
//
// Each member of the library's four unique-key tables, in terms of a *store*:
// `NodeStore` or `ValueStore`. A store names an element by a *position*, which
// is the pointer that the library's iterator holds. It has `find`, `first`,
// `next` and `end`, which give positions, and `get`, which gives the element.
// It adds elements in four ways:
//
// - `insert(key, args...)` looks for the key, and builds an element of `args`
//   if it is absent.
// - `tryEmplace(key, args...)` does that with `args` for the mapped value.
// - `claim(key)` is `tryEmplace` with no `args`, and only gives the position.
// - `emplace(args...)` builds an element, and drops it if its key is present.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_TABLEMEMBERS_H
#define MEMOPT_RUNTIME_MODELS_TABLEMEMBERS_H

#include "Keys.h"

namespace __memopt {

template <class T, class Store>
struct TableMembers {
  using C = typename T::Container;
  using Key = typename C::key_type;
  using Value = typename C::value_type;
  using Iterator = typename C::iterator;
  using ConstIterator = typename C::const_iterator;
  using Allocator = typename C::allocator_type;
  using Values = std::initializer_list<Value>;
  using Added = typename Store::Added;
  using Inserted = std::pair<Iterator, bool>;
  template <class Name>
  using Generic = member::generic<Name>;
  /// Members that depend on the order of a tree have no model.
  template <class Result, class U>
  using IfHashed = If<!U::has(IsTree), Result>;

  [[gnu::always_inline]] static Iterator wrap(void *position) {
    Iterator it;
    if constexpr (T::has(IsTree))
      it._M_node = static_cast<decltype(it._M_node)>(position);
    else
      it._M_cur = static_cast<decltype(it._M_cur)>(position);
    return it;
  }
  [[gnu::always_inline]] static Inserted wrap(Added added) {
    return {wrap(added.first), bool(added.second)};
  }
  [[gnu::always_inline]] static const void *unwrap(ConstIterator it) {
    if constexpr (T::has(IsTree))
      return it._M_node;
    else
      return it._M_cur;
  }

  //===--------------------------------------------------------------------===//
  // Insertion
  //===--------------------------------------------------------------------===//

  // Some members build an element and then look for its key, and some look
  // first. A program can tell, by its constructors and by what was moved from.

  template <class V>
  [[gnu::always_inline]] static Added lookFirst(C &self, V &&value) {
    if constexpr (T::has(IsMap))
      return Store::insert(self, value.first, static_cast<V &&>(value));
    else
      return Store::insert(self, value, static_cast<V &&>(value));
  }

  /// Whether a tree looks for a `K` before it builds the element.
  template <class K>
  static constexpr bool isUsableKey() {
    return T::has(IsTree) && T::has(IsMap) && T::has(IsCxx17) &&
           (isLike<K, Key>() ||
            (__is_scalar(__remove_cvref(K)) && __is_scalar(Key)));
  }
  template <class A, class B>
  static Flag<isUsableKey<A>()> hasUsableKey(List<std::pair<A, B>>);
  static Flag<false> hasUsableKey(...);

  template <class... Args>
  [[gnu::always_inline]] static Added emplace(C &self, Args &&...args) {
    return Store::emplace(self, static_cast<Args &&>(args)...);
  }
  template <class A, class B>
  [[gnu::always_inline]] static Added emplace(C &self, A &&key, B &&value) {
    if constexpr (isUsableKey<A>())
      return Store::insert(self, key, static_cast<A &&>(key),
                           static_cast<B &&>(value));
    else
      return Store::emplace(self, static_cast<A &&>(key),
                            static_cast<B &&>(value));
  }

  /// What the library's overloads of `insert` do with one element.
  [[gnu::always_inline]] static Added put(C &self, const Value &value) {
    return lookFirst(self, value);
  }
  [[gnu::always_inline]] static Added put(C &self, Value &&value) {
    if constexpr (T::has(IsMap) && !T::has(IsTree))
      return Store::emplace(self, static_cast<Value &&>(value));
    else
      return lookFirst(self, static_cast<Value &&>(value));
  }
  template <class P, class U = T>
  [[gnu::always_inline]] static If<U::has(IsMap), Added> put(C &self,
                                                             P &&value) {
    using Usable = decltype(hasUsableKey(List<__remove_cvref(P)>()));
    if constexpr (__is_same(Usable, Flag<true>))
      return lookFirst(self, static_cast<P &&>(value));
    else
      return Store::emplace(self, static_cast<P &&>(value));
  }

  template <class It>
  [[gnu::always_inline]] static void putRange(C &self, It &first, It &last) {
    for (; first != last; ++first)
      if constexpr (T::has(IsTree) && !isLike<decltype(*first), Value>())
        Store::emplace(self, *first);
      else
        lookFirst(self, *first);
  }
  /// The library converts a foreign key more than once. That is not modelled
  /// unless no program can tell.
  template <class It, class U = T>
  static If<U::has(IsMap) &&
            (U::has(HasKeyParts) ||
             isLike<decltype((*declare<It &>()).first), Key>())>
  checkRange(int);
  template <class It, class U = T>
  static If<!U::has(IsMap) &&
            (U::has(HasKeyParts) || isLike<decltype(*declare<It &>()), Key>())>
  checkRange(long);

  [[gnu::always_inline]] static void putAll(C &self, Values values) {
    const Value *first = values.begin(), *last = values.end();
    putRange(self, first, last);
  }

  [[gnu::always_inline]] static Inserted run(member::insert, C &self,
                                             const Value &value) {
    return wrap(put(self, value));
  }
  [[gnu::always_inline]] static Inserted run(member::insert, C &self,
                                             Value &&value) {
    return wrap(put(self, static_cast<Value &&>(value)));
  }
  template <class P>
  [[gnu::always_inline]] static Inserted run(Generic<member::insert>, C &self,
                                             P &&value) {
    return wrap(put(self, static_cast<P &&>(value)));
  }
  [[gnu::always_inline]] static void run(member::insert, C &self,
                                         Values values) {
    putAll(self, values);
  }
  template <class It, class = decltype(checkRange<It>(0))>
  [[gnu::always_inline]] static void run(Generic<member::insert>, C &self,
                                         It &&first, It &&last) {
    putRange(self, first, last);
  }
  template <class... Args>
  [[gnu::always_inline]] static Inserted run(Generic<member::emplace>, C &self,
                                             Args &&...args) {
    return wrap(emplace(self, static_cast<Args &&>(args)...));
  }

  // A hint is ignored, as the library's hash tables ignore it.
  template <class V, class = If<isLike<V, Value>()>>
  [[gnu::always_inline]] static Iterator run(member::insert, C &self,
                                             ConstIterator, V &&value) {
    return wrap(put(self, static_cast<V &&>(value)).first);
  }
  template <class... Args>
  [[gnu::always_inline]] static Iterator
  run(Generic<member::emplace_hint>, C &self, ConstIterator, Args &&...args) {
    return wrap(Store::emplace(self, static_cast<Args &&>(args)...).first);
  }

  template <class K, class U = C>
  [[gnu::always_inline]] static typename U::mapped_type &run(member::subscript,
                                                             C &self, K &&key) {
    return Store::get(Store::claim(self, static_cast<K &&>(key))).second;
  }
  template <class K, class... Args, class = If<isLike<K, Key>()>>
  [[gnu::always_inline]] static Inserted run(Generic<member::try_emplace>,
                                             C &self, K &&key, Args &&...args) {
    return wrap(Store::tryEmplace(self, static_cast<K &&>(key),
                                  static_cast<Args &&>(args)...));
  }
  template <class K, class V>
  [[gnu::always_inline]] static Inserted run(Generic<member::insert_or_assign>,
                                             C &self, K &&key, V &&value) {
    Added added = Store::tryEmplace(self, static_cast<K &&>(key),
                                    static_cast<V &&>(value));
    if (!added.second)
      Store::get(added.first).second = static_cast<V &&>(value);
    return wrap(added);
  }

  //===--------------------------------------------------------------------===//
  // Construction and assignment
  //===--------------------------------------------------------------------===//

  template <class Fill>
  [[gnu::always_inline]] static void construct(C &self, Fill fill) {
    Store::init(self);
    auto undo = [&]() __attribute__((always_inline)) { Store::destroy(self); };
    OnUnwind<decltype(undo)> guard = {undo, true};
    fill();
    guard.isArmed = false;
  }

  [[gnu::always_inline]] static void run(member::construct, C &self) {
    Store::init(self);
  }
  [[gnu::always_inline]] static void run(member::destroy, C &self) {
    Store::destroy(self);
  }
  template <class Other, class = If<__is_same(Other, C)>>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         const Other &other) {
    construct(self, [&]() __attribute__((always_inline)) {
      Store::copy(self, other);
    });
  }
  template <class Other, class = If<__is_same(Other, C)>>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         Other &&other) {
    Store::init(self);
    Store::move(self, other);
  }
  template <class U = C>
  [[gnu::always_inline]] static void
  run(member::construct, C &self, Size hint, const typename U::hasher &,
      const typename U::key_equal &, const Allocator &) {
    construct(self, [&]() __attribute__((always_inline)) {
      Store::takeHint(self, hint);
    });
  }
  template <class Hash, class Equal>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         Values values, Size hint, const Hash &,
                                         const Equal &, const Allocator &) {
    construct(self, [&]() __attribute__((always_inline)) {
      Store::takeHint(self, hint);
      putAll(self, values);
    });
  }
  template <class It, class Hash, class Equal>
  [[gnu::always_inline]] static void
  run(Generic<member::construct>, C &self, It &&first, It &&last, Size hint,
      const Hash &, const Equal &, const Allocator &) {
    construct(self, [&]() __attribute__((always_inline)) {
      Store::takeHint(self, hint);
      for (; first != last; ++first)
        put(self, *first);
    });
  }
  template <class U = C>
  [[gnu::always_inline]] static void
  run(member::construct, C &self, Values values,
      const typename U::key_compare &, const Allocator &) {
    construct(self,
              [&]() __attribute__((always_inline)) { putAll(self, values); });
  }
  template <class It, class = decltype(checkRange<It>(0))>
  [[gnu::always_inline]] static void run(Generic<member::construct>, C &self,
                                         It &&first, It &&last) {
    construct(self, [&]() __attribute__((always_inline)) {
      putRange(self, first, last);
    });
  }

  // The library reuses nodes here, and so interleaves destructors and copies.
  template <class Other, class S = Store,
            class = If<__is_same(Other, C) && S::kAssignsByCopy>>
  [[gnu::always_inline]] static C &run(member::assignment, C &self,
                                       const Other &other) {
    Store::assign(self, other);
    return self;
  }
  template <class V, class S = Store, class = If<S::kAssignsByCopy>>
  [[gnu::always_inline]] static C &run(member::assignment, C &self,
                                       std::initializer_list<V> values) {
    Store::clear(self);
    Store::rehashIfBelow(self, values.size());
    putAll(self, values);
    return self;
  }
  template <class Other, class = If<__is_same(Other, C)>>
  [[gnu::always_inline]] static C &run(member::assignment, C &self,
                                       Other &&other) {
    Store::move(self, other);
    return self;
  }
  [[gnu::always_inline]] static void run(member::swap, C &self, C &other) {
    Store::swap(self, other);
  }

  //===--------------------------------------------------------------------===//
  // Lookup and traversal
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static Size run(member::size, const C &self) {
    return Store::size(self);
  }
  [[gnu::always_inline]] static bool run(member::empty, const C &self) {
    return !Store::size(self);
  }
  template <class U = T>
  [[gnu::always_inline]] static IfHashed<Iterator, U> run(member::begin,
                                                          const C &self) {
    return wrap(Store::first(self));
  }
  [[gnu::always_inline]] static Iterator run(member::end, const C &self) {
    return wrap(Store::end(self));
  }
  [[gnu::always_inline]] static Iterator run(member::find, const C &self,
                                             const Key &key) {
    return wrap(Store::find(self, key));
  }
  [[gnu::always_inline]] static bool run(member::contains, const C &self,
                                         const Key &key) {
    return Store::find(self, key) != Store::end(self);
  }
  [[gnu::always_inline]] static Size run(member::count, const C &self,
                                         const Key &key) {
    return run(member::contains(), self, key);
  }
  template <class U = C>
  [[gnu::always_inline]] static typename U::mapped_type &
  run(member::at, const C &self, const Key &key) {
    void *position = Store::find(self, key);
    if (position == Store::end(self))
      std::__throw_out_of_range(T::has(IsTree) ? "map::at"
                                               : "unordered_map::at");
    return Store::get(position).second;
  }
  template <class U = T>
  [[gnu::always_inline]] static IfHashed<std::pair<Iterator, Iterator>, U>
  run(member::equal_range, const C &self, const Key &key) {
    void *position = Store::find(self, key);
    return {wrap(position), wrap(position ? Store::next(position) : nullptr)};
  }

  /// The library looks at the second table through its buckets, so this has a
  /// model only where the keys' `==` is the table's equality.
  template <class U = T>
  [[gnu::always_inline]] static If<!U::has(IsTree) && U::has(HasKeyParts), bool>
  run(Generic<member::equality>, const C &a, const C &b) {
    Store::meet(a, b);
    if (Store::size(a) != Store::size(b))
      return false;
    for (void *each = Store::first(a); each; each = Store::next(each)) {
      const Value &value = Store::get(each);
      void *found = Store::find(b, Keys<T>::of(value));
      if (!found || !(const_cast<const Value &>(Store::get(found)) == value))
        return false;
    }
    return true;
  }

  //===--------------------------------------------------------------------===//
  // Removal and capacity
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static Size run(member::erase, C &self,
                                         const Key &key) {
    return Store::remove(self, key);
  }
  template <class It,
            class = If<__is_same(It, Iterator) || __is_same(It, ConstIterator)>>
  [[gnu::always_inline]] static Iterator run(member::erase, C &self, It &&it) {
    return wrap(Store::erase(self, unwrap(it)));
  }
  template <class U = T>
  [[gnu::always_inline]] static IfHashed<Iterator, U>
  run(member::erase, C &self, ConstIterator first, ConstIterator last) {
    void *position = const_cast<void *>(unwrap(first));
    while (position != unwrap(last))
      position = Store::erase(self, position);
    return wrap(position);
  }
  [[gnu::always_inline]] static void run(member::clear, C &self) {
    Store::clear(self);
  }
  [[gnu::always_inline]] static void run(member::reserve, C &self, Size count) {
    Store::rehash(self, count);
  }
  [[gnu::always_inline]] static void run(member::rehash, C &self, Size count) {
    Store::rehash(self, count);
  }
  template <class S = Store>
  [[gnu::always_inline]] static auto run(member::bucket_count, const C &self)
      -> decltype(S::countBuckets(self)) {
    return S::countBuckets(self);
  }
  template <class S = Store, class = decltype(&S::countBuckets)>
  [[gnu::always_inline]] static float run(member::load_factor, const C &self) {
    return static_cast<float>(S::size(self)) /
           static_cast<float>(S::countBuckets(self));
  }
  /// This changes only the order, and a table that keeps that refuses it.
  [[gnu::always_inline]] static void run(member::max_load_factor, C &, float) {}
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_TABLEMEMBERS_H
