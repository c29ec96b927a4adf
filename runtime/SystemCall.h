//===- SystemCall.h - Enter the kernel without libc -------------*- C++ -*-===//
//
// A program may define any name that ISO C does not reserve, such as `write`,
// `madvise` or `syscall`, and the linker would bind our calls to it. So both
// runtimes reach the kernel by the instruction itself.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_RUNTIME_SYSTEMCALL_H
#define MEMOPT_RUNTIME_SYSTEMCALL_H

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#define MEMOPT_HAS_SYSTEM_CALLS

#include <sys/syscall.h>

namespace memopt {

/// Takes up to six integers or pointers. Returns the kernel's result, which is
/// a negated error number after a failure, and leaves `errno` alone.
template <typename... Arguments>
[[gnu::always_inline]] inline long callSystem(long number,
                                              Arguments... arguments) {
  const long words[6] = {(long)arguments...};
#ifdef __x86_64__
  register long r10 asm("r10") = words[3];
  register long r8 asm("r8") = words[4];
  register long r9 asm("r9") = words[5];
  asm volatile("syscall"
               : "+a"(number)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(r10), "r"(r8),
                 "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#else
  register long x0 asm("x0") = words[0];
  register long x1 asm("x1") = words[1];
  register long x2 asm("x2") = words[2];
  register long x3 asm("x3") = words[3];
  register long x4 asm("x4") = words[4];
  register long x5 asm("x5") = words[5];
  register long x8 asm("x8") = number;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
               : "memory");
  return x0;
#endif
}

} // namespace memopt

#endif

#endif // MEMOPT_RUNTIME_SYSTEMCALL_H
