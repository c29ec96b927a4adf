// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-optimize --emit-llvm | FileCheck %s --check-prefixes=CHECK,PART
// RUN: mem-opt %t.bc --mem-optimize=whole-program=true --emit-llvm | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %check-same-behavior

#include <stdio.h>
#include <stdlib.h>

int step = 3;

// Forwarding leaves the block only written, and so it goes.
// CHECK-LABEL: @main(
// CHECK-NOT:     {{malloc|store|load}}
// PART:          load i32, ptr @step
// WHOLE:         add i32 %0, 3
// CHECK-NOT:     {{free|store|load}}
// CHECK:         ret i32
int main(int argc, char **argv) {
  unsigned *box = malloc(sizeof *box);
  *box = argc;
  *box += step;
  printf("%u\n", *box);
  free(box);
}
