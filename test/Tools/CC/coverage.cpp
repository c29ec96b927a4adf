// Containers stay as they are while coverage is measured.
// RUN: rm -rf %t && mkdir %t && cd %t

// RUN: mem-c++ -O2 --coverage -Rpass-missed=coll-nodes %s -o gcov 2>&1 | FileCheck %s --check-prefix=WHY
// WHY: stays the library's: coverage is being measured
// RUN: ./gcov && llvm-cov gcov -t gcov-coverage.gcda > gcov.txt
// RUN: FileCheck %s --implicit-check-not='Source:{{<}}mem-opt' < gcov.txt

// RUN: mem-c++ -O2 -fprofile-instr-generate -fcoverage-mapping -mllvm -system-headers-coverage %s -o mapped
// RUN: env LLVM_PROFILE_FILE=raw ./mapped && llvm-profdata merge raw -o merged
// RUN: llvm-cov show mapped -instr-profile=merged %s | FileCheck %s
// RUN: mem-c++ -O2 -fprofile-instr-generate -fcoverage-mapping -fcoll-require-lift %s -o required
// RUN: env LLVM_PROFILE_FILE=raw ./required && llvm-profdata merge raw -o merged
// RUN: llvm-cov show required -instr-profile=merged %s | FileCheck %s

#include <unordered_map>

struct Count {
  // CHECK: {{ 37[:|] *([0-9]+:)? +Count\(\)}}
  Count() : value(0) {}
  int value;
};

inline int neverEmitted() { return 0; }

int main(int argc, char **) {
  std::unordered_map<int, Count> counts;
  for (int i = 0; i < 1000 * argc; ++i)
    counts[i % 37].value += i;
  return counts[3].value == 0;
}
