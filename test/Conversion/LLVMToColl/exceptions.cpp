// A copy of a function hands back what it has changed, also when it unwinds.
// RUN: %lift=require-lift | FileCheck %s

#include <memopt/collections.hpp>

using Vec = memopt::vector<int>;

extern "C" {
void mayThrow();
void use(std::size_t) noexcept;

// A handler in the container's own function sees the value at the invoke.
// CHECK-LABEL: func @same_function(
// CHECK:         %[[BEFORE:.+]] = coll.insert %{{.+}}[end], %arg0
// CHECK:         llvm.invoke @mayThrow()
// CHECK:         llvm.landingpad
// CHECK:         coll.size %[[BEFORE]] :
void same_function(int x, int y) {
  Vec values;
  values.push_back(x);
  try {
    mayThrow();
    values.push_back(y);
  } catch (...) {
    use(values.size());
  }
}

// A plain call in a copy gets a landing pad, which resumes with the value then.
// CHECK-LABEL: func.func private @grow.bound.lifted(
// CHECK-SAME:    personality = @__gxx_personality_v0
// CHECK:         %[[BEFORE:.+]] = coll.insert
// CHECK:         llvm.invoke @mayThrow()
// CHECK-DAG:     %[[AFTER:.+]] = coll.clear %[[BEFORE]] :
// CHECK-DAG:     return %[[AFTER]] :
// CHECK-DAG:     %[[THROWN:.+]] = llvm.landingpad cleanup
// CHECK-DAG:     coll.resume %[[THROWN]] {{.*}}with %[[BEFORE]]
[[gnu::noinline]] void grow(Vec &values) {
  values.push_back(1);
  mayThrow();
  values.clear();
}

// The caller's handler gets that value as an argument of its landing pad.
// CHECK-LABEL: func @caught_in_the_caller(
// CHECK:         coll.invoke @grow.bound.lifted({{.+}} unwind ^[[PAD:[a-z0-9]+]]
// CHECK-SAME:      unwinding [!coll.seq<i32>]
// CHECK:       {{^ *}}^[[PAD]](%[[UNWOUND:[^:]+]]: !coll.seq<i32>)
// CHECK:         coll.size %[[UNWOUND]] :
void caught_in_the_caller() {
  Vec values;
  try {
    grow(values);
  } catch (...) {
    use(values.size());
  }
}

// A copy between the two passes the unwound value on.
// CHECK-LABEL: func.func private @relay.bound.lifted(
// CHECK:         coll.invoke @grow.bound.lifted({{.+}} unwind ^[[PAD:[a-z0-9]+]]
// CHECK:       {{^ *}}^[[PAD]](%[[UNWOUND:[^:]+]]: !coll.seq<i32>)
// CHECK:         coll.resume {{.+}} with %[[UNWOUND]]
// CHECK-LABEL: func @through_two_copies(
[[gnu::noinline]] void relay(Vec &values) { grow(values); }
void through_two_copies() {
  Vec values;
  relay(values);
}

// A copy that only reads has nothing to hand back, so its calls stay calls.
// CHECK-LABEL: func.func private @inspect.bound.lifted(
// CHECK-NOT:     llvm.landingpad
// CHECK:         llvm.call @mayThrow()
// CHECK-NOT:     llvm.landingpad
// CHECK-LABEL: func @only_reads(
// CHECK:         coll.invoke @inspect.bound.lifted(
// CHECK-NOT:     unwinding [!coll
[[gnu::noinline]] void inspect(const Vec &values) {
  use(values.size());
  mayThrow();
}
void only_reads() {
  Vec values;
  inspect(values);
}

// A copy that cannot unwind gets no landing pad.
// CHECK-LABEL: func.func private @quiet.bound.lifted(
// CHECK-NOT:     {{personality|llvm.landingpad}}
// CHECK:         llvm.call @use(
// CHECK-NOT:     llvm.landingpad
// CHECK-LABEL: func @cannot_unwind(
// CHECK:         call @quiet.bound.lifted(
[[gnu::noinline]] void quiet(Vec &values) {
  values.push_back(1);
  use(values.size());
}
void cannot_unwind() {
  Vec values;
  quiet(values);
}

// A pad that catches one type must also stop other exceptions, to hand back.
// CHECK-LABEL: func.func private @picky.bound.lifted(
// CHECK:         llvm.landingpad cleanup (catch
// CHECK:         coll.resume
// CHECK-LABEL: func @catches_one_type(
[[gnu::noinline]] void picky(Vec &values) {
  try {
    mayThrow();
  } catch (int) {
    values.clear();
  }
}
void catches_one_type() {
  Vec values;
  picky(values);
}

// What a destructor changes during unwinding is handed back too.
// CHECK-LABEL: func.func private @guarded.bound.lifted(
// CHECK:         llvm.landingpad cleanup
// CHECK:         %[[CLEARED:.+]] = coll.clear
// CHECK:         coll.resume {{.+}} with %[[CLEARED]]
// CHECK-LABEL: func @changed_by_a_destructor(
struct Guard {
  Vec &values;
  ~Guard() { values.clear(); }
};
[[gnu::noinline]] void guarded(Vec &values) {
  Guard guard{values};
  mayThrow();
}
void changed_by_a_destructor() {
  Vec values;
  guarded(values);
}

// Of two containers, only the one that changes is handed back.
// CHECK-LABEL: func @one_of_two_changes(
// CHECK:         coll.invoke @tally.bound.lifted(
// CHECK-SAME:      unwinding [!coll.seq<i32>]
[[gnu::noinline]] void tally(const memopt::unordered_set<long> &set, Vec &to) {
  to.resize(set.size());
  mayThrow();
}
void one_of_two_changes() {
  Vec values;
  tally({}, values);
}

// An invoke on one of two containers becomes one invoke for each.
// CHECK-LABEL: func @either_container(
// CHECK:         cf.cond_br
// CHECK-COUNT-2: coll.invoke @grow.bound.lifted(
void either_container(bool first) {
  Vec a, b;
  grow(first ? a : b);
}
}
