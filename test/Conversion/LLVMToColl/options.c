// By default, a container that is not lifted keeps its calls of the header.
// RUN: %lift-c | FileCheck %s

// Either the pass's option or the header's macro makes that an error.
// RUN: %emit-c -gline-tables-only | not mem-opt --convert-llvm-to-coll=require-lift 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REQUIRED
// RUN: %emit-c -gline-tables-only -DMEMOPT_REQUIRE_LIFT | not mem-opt --convert-llvm-to-coll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REQUIRED

// Without preparation, the header's wrappers hide every container.
// RUN: %lift-c=prepare=false | FileCheck %s --check-prefix=UNPREPARED
// UNPREPARED-NOT: coll.new
// UNPREPARED:     llvm.call @Ints_init(
// UNPREPARED-NOT: coll.new

#include <memopt/collections.h>

MEMOPT_VECTOR(Ints, int)

void outside(Ints *);

// Of two containers in one function, only the one that escapes stays.
// CHECK-LABEL: func @one_of_two(
// CHECK:         llvm.call @memopt_impl_init(%[[ESCAPING:[^,]+]],
// CHECK-NOT:     memopt_impl
// CHECK:         llvm.call @outside(%[[ESCAPING]])
// CHECK-NOT:     memopt_impl
// CHECK:         coll.size
size_t one_of_two(void) {
  Ints escaping, local;
  // REQUIRED: options.c:[[@LINE+1]]:{{[0-9]+}}: error: container is not lifted: its address is passed to 'outside'
  Ints_init(&escaping);
  Ints_init(&local);
  outside(&escaping);
  return Ints_size(&local);
}
