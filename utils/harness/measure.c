// Runs a command, then prints its CPU seconds and its peak memory in KiB. A
// child's peak starts at its parent's size, so the parent must be small.

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double toSeconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  pid_t child = fork();
  if (child == 0) {
    execv(argv[1], argv + 1);
    _exit(127);
  }
  int status = 0;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
    return 1;
  printf("%f %ld\n", toSeconds(usage.ru_utime) + toSeconds(usage.ru_stime),
         usage.ru_maxrss);
}
