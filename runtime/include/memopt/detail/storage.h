//===- storage.h - The functions behind the C containers ----------*- C -*-===//
//
// Nothing here is public. mem-cc knows each `memopt_impl_` function by its name
// and replaces its calls with `coll` ops. The bodies run where it does not, and
// with any other compiler. The compiler includes this file for its ABI.
//
// A vector is one block that doubles. A table is one block with a control byte
// for each slot, then the slots; it probes linearly and erases by tombstones.
// Zeros are an empty container, and a container moves by `memcpy`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_DETAIL_STORAGE_H
#define MEMOPT_DETAIL_STORAGE_H

#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A wrapper must be gone before lifting, and a function of this file must not.
#ifdef __clang__
#define MEMOPT_WRAPPER __attribute__((always_inline, nodebug)) inline
#define MEMOPT_HINT
#else
#define MEMOPT_WRAPPER __attribute__((always_inline, artificial)) inline
#define MEMOPT_HINT __attribute__((always_inline))
#endif

#ifdef __cplusplus
#define MEMOPT_LINKAGE inline
#define MEMOPT_INLINE inline
extern "C" {
#else
#define MEMOPT_LINKAGE static __attribute__((unused))
#define MEMOPT_INLINE static inline
#endif
#define MEMOPT_FAST MEMOPT_HINT __attribute__((nothrow)) MEMOPT_INLINE
#define MEMOPT_SLOW __attribute__((noinline, nothrow)) MEMOPT_LINKAGE
#define MEMOPT_PART __attribute__((always_inline, nothrow)) MEMOPT_INLINE

enum {
  MEMOPT_IS_TABLE = 1,
  /// The key is a `float` or a `double`.
  MEMOPT_FLOAT_KEY = 2,
  /// To leave the container unlifted is an error.
  MEMOPT_MUST_LIFT = 8,
#ifdef MEMOPT_REQUIRE_LIFT
  MEMOPT_COMMON_FLAGS = MEMOPT_MUST_LIFT
#else
  MEMOPT_COMMON_FLAGS = 0
#endif
};

/// An entry is a key, if there is one, and then a value, if there is one.
typedef struct memopt_type {
  size_t flags, entry_size, key_size, value_offset, value_size;
  /// The type of the value, if that is a container.
  const struct memopt_type *nested;
} memopt_type;

typedef struct memopt_storage {
  char *data;
  size_t size, capacity;
} memopt_storage;

/// Names an entry of a table, or is -1.
typedef ptrdiff_t memopt_cursor;

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

/// A table's block starts with the number of slots that are not `MEMOPT_FREE`.
enum {
  MEMOPT_HEAD = 16,
  MEMOPT_FREE = 0,
  MEMOPT_ERASED = 1,
  MEMOPT_FULL = 128
};

/// Never returns null.
MEMOPT_SLOW char *memopt_part_allocate(char *old, size_t count, size_t size,
                                       size_t extra) {
  size_t bytes = 0;
  char *block = NULL;
  if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2)
    block = (char *)realloc(old, bytes + extra);
  if (!block) {
    fputs("memopt: error: out of memory\n", stderr);
    abort();
  }
  return block;
}

MEMOPT_PART unsigned char *memopt_part_control(const memopt_storage *self) {
  return (unsigned char *)self->data + MEMOPT_HEAD;
}

MEMOPT_PART char *memopt_part_entry(const memopt_storage *self,
                                    const memopt_type *type, size_t slot) {
  size_t start =
      type->flags & MEMOPT_IS_TABLE ? MEMOPT_HEAD + self->capacity : 0;
  return self->data + (start + slot * type->entry_size);
}

MEMOPT_PART memopt_storage *memopt_part_nested(const memopt_storage *self,
                                               const memopt_type *type,
                                               size_t slot) {
  return (memopt_storage *)(void *)(memopt_part_entry(self, type, slot) +
                                    type->value_offset);
}

/// Compilers turn `memcmp(...) == 0` into a call of `bcmp`, which is a name
/// that the program may define.
MEMOPT_PART int memopt_part_same(const void *a, const void *b, size_t size) {
  uint64_t differences = 0;
  size_t done;
  for (done = 0; done < size; done += 8) {
    uint64_t first = 0, second = 0;
    size_t count = size - done < 8 ? size - done : 8;
    memcpy(&first, (const char *)a + done, count);
    memcpy(&second, (const char *)b + done, count);
    differences |= first ^ second;
  }
  return !differences;
}

/// The first slot from `slot` on that holds an entry, or -1.
MEMOPT_PART memopt_cursor memopt_part_seek(const memopt_storage *self,
                                           const memopt_type *type,
                                           size_t slot) {
  if (!(type->flags & MEMOPT_IS_TABLE))
    return slot < self->size ? (memopt_cursor)slot : -1;
  for (; slot < self->capacity; ++slot)
    if (memopt_part_control(self)[slot] & MEMOPT_FULL)
      return (memopt_cursor)slot;
  return -1;
}

/// Frees the containers in the entries of `self`.
MEMOPT_SLOW void memopt_part_free_nested(memopt_storage self,
                                         const memopt_type *type) {
  memopt_cursor at = -1;
  while ((at = memopt_part_seek(&self, type, (size_t)(at + 1))) >= 0) {
    memopt_storage inner = *memopt_part_nested(&self, type, (size_t)at);
    if (type->nested->nested)
      memopt_part_free_nested(inner, type->nested);
    free(inner.data);
  }
}

MEMOPT_PART void memopt_part_free(memopt_storage self,
                                  const memopt_type *type) {
  if (type->nested)
    memopt_part_free_nested(self, type);
  free(self.data);
}

MEMOPT_SLOW memopt_storage memopt_part_clone(memopt_storage from,
                                             const memopt_type *type) {
  memopt_storage to = {NULL, from.size, 0};
  size_t table = type->flags & MEMOPT_IS_TABLE, head = table ? MEMOPT_HEAD : 0;
  memopt_cursor at = -1;
  if (!from.size)
    return to;
  to.capacity = table ? from.capacity : from.size;
  to.data =
      memopt_part_allocate(NULL, to.capacity, type->entry_size + table, head);
  memcpy(to.data, from.data, head + to.capacity * (type->entry_size + table));
  while (type->nested &&
         (at = memopt_part_seek(&to, type, (size_t)(at + 1))) >= 0) {
    memopt_storage *inner = memopt_part_nested(&to, type, (size_t)at);
    *inner = memopt_part_clone(*inner, type->nested);
  }
  return to;
}

MEMOPT_PART void memopt_part_grow(memopt_storage *self, const memopt_type *type,
                                  size_t wanted) {
  size_t doubled = self->capacity * 2;
  self->capacity = wanted > doubled ? wanted : doubled;
  self->data =
      memopt_part_allocate(self->data, self->capacity, type->entry_size, 0);
}

//===----------------------------------------------------------------------===//
// Keys
//===----------------------------------------------------------------------===//

/// -0 and +0 are one key, and so are all NaNs. This works on bits, so that
/// `-ffast-math` cannot undo it.
MEMOPT_PART const void *memopt_part_canonical(const memopt_type *type,
                                              const void *key, uint64_t *room) {
  if (!(type->flags & MEMOPT_FLOAT_KEY))
    return key;
  if (type->key_size == sizeof(uint32_t)) {
    uint32_t bits;
    memcpy(&bits, key, sizeof bits);
    bits = bits << 1 > 0xff000000U ? 0x7fc00000U : bits << 1 ? bits : 0;
    return memcpy(room, &bits, sizeof bits);
  }
  memcpy(room, key, type->key_size);
  *room = *room << 1 > UINT64_C(0xffe) << 52 ? UINT64_C(0x7ff8) << 48
          : *room << 1                       ? *room
                                             : 0;
  return room;
}

MEMOPT_PART uint64_t memopt_part_mix(uint64_t word) {
  word = (word ^ word >> 32) * UINT64_C(0x9e3779b97f4a7c15);
  return (word ^ word >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

/// The capacity is part of the hash. Otherwise, filling a table in the order of
/// a larger one would take quadratic time.
MEMOPT_PART uint64_t memopt_part_hash(const memopt_storage *self,
                                      const memopt_type *type,
                                      const void *key) {
  uint64_t hash = self->capacity;
  size_t done;
  for (done = 0; done < type->key_size; done += 8) {
    uint64_t word = 0;
    size_t left = type->key_size - done;
    memcpy(&word, (const char *)key + done, left < 8 ? left : 8);
    hash = memopt_part_mix(hash + word);
  }
  return hash;
}

MEMOPT_PART size_t memopt_part_home(const memopt_storage *self, uint64_t hash) {
  return (size_t)(hash >> 24) & (self->capacity - 1);
}

MEMOPT_PART unsigned char memopt_part_tag(uint64_t hash) {
  return (unsigned char)(hash >> 57 | MEMOPT_FULL);
}

MEMOPT_PART memopt_cursor memopt_part_find(const memopt_storage *self,
                                           const memopt_type *type,
                                           const void *key) {
  uint64_t hash;
  size_t slot;
  if (!self->size)
    return -1;
  hash = memopt_part_hash(self, type, key);
  for (slot = memopt_part_home(self, hash);;
       slot = (slot + 1) & (self->capacity - 1)) {
    unsigned char control = memopt_part_control(self)[slot];
    const char *entry = memopt_part_entry(self, type, slot);
    if (control == memopt_part_tag(hash) &&
        memopt_part_same(entry, key, type->key_size))
      return (memopt_cursor)slot;
    if (control == MEMOPT_FREE)
      return -1;
  }
}

MEMOPT_PART size_t *memopt_part_used(const memopt_storage *self) {
  return (size_t *)(void *)self->data;
}

/// Marks a slot for `key`, which is absent from a table that has room.
MEMOPT_PART size_t memopt_part_place(memopt_storage *self,
                                     const memopt_type *type, const void *key) {
  uint64_t hash = memopt_part_hash(self, type, key);
  unsigned char *control = memopt_part_control(self);
  size_t slot = memopt_part_home(self, hash);
  while (control[slot] & MEMOPT_FULL)
    slot = (slot + 1) & (self->capacity - 1);
  *memopt_part_used(self) += control[slot] == MEMOPT_FREE;
  control[slot] = memopt_part_tag(hash);
  ++self->size;
  return slot;
}

MEMOPT_PART size_t memopt_part_limit(size_t capacity) {
  return capacity / 4 * 3;
}

MEMOPT_SLOW memopt_storage memopt_part_rehash(memopt_storage old,
                                              const memopt_type *type,
                                              size_t wanted) {
  memopt_storage table = {NULL, 0, MEMOPT_HEAD};
  memopt_cursor at = -1;
  while (memopt_part_limit(table.capacity) < wanted &&
         table.capacity < SIZE_MAX / 2)
    table.capacity *= 2;
  table.data = memopt_part_allocate(NULL, table.capacity, type->entry_size + 1,
                                    MEMOPT_HEAD);
  memset(table.data, 0, MEMOPT_HEAD + table.capacity);
  while ((at = memopt_part_seek(&old, type, (size_t)(at + 1))) >= 0) {
    const char *entry = memopt_part_entry(&old, type, (size_t)at);
    memcpy(
        memopt_part_entry(&table, type, memopt_part_place(&table, type, entry)),
        entry, type->entry_size);
  }
  free(old.data);
  return table;
}

//===----------------------------------------------------------------------===//
// Any container
//===----------------------------------------------------------------------===//

MEMOPT_FAST void memopt_impl_init(memopt_storage *self,
                                  const memopt_type *type) {
  (void)type;
  self->data = NULL;
  self->size = self->capacity = 0;
}

/// Leaves the container empty.
MEMOPT_FAST void memopt_impl_destroy(memopt_storage *self,
                                     const memopt_type *type) {
  memopt_part_free(*self, type);
  memopt_impl_init(self, type);
}

MEMOPT_FAST size_t memopt_impl_size(const memopt_storage *self,
                                    const memopt_type *type) {
  (void)type;
  return self->size;
}

MEMOPT_FAST void memopt_impl_clear(memopt_storage *self,
                                   const memopt_type *type) {
  if (type->nested)
    memopt_part_free_nested(*self, type);
  if ((type->flags & MEMOPT_IS_TABLE) && self->data && *memopt_part_used(self))
    memset(self->data, 0, MEMOPT_HEAD + self->capacity);
  self->size = 0;
}

MEMOPT_FAST void memopt_impl_reserve(memopt_storage *self,
                                     const memopt_type *type, size_t count) {
  if (!(type->flags & MEMOPT_IS_TABLE)) {
    if (count > self->capacity)
      memopt_part_grow(self, type, count);
  } else if (count > self->size &&
             (!self->data ||
              count - self->size > memopt_part_limit(self->capacity) -
                                       *memopt_part_used(self))) {
    *self = memopt_part_rehash(*self, type, count);
  }
}

// In the next three, `other` may be `self`.

MEMOPT_FAST void memopt_impl_copy(memopt_storage *self, const memopt_type *type,
                                  const memopt_storage *other) {
  memopt_storage copy;
  if (self == other)
    return;
  copy = memopt_part_clone(*other, type);
  memopt_part_free(*self, type);
  *self = copy;
}

MEMOPT_FAST void memopt_impl_move(memopt_storage *self, const memopt_type *type,
                                  memopt_storage *other) {
  memopt_storage moved = *other;
  memopt_impl_init(other, type);
  memopt_part_free(*self, type);
  *self = moved;
}

MEMOPT_FAST void memopt_impl_swap(memopt_storage *self, const memopt_type *type,
                                  memopt_storage *other) {
  memopt_storage moved = *other;
  (void)type;
  *other = *self;
  *self = moved;
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

MEMOPT_FAST void *memopt_impl_element(const memopt_storage *self,
                                      const memopt_type *type,
                                      size_t position) {
  return self->data + position * type->entry_size;
}

/// Inserts `count` zeros before `position`.
MEMOPT_FAST void memopt_impl_insert_zeros(memopt_storage *self,
                                          const memopt_type *type,
                                          size_t position, size_t count) {
  size_t size = type->entry_size;
  if (!count)
    return;
  if (count > self->capacity - self->size)
    memopt_part_grow(self, type,
                     count > PTRDIFF_MAX ? count : self->size + count);
  if (position != self->size)
    memmove(self->data + (position + count) * size,
            self->data + position * size, (self->size - position) * size);
  memset(self->data + position * size, 0, count * size);
  self->size += count;
}

/// The next two return the new element, which is zero.
MEMOPT_FAST void *memopt_impl_insert(memopt_storage *self,
                                     const memopt_type *type, size_t position) {
  memopt_impl_insert_zeros(self, type, position, 1);
  return memopt_impl_element(self, type, position);
}

MEMOPT_FAST void *memopt_impl_append(memopt_storage *self,
                                     const memopt_type *type) {
  if (__builtin_expect(self->size == self->capacity, 0))
    memopt_part_grow(self, type, self->size + 1);
  return memset(memopt_impl_element(self, type, self->size++), 0,
                type->entry_size);
}

MEMOPT_FAST void memopt_impl_erase_range(memopt_storage *self,
                                         const memopt_type *type, size_t from,
                                         size_t to) {
  size_t size = type->entry_size, position;
  for (position = from; type->nested && position < to; ++position)
    memopt_part_free(*memopt_part_nested(self, type, position), type->nested);
  if (to != self->size)
    memmove(self->data + from * size, self->data + to * size,
            (self->size - to) * size);
  self->size -= to - from;
}

/// Removes the elements from `count` on.
MEMOPT_FAST void memopt_impl_truncate(memopt_storage *self,
                                      const memopt_type *type, size_t count) {
  memopt_impl_erase_range(self, type, count, self->size);
}

MEMOPT_FAST void memopt_impl_pop(memopt_storage *self,
                                 const memopt_type *type) {
  memopt_impl_truncate(self, type, self->size - 1);
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

MEMOPT_FAST memopt_cursor memopt_impl_find(const memopt_storage *self,
                                           const memopt_type *type,
                                           const void *key) {
  uint64_t room;
  return memopt_part_find(self, type, memopt_part_canonical(type, key, &room));
}

/// Finds `key`, or adds it with a zero value.
MEMOPT_FAST memopt_cursor memopt_impl_claim(memopt_storage *self,
                                            const memopt_type *type,
                                            const void *key) {
  uint64_t room;
  memopt_cursor found;
  size_t slot, home;
  key = memopt_part_canonical(type, key, &room);
  if ((found = memopt_part_find(self, type, key)) >= 0)
    return found;
  if (!self->data ||
      *memopt_part_used(self) == memopt_part_limit(self->capacity))
    *self = memopt_part_rehash(*self, type, self->size + self->size / 4 + 1);
  slot = memopt_part_place(self, type, key);
  memcpy(memset(memopt_part_entry(self, type, slot), 0, type->entry_size), key,
         type->key_size);
  // Keys that come in the order of a table of the same capacity pile up.
  home = memopt_part_home(self, memopt_part_hash(self, type, key));
  if (((slot - home) & (self->capacity - 1)) > 1024 &&
      self->size > self->capacity / 8) {
    *self = memopt_part_rehash(*self, type, self->capacity);
    return memopt_part_find(self, type, key);
  }
  return (memopt_cursor)slot;
}

MEMOPT_FAST void *memopt_impl_entry(const memopt_storage *self,
                                    const memopt_type *type,
                                    memopt_cursor cursor) {
  return memopt_part_entry(self, type, (size_t)cursor);
}

/// The other cursors stay valid.
MEMOPT_FAST void memopt_impl_erase(memopt_storage *self,
                                   const memopt_type *type,
                                   memopt_cursor cursor) {
  unsigned char *control = memopt_part_control(self);
  int is_last =
      control[(size_t)(cursor + 1) & (self->capacity - 1)] == MEMOPT_FREE;
  if (type->nested)
    memopt_part_free(*memopt_part_nested(self, type, (size_t)cursor),
                     type->nested);
  control[cursor] = is_last ? MEMOPT_FREE : MEMOPT_ERASED;
  *memopt_part_used(self) -= (size_t)is_last;
  --self->size;
}

/// Erases `key` if it is there.
MEMOPT_FAST void memopt_impl_remove(memopt_storage *self,
                                    const memopt_type *type, const void *key) {
  memopt_cursor found = memopt_impl_find(self, type, key);
  if (found >= 0)
    memopt_impl_erase(self, type, found);
}

MEMOPT_FAST memopt_cursor memopt_impl_first(const memopt_storage *self,
                                            const memopt_type *type) {
  return self->size ? memopt_part_seek(self, type, 0) : -1;
}

MEMOPT_FAST memopt_cursor memopt_impl_next(const memopt_storage *self,
                                           const memopt_type *type,
                                           memopt_cursor cursor) {
  return memopt_part_seek(self, type, (size_t)cursor + 1);
}

#ifdef __cplusplus
} // extern "C"
#endif

#endif // MEMOPT_DETAIL_STORAGE_H
