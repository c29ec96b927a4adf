// A loop that calls the library sees a plain flag that a signal handler sets.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: stopped

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
static int stop;
static void on_timer(int number) { stop = 1; }
int main(int argc, char **argv) {
  signal(SIGVTALRM, on_timer);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000},
            NULL);
  long left = 200000000;
  while (!stop && left)
    left -= 1 + strtol(argv[0], NULL, 10);
  puts(left ? "stopped" : "missed the signal");
}
