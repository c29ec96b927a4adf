// RUN: %front-end %s | mem-opt --mem-print-mod-ref=whole-program -o /dev/null | FileCheck %s

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

void outside(void);
int a, b, c;
const int constant[2] = {1, 2};

// CHECK-LABEL: function @copy: reads {global "a"} writes {global "b"}{{$}}
void copy(int i) { b = a + constant[i]; }

// CHECK-LABEL: function @set: reads {} writes {global "a", stack "own_frame.0", stack "another_frame.0"}{{$}}
void set(int *p) { *p = 1; }

// The call keeps only what it passes, and the function not even that.
// CHECK-LABEL: function @own_frame: reads {} writes {}{{$}}
// CHECK-NEXT:    call @set: reads {} writes {stack "own_frame.0"}{{$}}
int own_frame(void) {
  int local;
  set(&local);
  return local;
}

void another_frame(void) {
  int local;
  set(&local);
  set(&a);
}

// The slot of one frame is written by the next.
// CHECK-LABEL: function @recursive: reads {{.*}} writes {stack "recursive.0"} observable
void recursive(int *parent, int n) {
  int mine;
  *parent = n;
  if (n)
    recursive(&mine, n - 1);
}

// CHECK-LABEL: function @indirect:
// CHECK-NEXT:    indirect call: reads {global "a"} writes {global "b"}{{$}}
void (*const pointers[])(int) = {copy};
void indirect(int i) { pointers[i](i); }

// CHECK-LABEL: function @endless: reads {} writes {} observable{{$}}
void endless(void) {
  for (;;) {
  }
}

// CHECK-LABEL: function @allocates: reads {} writes {escaped external "errno"} observable{{$}}
// CHECK-NEXT:    call @malloc: reads {} writes {escaped external "errno", heap "allocates.0"}{{$}}
void allocates(void) { free(malloc(1)); }

// A model speaks of the arguments alone, and LLVM says who writes errno.
// CHECK-LABEL: function @divides:
// CHECK-NEXT:    call @remquo: reads {} writes {escaped external "errno", stack "divides.0"}{{$}}
// CHECK-NEXT:    call @frexp: reads {} writes {stack "divides.0"}{{$}}
int divides(double x) {
  int n;
  return frexp(remquo(x, 3, &n), &n) > 0 ? n : 0;
}

// CHECK-LABEL: function @unknown:
// CHECK-NEXT:    call @outside: reads {escaped external "shared"} writes {escaped external "shared"} may-exit observable{{$}}
// CHECK-NEXT:    call @replaceable: reads {escaped external "shared"}
// CHECK-NEXT:    call @{{.*}}setjmp: {{.*}} returns-twice
__attribute__((weak)) void replaceable(void);
void unknown(jmp_buf env) {
  outside();
  replaceable();
  setjmp(env);
}

// A stream may call back into what has escaped, which writes only c.
// CHECK-LABEL: function @prints:
// CHECK-NEXT:    call @printf: reads {escaped external "*"} writes {escaped external "*", global "c"} may-exit observable
__attribute__((used)) void hook(void) { c = 1; }
void prints(void) { printf("%d", a); }

__attribute__((weak)) void replaceable(void) {}
