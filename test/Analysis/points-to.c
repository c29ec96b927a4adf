// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-points-to=cross-check -o /dev/null | FileCheck %s --check-prefixes=CHECK,PART
// RUN: mem-opt %t.bc --mem-print-points-to='cross-check whole-program' -o /dev/null | FileCheck %s --check-prefixes=CHECK,WHOLE

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void outside(void *);
void *from_outside(void);

// CHECK-LABEL: objects
// PART-DAG:    {{^}}  escaped global "exported" -> {escaped external "*"}
// PART-DAG:    {{^}}  escaped global "behind_exported"
// WHOLE-DAG:   {{^}}  global "exported" -> {global "behind_exported"}
static int behind_exported;
int *exported = &behind_exported;

// CHECK-DAG:   {{^}}  escaped import "imported"
// CHECK-DAG:   {{^}}  escaped global "replaceable"
// CHECK-DAG:   {{^}}  escaped global "kept"
// CHECK-DAG:   {{^}}  escaped global "in_section"
// CHECK-DAG:   {{^}}  escaped global "in_assembly"
// CHECK-DAG:   {{^}}  escaped function "constructor"
extern int imported;
__attribute__((weak)) int replaceable;
__attribute__((used)) static int kept;
__attribute__((section("custom"))) int in_section;
int in_assembly;
__asm__(".set another_name, in_assembly");
__attribute__((constructor)) static void constructor(void) { imported = 1; }

// CHECK-DAG:   {{^}}  global "either" -> {global "a", global "b"}
// CHECK-DAG:   {{^}}  global "copied" -> {global "a", global "b"}
// CHECK-DAG:   {{^}}  global "called" -> {global "c"}
// CHECK-DAG:   {{^}}  function "identity"
static int a, b, c, *either, *copied, *called;
static int *identity(int *p) { return p; }
static int *(*table[])(int *) = {identity};
static void flows(int i) {
  either = &a;
  either = &b;
  memcpy(&copied, &either, sizeof copied);
  called = table[i](&c);
}

// CHECK-DAG:   {{^}}  global "list" -> {heap "heap.0"}
// CHECK-DAG:   {{^}}  heap "heap.0" -> {heap "heap.0"}
// CHECK-DAG:   {{^}}  global "inside" -> {heap "heap.1"}
static void **list;
static char *inside;
static void heap(void) {
  void **node = malloc(8);
  *node = list;
  list = node;
  inside = strchr(calloc(1, 8), 'x');
}

// CHECK-DAG:   {{^}}  escaped stack "escapes.0"
// CHECK-DAG:   {{^}}  escaped global "behind_passed"
// CHECK-DAG:   {{^}}  escaped function "callback"
// CHECK-DAG:   {{^}}  global "received" -> {escaped external "*"}
// CHECK-DAG:   {{^}}  global "returned" -> {escaped external "*"}
static int behind_passed;
static void *received, *returned;
static void callback(void *p) { received = p; }
static void escapes(void) {
  int *passed = &behind_passed;
  outside(&passed);
  outside(callback);
  returned = from_outside();
}

// CHECK-DAG:   {{^}}  escaped global "as_number"
// CHECK-DAG:   {{^}}  escaped global "as_bytes"
// CHECK-DAG:   {{^}}  global "only_measured"
// CHECK-DAG:   {{^}}  global "forged" -> {escaped external "*"}
// CHECK-DAG:   {{^}}  global "beside_number"
static int as_number, as_bytes, beside_number, only_measured[4];
static int *read_as_bytes = &as_bytes, *forged;
static struct {
  int count;
  int *pointer;
} record = {0, &beside_number};
static int numbers(int i) {
  forged = (int *)((uintptr_t)&as_number ^ i);
  return *(char *)&read_as_bytes + (only_measured + i - only_measured > 2) +
             record.count >
         0;
}

// CHECK-LABEL: function @main
// CHECK-NEXT:    %arg1 -> {escaped external "*"}
int main(int argc, char **argv) {
  flows(argc);
  heap();
  escapes();
  return numbers(argc);
}

// CHECK-LABEL: function @identity
// CHECK-NEXT:    %arg0 -> {global "c"}
