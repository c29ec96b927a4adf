// RUN: mem-cc -O1 -fno-builtin-memset -c %s -o %t -Rpass=mem-simplify-objects -Rpass-missed=mem-simplify-objects \
// RUN:   -fno-caret-diagnostics 2>&1 | grep "remark: block" | sort -t: -k2n | FileCheck %s --implicit-check-not=remark
// RUN: %front-end %s | mem-opt --mem-simplify-calls --emit-llvm | FileCheck %s --check-prefix=IR

#include <stdlib.h>

void use(char *);
void outside(void);

// IR-LABEL: @kept(
// IR-DAG:     icmp eq ptr @malloc, @__libc_malloc
// IR-DAG:     icmp ule i64 %{{.*}}, 1048576
// IR-DAG:     fence syncscope("singlethread")
void kept(int n, size_t size) {
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: block kept for the next iteration
    char *p = malloc(size + i);
    use(p);
    free(p);
  }
}

void not_with_jump(int n, size_t size) {
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: block is not kept for the next iteration: the call of 'outside' {{.*}} may leave the loop
    char *p = malloc(size);
    use(p);
    free(p);
    outside();
  }
}

void not_freed_in_loop(int n, size_t size) {
  for (int i = 0; i < n; i++)
    use(malloc(size));
}

void not_huge(int n) {
  for (int i = 0; i < n; i++) {
    char *p = malloc(1 << 24);
    use(p);
    free(p);
  }
}
