// The reasons not to lift a container that no C source gives.
// RUN: mem-opt %s --convert-llvm-to-coll --remarks-filter=coll-lift -o /dev/null 2>&1 \
// RUN:   | grep 'remark: .*Remark=' | FileCheck %s

!type = !llvm.struct<(i64, i64, i64, i64, i64, ptr)>

// The description of a vector of 8-byte elements.
llvm.mlir.global internal constant @words() : !type {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %eight = llvm.mlir.constant(8 : i64) : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %start = llvm.mlir.undef : !type
  %flags = llvm.insertvalue %zero, %start[0] : !type
  %entry_size = llvm.insertvalue %eight, %flags[1] : !type
  %key_size = llvm.insertvalue %zero, %entry_size[2] : !type
  %value_offset = llvm.insertvalue %zero, %key_size[3] : !type
  %value_size = llvm.insertvalue %eight, %value_offset[4] : !type
  %nested = llvm.insertvalue %null, %value_size[5] : !type
  llvm.return %nested : !type
}
llvm.func @memopt_impl_init(!llvm.ptr, !llvm.ptr)
llvm.func @memopt_impl_append(!llvm.ptr, !llvm.ptr) -> !llvm.ptr

// The other cases differ from this one, which is lifted.
llvm.func @scalar_store(%x: i64) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %type = llvm.mlir.addressof @words : !llvm.ptr
  %v = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}container is lifted to !coll.seq<i64>
  llvm.call @memopt_impl_init(%v, %type) : (!llvm.ptr, !llvm.ptr) -> ()
  %last = llvm.call @memopt_impl_append(%v, %type) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  llvm.store %x, %last : i64, !llvm.ptr
  llvm.return
}

// A struct is stored as a whole.
llvm.func @struct_store(%x: !llvm.struct<(i32, i32)>) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %type = llvm.mlir.addressof @words : !llvm.ptr
  %v = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is accessed with a type that is no scalar
  llvm.call @memopt_impl_init(%v, %type) : (!llvm.ptr, !llvm.ptr) -> ()
  %last = llvm.call @memopt_impl_append(%v, %type) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  llvm.store %x, %last : !llvm.struct<(i32, i32)>, !llvm.ptr
  llvm.return
}

// A volatile fill must write memory.
llvm.func @volatile_memset(%byte: i8) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %type = llvm.mlir.addressof @words : !llvm.ptr
  %v = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is accessed as volatile
  llvm.call @memopt_impl_init(%v, %type) : (!llvm.ptr, !llvm.ptr) -> ()
  %last = llvm.call @memopt_impl_append(%v, %type) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.memset"(%last, %byte, %one) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return
}

// The function has an op with a region.
llvm.func @region(%condition: i1) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %type = llvm.mlir.addressof @words : !llvm.ptr
  %v = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is used in a function with control flow of another dialect
  llvm.call @memopt_impl_init(%v, %type) : (!llvm.ptr, !llvm.ptr) -> ()
  scf.if %condition {
  }
  llvm.return
}

// The function has a branch of another dialect.
llvm.func @other_branch() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %type = llvm.mlir.addressof @words : !llvm.ptr
  %v = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not lifted: it is used in a function with control flow of another dialect
  llvm.call @memopt_impl_init(%v, %type) : (!llvm.ptr, !llvm.ptr) -> ()
  cf.br ^next
^next:
  llvm.return
}

// The runtime is built for one target only.
// CHECK-DAG: :[[@LINE+1]]:{{.*}}containers are not lifted for this target
module attributes {llvm.target_triple = "wasm32-unknown-unknown"} {
  llvm.func @memopt_impl_init(!llvm.ptr, !llvm.ptr)
}
