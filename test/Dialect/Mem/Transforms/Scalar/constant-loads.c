// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-forward-loads --convert-mem-to-llvm --emit-llvm | FileCheck %s

int target;
struct row {
  int *pointer;
  double real;
  short list[3];
};
const struct row table[] = {{&target, 0.5, {1, 2, 3}}, {0}};
const char text[] = "abcd";
static int untouched = 7, written = 8, leaked = 9;
int exported = 10;
__attribute__((weak)) const int replaceable[] = {11};
extern const int elsewhere;
static volatile int device = 12;

// CHECK-LABEL: @through_table(
// CHECK-NEXT:    load i32, ptr @target
int through_table(void) {
  const struct row *row = table;
  return *row->pointer;
}

// CHECK-LABEL: @number(
// CHECK-NEXT:    ret double 3.5
double number(void) {
  const struct row *row = table;
  return row->real + row->list[2] + row[1].list[1];
}

// CHECK-LABEL: @character(
// CHECK-NEXT:    ret i8 99
char character(void) {
  const char *p = text;
  return p[2];
}

// CHECK-LABEL: @never_written(
// CHECK-NEXT:    ret i32 7
int never_written(void) { return untouched; }

// CHECK-LABEL: @not_unknown_index(
// CHECK:         load i8
char not_unknown_index(int i) { return text[i]; }

// CHECK-LABEL: @not_out_of_bounds(
// CHECK:         load i8
char not_out_of_bounds(void) {
  const char *p = text;
  return p[5];
}

// CHECK-LABEL: @not_address_as_number(
// CHECK:         load i64
long not_address_as_number(void) { return *(const long *)table; }

// CHECK-LABEL: @not_changeable(
// CHECK:         load i32, ptr @written
// CHECK:         load i32, ptr @leaked
// CHECK:         load i32, ptr @exported
// CHECK:         load i32, ptr @replaceable
// CHECK:         load i32, ptr @elsewhere
// CHECK:         load volatile i32, ptr @device
int not_changeable(void) {
  return written + leaked + exported + *replaceable + elsewhere + device;
}

int *change(void) {
  written = 1;
  return &leaked;
}
