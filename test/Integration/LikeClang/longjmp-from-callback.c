// A callback writes a heap cell and then calls longjmp. With a direct call,
// LLVM deletes the store (llvm-project issue 57110).
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out && $CC -O2 -flto $SRC && ./a.out'
// CHECK: 7
// CHECK-NEXT: 7

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
static jmp_buf back;
static void fail(int *cell) {
  *cell = 7;
  longjmp(back, 1);
}
static void pass(int *cell) {}
static void (*handler)(int *);
__attribute__((noinline)) static void choose(int count) {
  handler = count > 5 ? pass : fail;
}
int main(int argc, char **argv) {
  int *cell = malloc(sizeof *cell);
  *cell = 1;
  choose(argc);
  if (!setjmp(back))
    handler(cell);
  printf("%d\n", *cell);
}
