// Counters are made before inlining, so a function that two files share is
// counted once, and an indirect call in an inlined function finds its record.

// RUN: rm -rf %t && mkdir %t
// DEFINE: %{compile} = mem-c++ -O2 -Werror -fcoll-require-lift %s -c
// RUN: %{compile} -fprofile-generate=%t/raw -fprofile-update=atomic -o %t/a.o -DMAIN
// RUN: %{compile} -fprofile-generate=%t/raw -o %t/b.o
// RUN: mem-c++ -fprofile-generate %t/a.o %t/b.o -o %t/program && %t/program
// RUN: llvm-profdata merge %t/raw -o %t/profile 2>&1 | count 0
// RUN: llvm-profdata show %t/profile --counts --function=step | FileCheck %s
// RUN: %{compile} -fprofile-use=%t/profile -o %t/a.o -DMAIN

// CHECK: Block counts: [100, 100]

#include <memopt/collections.hpp>

extern void (*volatile hook)(int);

inline void step(int number) {
  if (number % 2)
    hook(number);
  else
    hook(-number);
}

[[gnu::always_inline]] static inline void count() {
  memopt::vector<int> numbers;
  for (int i = 0; i < 100; ++i)
    numbers.push_back(i); // NOLINT(performance-inefficient-vector-operation)
  for (int number : numbers)
    step(number);
}

void other();

#ifdef MAIN
void (*volatile hook)(int) = [](int) {};

int main() {
  count();
  other();
}
#else
void other() { count(); }
#endif
