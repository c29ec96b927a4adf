// The headers need no -I, and the flag may be in a response file.
// RUN: echo -O2 -fcoll-require-lift > %t.rsp
// RUN: mem-c++ @%t.rsp -c %s -o %t.o 2>&1 | count 0
// RUN: mem-c++ -fcoll-require-lift %t.o -o %t 2>&1 | count 0
// RUN: not mem-c++ @%t.rsp -DESCAPE -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: mem-c++ @%t.rsp -fno-coll-require-lift -DESCAPE -c %s -o %t.o 2>&1 | count 0
// RUN: not mem-c++ @%t.rsp -DSTRINGS -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=STRINGS
// RUN: not mem-c++ @%t.rsp -DASM_GOTO -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=ASIDE
// RUN: mem-c++ -fcoll-require-lift -DESCAPE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PLAIN
// STRINGS: error: 'words': container is not lifted: its elements are not plain bytes
// ASIDE:   error: 'values': container is not lifted: it is in a function that cannot pass
// PLAIN:   warning: '-fcoll-require-lift' has no effect without optimization

// The copy of a function keeps its lines and variables.
// RUN: mem-c++ -O1 -g %s -o %t
// RUN: gdb -batch -ex 'break grow' -ex run -ex backtrace %t 2>&1 | FileCheck %s --check-prefix=GDB

// mem-opt honors the flag too.
// RUN: mem-c++ -O2 -DESCAPE -Xclang -disable-llvm-passes -gline-tables-only -emit-llvm -c %s -o %t.bc
// RUN: not mem-opt %t.bc --convert-llvm-to-coll=require-lift 2>&1 | FileCheck %s

#include <memopt/collections.hpp>
#include <string>

void outside(int *);

// GDB: #0 {{.*}}grow ({{.*}}amount=1{{.*}}) at {{.*}}driver.cpp:[[@LINE+3]]
// GDB: #1 {{.*}}main
[[gnu::noinline]] static void grow(memopt::vector<int> &values, int amount) {
  values.push_back(amount);
}

int main(int argc, char **) {
  // CHECK: driver.cpp:[[@LINE+1]]:23: error: 'values': container is not lifted: an element's address is passed to 'outside(int*)'
  memopt::vector<int> values;
  grow(values, argc);
#ifdef ESCAPE
  outside(&values[0]);
#elif defined(STRINGS)
  memopt::vector<std::string> words;
#elif defined(ASM_GOTO)
  asm goto("" :: ::out);
out:
#endif
  return values[0] - 1;
}
