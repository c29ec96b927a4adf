// RUN: %check-same-behavior
// RUN: %check-rewrites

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
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  saw2 = payload;
  payload = 40;
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&step, 4, memory_order_relaxed);
  return arg;
}

// Safe: relaxed atomics without fences order nothing.
static atomic_int own_step;
static int own_payload;
static int only_relaxed(int v) {
  own_payload = v;
  atomic_store_explicit(&own_step, 1, memory_order_relaxed);
  while (atomic_load_explicit(&own_step, memory_order_relaxed) != 1) {
  }
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return own_payload;
}

int main(void) {
  printf("%d\n", only_relaxed(5));

  pthread_t t;
  if (pthread_create(&t, NULL, worker, NULL))
    return 1;
  payload = 10;
  atomic_store_explicit(&step, 1, memory_order_release);
  while (atomic_load_explicit(&step, memory_order_acquire) != 2) {
  }
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r1 = payload;
  payload = 30;
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&step, 3, memory_order_relaxed);
  while (atomic_load_explicit(&step, memory_order_relaxed) != 4) {
  }
  atomic_thread_fence(memory_order_acquire);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r2 = payload;
  pthread_join(t, NULL);
  printf("%d %d %d %d\n", saw1, r1, saw2, r2);
}
