// A seq goes through `linalg.generic` and back, as a memref and as a tensor. No
// collection is copied, and bufferization makes no buffer.

// DEFINE: %{bufferize} = mem-opt %s --coll-expand-tensor-loops --one-shot-bufferize --canonicalize \
// DEFINE:   --cse --canonicalize --convert-linalg-to-loops
// RUN: %{bufferize} -o %t.mlir
// RUN: FileCheck %s --check-prefix=BUFFERS < %t.mlir
// RUN: %run-coll %t.mlir --coll-lower --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | FileCheck %s --match-full-lines

!seq = !coll.seq<i64>
#each = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}

func.func private @print(i64)

// BUFFERS-LABEL: @asMemref(
// BUFFERS-NOT: memref.{{alloc|copy}}
func.func private @asMemref(%source: !seq) -> !seq {
  %size = coll.size %source : !seq
  %zeros = coll.new(%size) : !seq
  %squares = coll.view %source as %in : !seq -> memref<?xi64> -> (!seq) {
    %filled = coll.modify %zeros as %out : !seq -> memref<?xi64> {
      linalg.generic #each ins(%in : memref<?xi64>) outs(%out : memref<?xi64>) {
      ^bb0(%x: i64, %old: i64):
        %square = arith.muli %x, %x : i64
        linalg.yield %square : i64
      }
      coll.result
    }
    coll.result %filled : !seq
  }
  return %squares : !seq
}

func.func private @asTensor(%source: !seq) -> !seq {
  %doubled = coll.modify %source as %buffer : !seq -> memref<?xi64> {
    %in = bufferization.to_tensor %buffer restrict writable : memref<?xi64> to tensor<?xi64>
    %out = linalg.generic #each ins(%in : tensor<?xi64>) outs(%in : tensor<?xi64>) {
    ^bb0(%x: i64, %old: i64):
      %twice = arith.addi %x, %x : i64
      linalg.yield %twice : i64
    } -> tensor<?xi64>
    bufferization.materialize_in_destination %out in writable %buffer
        : (tensor<?xi64>, memref<?xi64>) -> ()
    coll.result
  }
  return %doubled : !seq
}

func.func private @locate(%s: !seq) -> i64 {
  %address = coll.view %s as %pointer : !seq -> !llvm.ptr -> (i64) {
    %number = llvm.ptrtoint %pointer : !llvm.ptr to i64
    coll.result %number : i64
  }
  return %address : i64
}

// BUFFERS-LABEL: @main(
func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %numbers = coll.constant dense<[1, 2, 3]> : tensor<3xi64> : !seq
  %squares = func.call @asMemref(%numbers) : (!seq) -> !seq
  %before = func.call @locate(%squares) : (!seq) -> i64
  %doubled = func.call @asTensor(%squares) : (!seq) -> !seq
  %after = func.call @locate(%doubled) : (!seq) -> i64
  %moved = arith.subi %after, %before : i64
  // CHECK: 0
  func.call @print(%moved) : (i64) -> ()

  // A tensor and a vector are accumulators.
  %lanes = arith.constant dense<0> : vector<2xi64>
  %room = memref.alloca() : memref<3xi64>
  %blank = bufferization.to_tensor %room restrict writable : memref<3xi64> to tensor<3xi64>
  %all:2 = coll.fold %i, %x in %doubled iter_args(%t = %blank, %v = %lanes)
      -> (tensor<3xi64>, vector<2xi64>) : !seq {
    %u = tensor.insert %x into %t[%i] : tensor<3xi64>
    %both = vector.broadcast %x : i64 to vector<2xi64>
    %w = arith.addi %v, %both : vector<2xi64>
    coll.yield %u, %w : tensor<3xi64>, vector<2xi64>
  }
  // CHECK-NEXT: 18
  %last = tensor.extract %all#0[%c2] : tensor<3xi64>
  func.call @print(%last) : (i64) -> ()
  // CHECK-NEXT: 28
  %sum = vector.extract %all#1[1] : i64 from vector<2xi64>
  func.call @print(%sum) : (i64) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
