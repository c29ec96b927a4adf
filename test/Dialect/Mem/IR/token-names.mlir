// A token prints under its partition's name, whatever op defines it. The text reads back.
// RUN: mem-opt %s | mem-opt | FileCheck %s

// CHECK-LABEL: llvm.func @blocks(
// CHECK-NEXT:    %s0, %s1, %io = mem.entry
// CHECK:       ^bb1(%{{[0-9]+}}: i1, %s1_bb1: !mem.state<1>, %io_bb1: !mem.io):
// CHECK-NEXT:    %s1_{{[0-9]+}} = arith.select
llvm.func @blocks(%c: i1) {
  %a, %b, %io = mem.entry [], []
  mem.br ^next(%c, %b, %io : i1, !mem.state<1>, !mem.io)
^next(%d: i1, %b1: !mem.state<1>, %io1: !mem.io):
  %b2 = arith.select %d, %b, %b1 : !mem.state<1>
  mem.return reads(%b2<1>) io(%io1)
}

// CHECK-LABEL: func.func @regions(
// CHECK:         %{{[0-9]+}}, %s0_{{[0-9]+}}, %{{[0-9]+}}:2 = scf.if
// CHECK:         %{{[0-9]+}}, %s0_{{[0-9]+}} = scf.for
// CHECK-SAME:      iter_args(%arg{{[0-9]+}} = %{{[0-9]+}}#1, %s0_{{[0-9]+}} = %s0_{{[0-9]+}})
// CHECK:         affine.for {{.*}} iter_args(%arg{{[0-9]+}} = %{{[0-9]+}}, %s0_{{[0-9]+}} =
// CHECK:       ^bb1(%s0_bb1: !mem.state<0>):
// CHECK:         {{^ *}}return
func.func @regions(%c: i1, %n: index) {
  %a, %io = mem.entry []
  %r:4 = scf.if %c -> (i1, !mem.state<0>, i1, i1) {
    scf.yield %c, %a, %c, %c : i1, !mem.state<0>, i1, i1
  } else {
    scf.yield %c, %a, %c, %c : i1, !mem.state<0>, i1, i1
  }
  %f:2 = scf.for %i = %n to %n step %n iter_args(%x = %r#3, %s = %r#1) -> (i1, !mem.state<0>) {
    scf.yield %x, %s : i1, !mem.state<0>
  }
  %g:2 = affine.for %i = 0 to 4 iter_args(%x = %f#0, %s = %f#1) -> (i1, !mem.state<0>) {
    affine.yield %x, %s : i1, !mem.state<0>
  }
  cf.br ^last(%g#1 : !mem.state<0>)
^last(%end: !mem.state<0>):
  mem.exit reads(%end<0>)
  return
}
