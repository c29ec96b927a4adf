// RUN: %check-same-behavior

// Hazard: lock, unlock, wait and join publish non-escaping statics they never
// receive a pointer to, so those statics cannot be hoisted, promoted or
// forwarded across them.
#include <pthread.h>
#include <stdio.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int turn, value, finished;
__attribute__((noinline)) static void play(int me) {
  for (int i = 0; i < 5; i++) {
    pthread_mutex_lock(&lock);
    while (turn != me)
      pthread_cond_wait(&changed, &lock);
    value = value * 2 + me;
    turn = !me;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
  }
}
static void *worker(void *arg) {
  play(1);
  finished = 1;
  return arg;
}
int main(void) {
  pthread_t t;
  int token;
  void *back;
  finished = 0;
  value = 1;
  if (pthread_create(&t, NULL, worker, &token))
    return 1;
  play(0);
  pthread_join(t, &back);
  token = 1;
  *(int *)back = 2;
  printf("%d %d %d\n", value, finished, token);
}
