// RUN: mem-opt %s --coll-dead-fields | FileCheck %s
// RUN: mem-opt %s --coll-dead-fields --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!row = !coll.tuple<i8, i16, i32>
!rows = !coll.seq<!row>
func.func private @show(i8)
func.func private @outside(!rows)

// REMARK: !coll.tuple<i8, i16, i32>: removed fields 0, 1
// CHECK-LABEL: func @never_read_or_only_by_itself(
// CHECK-NOT:     arith.addi
// CHECK-NOT:     coll.write
// CHECK:         coll.read %{{.*}}[%{{.*}}, 0] : !coll.seq<!coll.tuple<i32>>
func.func @never_read_or_only_by_itself(%n: index, %i: index, %x: i8, %y: i16) -> i32 {
  %0 = coll.new(%n) : !rows
  %1 = coll.write %0[%i, 0], %x : !rows
  %old = coll.read %1[%i, 1] : !rows
  %new = arith.addi %old, %y : i16
  %2 = coll.write %1[%i, 1], %new : !rows
  %kept = coll.read %2[%i, 2] : !rows
  return %kept : i32
}

// CHECK-LABEL: func @largest_by_branch(
// CHECK-NOT:     llvm.icmp
// CHECK:         coll.size %{{.*}} : !coll.seq<!coll.tuple<>>
llvm.func @largest_by_branch(%word: i64, %x: i8) -> i64 {
  %i = arith.index_castui %word : i64 to index
  %0 = coll.new(%i) : !rows
  %old = coll.read %0[%i, 0] : !rows
  %larger = llvm.icmp "ugt" %x, %old : i8
  cf.cond_br %larger, ^raise, ^merge(%0 : !rows)
^raise:
  %1 = coll.write %0[%i, 0], %x : !rows
  cf.br ^merge(%1 : !rows)
^merge(%2: !rows):
  %size = coll.size %2 : !rows
  %result = arith.index_castui %size : index to i64
  llvm.return %result : i64
}

// The division must go with the test that guards it.
// CHECK-LABEL: func @guarded_division(
// CHECK-NOT:     arith.divui
// CHECK:         coll.size %{{.*}} : !coll.seq<!coll.tuple<>>
func.func @guarded_division(%i: index, %x: i8) -> index {
  %zero = arith.constant 0 : i8
  %0 = coll.new(%i) : !rows
  %old = coll.read %0[%i, 0] : !rows
  %safe = arith.cmpi ne, %old, %zero : i8
  %2 = scf.if %safe -> !rows {
    %new = arith.divui %x, %old : i8
    %1 = coll.write %0[%i, 0], %new : !rows
    scf.yield %1 : !rows
  } else {
    scf.yield %0 : !rows
  }
  %size = coll.size %2 : !rows
  return %size : index
}

// CHECK-LABEL: func private @callee(
// CHECK-SAME:    !coll.ref<!coll.tuple<i16>>
// CHECK-NEXT:    coll.ref.read %{{.*}}[0]
func.func private @callee(%object: !coll.ref<!row>, %x: i8) -> i16 {
  coll.ref.write %object[0], %x : !coll.ref<!row>
  %y = coll.ref.read %object[1] : !coll.ref<!row>
  return %y : i16
}
func.func @through_refs_and_calls(%x: i8) -> i16 {
  %object = coll.ref.new : !coll.ref<!row>
  %y = call @callee(%object, %x) : (!coll.ref<!row>, i8) -> i16
  return %y : i16
}

// CHECK-LABEL: func @not_if_it_feeds_a_live_field(
// CHECK:         coll.new(%{{.*}}) : !coll.seq<!coll.tuple<i8, i32>>
func.func @not_if_it_feeds_a_live_field(%i: index) -> i32 {
  %0 = coll.new(%i) : !rows
  %x = coll.read %0[%i, 0] : !rows
  %wide = arith.extui %x : i8 to i32
  %1 = coll.write %0[%i, 2], %wide : !rows
  %y = coll.read %1[%i, 2] : !rows
  return %y : i32
}

// REMARK: unchanged, since every field is observed
// CHECK-LABEL: func @not_if_it_decides(
// CHECK:         coll.new(%{{.*}}) : !coll.seq<!coll.tuple<i1, i1, i1>>
!flags = !coll.seq<!coll.tuple<i1, i1, i1>>
func.func @not_if_it_decides(%i: index, %x: i8, %y: i8) -> i8 {
  %0 = coll.new(%i) : !flags
  %calls = coll.read %0[%i, 0] : !flags
  scf.if %calls {
    func.call @show(%x) : (i8) -> ()
  }
  %spins = coll.read %0[%i, 1] : !flags
  %chooses = coll.read %0[%i, 2] : !flags
  cf.br ^spin
^spin:
  cf.cond_br %spins, ^spin, ^choose
^choose:
  cf.cond_br %chooses, ^merge(%x : i8), ^merge(%y : i8)
^merge(%z: i8):
  return %z : i8
}

// REMARK: unchanged, since its type is fixed by 'func.func'
// CHECK-LABEL: func @not_in_a_public_signature(
// CHECK-SAME:    !coll.seq<!coll.tuple<i8, i16, i32>>
func.func @not_in_a_public_signature(%rows: !rows) -> index {
  %size = coll.size %rows : !rows
  return %size : index
}

// REMARK: unchanged, since its type is fixed by 'func.call'
// CHECK-LABEL: func @not_if_it_is_passed_outside(
// CHECK:         coll.new(%{{.*}}) : !coll.seq<!coll.tuple<i8, i16, i32>>
func.func @not_if_it_is_passed_outside(%n: index) {
  %0 = coll.new(%n) : !rows
  call @outside(%0) : (!rows) -> ()
  return
}

// CHECK-LABEL: func private @not_if_its_address_is_taken(
// CHECK-SAME:    !coll.seq<!coll.tuple<i8, i16, i32>>
func.func private @not_if_its_address_is_taken(%rows: !rows) {
  %self = constant @not_if_its_address_is_taken : (!rows) -> ()
  return
}

// CHECK-LABEL: func @not_in_an_unknown_region(
// CHECK:         coll.new(%{{.*}}) : !coll.seq<!coll.tuple<i8, i16, i32>>
func.func @not_in_an_unknown_region(%n: index) {
  %0 = coll.new(%n) : !rows
  scf.forall (%i) in (%n) {
    %x = coll.read %0[%i, 0] : !rows
    func.call @show(%x) : (i8) -> ()
  }
  return
}

// CHECK-LABEL: func @not_in_a_key(
// CHECK:         coll.size %{{.*}} : !coll.assoc<!coll.tuple<i8, i16, i32>, none>
func.func @not_in_a_key(%x: i8) -> index {
  %blank = coll.new : !row
  %key = coll.write %blank[0], %x : !row
  %0 = coll.new : !coll.assoc<!row, none>
  %1 = coll.insert %0[%key] : !coll.assoc<!row, none>
  %size = coll.size %1 : !coll.assoc<!row, none>
  return %size : index
}
