//===- collections.h - Containers for C that mem-cc can lift ------*- C -*-===//
//
// Each macro below defines a type and its functions, at file scope:
//
//   MEMOPT_VECTOR(ints, int)
//   MEMOPT_MAP_OF(graph, uint64_t, ints)
//
//   graph edges = {0};
//   ints_push_back(graph_get(&edges, 7), 1);
//   graph_destroy(&edges);
//
// docs/containers.md has the rules. Any C99 compiler with GNU attributes works.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_COLLECTIONS_H
#define MEMOPT_COLLECTIONS_H

#pragma GCC system_header

#include "detail/storage.h"

#include <stdbool.h>

/// A vector of plain values of type `T`.
#define MEMOPT_VECTOR(name, T)                                                 \
  MEMOPT_ANY_VECTOR(name, T, NULL)                                             \
  MEMOPT_MEMBER void name##_push_back(name *self, name##_element value) {      \
    *name##_emplace_back(self) = value;                                        \
  }                                                                            \
  MEMOPT_MEMBER void name##_insert(name *self, size_t position,                \
                                   name##_element value) {                     \
    *name##_emplace(self, position) = value;                                   \
  }

/// A vector of containers of the type `inner`, which one of these macros made.
#define MEMOPT_VECTOR_OF(name, inner)                                          \
  MEMOPT_ANY_VECTOR(name, inner, &inner##_memopt_type)

/// A map from `K` to plain values of type `V`.
#define MEMOPT_MAP(name, K, V)                                                 \
  MEMOPT_ANY_MAP(name, K, V, NULL)                                             \
  MEMOPT_MEMBER bool name##_insert(name *self, name##_key_type key,            \
                                   name##_element value) {                     \
    if (name##_contains(self, key))                                            \
      return false;                                                            \
    *name##_get(self, key) = value;                                            \
    return true;                                                               \
  }

/// A map from `K` to containers of the type `inner`.
#define MEMOPT_MAP_OF(name, K, inner)                                          \
  MEMOPT_ANY_MAP(name, K, inner, &inner##_memopt_type)

/// A set of `K`.
#define MEMOPT_SET(name, K)                                                    \
  typedef K name##_key_type;                                                   \
  MEMOPT_ANY_TABLE(name, name##_key_type, sizeof(name##_key_type), 0, NULL)    \
  MEMOPT_MEMBER bool name##_insert(name *self, name##_key_type key) {          \
    size_t before = name##_size(self);                                         \
    memopt_impl_claim(MEMOPT_SELF(name), &key);                                \
    return name##_size(self) != before;                                        \
  }

//===----------------------------------------------------------------------===//
// The rest is private
//===----------------------------------------------------------------------===//

#define MEMOPT_MEMBER static __attribute__((unused)) MEMOPT_WRAPPER
#define MEMOPT_SELF(name) &self->storage, &name##_memopt_type
#define MEMOPT_IS_FLOAT(T) (__builtin_classify_type(*(T *)0) == 8)
#define MEMOPT_REQUIRE(name, holds) typedef char name[(holds) ? 1 : -1];

#define MEMOPT_ANY_CONTAINER(name, Entry, flags, key_size, value_offset,       \
                             value_size, nested)                               \
  MEMOPT_REQUIRE(name##_elements_must_not_be_overaligned,                      \
                 __alignof__(Entry) <= 16)                                     \
  typedef struct name {                                                        \
    memopt_storage storage;                                                    \
  } name;                                                                      \
  static const memopt_type name##_memopt_type                                  \
      __attribute__((unused)) = {MEMOPT_COMMON_FLAGS | (flags),                \
                                 sizeof(Entry),                                \
                                 key_size,                                     \
                                 value_offset,                                 \
                                 value_size,                                   \
                                 nested};                                      \
  MEMOPT_MEMBER void name##_init(name *self) {                                 \
    memopt_impl_init(MEMOPT_SELF(name));                                       \
  }                                                                            \
  MEMOPT_MEMBER void name##_destroy(name *self) {                              \
    memopt_impl_destroy(MEMOPT_SELF(name));                                    \
  }                                                                            \
  MEMOPT_MEMBER size_t name##_size(const name *self) {                         \
    return memopt_impl_size(MEMOPT_SELF(name));                                \
  }                                                                            \
  MEMOPT_MEMBER bool name##_empty(const name *self) {                          \
    return name##_size(self) == 0;                                             \
  }                                                                            \
  MEMOPT_MEMBER void name##_clear(name *self) {                                \
    memopt_impl_clear(MEMOPT_SELF(name));                                      \
  }                                                                            \
  MEMOPT_MEMBER void name##_reserve(name *self, size_t count) {                \
    memopt_impl_reserve(MEMOPT_SELF(name), count);                             \
  }                                                                            \
  MEMOPT_MEMBER void name##_copy(name *self, const name *other) {              \
    memopt_impl_copy(MEMOPT_SELF(name), &other->storage);                      \
  }                                                                            \
  MEMOPT_MEMBER void name##_move(name *self, name *other) {                    \
    memopt_impl_move(MEMOPT_SELF(name), &other->storage);                      \
  }                                                                            \
  MEMOPT_MEMBER void name##_swap(name *self, name *other) {                    \
    memopt_impl_swap(MEMOPT_SELF(name), &other->storage);                      \
  }

#define MEMOPT_ANY_VECTOR(name, T, nested)                                     \
  typedef T name##_element;                                                    \
  MEMOPT_ANY_CONTAINER(name, name##_element, 0, 0, 0, sizeof(name##_element),  \
                       nested)                                                 \
  MEMOPT_MEMBER name##_element *name##_get(const name *self,                   \
                                           size_t position) {                  \
    return (name##_element *)memopt_impl_element(MEMOPT_SELF(name), position); \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_at(const name *self, size_t position) { \
    return position < name##_size(self) ? name##_get(self, position) : NULL;   \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_front(const name *self) {               \
    return name##_get(self, 0);                                                \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_back(const name *self) {                \
    return name##_get(self, name##_size(self) - 1);                            \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_emplace_back(name *self) {              \
    return (name##_element *)memopt_impl_append(MEMOPT_SELF(name));            \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_emplace(name *self, size_t position) {  \
    return (name##_element *)memopt_impl_insert(MEMOPT_SELF(name), position);  \
  }                                                                            \
  MEMOPT_MEMBER void name##_pop_back(name *self) {                             \
    memopt_impl_pop(MEMOPT_SELF(name));                                        \
  }                                                                            \
  MEMOPT_MEMBER void name##_erase(name *self, size_t position) {               \
    memopt_impl_erase_range(MEMOPT_SELF(name), position, position + 1);        \
  }                                                                            \
  MEMOPT_MEMBER void name##_resize(name *self, size_t count) {                 \
    size_t size = name##_size(self);                                           \
    if (count <= size) {                                                       \
      memopt_impl_truncate(MEMOPT_SELF(name), count);                          \
      return;                                                                  \
    }                                                                          \
    for (name##_reserve(self, count); size < count; ++size)                    \
      name##_emplace_back(self);                                               \
  }

#define MEMOPT_ANY_TABLE(name, Entry, value_offset, value_size, nested)        \
  MEMOPT_REQUIRE(name##_keys_must_not_be_long_double,                          \
                 !MEMOPT_IS_FLOAT(name##_key_type) ||                          \
                     sizeof(name##_key_type) == 4 ||                           \
                     sizeof(name##_key_type) == 8)                             \
  MEMOPT_ANY_CONTAINER(                                                        \
      name, Entry,                                                             \
      MEMOPT_IS_TABLE |                                                        \
          (MEMOPT_IS_FLOAT(name##_key_type) ? MEMOPT_FLOAT_KEY : 0),           \
      sizeof(name##_key_type), value_offset, value_size, nested)               \
  MEMOPT_MEMBER bool name##_contains(const name *self, name##_key_type key) {  \
    return memopt_impl_find(MEMOPT_SELF(name), &key) != -1;                    \
  }                                                                            \
  MEMOPT_MEMBER bool name##_erase(name *self, name##_key_type key) {           \
    bool found = name##_contains(self, key);                                   \
    name##_key_type slot = key;                                                \
    memopt_impl_remove(MEMOPT_SELF(name), &slot);                              \
    return found;                                                              \
  }                                                                            \
  MEMOPT_MEMBER memopt_cursor name##_first(const name *self) {                 \
    return memopt_impl_first(MEMOPT_SELF(name));                               \
  }                                                                            \
  MEMOPT_MEMBER memopt_cursor name##_next(const name *self,                    \
                                          memopt_cursor cursor) {              \
    return memopt_impl_next(MEMOPT_SELF(name), cursor);                        \
  }                                                                            \
  MEMOPT_MEMBER name##_key_type name##_key(const name *self,                   \
                                           memopt_cursor cursor) {             \
    return *(name##_key_type *)memopt_impl_entry(MEMOPT_SELF(name), cursor);   \
  }                                                                            \
  MEMOPT_MEMBER void name##_erase_at(name *self, memopt_cursor cursor) {       \
    memopt_impl_erase(MEMOPT_SELF(name), cursor);                              \
  }

#define MEMOPT_ANY_MAP(name, K, V, nested)                                     \
  typedef K name##_key_type;                                                   \
  typedef V name##_element;                                                    \
  typedef struct {                                                             \
    name##_key_type key;                                                       \
    name##_element value;                                                      \
  } name##_memopt_entry;                                                       \
  MEMOPT_ANY_TABLE(name, name##_memopt_entry,                                  \
                   offsetof(name##_memopt_entry, value),                       \
                   sizeof(name##_element), nested)                             \
  MEMOPT_MEMBER name##_element *name##_value(const name *self,                 \
                                             memopt_cursor cursor) {           \
    return &((name##_memopt_entry *)memopt_impl_entry(MEMOPT_SELF(name),       \
                                                      cursor))                 \
                ->value;                                                       \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_get(name *self, name##_key_type key) {  \
    return name##_value(self, memopt_impl_claim(MEMOPT_SELF(name), &key));     \
  }                                                                            \
  MEMOPT_MEMBER name##_element *name##_find(const name *self,                  \
                                            name##_key_type key) {             \
    memopt_cursor found = memopt_impl_find(MEMOPT_SELF(name), &key);           \
    return found != -1 ? name##_value(self, found) : NULL;                     \
  }

#endif // MEMOPT_COLLECTIONS_H
