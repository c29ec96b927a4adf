// RUN: %check-same-behavior %S/Inputs/eh_store_before_throw.ext.cpp
// RUN: %check-rewrites

// Hazard: destructors read locals while unwinding, through a landing pad that
// several calls share, and a thrown pointer comes back from the runtime.
#include <stdio.h>
void throw_if(int);
static volatile int two = 2;
static int seen;
struct Report {
  int &stage;
  ~Report() { seen = seen * 10 + stage; }
};
__attribute__((noinline)) static void work(int *out) {
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  int stage = 1;
  Report report{stage};
  throw_if(two == 1);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  stage = 2;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  *out = 5;
  throw_if(two == 2);
  stage = 3;
  *out = 6;
}

// Safe: the callee cannot throw, so the destructor sees only the last store.
static int own_calls;
namespace {
struct Note {
  int &stage;
  ~Note() { own_calls += stage; }
};
} // namespace
__attribute__((noinline)) static void count_if(int c) noexcept {
  own_calls += c;
}
__attribute__((noinline)) static int without_throw(int *out) {
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  int stage = 1;
  Note note{stage};
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-eliminate-dead-stores
  *out = 5;
  count_if(two == 2);
  stage = 3;
  *out = 6;
  return *out + own_calls;
}

int main() {
  int own = 0;
  printf("%d\n", without_throw(&own));

  int out = 0, target = 1;
  try {
    work(&out);
  } catch (int) {
    out += 10;
  }
  try {
    throw &target;
  } catch (int *p) {
    target = 2;
    *p *= 7;
  }
  printf("%d %d %d\n", seen, out, target);
}
