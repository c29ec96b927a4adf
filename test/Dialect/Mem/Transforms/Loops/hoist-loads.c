// RUN: %front-end %s | opt -passes='loop(loop-rotate),simplifycfg' | mem-opt --convert-llvm-to-mem --mem-forward-loads --mem-hoist-loads --convert-mem-to-llvm --emit-llvm | FileCheck %s

// The first phi of each function starts its loop.

#include <stdatomic.h>
#include <string.h>

void outside(void);
int exported, table[4];
struct node {
  struct node *next;
  long value;
};

// CHECK-LABEL: @chain_out_of_two_loops(
// CHECK:         load ptr
// CHECK:         load i64
// CHECK:         phi
// CHECK-NOT:     load
// CHECK:         ret void
void chain_out_of_two_loops(float *out, struct node *p) {
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++)
      out[8 * i + j] = p->next->value;
}

// CHECK-LABEL: @not_written_in_loop(
// CHECK:         phi
// CHECK:         load i32
void not_written_in_loop(int *out, int *p) {
  for (int i = 0; i < 8; i++)
    out[i] = *p + 1;
}

// CHECK-LABEL: @not_past_acquire(
// CHECK:         phi
// CHECK:         load i32, ptr @exported
int not_past_acquire(atomic_int *flag) {
  int sum = 0;
  do
    sum += exported;
  while (!atomic_load_explicit(flag, memory_order_acquire));
  return sum;
}

// CHECK-LABEL: @not_conditional(
// CHECK:         phi
// CHECK:         load i32
void not_conditional(float *out, int *p) {
  for (int i = 0; i < 8; i++)
    if (out[i])
      out[i] = *p;
}

// It did not have to be an int, so the tag goes.
// CHECK-LABEL: @conditional_in_global(
// CHECK:         load i32, ptr {{.*}}@table{{.*}}, align 4{{$}}
// CHECK:         phi
void conditional_in_global(float *out) {
  for (int i = 0; i < 8; i++)
    if (out[i])
      out[i] = table[1];
}

// CHECK-LABEL: @conditional_after_store(
// CHECK:         load i16
// CHECK:         phi
void conditional_after_store(float *restrict out, short *p) {
  *(int __attribute__((vector_size(8))) *)p += 1;
  for (int i = 0; i < 8; i++)
    if (out[i])
      out[i] = p[1];
}

// CHECK-LABEL: @not_after_call_that_may_free(
// CHECK:         phi
// CHECK:         load i32
void not_after_call_that_may_free(float *out, int *p) {
  *p = 1;
  outside();
  for (int i = 0; i < 8; i++)
    if (out[i])
      out[i] = *p;
}

// CHECK-LABEL: @not_behind_volatile(
// CHECK:         phi
// CHECK:         load i32
void not_behind_volatile(volatile float *out, int *p) {
  for (int i = 0; i < 8; i++) {
    out[0] = 0;
    out[i] = *p;
  }
}

// CHECK-LABEL: @not_address_that_may_trap(
// CHECK:         phi
// CHECK:         sdiv
// CHECK:         load i32
void not_address_that_may_trap(float *out, int a, int b) {
  for (int i = 0; i < 8; i++)
    if (out[i])
      out[i] = table[a / b];
}

// CHECK-LABEL: @not_rare(
// CHECK:         phi
// CHECK:         load i32
void not_rare(float *out) {
  for (int i = 0; i < 8; i++)
    if (out[i] > 1)
      if (out[i + 1] > 2)
        if (out[i + 2] > 3)
          out[i] = exported;
}

// No floating-point register outlives a call.
// CHECK-LABEL: @not_without_register(
// CHECK:         phi
// CHECK:         load double
__attribute__((const, nothrow)) double pure(double);
double not_without_register(double *p) {
  double sum = 0;
  for (int i = 0; i < 8; i++)
    sum = pure(sum + *p);
  return sum;
}

// CHECK-LABEL: @call(
// CHECK:         call i64 @strlen
// CHECK:         phi
long call(const char *text) {
  long sum = 0;
  for (int i = 0; i < 8; i++)
    sum += i * strlen(text);
  return sum;
}

// CHECK-LABEL: @not_call_whose_memory_is_written(
// CHECK:         phi
// CHECK:         call i64 @strlen
void not_call_whose_memory_is_written(char *out, const char *text) {
  for (int i = 0; i < 8; i++)
    out[i] = strlen(text);
}

// CHECK-LABEL: @not_conditional_call(
// CHECK:         phi
// CHECK:         call i64 @strlen
long not_conditional_call(const char *text) {
  long sum = 0;
  for (int i = 0; i < 8; i++)
    if (text)
      sum += strlen(text);
  return sum;
}
