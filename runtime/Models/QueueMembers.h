//===- QueueMembers.h - The members of a lifted deque or list ---*- C++ -*-===//
//
// A `deque` or a `list` that only changes at its ends becomes a ring buffer.
// That takes in all that `std::queue` and `std::stack` do. Iterators have no
// model.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_QUEUEMEMBERS_H
#define MEMOPT_RUNTIME_MODELS_QUEUEMEMBERS_H

#include "VectorMembers.h"

namespace __memopt {

template <class T>
struct QueueMembers {
  using C = typename T::Container;
  using Value = typename C::value_type;
  using Base = VectorMembers<T>;
  template <class Name>
  using Generic = member::generic<Name>;

  /// The members that are those of a vector.
  template <class Name>
  static constexpr bool isAlike() {
    using namespace member;
    return __is_same(Name, destroy) || __is_same(Name, size) ||
           __is_same(Name, empty) || __is_same(Name, subscript) ||
           __is_same(Name, front) || __is_same(Name, back) ||
           __is_same(Name, push_back) ||
           __is_same(Name, Generic<emplace_back>) ||
           __is_same(Name, pop_back) || __is_same(Name, clear) ||
           __is_same(Name, swap);
  }
  template <class Name, class... Args, class = If<isAlike<Name>()>>
  [[gnu::always_inline]] static auto run(Name name, Args &&...args)
      -> decltype(Base::run(name, static_cast<Args &&>(args)...)) {
    return Base::run(name, static_cast<Args &&>(args)...);
  }

  [[gnu::always_inline]] static void run(member::construct name, C &self) {
    Base::run(name, self);
  }
  template <class Other, class = If<isLike<Other, C>()>>
  [[gnu::always_inline]] static void run(member::construct name, C &self,
                                         Other &&other) {
    Base::run(name, self, static_cast<Other &&>(other));
  }
  template <class V>
  [[gnu::always_inline]] static void
  run(member::construct name, C &self, std::initializer_list<V> values,
      const typename C::allocator_type &allocator) {
    Base::run(name, self, values, allocator);
  }

  /// A constructor that is given a way to the container may change its front.
  template <class... Args>
  static constexpr bool cannotReenter() {
    return ((__is_arithmetic(__remove_cvref(Args)) ||
             __is_enum(__remove_cvref(Args)) || isLike<Args, Value>()) &&
            ...);
  }
  template <class... Args, class = If<cannotReenter<Args...>()>>
  [[gnu::always_inline]] static Value &run(Generic<member::emplace_front>,
                                           C &self, Args &&...args) {
    typename Base::New built(Base::of(self), static_cast<Args &&>(args)...);
    void *first = __memopt::memopt_std_insert(Base::of(self), Base::kind(), 0);
    built.moveTo(first);
    return *static_cast<Value *>(first);
  }
  template <class V>
  [[gnu::always_inline]] static void run(member::push_front, C &self,
                                         V &&value) {
    run(Generic<member::emplace_front>(), self, static_cast<V &&>(value));
  }
  [[gnu::always_inline]] static void run(member::pop_front, C &self) {
    __memopt::memopt_std_erase_range(Base::of(self), Base::kind(), 0, 1);
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_QUEUEMEMBERS_H
