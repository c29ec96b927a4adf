// A closure holds the addresses that it captures in memory, where lifting would
// lose them. So its calls are inlined, or pass its words as arguments.
// RUN: %lift | FileCheck %s

#include <memopt/collections.hpp>

#define APART __attribute__((noinline))

using Vec = memopt::vector<int>;

extern "C" {

// A lambda that captures a container by reference is inlined.
// CHECK-LABEL: func @by_reference(
// CHECK-NOT:     call
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[end], %arg0 :
// CHECK:         coll.size %[[MORE]] :
std::size_t by_reference(int x) {
  Vec values;
  auto push = [&](int each) { values.push_back(each); };
  push(x);
  return values.size();
}

// A capture by value is the value at that time.
// CHECK-LABEL: func @by_value(
// CHECK:         %[[CAPTURED:.+]] = coll.insert %{{.+}}[end], %arg0 :
// CHECK-NOT:     coll.clear
// CHECK:         coll.size %[[CAPTURED]] :
std::size_t by_value(int x) {
  Vec values;
  values.push_back(x);
  auto count = [values] { return values.size(); };
  values.clear();
  return count();
}

// A captured element is a position.
// CHECK-LABEL: func @captured_element(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         coll.write %{{.+}}[%[[I]]], %arg1 :
std::size_t captured_element(std::size_t i, int x) {
  Vec values;
  [&element = values[i], x] { element = x; }();
  return values.size();
}

// A lambda may capture another.
// CHECK-LABEL: func @closure_in_a_closure(
// CHECK-NOT:     call
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[end], %arg0 :
// CHECK:         coll.size %[[MORE]] :
std::size_t closure_in_a_closure(int x) {
  Vec values;
  auto push = [&](int each) { values.push_back(each); };
  [&] { push(x); }();
  return values.size();
}

// A lambda that is not inlined gets a variant that takes the closure's words.
// CHECK-LABEL: func @not_inlined(
// CHECK:         %[[MORE:.+]] = {{(func.)?}}call @{{.*}}not_inlined{{.*}}.unpacked.lifted
// CHECK:         coll.size %[[MORE]] :
std::size_t not_inlined(int x) {
  Vec values;
  auto push = [&]() APART { values.push_back(x); };
  push();
  return values.size();
}

// So does a recursive one.
// CHECK-LABEL: func @recursive(
// CHECK:         call @{{.*}}recursive{{.*}}.unpacked{{.*}}.lifted
// CHECK-SAME:      -> !coll.seq<i32>
std::size_t recursive(int depth, int a, int b) {
  Vec values;
  auto descend = [&](auto &self, int left) -> void {
    values.push_back(a + b);
    for (int each = 0; each < left; ++each)
      self(self, values[each]);
  };
  descend(descend, depth);
  return values.size();
}

// A small one is not inlined either, which would never end.
// CHECK-LABEL: func @small_recursive(
// CHECK-NOT:     coll.insert
// CHECK:         call @{{.*}}small_recursive{{.*}}.unpacked{{.*}}.lifted
std::size_t small_recursive(int depth) {
  Vec values;
  auto descend = [&](auto &self, int left) -> void {
    values.push_back(left);
    if (left)
      self(self, left - 1);
  };
  descend(descend, depth);
  return values.size();
}
}

template <class Function>
APART static void runCopy(Function function) {
  function();
}

extern "C" {

// A closure of one word is passed in a register, and needs no variant.
// CHECK-LABEL: func @passed_in_a_register(
// CHECK-NOT:     unpacked
// CHECK:         call @{{.*}}runCopy{{[^.]*}}.lifted
std::size_t passed_in_a_register() {
  Vec values;
  runCopy([&] { values.clear(); });
  return values.size();
}

// A closure that is passed `byval` is unpacked, although the callee changes it.
// CHECK-LABEL: func @passed_in_memory(
// CHECK:         call @{{.*}}runCopy{{.*}}.unpacked.lifted
std::size_t passed_in_memory(long a, long b) {
  Vec values;
  runCopy([&values, a, b]() mutable { values.reserve(++a + b); });
  return values.size();
}

// The caller would not see a change to a copy of its closure, so this stays.
// CHECK-LABEL: func @not_if_the_callee_changes_it(
// CHECK-NOT:     unpacked
// CHECK:         llvm.call @_ZNKSt6vectorIiSaIiEE4sizeEv(
std::size_t not_if_the_callee_changes_it() {
  Vec values;
  auto grow = [&values, calls = 0L]()
                  APART mutable { values.reserve(++calls); };
  grow();
  return values.size();
}

// A closure whose address goes elsewhere could be told from a copy.
// CHECK-LABEL: func @not_if_its_address_escapes(
// CHECK-NOT:     unpacked
// CHECK:         llvm.call @_ZNKSt6vectorIiSaIiEE4sizeEv(
void outside(const void *) noexcept;
std::size_t not_if_its_address_escapes() {
  Vec values;
  auto clear = [&]() APART { values.clear(); };
  outside(&clear);
  clear();
  return values.size();
}

// A closure of 128 bytes is unpacked.
// CHECK-LABEL: func @largest(
// CHECK:         call @{{.*}}largest{{.*}}.unpacked.lifted
std::size_t largest() {
  Vec values;
  struct {
    long words[15];
  } more = {};
  auto grow = [&values, more]() APART { values.reserve(more.words[0]); };
  grow();
  return values.size();
}

// One more word is too many.
// CHECK-LABEL: func @not_if_too_large(
// CHECK-NOT:     unpacked
// CHECK:         llvm.call @_ZNKSt6vectorIiSaIiEE4sizeEv(
std::size_t not_if_too_large() {
  Vec values;
  struct {
    long words[16];
  } more = {};
  auto grow = [&values, more]() APART { values.reserve(more.words[0]); };
  grow();
  return values.size();
}
}
