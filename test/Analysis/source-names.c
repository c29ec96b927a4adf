// Remarks name an access by its expression, and partitions by its member.
// DEFINE: %{front-end} = clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o -
// DEFINE: %{names} = mem-opt --mem-optimize --remarks-filter-passed=mem-forward-loads \
// DEFINE:   -o /dev/null 2>&1
// RUN: %{front-end} -g | opt -passes=sroa -o %t.bc
// RUN: cat %t.bc | %{names} | FileCheck %s
// RUN: mem-opt %t.bc --convert-llvm-to-mem | FileCheck %s --check-prefix=MEMBERS

// The names do not depend on the types of GEPs, which this makes `i8`.
// RUN: opt -passes='instcombine<no-verify-fixpoint>' %t.bc \
// RUN:   | mem-opt --convert-llvm-to-mem | FileCheck %s --check-prefix=MEMBERS

// TBAA alone knows the struct and the offset. With neither, there is the
// offset.
// RUN: %{front-end} | opt -passes=sroa | mem-opt --convert-llvm-to-mem \
// RUN:   | FileCheck %s --check-prefix=TBAA
// RUN: %{front-end} -fno-strict-aliasing | opt -passes=sroa | mem-opt --convert-llvm-to-mem \
// RUN:   | FileCheck %s --check-prefix=NONE

struct Node {
  struct Node *next;
  int value;
};
typedef struct {
  int x, y;
} Point;
struct Shape {
  Point corners[4];
  short grid[3][5];
  union {
    int whole;
    float real;
  } either;
  struct {
    long unnamed;
  };
  int tail[];
};

#define AGAIN(place) (place = 1, place)

// CHECK: from the store to 'list->value' at {{.*}}source-names.c:[[@LINE+1]]
int arrow(struct Node *list) { return AGAIN(list->value); }

// CHECK: from the load of 'list->next' at
// CHECK: from the store to 'list->next->value' at
int chain(struct Node *list) { return AGAIN(list->next->value); }

// CHECK: from the store to '*p' at
int star(int *p) { return AGAIN(*p); }

// CHECK: from the store to 'points[2].y' at
int constant(Point *points) { return AGAIN(points[2].y); }

// CHECK: from the store to 'shape->corners[i].y' at
int element(struct Shape *shape, long i) { return AGAIN(shape->corners[i].y); }

// CHECK: from the store to 'shape->grid[i][4]' at
int matrix(struct Shape *shape, int i) { return AGAIN(shape->grid[i][4]); }

// Which member of a union is meant cannot be told.
// CHECK: from the store to 'shape->either' at
float either(struct Shape *shape) { return AGAIN(shape->either.real); }

// CHECK: from the store to 'shape->unnamed' at
long anonymous(struct Shape *shape) { return AGAIN(shape->unnamed); }

// CHECK: from the store to 'shape->tail[7]' at
int flexible(struct Shape *shape) { return AGAIN(shape->tail[7]); }

// The variable's type has `corners[1].x` at that offset, but the tag says what
// is accessed.
// CHECK: from the store to 'Node::value' at
int cast(struct Shape *shape) { return AGAIN(((struct Node *)shape)->value); }

static struct Node head;

// CHECK: from the store to 'head.value' at
// MEMBERS-LABEL: @global(
// MEMBERS: mem.entry {{.*}}global "head: Node::next"], [{{.*}}global "head: Node::value"]
// TBAA-LABEL: @global(
// TBAA: mem.entry {{.*}}global "head: Node+0"], [{{.*}}global "head: Node+8"]
// NONE-LABEL: @global(
// NONE: mem.entry {{.*}}global "head+0"], [{{.*}}global "head+8"]
int global(void) {
  for (struct Node *node = head.next; node; node = head.next)
    head.next = 0;
  return AGAIN(head.value);
}
