// Two threads hand a variable over with volatile flags alone.
// RUN: %breaks-with-clang -pthread

#include "Inputs/verdict.h"
#include <pthread.h>
#ifndef OTHER_FILE
static int data;
static volatile int turn;
static void *work(void *unused) {
  while (turn != 1) {
  }
  data = 2;
  turn = 2;
  return 0;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  data = 1;
  turn = 1;
  while (turn != 2) {
  }
  return report(data == 2);
}
#endif
