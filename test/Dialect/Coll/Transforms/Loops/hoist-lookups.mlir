// RUN: mem-opt %s --coll-hoist-lookups | FileCheck %s 
// RUN: mem-opt %s --coll-hoist-lookups --remarks-filter=coll-hoist-lookups -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// REMARK-COUNT-3: moved the lookup before the loop
// CHECK-LABEL: func @out_of_two_loops(
// CHECK:         %[[KEY:.+]] = llvm.freeze %arg1
// CHECK:         coll.cursor.find %arg0[%[[KEY]]]
// CHECK:         scf.for
// CHECK:           coll.fold
// CHECK:             arith.cmpi ne
// CHECK:             coll.read %{{.+}}[found %
// CHECK:             coll.write %{{.+}}[found %
func.func @out_of_two_loops(%m: !map, %k: i64, %s: !seq, %n: index) -> !map {
  %r = scf.for %j = %n to %n step %n iter_args(%outer = %m) -> !map {
    %inner = coll.fold %i, %x in %s iter_args(%a = %outer) -> (!map) : !seq {
      %has = coll.has %a[%k] : !map
      %old = coll.read %a[%k] : !map
      %new = arith.select %has, %old, %x : i64
      %b = coll.write %a[%k], %new : !map
      coll.yield %b : !map
    }
    scf.yield %inner : !map
  }
  return %r : !map
}

// REMARK: moved the lookup
// CHECK-LABEL: func @out_of_blocks(
// CHECK:         coll.cursor.find
// CHECK-NEXT:    cf.br
func.func @out_of_blocks(%m: !map, %k: i64, %c: i1) {
  cf.br ^loop
^loop:
  %x = coll.read %m[%k] : !map
  func.call @show(%x) : (i64) -> ()
  cf.cond_br %c, ^loop, ^done
^done:
  return
}

// REMARK: the loop may change the keys
// CHECK-LABEL: func @not_past_an_insert(
// CHECK-NOT:     coll.cursor.find
func.func @not_past_an_insert(%m: !map, %k: i64, %s: !seq) -> !map {
  %r = coll.fold %i, %x in %s iter_args(%a = %m) -> (!map) : !seq {
    %old = coll.read %a[%k] : !map
    %b = coll.insert %a[%x], %old : !map
    coll.yield %b : !map
  }
  return %r : !map
}

// CHECK-LABEL: func @not_with_a_varying_key(
// CHECK-NOT:     coll.cursor.find
func.func @not_with_a_varying_key(%m: !map, %s: !seq) {
  coll.fold %i, %x in %s : !seq {
    %y = coll.read %m[%x] : !map
    func.call @show(%y) : (i64) -> ()
    coll.yield
  }
  return
}
