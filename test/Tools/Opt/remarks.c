// The three kinds of remark reach the user at source lines, from every input.
// RUN: clang -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | opt -passes=sroa -o %t.bc
// RUN: llvm-dis %t.bc -o %t.ll
// RUN: mem-opt %t.bc --mlir-print-debuginfo -o %t.mlir

// DEFINE: %{ask} = --mem-optimize --remarks-filter='mem-.*' -o /dev/null
// DEFINE: %{text} = 2>&1 | grep remark: | FileCheck %s --check-prefix=TEXT
// RUN: mem-opt %t.bc %{ask} %{text}
// RUN: mem-opt %t.ll %{ask} --emit-llvm %{text}
// RUN: mem-opt %t.mlir %{ask} %{text}
// RUN: mem-opt %t.bc %{ask} --remark-policy=final %{text}

// DEFINE: %{yaml} = --remarks-output-file=- | FileCheck %s --check-prefix=YAML
// RUN: mem-opt %t.bc %{ask} --emit-llvm --remark-format=yaml %{yaml}
// RUN: mem-opt %t.ll %{ask} %{yaml}
// RUN: mem-opt %t.mlir %{ask} --remark-format=yaml %{yaml}
// RUN: mem-opt %t.bc %{ask} --remark-format=bitstream --remarks-output-file=%t.bits
// RUN: llvm-remarkutil bitstream2yaml %t.bits | FileCheck %s --check-prefix=YAML

// A filter picks by kind and by pass. Without one there is no remark, and with
// one the result is the same.
// RUN: mem-opt %t.bc --mem-optimize --remarks-filter-missed=mem-forward-loads \
// RUN:   --emit-llvm -o %t.asked.ll 2>&1 | grep remark: | count 1
// RUN: mem-opt %t.bc --mem-optimize --emit-llvm -o %t.quiet.ll 2>&1 | count 0
// RUN: diff %t.asked.ll %t.quiet.ll

void publish(int **);
void pause_here(void);

int watch(void) {
  // TEXT-DAG: remarks.c:[[@LINE+4]]:{{.*}} [Analysis] Escaped {{.*}}(flag){{.*}}(slot){{.*}}publish
  // YAML:      --- !Analysis
  // YAML:      Line: [[@LINE+2]],
  // YAML:      (flag)
  int flag;
  int *slot = &flag;
  publish(&slot);
  flag = 1;
  // TEXT-DAG: remarks.c:[[@LINE+5]]:{{.*}} [Passed] Forwarded {{.*}}the store to 'flag' at {{.*}}remarks.c:[[@LINE-1]]
  // YAML:      --- !Passed
  // YAML-NEXT: Pass: mem-forward-loads
  // YAML:      Line: [[@LINE+2]],
  // YAML:      Function: watch
  int before = flag;
  pause_here();
  // TEXT-DAG: remarks.c:[[@LINE+4]]:{{.*}} [Missed] LoadStays {{.*}}'pause_here' at {{.*}}remarks.c:[[@LINE-1]]
  // YAML:      --- !Missed
  // YAML:      Line: [[@LINE+2]],
  // YAML:      pause_here
  return flag - before;
}
