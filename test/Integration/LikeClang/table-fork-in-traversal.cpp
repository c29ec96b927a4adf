// A process forks while another thread starts the first traversal of a table.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: 14964616581438943424 child: signal 0

#include <atomic>
#include <cstdio>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <unordered_map>
static std::unordered_map<long, long> table;
static unsigned long digest() {
  unsigned long h = 0;
  for (auto &e : table)
    h = h * 31 + e.second;
  return h;
}
int main() {
  for (long i = 0; i < 2000000; ++i)
    table[i * 2654435761] = i;
  std::atomic<bool> started{false};
  unsigned long h;
  std::thread reader([&] {
    started = true;
    h = digest();
  });
  while (!started) {
  }
  usleep(2000);
  if (!fork()) {
    alarm(120);
    _exit(digest() & 63);
  }
  int status;
  wait(&status);
  reader.join();
  printf("%lu child: signal %d\n", h,
         WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}
