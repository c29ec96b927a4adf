// Past a budget, a load or store stays where it is.

// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --convert-llvm-to-mem --mem-forward-loads --mem-hoist-loads \
// RUN:   --convert-mem-to-llvm --emit-llvm | FileCheck %s
// RUN: mem-opt %t.bc --mem-optimize --remarks-filter='mem-(forward|hoist)-loads' \
// RUN:   --emit-llvm -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: clang -w %t.bc -o %t.before && %t.before > %t.expected
// RUN: clang -w %t.ll -o %t.after && %t.after | diff - %t.expected

#include <stdio.h>

#define FOUR(F, n) F(4 * (n)) F(4 * (n) + 1) F(4 * (n) + 2) F(4 * (n) + 3)
#define SIXTEEN(F, n)                                                          \
  FOUR(F, 4 * (n))                                                             \
  FOUR(F, 4 * (n) + 1) FOUR(F, 4 * (n) + 2) FOUR(F, 4 * (n) + 3)
#define SIXTY_FOUR(F, n)                                                       \
  SIXTEEN(F, 4 * (n))                                                          \
  SIXTEEN(F, 4 * (n) + 1) SIXTEEN(F, 4 * (n) + 2) SIXTEEN(F, 4 * (n) + 3)
#define MANY(F)                                                                \
  SIXTY_FOUR(F, 0) SIXTY_FOUR(F, 1) SIXTY_FOUR(F, 2) SIXTY_FOUR(F, 3)
#define SET(n) p[n] = n;
#define SET_OTHER(n) p[256 + n] = n;
#define ADD(n) sum = sum * 3 + p[n];

// CHECK-LABEL: @within_the_reserve(
// CHECK-NOT:     load
// CHECK:         ret i32
unsigned within_the_reserve(unsigned *p) {
  unsigned sum = 0;
  SIXTY_FOUR(SET, 0)
  SIXTY_FOUR(ADD, 0)
  return sum;
}

// The first loads spend the reserve. A short search still succeeds after that.
// CHECK-LABEL: @past_the_reserve(
// CHECK:         load i32
// CHECK:         store i32 12345
// CHECK-NOT:     load
// CHECK:         ret i32
unsigned past_the_reserve(unsigned *p) {
  unsigned sum = 0;
  MANY(SET)
  MANY(SET_OTHER)
  MANY(ADD)
  p[0] = 12345;
  return sum + p[0];
}

#define MAYBE(n)                                                               \
  if (sum >> (n) & 1)                                                          \
    sum = sum * 5 + 1;
static unsigned above, aside, changed;

// A load above with the same states needs no search, but one in a branch does
// not count.
// CHECK-LABEL: @without_a_search(
// CHECK:         load i32, ptr @above
// CHECK-NOT:     load i32, ptr @above
// CHECK:         store i32 12345
// CHECK-NOT:     load i32, ptr @above
// CHECK:         load i32, ptr @aside
// CHECK:         load i32, ptr @changed
// CHECK-NOT:     load i32, ptr @above
// CHECK:         ret i32
unsigned without_a_search(unsigned *p) {
  unsigned sum = 0;
  MANY(SET)
  MANY(SET_OTHER)
  MANY(ADD)
  sum += above + changed;
  if (sum & 1)
    sum += aside;
  else
    changed = 12345;
  SIXTEEN(MAYBE, 0)
  return sum + above + aside + changed;
}

#define COPY(n) p[256 + n] = i + p[n];

// Each load is compared with each store, until the loop's questions are spent.
// REMARK-DAG: load stays: the budget for its search is spent
// REMARK-DAG: load stays in its loop: the budget for the loop is spent
// CHECK-LABEL: @past_the_questions(
// CHECK:         load i32
// CHECK:         phi
// CHECK:         load i32
// CHECK:         ret void
void past_the_questions(unsigned *p, unsigned rounds) {
  unsigned i = 0;
  do {
    MANY(COPY)
    p[255] += i;
  } while (++i < rounds);
}

int main(void) {
  static unsigned cells[512];
  printf("%u ", within_the_reserve(cells));
  printf("%u\n", past_the_reserve(cells));
  above = cells[5];
  aside = cells[7];
  printf("%u\n", without_a_search(cells));
  past_the_questions(cells, 4);
  for (int i = 0; i < 512; ++i)
    printf("%u\n", cells[i]);
}
