// RUN: %check-same-behavior

// Hazard: acquire/release on one static orders plain accesses to another,
// non-escaping one. There is no call between the accesses; round two uses
// relaxed atomics with fences.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
static atomic_int step;
static int payload, saw1, saw2;
static void *worker(void *arg) {
  while (atomic_load_explicit(&step, memory_order_acquire) != 1) {
  }
  saw1 = payload;
  payload = 20;
  atomic_store_explicit(&step, 2, memory_order_release);
  while (atomic_load_explicit(&step, memory_order_relaxed) != 3) {
  }
  atomic_thread_fence(memory_order_acquire);
  saw2 = payload;
  payload = 40;
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&step, 4, memory_order_relaxed);
  return arg;
}
int main(void) {
  pthread_t t;
  if (pthread_create(&t, NULL, worker, NULL))
    return 1;
  payload = 10;
  atomic_store_explicit(&step, 1, memory_order_release);
  while (atomic_load_explicit(&step, memory_order_acquire) != 2) {
  }
  int r1 = payload;
  payload = 30;
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&step, 3, memory_order_relaxed);
  while (atomic_load_explicit(&step, memory_order_relaxed) != 4) {
  }
  atomic_thread_fence(memory_order_acquire);
  int r2 = payload;
  pthread_join(t, NULL);
  printf("%d %d %d %d\n", saw1, r1, saw2, r2);
}
