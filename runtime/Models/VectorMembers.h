//===- VectorMembers.h - The members of a vector that is lifted -*- C++ -*-===//
//
// The elements are plain values, or containers that are lifted too, so no
// program can tell how often one is copied. An iterator is the library's, and
// holds the address of an element.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_VECTORMEMBERS_H
#define MEMOPT_RUNTIME_MODELS_VECTORMEMBERS_H

#include "Primitives.h"

namespace __memopt {

/// Returns true if constructing a `V` from a `Source` and assigning one to it
/// are the same, and run none of the program's code.
template <class V, class Source>
constexpr bool isPlainSource(List<V>, List<Source>) {
  return __is_same(V, Source) || (__is_scalar(V) && __is_scalar(Source));
}
template <class A, class B, class C, class D>
constexpr bool isPlainSource(List<std::pair<A, B>>, List<std::pair<C, D>>) {
  return isLike<A, C>() && isLike<B, D>();
}
template <class V, class Source>
constexpr bool isPlainSource() {
  return __memopt::isPlainSource(List<V>(), List<__remove_cvref(Source)>());
}

template <class T>
struct VectorMembers {
  using C = typename T::Container;
  using Value = typename C::value_type;
  using Iterator = typename C::iterator;
  using ConstIterator = typename C::const_iterator;
  using Allocator = typename C::allocator_type;
  using Values = std::initializer_list<Value>;
  using New = Built<T, Value>;
  template <class Name>
  using Generic = member::generic<Name>;

  [[gnu::always_inline]] static Kind kind() { return &Described<T>::kValue; }
  [[gnu::always_inline]] static Self of(const C &self) {
    return __builtin_addressof(self);
  }
  [[gnu::always_inline]] static Size size(const C &self) {
    return __memopt::memopt_std_size(of(self), kind());
  }
  [[gnu::always_inline]] static Value *element(const C &self, Size position) {
    return static_cast<Value *>(
        __memopt::memopt_std_element(of(self), kind(), position));
  }
  /// Unlike an element's address, this is null in a vector with no storage.
  [[gnu::always_inline]] static Value *bound(const C &self, Size position) {
    return static_cast<Value *>(
        __memopt::memopt_std_bound(of(self), kind(), position));
  }
  [[gnu::always_inline]] static Iterator iterate(const C &self, Size position) {
    return Iterator(bound(self, position));
  }
  [[gnu::always_inline]] static Size getPosition(const C &self,
                                                 ConstIterator it) {
    return it.base() - element(self, 0);
  }
  [[gnu::always_inline]] static void truncate(C &self, Size count) {
    __memopt::memopt_std_truncate(of(self), kind(), count);
  }

  template <class... Args>
  [[gnu::always_inline]] static Value &append(C &self, Args &&...args) {
    New built(of(self), static_cast<Args &&>(args)...);
    void *last = __memopt::memopt_std_append(of(self), kind());
    built.moveTo(last);
    return *static_cast<Value *>(last);
  }
  /// Sets `count` elements that are zero. `value` must not be one of them.
  [[gnu::always_inline]] static void fill(C &self, Size position, Size count,
                                          const Value &value) {
    for (Size each = 0; each < count; ++each)
      New(of(self), value).moveTo(element(self, position + each));
  }
  [[gnu::always_inline]] static void
  insertCopies(C &self, Size position, Size count, const Value &value) {
    New copy(of(self), value);
    __memopt::memopt_std_insert_zeros(of(self), kind(), position, count);
    fill(self, position, count, copy.value);
  }

  template <class It>
  static constexpr bool isContiguous() {
    return __is_same(It, Value *) || __is_same(It, const Value *) ||
           __is_same(It, Iterator) || __is_same(It, ConstIterator);
  }
  /// Whether the library assigns to an element or constructs it depends on the
  /// capacity.
  template <class It>
  using IfSafe =
      If<__memopt::isPlainSource<Value, decltype(*declare<It &>())>()>;

  template <class It>
  [[gnu::always_inline]] static void appendRange(C &self, It first, It last) {
    // Without a test for room in each step, the loop is a copy of memory.
    if constexpr (isContiguous<It>() && !New::kIsNested) {
      Size start = size(self), count = last - first;
      __memopt::memopt_std_insert_zeros(of(self), kind(), start, count);
      for (Size each = 0; each < count; ++each)
        New(of(self), first[each]).moveTo(element(self, start + each));
    } else {
      for (; first != last; ++first)
        append(self, *first);
    }
  }
  /// The range may be a part of the vector, so it is read before anything
  /// moves.
  template <class It>
  [[gnu::always_inline]] static Iterator insertRange(C &self, Size position,
                                                     It first, It last) {
    Size before = size(self);
    appendRange(self, first, last);
    if (position != before) {
      Size count = size(self) - before;
      __memopt::memopt_std_insert_zeros(of(self), kind(), position, count);
      for (Size each = 0; each < count; ++each)
        New(of(self),
            static_cast<Value &&>(*element(self, before + count + each)))
            .moveTo(element(self, position + each));
      truncate(self, before + count);
    }
    return iterate(self, position);
  }
  template <class It>
  [[gnu::always_inline]] static void assignRange(C &self, It first, It last) {
    Size count = 0;
    if constexpr (isContiguous<It>() && !New::kIsNested) {
      count = last - first;
      Size before = size(self);
      if (count > before)
        __memopt::memopt_std_insert_zeros(of(self), kind(), before,
                                          count - before);
      for (Size each = 0; each < count; ++each)
        *element(self, each) = first[each];
    } else {
      Size before = size(self);
      appendRange(self, first, last);
      return __memopt::memopt_std_erase_range(of(self), kind(), 0, before);
    }
    truncate(self, count);
  }
  [[gnu::always_inline]] static void grow(C &self, Size count) {
    Size before = size(self);
    if constexpr (T::has(StartsAsZero)) {
      __memopt::memopt_std_insert_zeros(of(self), kind(), before,
                                        count - before);
    } else {
      auto undo = [&]() __attribute__((always_inline)) {
        truncate(self, before);
      };
      OnUnwind<decltype(undo)> guard = {undo, true};
      __memopt::memopt_std_reserve(of(self), kind(), count);
      for (Size each = before; each < count; ++each)
        append(self);
      guard.isArmed = false;
    }
  }

  //===--------------------------------------------------------------------===//
  // Construction and assignment
  //===--------------------------------------------------------------------===//

  template <class Fill>
  [[gnu::always_inline]] static void construct(C &self, Fill fill) {
    run(member::construct(), self);
    auto undo = [&]() __attribute__((always_inline)) {
      run(member::destroy(), self);
    };
    OnUnwind<decltype(undo)> guard = {undo, true};
    fill();
    guard.isArmed = false;
  }

  [[gnu::always_inline]] static void run(member::construct, C &self) {
    __memopt::memopt_std_init(of(self), kind());
  }
  [[gnu::always_inline]] static void run(member::construct, C &self, Size count,
                                         const Allocator &) {
    construct(self, [&]() __attribute__((always_inline)) {
      if constexpr (T::has(StartsAsZero))
        __memopt::memopt_std_zeros(of(self), kind(), count);
      else
        grow(self, count);
    });
  }
  [[gnu::always_inline]] static void run(member::construct, C &self, Size count,
                                         const Value &value,
                                         const Allocator &) {
    run(member::construct(), self);
    __memopt::memopt_std_zeros(of(self), kind(), count);
    fill(self, 0, count, value);
  }
  template <class V>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         std::initializer_list<V> values,
                                         const Allocator &) {
    run(member::construct(), self);
    appendRange(self, values.begin(), values.end());
  }
  template <class It>
  [[gnu::always_inline]] static void run(Generic<member::construct>, C &self,
                                         It first, It last, const Allocator &) {
    construct(self, [&]() __attribute__((always_inline)) {
      appendRange(self, first, last);
    });
  }
  template <class Other, class = If<__is_same(Other, C)>>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         const Other &other) {
    __memopt::memopt_std_init(of(self), kind());
    __memopt::memopt_std_copy(of(self), kind(), of(other));
  }
  template <class Other, class = If<__is_same(Other, C)>>
  [[gnu::always_inline]] static void run(member::construct, C &self,
                                         Other &&other) {
    __memopt::memopt_std_init(of(self), kind());
    __memopt::memopt_std_move(of(self), kind(), of(other));
  }
  [[gnu::always_inline]] static void run(member::destroy, C &self) {
    __memopt::memopt_std_destroy(of(self), kind());
  }

  [[gnu::always_inline]] static C &run(member::assignment, C &self,
                                       const C &other) {
    __memopt::memopt_std_copy(of(self), kind(), of(other));
    return self;
  }
  /// A vector that is moved to itself ends up empty.
  [[gnu::always_inline]] static C &run(member::assignment, C &self, C &&other) {
    __memopt::memopt_std_move(of(self), kind(), of(other));
    __memopt::memopt_std_destroy(of(other), kind());
    return self;
  }
  [[gnu::always_inline]] static C &run(member::assignment, C &self,
                                       Values values) {
    assignRange(self, values.begin(), values.end());
    return self;
  }
  [[gnu::always_inline]] static void run(member::assign, C &self,
                                         Values values) {
    assignRange(self, values.begin(), values.end());
  }
  template <class It, class = IfSafe<It>>
  [[gnu::always_inline]] static void run(Generic<member::assign>, C &self,
                                         It first, It last) {
    assignRange(self, first, last);
  }
  [[gnu::always_inline]] static void run(member::assign, C &self, Size count,
                                         const Value &value) {
    New copy(of(self), value);
    if constexpr (New::kIsNested) {
      // The rows that stay keep their storage.
      run(member::resize(), self, count);
      for (Size each = 0; each < count; ++each)
        copyRow(*element(self, each), copy.value);
    } else {
      __memopt::memopt_std_clear(of(self), kind());
      __memopt::memopt_std_insert_zeros(of(self), kind(), 0, count);
      fill(self, 0, count, copy.value);
    }
  }
  [[gnu::always_inline]] static void copyRow(Value &row, const Value &source) {
    using Inner = typename T::Inner;
    if constexpr (Inner::has(IsVector) && !Inner::has(IsQueue)) {
      using Row = VectorMembers<Inner>;
      Row::assignRange(row, Row::element(source, 0),
                       Row::element(source, Row::size(source)));
    } else {
      row = source;
    }
  }
  [[gnu::always_inline]] static void run(member::swap, C &self, C &other) {
    __memopt::memopt_std_swap(of(self), kind(), of(other));
  }

  //===--------------------------------------------------------------------===//
  // Access
  //===--------------------------------------------------------------------===//

  [[gnu::always_inline]] static Size run(member::size, const C &self) {
    return size(self);
  }
  [[gnu::always_inline]] static bool run(member::empty, const C &self) {
    return !size(self);
  }
  [[gnu::always_inline]] static Size run(member::max_size, const C &) {
    return (~Size(0) >> 1) / sizeof(Value);
  }
  [[gnu::always_inline]] static Value &run(member::subscript, const C &self,
                                           Size position) {
    return *element(self, position);
  }
  [[gnu::always_inline]] static Value &run(member::at, const C &self,
                                           Size position) {
    if (position >= size(self))
      std::__throw_out_of_range_fmt("vector::_M_range_check: __n (which is "
                                    "%zu) >= this->size() (which is %zu)",
                                    position, size(self));
    return *element(self, position);
  }
  [[gnu::always_inline]] static Value &run(member::front, const C &self) {
    return *element(self, 0);
  }
  [[gnu::always_inline]] static Value &run(member::back, const C &self) {
    return *element(self, size(self) - 1);
  }
  [[gnu::always_inline]] static Value *run(member::data, const C &self) {
    return bound(self, 0);
  }
  [[gnu::always_inline]] static Iterator run(member::begin, const C &self) {
    return iterate(self, 0);
  }
  [[gnu::always_inline]] static Iterator run(member::end, const C &self) {
    return iterate(self, size(self));
  }
  [[gnu::always_inline]] static Iterator run(member::rbegin, const C &self) {
    return iterate(self, size(self));
  }
  [[gnu::always_inline]] static Iterator run(member::rend, const C &self) {
    return iterate(self, 0);
  }

  //===--------------------------------------------------------------------===//
  // Changes
  //===--------------------------------------------------------------------===//

  template <class V>
  [[gnu::always_inline]] static void run(member::push_back, C &self,
                                         V &&value) {
    append(self, static_cast<V &&>(value));
  }
  template <class... Args>
  [[gnu::always_inline]] static Value &run(Generic<member::emplace_back>,
                                           C &self, Args &&...args) {
    return append(self, static_cast<Args &&>(args)...);
  }
  [[gnu::always_inline]] static void run(member::pop_back, C &self) {
    __memopt::memopt_std_pop(of(self), kind());
  }
  template <class... Args>
  [[gnu::always_inline]] static Iterator
  run(Generic<member::emplace>, C &self, ConstIterator where, Args &&...args) {
    Size position = getPosition(self, where);
    New built(of(self), static_cast<Args &&>(args)...);
    built.moveTo(__memopt::memopt_std_insert(of(self), kind(), position));
    return iterate(self, position);
  }
  template <class V>
  [[gnu::always_inline]] static Iterator run(member::insert, C &self,
                                             ConstIterator where, V &&value) {
    return run(Generic<member::emplace>(), self, where,
               static_cast<V &&>(value));
  }
  [[gnu::always_inline]] static Iterator
  run(member::insert, C &self, ConstIterator where, Values &&values) {
    return insertRange(self, getPosition(self, where), values.begin(),
                       values.end());
  }
  [[gnu::always_inline]] static Iterator run(member::insert, C &self,
                                             ConstIterator where, Size count,
                                             const Value &value) {
    Size position = getPosition(self, where);
    insertCopies(self, position, count, value);
    return iterate(self, position);
  }
  template <class It, class = IfSafe<It>>
  [[gnu::always_inline]] static Iterator run(Generic<member::insert>, C &self,
                                             ConstIterator where, It first,
                                             It last) {
    return insertRange(self, getPosition(self, where), first, last);
  }
  [[gnu::always_inline]] static Iterator run(member::erase, C &self,
                                             ConstIterator where) {
    Size position = getPosition(self, where);
    __memopt::memopt_std_erase_range(of(self), kind(), position, position + 1);
    return iterate(self, position);
  }
  [[gnu::always_inline]] static Iterator
  run(member::erase, C &self, ConstIterator first, ConstIterator last) {
    Size position = getPosition(self, first);
    __memopt::memopt_std_erase_range(of(self), kind(), position,
                                     getPosition(self, last));
    return iterate(self, position);
  }
  [[gnu::always_inline]] static void run(member::clear, C &self) {
    __memopt::memopt_std_clear(of(self), kind());
  }
  [[gnu::always_inline]] static void run(member::resize, C &self, Size count) {
    if (count <= size(self))
      truncate(self, count);
    else
      grow(self, count);
  }
  [[gnu::always_inline]] static void run(member::resize, C &self, Size count,
                                         const Value &value) {
    if (count <= size(self))
      truncate(self, count);
    else
      insertCopies(self, size(self), count - size(self), value);
  }
  [[gnu::always_inline]] static void run(member::reserve, C &self, Size count) {
    __memopt::memopt_std_reserve(of(self), kind(), count);
  }
  [[gnu::always_inline]] static void run(member::shrink_to_fit, C &) {}
};

/// Loops for what <algorithm> does with `memmove`, `memset` and `memcmp`. Each
/// access of a lifted vector must be within one element.
template <class>
struct Algorithms {
  template <class V>
  [[gnu::always_inline]] static void copy(V *to, const V *from, long count) {
    if (__memopt::memopt_std_precedes(from, to))
      for (long each = count; each > 0; --each)
        __builtin_memmove(to + (each - 1), from + (each - 1), sizeof(V));
    else
      for (long each = 0; each < count; ++each)
        __builtin_memmove(to + each, from + each, sizeof(V));
  }
  template <class V>
  [[gnu::always_inline]] static V *run(member::generic<member::__copy_m>,
                                       const V *first, const V *last, V *to) {
    copy(to, first, last - first);
    return to + (last - first);
  }
  template <class V>
  [[gnu::always_inline]] static V *run(member::generic<member::__copy_move_b>,
                                       const V *first, const V *last, V *end) {
    V *to = end - (last - first);
    copy(to, first, last - first);
    return to;
  }
  template <class V>
  [[gnu::always_inline]] static void run(member::generic<member::__fill_a1>,
                                         V *first, V *last, const V &value) {
    const V copy = value;
    for (long each = 0, count = last - first; each < count; ++each)
      first[each] = copy;
  }
  /// For elements of more than a byte, the library only tests for zero.
  template <class V>
  [[gnu::always_inline]] static int run(member::generic<member::__memcmp>,
                                        const V *a, const V *b, Size count) {
    Size each = 0;
    // Runs without an exit can be vectorized.
    for (const Size run = 256 / sizeof(V); count - each >= run; each += run) {
      bool differs = false;
      for (Size step = 0; step < run; ++step)
        differs |= a[each + step] != b[each + step];
      if (differs)
        break;
    }
    for (; each < count; ++each)
      if (a[each] != b[each])
        return sizeof(V) == 1 && (Size(a[each]) & 255) < (Size(b[each]) & 255)
                   ? -1
                   : 1;
    return 0;
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_VECTORMEMBERS_H
