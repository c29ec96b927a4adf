// Each case breaks one assumption of the analyses.
// RUN: clang -w -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: mem-opt %t.bc --mem-instrument=whole-program --emit-llvm -o %t.ll
// RUN: clang -w %t.ll %S/Inputs/plain.c -o %t
// RUN: %t none | FileCheck %s --check-prefix=NONE
// RUN: not --crash %t object 2>&1 | FileCheck %s --check-prefix=OBJECT
// RUN: not --crash %t wrapper 2>&1 | FileCheck %s --check-prefix=WRAPPER
// RUN: not --crash %t shift 2>&1 | FileCheck %s --check-prefix=OFFSET
// RUN: not --crash %t constant 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: not --crash %t pure 2>&1 | FileCheck %s --check-prefix=PURE
// RUN: not --crash %t target 2>&1 | FileCheck %s --check-prefix=TARGET
// RUN: not --crash %t freed 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not --crash %t library 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not --crash %t overrun 2>&1 | FileCheck %s --check-prefix=BEYOND

// The same inside the compiler, where LLVM optimizes the result.
// RUN: mem-cc -O2 -g -fmem-instrument %s %S/Inputs/plain.c -o %t.cc
// RUN: %t.cc none | FileCheck %s --check-prefix=NONE
// RUN: not --crash %t.cc object 2>&1 | FileCheck %s --check-prefix=OBJECT

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An index that leads from `from` to `to`.
static long between(char *from, char *to) {
  volatile uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
  return distance;
}

static int object(void) {
  char first[4] = "abc";
  char second[4] = "def";
  // OBJECT: misses.c:[[@LINE+2]]:{{.*}} error: mem-instrument: the store in '{{object|main}}' writes escaped stack "{{.*}}" at offset 1, but points-to did not predict that object
  // OBJECT-NEXT: misses.c:[[@LINE-2]]:{{.*}} note: the object is allocated here
  first[between(first, second) + 1] = 'x';
  return puts(second);
}

static void *allocate(size_t size) { return malloc(size); }

// One `malloc` makes both, but each call of the wrapper has its own object.
static int wrapper(void) {
  char *first = allocate(4);
  char *second = allocate(4);
  volatile long distance = 32;
  // WRAPPER: misses.c:[[@LINE+3]]:{{.*}} writes heap "allocate.1@wrapper.1
  // WRAPPER-NEXT: misses.c:[[@LINE-8]]:{{.*}} note: the object is allocated here
  // WRAPPER-NEXT: misses.c:[[@LINE-4]]:{{.*}} note: for this call
  first[distance] = 0;
  return 0;
}

static struct {
  int a, b;
} pair;
static int *cursor = &pair.a;

static int shift(void) {
  *(long *)&cursor += sizeof(int);
  // OFFSET: misses.c:[[@LINE+2]]:{{.*}} the load in 'shift' reads global "pair" at offset 4, but points-to did not predict that offset
  // OFFSET-NEXT: misses.c:[[@LINE-6]]:{{.*}} note: the object is allocated here
  return *cursor;
}

static const int limit = 3;

static int constant(void) {
  // CONSTANT: misses.c:[[@LINE+1]]:{{.*}} writes global "limit" at offset 0, but that field was taken never to change
  *(int *)&limit = 4;
  return 0;
}

__attribute__((pure)) int pure_call(void (*)(void));
static int count;
static void bump(void) { count = 1; }

static int pure(void) {
  // PURE: misses.c:[[@LINE-3]]:{{.*}} the store in 'bump' writes global "count" at offset 0, but the call of 'pure_call' in 'pure' was not predicted to write that field
  // PURE-NEXT: misses.c:[[@LINE-5]]:{{.*}} note: the object is allocated here
  // PURE-NEXT: misses.c:[[@LINE+1]]:{{.*}} note: the access is within this call
  return pure_call(bump) + count;
}

long same(long);
static int one(void) { return 1; }
static int two(void) { return 2; }
static int (*chosen)(void) = one;

static int target(void) {
  *(long *)&chosen = same((long)two);
  // TARGET: misses.c:[[@LINE+1]]:{{.*}} the indirect call in 'target' runs a function that points-to did not predict
  return chosen();
}

static int freed(void) {
  int *block = calloc(1, sizeof(int));
  free(block);
  // FREED: misses.c:[[@LINE+1]]:{{.*}} reads memory that is no live object of this module
  return *block;
}

static char left[8] = "left", right[8] = "right";

static int library(void) {
  volatile uintptr_t distance = (uintptr_t)right - (uintptr_t)left;
  // LIBRARY: misses.c:[[@LINE+1]]:{{.*}} the call of 'strlen' in 'library' reads escaped global "right" at offset 1
  return strlen(left + distance + 1);
}

static int overrun(void) {
  char *low = malloc(1000);
  char *high = malloc(1000);
  // BEYOND: misses.c:[[@LINE+2]]:{{.*}} the memset in 'overrun' writes {{.*}} at offset 0, but points-to did not predict that object
  // BEYOND-NEXT: misses.c:[[@LINE-2]]:{{.*}} note: the object is allocated here
  memset(low, 0, 1500);
  return *high;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "object"))
    return object();
  if (!strcmp(argv[1], "wrapper"))
    return wrapper();
  if (!strcmp(argv[1], "shift"))
    return shift();
  if (!strcmp(argv[1], "constant"))
    return constant();
  if (!strcmp(argv[1], "pure"))
    return pure();
  if (!strcmp(argv[1], "target"))
    return target();
  if (!strcmp(argv[1], "freed"))
    return freed();
  if (!strcmp(argv[1], "library"))
    return library();
  if (!strcmp(argv[1], "overrun"))
    return overrun();
  // NONE: nothing ran
  puts("nothing ran");
}
