// REQUIRES: dot
// RUN: %debug-ir %s | opt -passes=sroa -o %t.bc
// RUN: mem-opt %t.bc --mem-view=points-to -o /dev/null | %summary \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: mem-opt %t.bc --mem-view='points-to function=push' -o /dev/null \
// RUN:   | %summary | FileCheck %s --implicit-check-not=unrelated

#include <stdlib.h>

struct node {
  struct node *next;
  int *data;
};

static struct node *head;
static int unrelated;

// CHECK-DAG: box push: {{.*}}fresh{{.*}}data
// CHECK-DAG: edge {{.*}} %arg0 data -> stack main.0 (local)
// CHECK-DAG: edge {{.*}} fresh -> heap push.0 (*fresh, line [[@LINE+5]])
// CHECK-DAG: edge {{.*}} at 8 -> stack main.0 (local)
// CHECK-DAG: edge {{.*}} at 0 -> heap push.0
// CHECK-DAG: edge {{.*}} global head -> heap push.0
static void push(int *data) {
  struct node *fresh = malloc(sizeof *fresh);
  fresh->next = head;
  fresh->data = data;
  head = fresh;
}

// ALL-DAG: node {{.*}}global unrelated
// ALL-DAG: edge {{.*}} field -> heap push.0 {{.*}} at 8
int main(void) {
  int local = unrelated++;
  push(&local);
  int **field = &head->data;
  return **field == 3;
}
