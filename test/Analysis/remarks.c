// RUN: clang -O2 -gline-tables-only -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa -o %t.bc
// RUN: mem-opt %t.bc --convert-llvm-to-mem --remarks-filter=mem-points-to -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=Budget
// RUN: mem-opt %t.bc --convert-llvm-to-mem -o /dev/null 2>&1 | count 0
// RUN: mem-opt %t.bc --mem-print-points-to='cross-check budget=0' --remarks-filter=mem-points-to -o /dev/null 2>&1 | FileCheck %s --check-prefix=SPENT

// SPENT-DAG: ran out of budget, so all memory counts as escaped
// SPENT-DAG: escaped heap "kept.0

#include <stdint.h>
#include <stdlib.h>

void outside(void *);
struct box {
  int *inside;
};

static void put(struct box *box, int *p) { box->inside = p; }

// CHECK: remarks.c:[[#@LINE+2]]:{{.*}}heap 'chain.0{{.*}}' escapes: its address goes through the call of 'put' at remarks.c:[[#@LINE+4]] -> is stored in heap 'chain.1{{.*}}' at remarks.c:[[#@LINE-2]] -> heap 'chain.1{{.*}}' escapes -> is passed to outside code by the call of 'outside' at remarks.c:[[#@LINE+5]]
void chain(void) {
  int *number = malloc(sizeof *number);
  struct box *box = malloc(sizeof *box);
  put(box, number);
  outside(box);
}

// CHECK: heap 'hashed.0{{.*}}' escapes: its address becomes a number at remarks.c:[[#@LINE+1]]
int hashed(void) { return (uintptr_t)malloc(1) % 7; }

// CHECK-NOT: kept.0
void kept(void) { free(malloc(1)); }

// CHECK: Budget{{.*}}heap 'walked.0{{.*}}' is reached at too many offsets
static char *here, *there;
static void forth(void) { there = here + 1; }
void walked(void) {
  here = malloc(100);
  forth();
}
void back(void) { here = there + 1; }
