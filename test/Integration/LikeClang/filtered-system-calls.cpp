// The program allows itself only the system calls that malloc and printf need.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: start
// CHECK-NEXT: 500000

#include <cstdio>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unordered_map>
#define ALLOW(n)                                                               \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##n, 0, 1),                          \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
int main(int c, char **) {
  puts("start");
  fflush(stdout);
  sock_filter f[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                     ALLOW(write),
                     ALLOW(brk),
                     ALLOW(mmap),
                     ALLOW(munmap),
                     ALLOW(mremap),
                     ALLOW(exit_group),
                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  sock_fprog p{sizeof f / sizeof *f, f};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &p))
    return 2;
  std::unordered_map<long, long> m;
  for (long i = 0; i < 500000 * c; ++i)
    m[i * 2654435761] = i;
  printf("%zu\n", m.size());
}
