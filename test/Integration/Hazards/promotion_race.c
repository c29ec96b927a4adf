// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a promoted location must not be written back unless the loop stored
// to it. Another thread writes it while the loop runs, and the loop's own
// accesses never happen.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#define NI __attribute__((noinline))
static int hits;
static atomic_long started, finished;
static volatile short never = 0;
static void *other(void *unused) {
  while (!atomic_load_explicit(&started, memory_order_relaxed))
    sched_yield();
  hits = 42;
  atomic_store_explicit(&finished, 1, memory_order_release);
  return NULL;
}
NI static void count(short wanted) {
  do {
    atomic_store_explicit(&started, 1, memory_order_relaxed);
    if (wanted)
      // SAFE-DAG: line [[@LINE+1]]: Promoted
      hits = hits * 3 + 1;
  } while (!atomic_load_explicit(&finished, memory_order_relaxed));
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, other, NULL);
  count(never);
  pthread_join(thread, NULL);
  printf("%d\n", hits);
}
