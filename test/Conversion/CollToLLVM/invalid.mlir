// RUN: mem-opt %s --convert-coll-to-llvm --split-input-file --verify-diagnostics \
// RUN:   --allow-unregistered-dialect

func.func @unknown_user(%s: !coll.seq<i8>) {
  // expected-error @+1 {{takes or yields a collection, and it is not known who then owns that}}
  "other.use"(%s) : (!coll.seq<i8>) -> ()
  return
}

// -----

func.func @unknown_region(%s: !coll.seq<i8>) {
  // expected-note @+1 {{it is in this op}}
  "other.region"() ({
    // expected-error @+1 {{can be lowered only in a 'func.func' or 'llvm.func' of the top module}}
    %n = coll.size %s : !coll.seq<i8>
  }) : () -> ()
  return
}

// -----

func.func @own_free(%s: !coll.seq<i8>) {
  // expected-error @+1 {{belongs to lowering; use 'coll.delete'}}
  coll.free %s : !coll.seq<i8>
  return
}

// -----

// expected-error @+1 {{borrows argument 0, so its address cannot be taken}}
func.func private @borrows(!coll.seq<i8> {coll.borrowed})

func.func @address() {
  %f = constant @borrows : (!coll.seq<i8>) -> ()
  return
}

// -----

// expected-error @+1 {{resumes with values, so the linker must not be free to replace it}}
func.func @weak(%e: !llvm.struct<(ptr, i32)>, %x: i8) attributes {llvm.linkage = #llvm.linkage<weak>} {
  coll.resume %e : !llvm.struct<(ptr, i32)> with %x : i8
}

// -----

func.func @computed_goto(%s: !coll.seq<i8>, %target: !llvm.ptr) {
  // expected-error @+1 {{cannot be in a function with collections}}
  llvm.indirectbr %target : !llvm.ptr, [^next]
^next:
  return
}

// -----

// expected-error @+1 {{collections can be lowered only for}}
module attributes {llvm.target_triple = "wasm32-unknown-unknown"} {
}
