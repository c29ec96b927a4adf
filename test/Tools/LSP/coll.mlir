// RUN: %python %S/Inputs/editor.py %s | FileCheck %s
// CHECK: {{^}}0 diagnostics

func.func @f(%key: i64, %value: i32) -> i32 {
  %empty = coll.new : !coll.assoc<i64, i32>
  %full = coll.insert %empty[%key], %value : !coll.assoc<i64, i32>
  // hover %empty
  // CHECK-NEXT: hover: Operation: "coll.new" Result #0 Type: `!coll.assoc<i64, i32>`

  %x = coll.read %full[%key] : !coll.assoc<i64, i32>
  // definition %full
  // CHECK-NEXT: definition at [[@LINE-6]]: %full
  // definition %key
  // CHECK-NEXT: definition at 4: %key
  // replace %key %key,end
  // CHECK-NEXT: diagnostic at [[@LINE-6]]: {{.*}}coll.read
  // CHECK-NEXT: 1 diagnostics
  // CHECK-NEXT: 0 diagnostics
  return %x : i32
}
