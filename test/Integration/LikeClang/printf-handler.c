// A conversion that the program has registered may write through its argument.
// RUN: %with-each-compiler '$CC -w -O2 $SRC && ./a.out'
// CHECK: error 5
// CHECK-NEXT: shown 1

#include <printf.h>
#include <stdio.h>
struct error {
  int code, shown;
};
static int show(FILE *out, const struct printf_info *info,
                const void *const *args) {
  struct error *e = *(struct error *const *)args[0];
  e->shown++;
  return fprintf(out, "error %d", e->code);
}
static int types(const struct printf_info *info, size_t n, int *type,
                 int *size) {
  if (n)
    *type = PA_POINTER;
  return 1;
}
int main(void) {
  register_printf_specifier('E', show, types);
  struct error e = {5, 0};
  printf("%E\n", &e);
  printf("shown %d\n", e.shown);
}
