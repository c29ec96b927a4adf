// LLVM would keep a static variable in a register across a direct call of a
// function that synchronizes.
// RUN: %with-each-compiler '$CC -O2 -flto -pthread $SRC && ./a.out'
// CHECK: 11

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
static int data;
static atomic_int turn;
static void *worker(void *unused) {
  while (atomic_load_explicit(&turn, memory_order_acquire) != 1) {
  }
  data += 10;
  atomic_store_explicit(&turn, 2, memory_order_release);
  return NULL;
}
__attribute__((noinline)) static void hand_over(void) {
  atomic_store_explicit(&turn, 1, memory_order_release);
  while (atomic_load_explicit(&turn, memory_order_acquire) != 2) {
  }
}
static void skip(void) {}
static void (*const table[])(void) = {skip, hand_over};
int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  data = 1;
  table[argc]();
  printf("%d\n", data);
  pthread_join(thread, NULL);
}
