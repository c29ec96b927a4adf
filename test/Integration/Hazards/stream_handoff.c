// RUN: %check-same-behavior

// Hazard: two threads hand a static back and forth with nothing but stdio on
// pipes.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static int value, saw;
static FILE *ping[2], *pong[2];
static void *worker(void *unused) {
  value = 1;
  fputc('a', ping[1]);
  fflush(ping[1]);
  fgetc(pong[0]);
  saw = value;
  return NULL;
}
static void connect(FILE **ends) {
  int fds[2];
  pipe(fds);
  ends[0] = fdopen(fds[0], "r");
  ends[1] = fdopen(fds[1], "w");
}
int main(void) {
  pthread_t t;
  connect(ping);
  connect(pong);
  pthread_create(&t, NULL, worker, NULL);
  fgetc(ping[0]);
  value += 10;
  fputc('b', pong[1]);
  fflush(pong[1]);
  pthread_join(t, NULL);
  printf("%d\n", saw);
}
