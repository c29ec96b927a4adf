// The models add no warning to those of the library, also in a precompiled
// header, and the user's own warnings stay.
// DEFINE: %{flags} = -O2 -std=c++14 -Weverything -Wsystem-headers -fno-caret-diagnostics
// RUN: clang++ %{flags} -c %s -o %t.o 2> %t.expected
// RUN: mem-c++ %{flags} -c %s -o %t.o 2> %t.actual
// RUN: diff %t.expected %t.actual
// RUN: FileCheck %s < %t.actual

// RUN: echo '#include <vector>' > %t.hpp
// RUN: mem-c++ %{flags} %t.hpp -o %t.pch 2> %t.log
// RUN: mem-c++ %{flags} -include-pch %t.pch -c %s -o %t.o 2>> %t.log
// RUN: FileCheck %s --implicit-check-not='mem-opt models' < %t.log

#include <vector>

// CHECK: system-warnings.cpp:[[@LINE+1]]:{{.*}} unused parameter 'unused'
int size(std::vector<int> &v, int unused) { return v.size(); }
