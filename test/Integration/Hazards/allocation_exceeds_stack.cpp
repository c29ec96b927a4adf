// RUN: %check-same-behavior %S/Inputs/allocation_exceeds_stack.ext.cpp
// RUN: %check-rewrites

// Hazard: these allocations end with their function and never escape, but on
// the stack they would overflow it. One has no bound, one is large, one is made
// in each of many iterations, and two are made in deep recursions.
#include <memory>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <vector>
#define NI __attribute__((noinline))
long bounce(long (*)(int), int);
struct Chunk {
  unsigned char byte[496];
};
static volatile int large = 4 << 20, many = 200000, deep = 3000, small = 40;
NI static void paint(unsigned char *p, size_t n, int v) { memset(p, v, n); }
NI static long ends(const unsigned char *p, size_t n) {
  return p[0] + p[n - 1] + p[small % n];
}
NI static long unbounded(size_t n) {
  std::vector<unsigned char> v(n);
  paint(v.data(), n, 1);
  return ends(v.data(), n);
}
NI static long constant() {
  std::unique_ptr<unsigned char[]> p(new unsigned char[2 << 20]);
  paint(p.get(), 2 << 20, 2);
  return ends(p.get(), 2 << 20);
}
NI static long each_iteration() {
  long r = 0;
  for (int i = 0; i < many; i++) {
    size_t n = 64 + (i & 63);
    unsigned char *p = new unsigned char[n];
    paint(p, n, i);
    r += ends(p, n);
    delete[] p;
  }
  return r;
}
NI static long descend(int depth) {
  // UNSAFE-NOT: line [[@LINE+1]]: OnStack
  Chunk *c = new Chunk;
  paint(c->byte, sizeof c->byte, depth);
  long r = depth ? descend(depth - 1) : 0;
  r += ends(c->byte, sizeof c->byte);
  delete c;
  return r;
}
NI static long reenter(int depth) {
  Chunk *c = new Chunk;
  paint(c->byte, sizeof c->byte, depth);
  long r = depth ? bounce(reenter, depth - 1) : 0;
  r += ends(c->byte, sizeof c->byte);
  delete c;
  return r;
}
static void *run(void *) {
  printf("%ld %ld %ld\n", unbounded(small), unbounded(large), constant());
  printf("%ld %ld %ld\n", each_iteration(), descend(deep), reenter(deep));
  return nullptr;
}
// Safe: the slot is used only for the sizes that fit it.
NI static long tested(size_t n) {
  // SAFE-DAG: line [[@LINE+1]]: OnStack
  unsigned char *p = new unsigned char[n];
  paint(p, n, 3);
  long r = ends(p, n);
  delete[] p;
  return r;
}
int main() {
  printf("%ld %ld\n", tested(small), tested(large));
  pthread_attr_t attr;
  pthread_t thread;
  pthread_attr_init(&attr);
  pthread_attr_setstacksize(&attr, 1 << 20);
  return pthread_create(&thread, &attr, run, nullptr) ||
         pthread_join(thread, nullptr);
}
