// RUN: %check-same-behavior
// RUN: %check-rewrites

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
    // UNSAFE-NOT: line [[@LINE+1]]: Hoisted
    while (turn != me)
      pthread_cond_wait(&changed, &lock);
    // UNSAFE-NOT: line [[@LINE+1]]: Promoted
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

// Safe: the loop takes no lock.
static int own_turn, own_value;
__attribute__((noinline)) static void play_rounds(void) {
  for (int i = 0; i < 5; i++) {
    // SAFE-DAG: line [[@LINE+1]]: Hoisted
    int me = own_turn;
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    own_value = own_value * 2 + me;
  }
}
static int play_alone(int me) {
  own_turn = me;
  play_rounds();
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own_turn;
  return kept + own_value;
}

int main(void) {
  printf("%d\n", play_alone(1));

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
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d\n", value, finished, token);
}
