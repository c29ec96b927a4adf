// One case for each reason that a container is not lifted. The remark is at the
// line that makes the container. not-lifted.mlir has those that C cannot show.
// RUN: %emit-c -gline-tables-only | %remarks > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=LIFTED --implicit-check-not='is lifted' < %t

#include <memopt/collections.h>
#include <setjmp.h>

#define APART __attribute__((noinline))

typedef struct {
  int before, items[4];
} Stack;
typedef struct {
  char bytes[1025];
} Page;
typedef struct {
  char bytes[129];
} LongKey;
typedef struct {
  char bytes[8];
} Text;

MEMOPT_VECTOR(Ints, int)
MEMOPT_VECTOR(Longs, long)
MEMOPT_VECTOR(Stacks, Stack)
MEMOPT_VECTOR(Pages, Page)
MEMOPT_VECTOR(Blobs, memopt_storage)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_MAP(Map, long, int)
MEMOPT_MAP(Reals, double, int)
MEMOPT_SET(Set, int)
MEMOPT_SET(LongKeys, LongKey)

void outside(void *);
void *saved;

//===----------------------------------------------------------------------===//
// Where the container is
//===----------------------------------------------------------------------===//

// Any function may use a global.
Ints everywhere;
size_t global(void) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is a global
  return Ints_size(&everywhere);
}

// A container on the heap outlives its function.
void on_the_heap(void) {
  Ints *v = malloc(sizeof *v);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is not a local variable
  Ints_init(v);
}

// No call in this file shows where the argument comes from.
size_t from_another_file(const Ints *v) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it belongs to a caller that is not known
  return Ints_size(v);
}

// The number of containers is not known.
void variable_length(size_t count) {
  Ints all[count];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is in an array of variable length
  Ints_init(all);
}

// Which container of the array is meant is not known.
size_t variable_index(size_t i) {
  Ints all[4] = {0};
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is in an array with a variable index
  Ints_init(&all[0]);
  return Ints_size(&all[i]);
}

// An index from a pointer has no bounds, so it may reach the container.
long beside_an_unbounded_index(size_t i) {
  struct {
    long numbers[4];
    Ints v;
  } s;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is in an array, or beside one whose bounds are not known
  Ints_init(&s.v);
  long *numbers = s.numbers;
  return numbers[i];
}

// Two containers of different types have the same bytes.
// CHECK-DAG: Function=in_a_union {{.*}} not lifted: it shares its memory with another container
void in_a_union(void) {
  union {
    Ints ints;
    Longs longs;
  } u;
  Ints_init(&u.ints);
  Longs_init(&u.longs);
}

//===----------------------------------------------------------------------===//
// Where addresses go
//===----------------------------------------------------------------------===//

// The remark names the op in the way, and a neighbor is lifted all the same.
void address_stored(void) {
  Ints v, neighbor;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is stored ({{.*}}not-lifted.c:[[@LINE+4]]:
  Ints_init(&v);
  // LIFTED: :[[@LINE+1]]:{{.*}}container is lifted to
  Ints_init(&neighbor);
  saved = &v;
}

// An element's address is not followed through memory either.
void element_stored(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is stored
  Ints_init(&v);
  saved = Ints_front(&v);
}

// A callee that is not inlined returns the address.
APART static Ints *identity(Ints *v) { return v; }
size_t address_returned(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is returned
  Ints_init(&v);
  return Ints_size(identity(&v));
}

// An address is used in integer arithmetic.
uintptr_t address_in_a_sum(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address becomes a number
  Ints_init(&v);
  return (uintptr_t)Ints_front(&v) % 16;
}

// An address is cast to an integer that cannot hold it.
unsigned address_truncated(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address becomes a number
  Ints_init(&v);
  return (unsigned)(uintptr_t)&v;
}

// The distance to another object would lead from that to the container.
long distance_from_another_object(char *other) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address becomes a number
  Ints_init(&v);
  return (char *)&v - other;
}

// Lifted elements have no order with other memory.
bool ordered_with_memory(int *other) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is compared with another
  Ints_init(&v);
  return Ints_front(&v) < other;
}

// Nor do the entries of a table among themselves.
bool entries_ordered(memopt_cursor a, memopt_cursor b) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is compared with another
  Map_init(&v);
  return Map_value(&v, a) < Map_value(&v, b);
}

// Another layout may have larger cursors.
short cursor_narrowed(void) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a cursor is kept in a type narrower than 'int'
  Map_init(&v);
  return (short)Map_first(&v);
}

// One address is known by its key, and the other by its cursor.
bool key_against_cursor(long key, memopt_cursor at) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is compared with another
  Map_init(&v);
  return Map_get(&v, key) == Map_value(&v, at);
}

// Float keys with different bits may name one entry.
bool float_keys_compared(double a, double b) {
  Reals v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is compared with another
  Reals_init(&v);
  return Reals_get(&v, a) == Reals_get(&v, b);
}

// An address inside an element has a variable part.
bool indexed_address_compared(size_t i) {
  Stacks v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is compared with another
  Stacks_init(&v);
  return &Stacks_front(&v)->items[i] == &Stacks_back(&v)->before;
}

// A variable offset is no multiple of the element's size.
char offset_in_bytes(size_t i) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is used in arithmetic
  Ints_init(&v);
  return ((char *)Ints_front(&v))[i];
}

// The entries of a table have no neighbors.
int next_to_an_entry(memopt_cursor at) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is used in arithmetic
  Map_init(&v);
  return Map_value(&v, at)[4];
}

// An index may have led one past its array, before a step back.
int back_from_an_index(size_t i) {
  Stacks v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is used in arithmetic
  Stacks_init(&v);
  return (&Stacks_front(&v)->items[i])[-1];
}

// The lookup would read its key from an element. The headers always copy it.
void element_as_a_key(Set *set) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is used as that of a key
  Ints_init(&v);
  memopt_impl_remove(&set->storage, &Set_memopt_type, Ints_front(&v));
}

// The pass has no rule for this op.
void unknown_op(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is used by 'llvm.atomicrmw'
  Ints_init(&v);
  __atomic_fetch_add(Ints_front(&v), 1, __ATOMIC_RELAXED);
}

// One pointer has seven targets, and the limit is six.
char too_many_places(int which) {
  Longs v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: one pointer leads to too many places in it or in others
  Longs_init(&v);
  char *bytes = (char *)Longs_front(&v), *p = bytes;
  p = which & 1 ? bytes + 1 : p;
  p = which & 2 ? bytes + 2 : p;
  p = which & 4 ? bytes + 3 : p;
  p = which & 8 ? bytes + 4 : p;
  p = which & 16 ? bytes + 5 : p;
  p = which & 32 ? bytes + 6 : p;
  return *p;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

// The container's own bytes are loaded.
size_t own_bytes_read(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is read or written as bytes
  Ints_init(&v);
  return v.storage.size;
}

// A `memset` covers only some of the container.
void partly_zeroed(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is read or written as bytes
  Ints_init(&v);
  memset(&v, 0, 16);
}

// A struct assignment copies the container's bytes.
void assigned(Ints *to) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is read or written as bytes
  Ints_init(&v);
  *to = v;
}

// So does that of a row.
void row_assigned(Ints *to) {
  Rows v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a container in it is read or written as bytes
  Rows_init(&v);
  *to = *Rows_front(&v);
}

// An element that is no container is used as one.
size_t element_as_a_container(void) {
  Blobs v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element is used as a container of another type
  Blobs_init(&v);
  return Ints_size((Ints *)Blobs_front(&v));
}

// The length of a fill is not a constant.
void unknown_length(size_t bytes) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a range of bytes of unknown length is copied or set
  Ints_init(&v);
  memset(Ints_front(&v), 0, bytes);
}

// One load covers two elements.
long spans_two_elements(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: one access spans several elements
  Ints_init(&v);
  return *(long *)Ints_front(&v);
}

// The limit for a copy is 1,024 bytes.
void large_copy(Page *to) {
  Pages v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a large element is copied
  Pages_init(&v);
  *to = *Pages_front(&v);
}

// A store reaches back from a value to its key.
void key_written(memopt_cursor at) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a key is written
  Map_init(&v);
  ((long *)Map_value(&v, at))[-1] = 0;
}

// A key is one integer, which a variable index cannot enter.
char key_indexed(memopt_cursor at, size_t i) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: a key is indexed
  Map_init(&v);
  return ((Text *)Map_value(&v, at))[-1].bytes[i & 1];
}

// A variable index reaches only the padding after a value.
char padding_indexed(memopt_cursor at, size_t i) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: padding is indexed
  Map_init(&v);
  return (*(char (*)[4])(Map_value(&v, at) + 1))[i & 3];
}

// A variable index reaches both a value and its padding.
char value_and_padding_indexed(memopt_cursor at, size_t i) {
  Map v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: padding is indexed
  Map_init(&v);
  return ((Text *)Map_value(&v, at))->bytes[i & 1];
}

// A volatile load must read memory.
int volatile_load(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element is accessed as volatile or atomic
  Ints_init(&v);
  return *(volatile int *)Ints_front(&v);
}

// An atomic store must write it.
void atomic_store(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element is accessed as volatile or atomic
  Ints_init(&v);
  __atomic_store_n(Ints_front(&v), 1, __ATOMIC_RELAXED);
}

// A volatile struct is copied by a volatile `memcpy`.
void volatile_copy(volatile Stack *to) {
  Stacks v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is accessed as volatile
  Stacks_init(&v);
  *to = *Stacks_front(&v);
}

//===----------------------------------------------------------------------===//
// Members
//===----------------------------------------------------------------------===//

// The limit for a key is 128 bytes.
void large_keys(void) {
  LongKeys v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its keys are too large
  LongKeys_init(&v);
}

// The other container of a copy is not a local.
void copied_from_outside(const Ints *other) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is copied, moved or swapped with a container that is not lifted
  Ints_init(&v);
  Ints_copy(&v, other);
}

// A container shares the reason of one that it exchanges values with.
void swapped_with_one_that_escapes(void) {
  Ints escaping = {0};
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is stored
  Ints_init(&v);
  Ints_swap(&v, &escaping);
  saved = &escaping;
}

// An address follows its element through a swap, and a path would not.
int kept_across_a_swap(void) {
  Ints other = {0};
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is kept while the element moves
  Ints_init(&v);
  int *first = Ints_front(&v);
  Ints_swap(&v, &other);
  return *first;
}

// The same holds for the source of a move.
int kept_across_a_move(void) {
  Ints other = {0};
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is kept while the element moves
  Ints_init(&v);
  int *first = Ints_front(&v);
  Ints_move(&other, &v);
  return *first;
}

// An insertion moves the later rows, whose cells stay where they are.
int kept_across_an_insertion(void) {
  Rows v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is kept while the element moves
  Rows_init(&v);
  int *cell = Ints_front(Rows_front(&v));
  Rows_emplace(&v, 0);
  return *cell;
}

// A callee's removal of a row counts at its call.
APART static void drop_first(Rows *rows) { Rows_erase(rows, 0); }
int kept_across_a_call(void) {
  Rows v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is kept while the element moves
  Rows_init(&v);
  int *cell = Ints_front(Rows_back(&v));
  drop_first(&v);
  return *cell;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

// The callee is in another file.
void body_not_known(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is passed to 'outside', whose body is not known
  Ints_init(&v);
  outside(&v);
}

// What a callee does with the address counts for its caller.
APART static void hand_on(Ints *v) { outside(Ints_front(v)); }
void escapes_in_a_callee(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is passed to 'outside', whose body is not known
  Ints_init(&v);
  hand_on(&v);
}

// The callee is a pointer.
void indirect_call(void (*callee)(Ints *)) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is passed to an unknown function
  Ints_init(&v);
  callee(&v);
}

// The callee is weak.
__attribute__((weak)) void replaceable(Ints *v) { Ints_clear(v); }
void weak_callee(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is passed to 'replaceable', which the linker may replace
  Ints_init(&v);
  replaceable(&v);
}

// The callee is variadic.
APART static void with_more(Ints *v, ...) { Ints_clear(v); }
void variadic_callee(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is passed to 'with_more', which is variadic
  Ints_init(&v);
  with_more(&v, 1);
}

// The container is passed by value, as its bytes.
APART static void by_value(Ints v) {}
void passed_by_value(void) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: its address is passed to 'by_value', which copies what is there
  Ints_init(&v);
  by_value(v);
}

// Three pointers with three targets each make more than 16 ways to call.
APART static int add(char *a, char *b, char *c) { return *a + *b + *c; }
int too_many_combinations(bool x, bool y) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is passed to 'add', with too many others
  Ints_init(&v);
  char *bytes = (char *)Ints_front(&v);
  char *p = x ? bytes : y ? bytes + 1 : bytes + 2;
  return add(p, p, p);
}

// Each of 65 offsets needs a copy of the callee, and the limit is 64.
APART static void touch(char *byte) { *byte = 0; }
#define TOUCH4(p) touch(p), touch(p + 1), touch(p + 2), touch(p + 3)
#define TOUCH16(p) TOUCH4(p), TOUCH4(p + 4), TOUCH4(p + 8), TOUCH4(p + 12)
void too_many_copies(void) {
  Pages v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: an element's address is passed to 'touch', which has too many copies
  Pages_init(&v);
  char *p = Pages_front(&v)->bytes;
  TOUCH16(p), TOUCH16(p + 16), TOUCH16(p + 32), TOUCH16(p + 48), touch(p + 64);
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

// The edges of a computed goto cannot carry values.
int computed_goto(int which) {
  static void *const labels[] = {&&one, &&two};
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is used in a function with a computed goto
  Ints_init(&v);
  goto *labels[which];
one:
  Ints_push_back(&v, 1);
two:
  return Ints_size(&v);
}

// Nothing may come between a `musttail` call and its return.
int next(int);
int tail_call(int x) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is used in a function with a call that must be a tail call
  Ints_init(&v);
  __attribute__((musttail)) return next(x);
}

// After the second return of `setjmp`, the values would be stale.
size_t returns_twice(jmp_buf target) {
  Ints v;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is used in a function with a call that returns twice
  Ints_init(&v);
  if (!setjmp(target))
    Ints_push_back(&v, 1);
  return Ints_size(&v);
}

// A function with `asm goto` is set aside, so the remark has no line.
// CHECK-DAG: not lifted: it is in a function that cannot pass through MLIR
void set_aside(void) {
  Ints v;
  Ints_init(&v);
  __asm__ goto("" : : : : out);
out:
  Ints_destroy(&v);
}
