// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: virtual calls, member pointers and std::function reach their targets
// through tables and integers; placement new changes an object's type.
#include <functional>
#include <new>
#include <stdio.h>
static int log_;
struct Base {
  int field = 1;
  virtual void act() { log_ += 1; }
  void twice() { field *= 2; }
};
struct Derived : Base {
  void act() override {
    log_ += 10;
    field = 7;
  }
};
static void (Base::*volatile method)() = &Base::twice;

// Safe: no target of the call can reach this local.
struct Counter {
  int calls = 0;
  virtual void count() { ++calls; }
};
static int out_of_reach(int *own, int v) {
  Counter counter, *object = &counter;
  *own = v;
  object->count();
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + counter.calls;
}

int main() {
  int own = 0;
  printf("%d\n", out_of_reach(&own, 3));

  alignas(Derived) char storage[sizeof(Derived)];
  Base *object = new (storage) Base;
  object->act();
  object = new (storage) Derived;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  log_ *= 2;
  object->act();
  (object->*method)();
  int captured = 1;
  std::function<void()> bump = [&] { captured += object->field; };
  captured = 100;
  bump();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d\n", log_, captured);
}
