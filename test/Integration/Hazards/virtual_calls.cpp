// RUN: %check-same-behavior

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
int main() {
  alignas(Derived) char storage[sizeof(Derived)];
  Base *object = new (storage) Base;
  object->act();
  object = new (storage) Derived;
  log_ *= 2;
  object->act();
  (object->*method)();
  int captured = 1;
  std::function<void()> bump = [&] { captured += object->field; };
  captured = 100;
  bump();
  printf("%d %d\n", log_, captured);
}
