// Of a nest 18 deep, the inner 16 loops are listed, as branches or as regions.
// The others still count towards what the function touches.

// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-print-loops -o /dev/null | FileCheck %s
// RUN: mem-opt %t.bc --mem-structurize --mem-print-loops -o /dev/null | FileCheck %s
// RUN: mem-opt %t.bc --mem-mark-parallel-loops --emit-llvm | FileCheck %s --check-prefix=MARKS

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

// Its first loop is that of `shallow`, but a function with such a nest gets no
// marks.
// CHECK-LABEL: function @beside_deep
// MARKS-LABEL: @beside_deep(
// MARKS-NOT:     !llvm.access.group
void beside_deep(long *out, long n) {
  LOOP out[i] = i;
  LOOP LOOP FOUR FOUR FOUR FOUR out[0] += i;
}

// MARKS-LABEL: @shallow(
// MARKS:         !llvm.access.group
void shallow(long *out, long n) { LOOP out[i] = i; }
