// RUN: mem-opt %s --mem-destructurize | FileCheck %s --implicit-check-not='{{scf|arith|cast}}'
// RUN: mem-opt %s --convert-llvm-to-mem --mem-destructurize --convert-mem-to-llvm \
// RUN:   | FileCheck %s --implicit-check-not='{{scf|arith|cast}}'

// CHECK-LABEL: func @over_index(
// CHECK:         llvm.icmp "slt" %{{.+}}, %arg1 : i64
// CHECK:         llvm.switch %{{.+}} : i64
// CHECK-NEXT:      4294967297:
llvm.func @over_index(%p: !llvm.ptr, %n: i64) -> i64 {
  %one = arith.constant 1 : index
  %limit = arith.index_cast %n : i64 to index
  %last = scf.for %i = %one to %limit step %one iter_args(%before = %one) -> index {
    scf.index_switch %i
    case 4294967297 {
      llvm.store %n, %p : i64, !llvm.ptr
      scf.yield
    }
    default {
    }
    scf.yield %i : index
  }
  %result = arith.index_cast %last : index to i64
  llvm.return %result : i64
}

// Where %a is false, %b may be poison.
// CHECK-LABEL: func @joined_ifs(
// CHECK:         %[[B:.+]] = llvm.freeze %arg1
// CHECK:         llvm.and %{{.+}}, %[[B]]
llvm.func @joined_ifs(%a: i1, %b: i1, %p: !llvm.ptr) {
  %both = arith.andi %a, %b : i1
  scf.if %both {
    scf.execute_region {
      llvm.store %a, %p : i1, !llvm.ptr
      scf.yield
    }
  }
  llvm.return
}
