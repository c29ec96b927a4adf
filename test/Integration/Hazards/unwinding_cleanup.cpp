// RUN: %check-same-behavior %S/Inputs/eh_store_before_throw.ext.cpp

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
  int stage = 1;
  Report report{stage};
  throw_if(two == 1);
  stage = 2;
  *out = 5;
  throw_if(two == 2);
  stage = 3;
  *out = 6;
}
int main() {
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
