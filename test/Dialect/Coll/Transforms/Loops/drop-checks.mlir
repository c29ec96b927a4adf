// RUN: mem-opt %s --coll-drop-checks | FileCheck %s --implicit-check-not=coll.unchecked
// RUN: mem-opt %s --coll-drop-checks --remarks-filter=coll-drop-checks -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// RUN: mem-opt %s --coll-drop-checks --coll-lower=remarks=false | FileCheck %s --check-prefix=LOWERED

// REMARK-COUNT-2: dropped the check
// CHECK-LABEL: func @below_the_size(
// CHECK:         coll.read {{.+}} {coll.unchecked}
// CHECK:         coll.write {{.+}} {coll.unchecked}
// LOWERED-LABEL: func @below_the_size(
// LOWERED-NOT:     llvm.icmp "ult"
// LOWERED:         llvm.return
func.func @below_the_size(%s: !seq) -> !seq {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = coll.size %s : !seq
  %r = scf.for %i = %zero to %n step %one iter_args(%a = %s) -> !seq {
    %x = coll.read %a[%i] : !seq
    %b = coll.insert %a[end], %x : !seq
    %c = coll.write %b[%i], %x : !seq
    scf.yield %c : !seq
  }
  return %r : !seq
}

// REMARK: the element is surely there
// REMARK: dropped the check
// REMARK: nothing shows that step 1 exists
// CHECK-LABEL: func @after_has(
// CHECK:         coll.fold
// CHECK-NEXT:      arith.constant true
// CHECK:           coll.read %arg1{{.+}} {coll.unchecked}
func.func @after_has(%m: !map, %other: !map) {
  coll.fold %k, %v in %m : !map {
    %own = coll.has %m[%k] : !map
    %shared = coll.has %other[%k] : !map
    %both = arith.andi %own, %shared : i1
    scf.if %both {
      %x = coll.read %other[%k] : !map
    } else {
      %x = coll.read %other[%k] : !map
    }
    coll.yield
  }
  return
}

// REMARK-COUNT-4: nothing shows that step 1 exists
// CHECK-LABEL: func @not_these(
func.func @not_these(%s: !seq, %t: !seq, %i: index) {
  %n = coll.size %s : !seq
  %signed = arith.cmpi slt, %i, %n : index
  %unsigned = arith.cmpi ult, %i, %n : index
  scf.if %signed {
    %negative = coll.read %s[%i] : !seq
  }
  cf.cond_br %unsigned, ^below, ^merge
^below:
  %another = coll.read %t[%i] : !seq
  %shorter = coll.remove %s[%i] : !seq
  %gone = coll.read %shorter[%i] : !seq
  cf.br ^merge
^merge:
  %either = coll.read %s[%i] : !seq
  return
}
