// Each case loads a value that was just stored. The load goes only where LLVM
// could assume as much.
// RUN: %front-end %s | mem-opt --mem-optimize --emit-llvm | FileCheck %s

#include <stddef.h>
size_t strlen(const char *);
int sscanf(const char *, const char *, ...);
void outside(void);

// CHECK-LABEL: @library_call(
// CHECK:         ret i32 1
int library_call(const char *text, int *cell) {
  *cell = 1;
  strlen(text);
  return *cell;
}

// CHECK-LABEL: @not_with_no_builtin(
// CHECK:         load
__attribute__((no_builtin("strlen"))) int not_with_no_builtin(const char *text,
                                                              int *cell) {
  *cell = 1;
  strlen(text);
  return *cell;
}

int atol(int);
// CHECK-LABEL: @not_with_other_prototype(
// CHECK:         load
int not_with_other_prototype(int *cell) {
  *cell = 1;
  atol(0);
  return *cell;
}

size_t strspn(const char *, const char *);
size_t __wrap_strspn(const char *a, const char *b) { return 0; }
// CHECK-LABEL: @not_wrapped(
// CHECK:         load
int not_wrapped(const char *text) {
  int cell = 1;
  strspn((char *)&cell, text);
  return cell;
}

// CHECK-LABEL: @not_through_volatile_pointer(
// CHECK:         call i64 %
// CHECK:         load
int not_through_volatile_pointer(const char *text, int *cell) {
  static size_t (*const volatile measure)(const char *) = strlen;
  *cell = 1;
  measure(text);
  return *cell;
}

// A conversion of the program's own may keep the pointer.
// CHECK-LABEL: @not_after_variadic_use(
// CHECK:         load
int not_after_variadic_use(const char *text) {
  int cell;
  sscanf(text, "%d", &cell);
  cell = 1;
  outside();
  return cell;
}

static int quiet, signalled;
static void on_signal(int number) { signalled = number; }
void *get_handler(void) { return on_signal; }

// CHECK-LABEL: @beside_handler(
// CHECK:         ret i32 1
int beside_handler(const char *text) {
  quiet = 1;
  strlen(text);
  return quiet;
}

// CHECK-LABEL: @not_set_by_handler(
// CHECK:         load
int not_set_by_handler(const char *text) {
  signalled = 1;
  strlen(text);
  return signalled;
}

// CHECK-LABEL: @not_under_sanitizer(
// CHECK:         store
// RUN: clang -O2 -fsanitize=address -Xclang -disable-llvm-passes -emit-llvm -w -c %s -o - \
// RUN:   | opt -passes=sroa | mem-opt --mem-optimize --emit-llvm | FileCheck %s --check-prefix=ASAN
// ASAN-LABEL: @not_under_sanitizer(
// ASAN:         load
int not_under_sanitizer(int *cell) {
  *cell = 1;
  return *cell;
}
