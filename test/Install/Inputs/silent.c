#include <stdio.h>

static int a = 1, b = 2;

// CHECK-LABEL: define {{.*}}@silent(
// CHECK:       store i32 7
// CHECK-NOT:   store
// CHECK:       ret void
static void silent(int *p, int *q) {
  int old = *p;
  *q = 7;
  *p = old;
}

// CHECK-LABEL: define {{.*}}@restores(
// CHECK:       store i32 9
// CHECK-NEXT:  store i32
static void restores(int *p, int *q) {
  int old = *p;
  *q = 9;
  *p = old;
}

int main(void) {
  silent(&a, &b);
  restores(&a, &a);
  printf("%d %d\n", a, b);
}
