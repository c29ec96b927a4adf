// RUN: %check-same-behavior

// Hazard: a thread_local is one abstract object but one instance per thread,
// and its address comes from an intrinsic whose result must still point at it.
#include <pthread.h>
#include <stdio.h>
static _Thread_local int mine = 1;
static int worker_saw;
__attribute__((noinline)) static int write_both(int *p) {
  mine = 20;
  *p = 30;
  return mine;
}
static void *worker(void *mains) {
  worker_saw = write_both(mains);
  return NULL;
}
int main(void) {
  pthread_t t;
  int same = write_both(&mine);
  mine = 2;
  if (pthread_create(&t, NULL, worker, &mine))
    return 1;
  pthread_join(t, NULL);
  printf("%d %d %d\n", same, worker_saw, mine);
}
