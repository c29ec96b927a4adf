// RUN: %front-end %s | mem-opt --mem-simplify-calls --emit-llvm | FileCheck %s
// RUN: %front-end %s | mem-opt --mem-simplify-calls=whole-program --emit-llvm | FileCheck %s --check-prefix=WHOLE

#include <new>

struct Pair {
  int first, second;
};
struct alignas(64) Line {
  int first;
};
static int use(int *p) { return ++*p; }
void outside(int *);

extern "C" {
// CHECK-LABEL: @expression(
// CHECK:         alloca [8 x i8]
// CHECK-DAG:     @_ZSt15get_new_handlerv
// CHECK-DAG:     icmp eq ptr @malloc, @__libc_malloc
// CHECK-DAG:     ptrtoint (ptr @_ZdlPvm to
// CHECK-DAG:     ptrtoint (ptr @_ZdlPv to
// CHECK-DAG:     icmp eq ptr @free, @__libc_free
// WHOLE-LABEL: @expression(
// WHOLE-NOT:     {{@_Znwm|@_ZdlPv}}
// WHOLE:         ret i32
int expression() {
  Pair *p = new Pair();
  int r = use(&p->second);
  delete p;
  return r;
}

// CHECK-LABEL: @bounded_array(
// CHECK:         alloca [199 x i8]
int bounded_array(unsigned long n) {
  auto *p = new unsigned char[n % 200]();
  int r = p[0];
  delete[] p;
  return r;
}

// CHECK-LABEL: @not_direct_call(
// CHECK-NOT:     alloca
// CHECK:         @_Znwm
int not_direct_call() {
  int *p = static_cast<int *>(::operator new(sizeof(int)));
  *p = 1;
  int r = use(p);
  ::operator delete(p);
  return r;
}

// CHECK-LABEL: @not_direct_delete(
// CHECK-NOT:     alloca
// CHECK:         @_Znwm
int not_direct_delete() {
  int *p = new int(), r = use(p);
  ::operator delete(p);
  return r;
}

// CHECK-LABEL: @not_overaligned(
// CHECK-NOT:     alloca
// CHECK:         @_ZnwmSt11align_val_t
int not_overaligned() {
  Line *p = new Line();
  int r = use(&p->first);
  delete p;
  return r;
}

// CHECK-LABEL: @not_escaped(
// CHECK-NOT:     alloca
// CHECK:         @_Znwm
void not_escaped() {
  int *p = new int();
  outside(p);
  delete p;
}
}
