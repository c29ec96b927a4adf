// A lookup moves to where the program would not have run it. Its key may be a literal poison, or a
// tuple or ref, which `llvm.freeze` does not take.
// RUN: mem-opt %s --coll-assign-ownership | FileCheck %s
// RUN: mem-opt %s --coll-lower --emit-llvm -o %t.ll
// RUN: clang -w -O2 %t.ll -o %t && %t

!set = !coll.assoc<i32, none, ordered>
!pair = !coll.tuple<i32, i32>
!pairs = !coll.assoc<!pair, none, ordered>
!ref = !coll.ref<i32>
!refs = !coll.assoc<!ref, none, ordered>
!seq = !coll.seq<i32>

// CHECK-LABEL: func private @literal(
// CHECK:         %[[KEY:.+]] = llvm.freeze
// CHECK:         coll.has %{{.+}}[%[[KEY]]]
// CHECK:         coll.insert
func.func private @literal(%old: !set, %x: i32, %asks: i1) -> (!set, i1) {
  %key = llvm.mlir.poison : i32
  %new = coll.insert %old[%x] : !set
  cf.cond_br %asks, ^test, ^done(%asks : i1)
^test:
  %has = coll.has %old[%key] : !set
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !set, i1
}

// CHECK-LABEL: func private @chosen_tuple(
// CHECK:         %[[CHOICE:.+]] = llvm.freeze
// CHECK:         arith.select %[[CHOICE]]
// CHECK:         coll.has
// CHECK:         coll.insert
func.func private @chosen_tuple(%old: !pairs, %a: !pair, %b: !pair, %x: i32) -> (!pairs, i1) {
  %one = arith.constant 1 : i32
  %most = arith.constant 2147483647 : i32
  %new = coll.insert %old[%a] : !pairs
  %fits = arith.cmpi ne, %x, %most : i32
  cf.cond_br %fits, ^test, ^done(%fits : i1)
^test:
  %successor = arith.addi %x, %one overflow<nsw> : i32
  %odd = arith.trunci %successor : i32 to i1
  %key = arith.select %odd, %a, %b : !pair
  %has = coll.has %old[%key] : !pairs
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !pairs, i1
}

// A field of a tuple may be poison, as one that C++ leaves uninitialized.
// CHECK-LABEL: func private @tuple_fields(
// CHECK-SAME:    %[[GIVEN:[^:]+]]: !coll.tuple<i32, i32>, %{{[^:]+}}: i1
// CHECK:         %[[FIRST:.+]] = coll.read %[[GIVEN]][0]
// CHECK-NEXT:    llvm.freeze %[[FIRST]]
// CHECK:         %[[SECOND:.+]] = coll.read %[[GIVEN]][1]
// CHECK-NEXT:    %[[FROZEN:.+]] = llvm.freeze %[[SECOND]]
// CHECK-NEXT:    %[[KEY:.+]] = coll.write %{{.+}}[1], %[[FROZEN]]
// CHECK-NEXT:    coll.has %{{.+}}[%[[KEY]]]
// CHECK:         coll.insert
func.func private @tuple_fields(%old: !pairs, %a: !pair, %key: !pair, %asks: i1) -> (!pairs, i1) {
  %new = coll.insert %old[%a] : !pairs
  cf.cond_br %asks, ^test, ^done(%asks : i1)
^test:
  %has = coll.has %old[%key] : !pairs
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !pairs, i1
}

// The update indexes with this key in any case, so it is not poison.
// CHECK-LABEL: func private @key_of_the_update(
// CHECK-NOT:     llvm.freeze
// CHECK:         coll.has
// CHECK-NEXT:    coll.insert
func.func private @key_of_the_update(%old: !set, %key: i32, %asks: i1) -> (!set, i1) {
  %new = coll.insert %old[%key] : !set
  cf.cond_br %asks, ^test, ^done(%asks : i1)
^test:
  %has = coll.has %old[%key] : !set
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !set, i1
}

// CHECK-LABEL: func private @literal_ref(
// CHECK:         %[[KEY:.+]] = coll.ref.null
// CHECK:         coll.has %{{.+}}[%[[KEY]]]
// CHECK:         coll.insert
func.func private @literal_ref(%old: !refs, %x: !ref, %asks: i1) -> (!refs, i1) {
  %key = ub.poison : !ref
  %new = coll.insert %old[%x] : !refs
  cf.cond_br %asks, ^test, ^done(%asks : i1)
^test:
  %has = coll.has %old[%key] : !refs
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !refs, i1
}

// CHECK-LABEL: func private @literal_choice(
// CHECK:         %[[CHOICE:.+]] = llvm.freeze
// CHECK:         cond_br %[[CHOICE]]
func.func private @literal_choice(%a: !seq, %b: !seq, %asks: i1) -> i1 {
  %choice = llvm.mlir.poison : i1
  %either = arith.select %choice, %a, %b : !seq
  cf.cond_br %asks, ^test, ^done(%asks : i1)
^test:
  %first = arith.constant 0 : index
  %has = coll.has %either[%first] : !seq
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %found : i1
}

func.func @main() -> i32 {
  %no = arith.constant false
  %most = arith.constant 2147483647 : i32

  %noNumbers = coll.new : !set
  %numbers = coll.insert %noNumbers[%most] : !set
  %0:2 = call @literal(%numbers, %most, %no) : (!set, i32, i1) -> (!set, i1)

  %zeros = coll.new : !pair
  %pair = coll.write %zeros[0], %most : !pair
  %noPairs = coll.new : !pairs
  %pairs = coll.insert %noPairs[%pair] : !pairs
  %1:2 = call @chosen_tuple(%pairs, %zeros, %pair, %most)
      : (!pairs, !pair, !pair, i32) -> (!pairs, i1)

  %null = coll.ref.null : !ref
  %noRefs = coll.new : !refs
  %refs = coll.insert %noRefs[%null] : !refs
  %2:2 = call @literal_ref(%refs, %null, %no) : (!refs, !ref, i1) -> (!refs, i1)

  %short = coll.new : !seq
  %long = coll.insert %short[end], %most : !seq
  %3 = call @literal_choice(%short, %long, %no) : (!seq, !seq, i1) -> i1

  %one = arith.ori %0#1, %1#1 : i1
  %other = arith.ori %2#1, %3 : i1
  %poison = llvm.mlir.poison : i32
  %partial = coll.write %pair[1], %poison : !pair
  %4:2 = call @tuple_fields(%1#0, %zeros, %partial, %no) : (!pairs, !pair, !pair, i1) -> (!pairs, i1)
  %some = arith.ori %one, %other : i1
  %any = arith.ori %some, %4#1 : i1
  %status = arith.extui %any : i1 to i32
  return %status : i32
}
