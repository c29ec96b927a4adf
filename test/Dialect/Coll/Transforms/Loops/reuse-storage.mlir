// RUN: mem-opt %s --coll-reuse-storage | FileCheck %s --implicit-check-not=coll.clear
// RUN: mem-opt %s --coll-reuse-storage --remarks-filter=coll-reuse-storage -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// RUN: mem-opt %s --coll-reuse-storage --coll-assign-ownership --verify-diagnostics -o /dev/null

// REMARK: reuses the storage
// CHECK-LABEL: func @in_a_for(
// CHECK:         scf.for {{.+}} iter_args(%[[OLD:[^ ]+]] =
// CHECK:           %[[EMPTY:.+]] = coll.clear %[[OLD]]
// CHECK:           %[[LAST:.+]] = coll.fold {{.+}} = %[[EMPTY]])
// CHECK:           scf.yield %[[LAST]]
func.func @in_a_for(%s: !seq, %k: i64, %n: index) {
  scf.for %j = %n to %n step %n {
    %empty = coll.new : !map
    %m = coll.fold %i, %x in %s iter_args(%a = %empty) -> (!map) : !seq {
      %b = coll.insert %a[%x], %x : !map
      coll.yield %b : !map
    }
    %y = coll.read %m[%k] : !map
    func.call @show(%y) : (i64) -> ()
  }
  return
}

// A round that never makes one hands on an empty collection.
// REMARK: reuses the storage
// CHECK-LABEL: func @in_blocks_of_a_fold(
// CHECK:         coll.fold {{.+}} iter_args
// CHECK:           scf.execute_region -> !coll.seq<i64>
// CHECK:             coll.new
// CHECK:             coll.clear
func.func @in_blocks_of_a_fold(%s: !seq, %c: i1) {
  coll.fold %i, %x in %s : !seq {
    scf.execute_region {
      cf.cond_br %c, ^make, ^end
    ^make:
      %empty = coll.new : !seq
      %t = coll.insert %empty[end], %x : !seq
      %y = coll.read %t[%i] : !seq
      func.call @show(%y) : (i64) -> ()
      cf.br ^end
    ^end:
      scf.yield
    }
    coll.yield
  }
  return
}

// REMARK: it outlives its round
// REMARK: it starts with elements
// CHECK-LABEL: func @not_these(
func.func @not_these(%rows: !coll.seq<!seq>, %n: index) -> !coll.seq<!seq> {
  %r = scf.for %j = %n to %n step %n iter_args(%a = %rows) -> !coll.seq<!seq> {
    %empty = coll.new : !seq
    %row = coll.insert %empty[end] : !seq
    %b = coll.insert %a[end], %row : !coll.seq<!seq>
    %zeros = coll.new(%n) : !seq
    %y = coll.read %zeros[%j] : !seq
    func.call @show(%y) : (i64) -> ()
    scf.yield %b : !coll.seq<!seq>
  }
  return %r : !coll.seq<!seq>
}

// REMARK: the loop cannot carry it
// CHECK-LABEL: func @not_in_llvm_branches(
llvm.func @not_in_llvm_branches(%c: i1) {
  llvm.br ^loop
^loop:
  %empty = coll.new : !seq
  %t = coll.insert %empty[end] : !seq
  llvm.cond_br %c, ^loop, ^done
^done:
  llvm.return
}
