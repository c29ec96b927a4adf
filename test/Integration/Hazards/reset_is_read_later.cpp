// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: stores just before the end of an object look dead, but a member's or
// a base's destructor reads them, they lie outside the object, another object
// of the same site is freed, or the release is realloc or a pool's.
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
static volatile int one = 1, forty = 40;
namespace {
struct Witness {
  const int *flag;
  NI ~Witness() { printf("member sees %d\n", *flag); }
};
struct Base {
  int state = 1;
  NI ~Base() { printf("base sees %d\n", state); }
};
struct Derived : Base {
  int flag = 1;
  Witness witness{&flag};
  NI ~Derived() { state = 2, flag = 3; }
};
// The destructor writes past its own object, to the member that follows it.
struct Whole;
struct Part {
  int id = 4;
  NI ~Part();
};
struct Whole {
  union {
    Part part;
  };
  int parts = 1;
  Whole() : part() {}
  ~Whole() {}
};
Part::~Part() {
  reinterpret_cast<Whole *>(this)->parts = 0;
  id = 0;
}
// The destructor writes through a member, to another object of its class.
struct Link {
  Link *peer = nullptr;
  NI ~Link() {
    if (peer)
      peer->peer = nullptr;
    peer = nullptr;
  }
};
} // namespace
struct Slot {
  int key, value;
};
NI static Slot *make(int n) {
  Slot *s = (Slot *)malloc(n * sizeof *s);
  for (int i = 0; i < n; i++)
    s[i] = {i, i};
  return s;
}
static inline void clear(Slot *s, int n) {
  for (int i = 0; i < n; i++)
    // UNSAFE-NOT: line [[@LINE+1]]: Unread
    s[i].key = -1;
}
NI static int used(const Slot *s, int n) {
  int count = 0;
  for (int i = 0; i < n; i++)
    count += s[i].key >= 0;
  return count;
}
NI static void clear_one_free_other(Slot *a, Slot *b, int n) {
  clear(a, n);
  free(b);
}
NI static void clear_and_release(Slot *s, int n, int &owners) {
  clear(s, n);
  if (--owners == 0)
    free(s);
}
NI static Slot *clear_and_grow(Slot *s, int n) {
  clear(s, n);
  return (Slot *)realloc(s, 100 * n * sizeof *s);
}
static Slot *spare;
NI static void pool_free(Slot *s) {
  free(spare);
  spare = s;
}
NI static void clear_and_pool(Slot *s, int n) {
  clear(s, n);
  pool_free(s);
}
// Safe: the object that is cleared is the one that is freed.
NI static void clear_and_free(Slot *s, int n) {
  for (int i = 0; i < n; i++)
    // SAFE-DAG: line [[@LINE+1]]: Unread
    s[i].key = -2;
  free(s);
}
int main() {
  clear_and_free(make(forty), forty);
  {
    Derived d;
  }
  Whole whole;
  whole.part.~Part();
  Link stays;
  {
    Link goes;
    goes.peer = &stays, stays.peer = &goes;
  }
  printf("%d %d\n", whole.parts, stays.peer == nullptr);
  int n = forty, owners = one + 1;
  Slot *a = make(n), *b = make(n), *c = make(n);
  clear_one_free_other(a, make(n), n);
  clear_and_release(b, n, owners);
  c = clear_and_grow(c, n);
  clear_and_pool(make(n), n);
  printf("%d %d %d %d\n", used(a, n), used(b, n), used(c, n), used(spare, n));
  clear_and_release(b, n, owners);
  free(a), free(c), free(spare);
}
