// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: two threads hand a static back and forth with nothing but stdio on
// pipes.
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
static int value, saw;
static FILE *ping[2], *pong[2];
static void *worker(void *unused) {
  value = 1;
  fputc('a', ping[1]);
  fflush(ping[1]);
  fgetc(pong[0]);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  saw = value;
  return NULL;
}
static void connect(FILE **ends) {
  int fds[2];
  pipe(fds);
  ends[0] = fdopen(fds[0], "r");
  ends[1] = fdopen(fds[1], "w");
}

// Safe: this function of the library does not synchronize.
static int own_value;
static int without_stream(const char *text, int v) {
  own_value = v;
  int length = strlen(text);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return own_value + length;
}

int main(void) {
  printf("%d\n", without_stream("abc", 1));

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
