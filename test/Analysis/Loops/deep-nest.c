// Of a nest 18 deep, the inner 16 loops are listed, as branches or as regions.
// The others still count towards what the function touches.

// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-loops -o /dev/null | FileCheck %s
// RUN: mem-opt %t.bc --mem-structurize --mem-print-loops -o /dev/null | FileCheck %s

#define LOOP for (long i = 0; i < n; ++i)
#define FOUR LOOP LOOP LOOP LOOP

// CHECK:          function @deep
// CHECK-NEXT:     writes all of %arg0
// CHECK-COUNT-16: loop over
// CHECK-NOT:      loop over
void deep(long *out, long n) {
  for (long row = 0; row < n; ++row)
    LOOP FOUR FOUR FOUR FOUR out[row] = i;
}
