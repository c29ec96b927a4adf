// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa -o %t.bc
// RUN: mem-opt %t.bc --convert-llvm-to-mem | FileCheck %s --implicit-check-not='s32<32>'
// RUN: mem-opt %t.bc --convert-llvm-to-mem=max-partitions=1 | FileCheck %s --check-prefix=ONE --implicit-check-not='<1>'
// RUN: not mem-opt %t.bc --convert-llvm-to-mem=max-partitions=64 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: %check-same-behavior

// BAD: error: max-partitions must be from 1 to 63, but is 64

#define TEN(f, n)                                                              \
  f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8)      \
      f(n##9)
#define ALL(f)                                                                 \
  TEN(f, a)                                                                    \
  TEN(f, b) TEN(f, c) TEN(f, d) TEN(f, e) TEN(f, x) TEN(f, g) TEN(f, h)
#define DECLARE(name) static int name;
#define BUMP(name) name += v++;
ALL(DECLARE)
int printf(const char *, ...);

// CHECK-LABEL: func internal @capped(
// CHECK:         mem.store {{.+}}<31>
// ONE-LABEL:   func internal @capped(
// ONE:           mem.entry [global "a0", {{.+}}, global "68 more"]
static void capped(long v) { ALL(BUMP) }

// Partitions merge until the calls take about five tokens each.
// CHECK-LABEL: func internal @calls(
// CHECK-NOT:     <6>
// CHECK:         mem.return
static void calls(long v) {
  ALL(BUMP)
  capped(v);
  capped(v);
  capped(v);
}

void (*volatile first)(long) = capped, (*volatile second)(long) = calls;

int main(void) {
  second(1);
  printf("%d %d\n", a0, h9);
}
