//===- Binding.h - How a model stands in for a member -----------*- C++ -*-===//
//
// A *model* is another implementation of a standard container's members. The
// front end parses this folder along with the library's headers, and
// instantiates `Bind` for each member that the program uses. That gives a
// *thunk*: a function that can be called in the member's place. Whether it is
// called is decided later, on LLVM IR. docs/containers.md has the design.
//
// The models are compiled in the user's language mode, from C++11 on, with
// clang's extensions. They come before the library's definitions, and are not
// preprocessed: lines that start with `#` are skipped, and no macro is
// expanded. Calls are qualified or go to members, so that argument-dependent
// lookup never finds a function of the user's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_MODELS_BINDING_H
#define MEMOPT_RUNTIME_MODELS_BINDING_H

#include "memopt/Containers/Facts.h"

namespace std __attribute__((visibility("default"))) {
  template <class, class>
  struct pair;
  template <class...>
  class tuple;
  template <class>
  class initializer_list;
  struct forward_iterator_tag;
  struct nothrow_t;
  struct piecewise_construct_t;
  namespace __detail {
  struct _Prime_rehash_policy;
  } // namespace __detail
  void __throw_bad_array_new_length() __attribute__((__noreturn__));
  void __throw_length_error(const char *) __attribute__((__noreturn__));
  void __throw_out_of_range(const char *) __attribute__((__noreturn__));
  void __throw_out_of_range_fmt(const char *, ...)
      __attribute__((__noreturn__));
} // namespace std

namespace __memopt {

using Size = decltype(sizeof 0);
using Word = unsigned long long;

/// The values of `__ATOMIC_RELAXED` and its kin, since models expand no macros.
enum MemoryOrder : int { Relaxed = 0, Acquire = 2, Release = 3 };

template <class...>
struct List {};
template <bool>
struct Flag {};

template <bool, class T = void>
struct Enable {};
template <class T>
struct Enable<true, T> {
  using Type = T;
};
template <bool Holds, class T = void>
using If = typename Enable<Holds, T>::Type;

/// `T`, which need not be complete until `On` is known.
template <class T, class On>
struct Later {
  using Type = T;
};

/// Unlike `__remove_cvref`, this may be part of a function's signature.
template <class A, class B>
constexpr bool isLike() {
  return __is_same(__remove_cvref(A), __remove_cvref(B));
}

template <class T>
T &&declare() noexcept;

template <class T>
[[gnu::always_inline]] inline void exchange(T &a, T &b) {
  T spare = static_cast<T &&>(a);
  a = static_cast<T &&>(b);
  b = static_cast<T &&>(spare);
}

/// Like `std::allocator`, this passes on the size where the language mode has
/// that form of `operator delete`. The block may be null.
template <class Block>
auto deleteBlock(Block *block, Size bytes, int)
    -> decltype(::operator delete(block, bytes)) {
  ::operator delete(block, bytes);
}
template <class Block>
void deleteBlock(Block *block, Size, long) {
  ::operator delete(block);
}
[[gnu::always_inline]] inline void deleteBlock(void *block, Size bytes) {
  if (block)
    __memopt::deleteBlock(block, bytes, 0);
}

/// The parts of a key: a scalar and a string of `char`, each at an offset.
template <Size Offset, Size Length>
struct Scalar {};
template <Size Offset, class String>
struct Text {};

/// Describes the container `C`. If its elements or mapped values are containers
/// that can be lifted, `Nested` describes those, and otherwise it is `void`.
template <class C, unsigned Facts, class KeyParts, class Nested>
struct Type {
  using Container = C;
  using Parts = KeyParts;
  using Inner = Nested;
  static constexpr bool has(unsigned fact) { return Facts & fact; }
};

/// A tag for each member that a model knows. One that is a specialization of a
/// member template has its tag wrapped in `generic`.
// NOLINTBEGIN(readability-identifier-naming): the library's names.
namespace member {
template <class>
struct generic {};
struct construct {};
struct destroy {};
struct assignment {};
struct subscript {};
struct equality {};
struct assign {};
struct at {};
struct back {};
struct begin {};
struct bucket_count {};
struct clear {};
struct contains {};
struct count {};
struct data {};
struct emplace {};
struct emplace_back {};
struct emplace_front {};
struct emplace_hint {};
struct empty {};
struct end {};
struct equal_range {};
struct erase {};
struct find {};
struct front {};
struct insert {};
struct insert_or_assign {};
struct load_factor {};
struct max_load_factor {};
struct max_size {};
struct pop_back {};
struct pop_front {};
struct push_back {};
struct push_front {};
struct rbegin {};
struct rehash {};
struct rend {};
struct reserve {};
struct resize {};
struct shrink_to_fit {};
struct size {};
struct swap {};
struct try_emplace {};
using cbegin = begin;
using cend = end;
using crbegin = rbegin;
using crend = rend;

// The functions through which <algorithm> treats elements as bytes.
struct __copy_m {};
struct __copy_move_b {};
struct __fill_a1 {};
struct __memcmp {};
} // namespace member
// NOLINTEND(readability-identifier-naming)

/// If `Model` has a `run` for the member `Name`, then `call` is a function with
/// that member's ABI. The first of `Parameters` stands for `this`.
template <class Model, class Name, class Result, class Parameters, class = void>
struct Bind {};
template <class Model, class Name, class Result, class... P>
struct Bind<Model, Name, Result, List<P...>,
            decltype(void(Model::run(Name(), __memopt::declare<P>()...)))> {
  [[gnu::always_inline]] static Result call(P... operands) {
    return static_cast<Result>(
        Model::run(Name(), static_cast<P &&>(operands)...));
  }
};

/// Runs `action` when it goes out of scope, unless it was dismissed. The models
/// have no `try`, so that they compile with `-fno-exceptions`.
template <class Action>
struct OnUnwind {
  Action &action;
  bool isArmed;
  [[gnu::always_inline]] ~OnUnwind() {
    if (isArmed)
      action();
  }
};

} // namespace __memopt

#endif // MEMOPT_RUNTIME_MODELS_BINDING_H
