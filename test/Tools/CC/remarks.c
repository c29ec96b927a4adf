// RUN: mem-cc -O2 -c %s -o %t.o 2>&1 | count 0
// RUN: mem-cc -O2 -c %s -o %t.o -Rpass-missed=mem-optimize 2>&1 | FileCheck %s
// RUN: mem-cc -O2 -c %s -o %t.o -foptimization-record-file=%t.yaml
// RUN: FileCheck %s --check-prefix=RECORD < %t.yaml

int plain(void) { return 0; }

// CHECK: remarks.c:[[@LINE+4]]:{{[0-9]+}}: remark: 'jumps' is left
// CHECK-SAME: it uses asm goto [-Rpass-missed=mem-optimize]
// RECORD:      Pass: mem-optimize
// RECORD:      Function: jumps
int jumps(void) {
  asm goto("" :: ::out);
out:
  return 1;
}
