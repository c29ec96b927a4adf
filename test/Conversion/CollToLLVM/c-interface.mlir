// RUN: mem-opt %s --coll-assign-ownership | FileCheck %s

// C code can call it although it is private, and hands the collection over.
// CHECK:      func.func private @size(%{{.+}}: !coll.seq<i64>) -> index attributes {llvm.emit_c_interface}
// CHECK:        coll.free
func.func private @size(%s: !coll.seq<i64>) -> index attributes {llvm.emit_c_interface} {
  %n = coll.size %s : !coll.seq<i64>
  return %n : index
}
