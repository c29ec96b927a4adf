// RUN: %front-end %s | opt -passes=tailcallelim | mem-opt --mem-simplify-objects --emit-llvm | FileCheck %s
// RUN: %front-end %s | mem-opt --mem-simplify-objects=whole-program --emit-llvm | FileCheck %s --check-prefix=WHOLE
// RUN: clang -target x86_64-linux-musl -I/usr/include -I/usr/include/x86_64-linux-gnu -O1 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | opt -passes=sroa | mem-opt --mem-simplify-objects --emit-llvm | FileCheck %s --check-prefix=MUSL
// MUSL-NOT: = alloca

#include <stdlib.h>
#include <string.h>

void outside(void *);
static int use(int *p, int v) { return *p += v; }
static void release(int *p) { free(p); }

// CHECK-LABEL: @in_loop(
// CHECK-NEXT:    %[[SLOT:.+]] = alloca [8 x i8], align 16
// CHECK-DAG:     icmp eq ptr @calloc, @__libc_calloc
// CHECK-DAG:     icmp eq ptr @free, @__libc_free
// CHECK-DAG:     call void @llvm.lifetime.start.p0(ptr %[[SLOT]])
// CHECK-DAG:     call void @llvm.memset{{.*}}(ptr %[[SLOT]], i8 0, i64 8,
// CHECK-DAG:     call {{.*}} @calloc(
// CHECK-DAG:     call void @llvm.lifetime.end.p0(ptr %[[SLOT]])
// CHECK-DAG:     call void @free(
// WHOLE-LABEL: @in_loop(
// WHOLE-NOT:     {{@calloc|@free}}
// WHOLE:         ret i32
int in_loop(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *p = calloc(2, sizeof *p);
    if (p) {
      sum += use(p, i);
      free(p);
    }
  }
  return sum;
}

// The allocator is likely to be the library's. Nothing is known of a size, or
// of which object a free gets.
// CHECK-LABEL: @weighted(
// CHECK:         br i1 {{.*}}, !prof
// CHECK:         @malloc(
// CHECK:         br i1 {{.*}}, !prof
// CHECK:         @free(
int weighted(void) {
  int *p = malloc(sizeof *p), v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @size_not_weighted(
// CHECK:         alloca
// CHECK-NOT:     !prof
// CHECK:         ret i32
int size_not_weighted(size_t n) {
  int *p = malloc(n), v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @shared_free_not_weighted(
// CHECK:         br i1 {{.*}}, !prof
// CHECK-NOT:     !prof
// CHECK:         ret i32
int shared_free_not_weighted(int isSmall) {
  int *p = isSmall ? malloc(sizeof *p) : calloc(4096, 1), v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @no_tail_call(
// CHECK:         alloca
// CHECK-NOT:     tail
// CHECK:         ret i32
int no_tail_call(const int *from, size_t n) {
  int *p = malloc(64);
  memcpy(p, from, n);
  int v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @not_large(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
int not_large(void) {
  int *p = malloc(4096), v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @unknown_size(
// CHECK:         alloca [512 x i8]
// CHECK:         icmp ule i64 %{{.*}}, 512
// CHECK:         @malloc
int unknown_size(size_t n) {
  int *p = malloc(n), v = use(p, 1);
  free(p);
  return v;
}

// CHECK-LABEL: @not_beyond_frame_limit(
// CHECK-COUNT-2: alloca
// CHECK:         @malloc
int not_beyond_frame_limit(void) {
  return use(malloc(512), 1) + use(malloc(512), 2) + use(malloc(512), 3);
}

// The slots of its callee have taken all the room.
// CHECK-LABEL: @not_beyond_chain_limit(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
int not_beyond_chain_limit(void) {
  return use(malloc(16), not_beyond_frame_limit());
}

// CHECK-LABEL: @not_escaped(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
void not_escaped(void) {
  void *p = malloc(4);
  outside(p);
  free(p);
}

// CHECK-LABEL: @not_kept(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
int not_kept(int c) {
  static int *kept;
  if (c)
    kept = malloc(4);
  return use(kept, 1);
}

// CHECK-LABEL: @through_wrappers(
// CHECK:         %[[SLOT:.+]] = alloca [4 x i8]
// CHECK:         %[[IF_STOCK:.+]] = select i1 %{{.*}}, ptr %[[SLOT]], ptr null
// CHECK:         %[[P:.+]] = call ptr @acquire.local(i64 noundef 4, ptr %[[IF_STOCK]])
// CHECK:         call void @release.local(ptr noundef %[[P]], ptr %[[SLOT]])
static int *acquire(size_t n) { return malloc(n); }
void through_wrappers(void) { release(acquire(4)); }

// CHECK-LABEL: @not_freed_through_pointer(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
static void apply(void (*f)(int *), int *p) { f(p); }
void not_freed_through_pointer(void) { apply(release, malloc(4)); }

// CHECK-LABEL: @not_reallocated(
// CHECK-NOT:     = alloca
// CHECK:         @malloc
void not_reallocated(void) { free(realloc(malloc(4), 8)); }

// CHECK-LABEL: @not_several_at_once(
// CHECK-NOT:     = alloca
// CHECK:         @calloc
int not_several_at_once(int n) {
  int *last = NULL, sum = 0;
  for (int i = 0; i < n; i++) {
    int *p = calloc(1, sizeof *p);
    sum += use(p, i) + (last ? *last : 0);
    last = p;
  }
  return sum;
}

// CHECK-LABEL: @not_recursive(
// CHECK-NOT:     = alloca
// CHECK:         @calloc
int not_recursive(int n) {
  int *p = calloc(1, sizeof *p), v = use(p, n);
  free(p);
  return n ? v ^ not_recursive(n - 1) * 3 : 0;
}

// CHECK-LABEL: @not_recursive_through_outside(
// CHECK-NOT:     = alloca
// CHECK:         @calloc
int not_recursive_through_outside(int n) {
  int *p = calloc(1, sizeof *p), v = use(p, n);
  free(p);
  outside(NULL);
  return v;
}
