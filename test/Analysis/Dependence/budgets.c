// Past a budget, a loop counts as dependent.

// RUN: %front-end %s | mem-opt --mem-print-loops -o /dev/null | FileCheck %s

#define FOUR(F, n) F(4 * (n)) F(4 * (n) + 1) F(4 * (n) + 2) F(4 * (n) + 3)
#define SIXTEEN(F, n)                                                          \
  FOUR(F, 4 * (n))                                                             \
  FOUR(F, 4 * (n) + 1) FOUR(F, 4 * (n) + 2) FOUR(F, 4 * (n) + 3)
#define SIXTY_FOUR(F, n)                                                       \
  SIXTEEN(F, 4 * (n))                                                          \
  SIXTEEN(F, 4 * (n) + 1) SIXTEEN(F, 4 * (n) + 2) SIXTEEN(F, 4 * (n) + 3)
#define SET(n) rows[i][n] = 1;
#define TERM(n) +(i ^ (n))

// CHECK-LABEL: function @few_pairs
// CHECK:         loop over {{.*}}: independent
void few_pairs(int (*rows)[320], long count) {
  for (long i = 0; i < count; ++i) {
    SIXTY_FOUR(SET, 0)
  }
}

// 320 stores make 102,400 pairs.
// CHECK-LABEL: function @many_pairs
// CHECK:         loop over {{.*}}: dependent
void many_pairs(int (*rows)[320], long count) {
  for (long i = 0; i < count; ++i) {
    SIXTY_FOUR(SET, 0)
    SIXTY_FOUR(SET, 1) SIXTY_FOUR(SET, 2) SIXTY_FOUR(SET, 3) SIXTY_FOUR(SET, 4)
  }
}

// CHECK-LABEL: function @short_update
// CHECK:         loop over {{.*}}: reduction
void short_update(long *sum, long count) {
  for (long i = 0; i < count; ++i)
    *sum = *sum FOUR(TERM, 1);
}

// CHECK-LABEL: function @long_update
// CHECK:         loop over {{.*}}: dependent
void long_update(long *sum, long count) {
  for (long i = 0; i < count; ++i)
    *sum = *sum SIXTEEN(TERM, 1);
}
