// Prints a benchmark's result, and counts the bytes that it allocates.
// Link with -Wl,--wrap=malloc.

#include <stdio.h>
#include <stdlib.h>

static size_t allocated;

void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
  allocated += size;
  return __real_malloc(size);
}

void report(double result) {
  printf("%.17g\n", result);
  if (getenv("PRINT_BYTES"))
    printf("%zu\n", allocated);
}
