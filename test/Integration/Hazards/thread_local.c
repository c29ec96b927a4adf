// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a thread_local is one abstract object but one instance per thread,
// and its address comes from an intrinsic whose result must still point at it.
#include <pthread.h>
#include <stdio.h>
static _Thread_local int mine = 1;
static int worker_saw;
__attribute__((noinline)) static int write_both(int *p) {
  mine = 20;
  *p = 30;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return mine;
}
static void *worker(void *mains) {
  worker_saw = write_both(mains);
  return NULL;
}

// Safe: no pointer leads to any instance of this one.
static _Thread_local int own = 1;
__attribute__((noinline)) static int write_apart(int *p, int v) {
  own = v;
  *p = v + 10;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own;
  return kept + *p;
}

int main(void) {
  printf("%d\n", write_apart(&(int){0}, 20));

  pthread_t t;
  int same = write_both(&mine);
  mine = 2;
  if (pthread_create(&t, NULL, worker, &mine))
    return 1;
  pthread_join(t, NULL);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d\n", same, worker_saw, mine);
}
