// RUN: %front-end %s | mem-opt --mem-privatize --emit-llvm > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=KEPT < %t
// RUN: mem-c++ -O2 -fno-inline -c %s -o %t.o -Rpass=mem-privatize 2>&1 | grep private
// RUN: mem-c++ -O2 -fno-inline -flto -c %s -o %t.o -Rpass=mem-privatize 2>&1 | not grep private

extern "C" {
void outside(void *);
inline int leaf(int *p) { return *p; }
inline int calls_leaf(int *p) { return leaf(p) + 1; }
inline void calls_outside(int *p) { outside(p); }
inline int recurses(int n) { return n ? recurses(n - 1) : 0; }
inline void has_label() { asm volatile("label:"); }

// CHECK-LABEL: define {{.*}} @caller(
// CHECK:         call {{.*}} @calls_leaf.private(
// CHECK:         call void @calls_outside(
// CHECK:         call {{.*}} @recurses(
// CHECK:         call void @has_label(
int caller(int *p) {
  int n = calls_leaf(p);
  calls_outside(p);
  n = recurses(n);
  has_label();
  return n;
}
// KEPT:      define weak_odr {{.*}} @calls_leaf(
// KEPT-NEXT:   call i32 @leaf(
// KEPT:      define internal {{.*}} @calls_leaf.private(
// KEPT-NEXT:   call i32 @leaf.private(

struct Local {
  virtual int get() { return 1; }
};
struct Escapes {
  virtual int get() { return 2; }
};
static int get(Local *local) { return local->get(); }

// CHECK-DAG: store ptr {{.*}} @_ZTV5Local.private,
// CHECK-DAG: store ptr {{.*}} @_ZTV7Escapes,
int makes_objects() {
  Local local;
  Escapes escapes;
  outside(&escapes);
  return get(&local);
}
}
