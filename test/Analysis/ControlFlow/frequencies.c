// RUN: rm -rf %t && mkdir %t
// DEFINE: %{build} = mem-cc -O2 -fno-unroll-loops -fno-vectorize -gline-tables-only %s -o %t/program
// DEFINE: %{trace} = -mllvm -debug-only=frequencies -Rpass=mem-hoist-loads -Rpass-missed=mem-hoist-loads
// RUN: %{build} %{trace} 2>&1 | FileCheck %s --check-prefix=GUESS
// RUN: %{build} -fprofile-generate=%t/counts && %t/program
// RUN: llvm-profdata merge %t/counts -o %t/profile
// RUN: %{build} -fprofile-use=%t/profile %{trace} 2>&1 | FileCheck %s --check-prefix=PROFILE

#include <stdlib.h>

int penalty;

// At a guess, the load runs in half of the iterations. The profile says that it
// hardly does.
// GUESS: runs 2.4{{0*}}e+01 times, at a guess
// PROFILE: runs {{1.0[0-9]*e\+03|9.9[0-9]*e\+02}} times, by its weights
__attribute__((noinline)) static void score(int *values, int *scores,
                                            int count) {
  for (int i = 0; i < count; ++i)
    if (values[i] > 0)
      // GUESS: frequencies.c:[[@LINE+2]]:{{.*}} load moved out of its loop
      // PROFILE: frequencies.c:[[@LINE+1]]:{{.*}} it is not worth a register
      scores[i] = penalty;
}

int main(int argc, char **argv) {
  penalty = argc;
  int *scores = calloc(1000, sizeof(int));
  int *values = calloc(1000, sizeof(int));
  values[0] = argc;
  score(values, scores, 999 + argc);
  return scores[0] != 1;
}
