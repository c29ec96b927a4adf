// RUN: mem-opt %s --coll-enumerate=force | FileCheck %s
// RUN: mem-opt %s --coll-enumerate --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COST

// COST: Function=passes_numbers {{.*}} translating its keys would cost about as much as it saves

!string = !coll.seq<i8>
!words = !coll.seq<!string>
!set = !coll.assoc<!string, none>

// CHECK-LABEL: @passes_numbers(
// CHECK: %[[NUMBER:.*]] = coll.read %{{.*}} : !coll.seq<i32>
// CHECK-NOT: call
// CHECK: coll.has %{{.*}}[%[[NUMBER]]] : !coll.assoc<i32, none, bitset>
func.func @passes_numbers(%word: !string, %i: index) -> (i1) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%next] : !set
  return %known : i1
}

// A use of the bytes reads the string in place.
// CHECK-LABEL: @decodes(
// CHECK: coll.read %{{.*}} : !coll.seq<i32>
// CHECK: %[[KEYS:.*]] = coll.ref.read
// CHECK: %[[TEXT:.*]] = coll.get %[[KEYS]]
// CHECK: coll.size %[[TEXT]]
func.func @decodes(%word: !string, %i: index) -> (i1, index) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %n = coll.size %next : !string
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%next] : !set
  return %known, %n : i1, index
}

// CHECK-LABEL: @compares_numbers(
// CHECK: coll.equal %{{.*}} : i32
func.func @compares_numbers(%word: !string, %i: index) -> (i1, i1) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %first = arith.constant 0 : index
  %head = coll.get %q1[%first] : !words
  %same = coll.equal %next, %head : !string
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%next] : !set
  return %known, %same : i1, i1
}

// A path leads into one of the strings.
// CHECK-LABEL: @entered(
// CHECK: coll.get %{{.*}} : !coll.seq<!coll.seq<i8>>
func.func @entered(%word: !string, %i: index) -> (i1, i8) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %x = coll.read %q1[%i, %i] : !words
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%next] : !set
  return %known, %x : i1, i8
}

// CHECK-LABEL: @ordered(
// CHECK: coll.has %{{.*}} : !coll.assoc<!coll.seq<i8>, none, ordered>
func.func @ordered(%word: !string, %i: index) -> (i1) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %s0 = coll.new : !coll.assoc<!string, none, ordered>
  %s1 = coll.insert %s0[%word] : !coll.assoc<!string, none, ordered>
  %known = coll.has %s1[%next] : !coll.assoc<!string, none, ordered>
  return %known : i1
}

// CHECK-LABEL: @escapes(
// CHECK: coll.has %{{.*}} : !coll.assoc<!coll.seq<i8>, none>
func.func @escapes(%word: !string, %i: index) -> (i1, !set) {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%next] : !set
  return %known, %s1 : i1, !set
}

// A number and a string meet, so both travel as strings.
// CHECK-LABEL: @mixed(
// CHECK: arith.select %{{.*}} : !coll.seq<i8>
// CHECK: coll.has %{{.*}} : !coll.assoc<i32, none, bitset>
func.func @mixed(%word: !string, %other: !string, %i: index, %c: i1) -> i1 {
  %q0 = coll.new : !words
  %q1 = coll.insert %q0[end], %word : !words
  %next = coll.get %q1[%i] : !words
  %either = arith.select %c, %next, %other : !string
  %s0 = coll.new : !set
  %s1 = coll.insert %s0[%word] : !set
  %known = coll.has %s1[%either] : !set
  return %known : i1
}
