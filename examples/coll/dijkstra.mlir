// Finds the shortest paths from one node of a random graph, with a priority
// queue of distances and nodes.

!edge = !coll.tuple<i32, i32>
!graph = !coll.seq<!coll.seq<!edge>>
!visit = !coll.tuple<i32, i32>
!queue = !coll.seq<!visit>
!distances = !coll.seq<i32>

llvm.mlir.global private constant @format("reached %ld nodes; their distances add up to %ld\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @atol(!llvm.ptr) -> i64

// A number below `%limit` that depends only on `%seed`.
func.func private @random(%seed: i64, %limit: i64) -> i64 {
  %factor = arith.constant 6364136223846793005 : i64
  %half = arith.constant 32 : i64
  %a = arith.muli %seed, %factor : i64
  %b = arith.shrui %a, %half : i64
  %c = arith.xori %a, %b : i64
  %d = arith.muli %c, %factor : i64
  %bits = arith.shrui %d, %half : i64
  %scaled = arith.muli %bits, %limit : i64
  %number = arith.shrui %scaled, %half : i64
  return %number : i64
}

// Each node has six edges, each with a target and a length.
func.func private @build(%nodes: i64) -> !graph {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %degree = arith.constant 6 : i64
  %longest = arith.constant 1000 : i64
  %edges = arith.muli %nodes, %degree : i64
  %size = arith.index_cast %nodes : i64 to index
  %empty = coll.new(%size) : !graph
  %graph = scf.for %i = %zero to %edges step %one iter_args(%g = %empty) -> !graph : i64 {
    %source = arith.divui %i, %degree : i64
    %from = arith.index_cast %source : i64 to index
    %target = func.call @random(%i, %nodes) : (i64, i64) -> i64
    %seed = arith.addi %i, %edges : i64
    %length = func.call @random(%seed, %longest) : (i64, i64) -> i64
    %to = arith.trunci %target : i64 to i32
    %weight = arith.trunci %length : i64 to i32
    %e0 = coll.new : !edge
    %e1 = coll.write %e0[0], %to : !edge
    %e2 = coll.write %e1[1], %weight : !edge
    %next = coll.insert %g[%from, end], %e2 : !graph
    scf.yield %next : !graph
  }
  return %graph : !graph
}

func.func private @run(%nodes: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %first = arith.constant 0 : index
  %here = arith.constant 0 : i32
  %far = arith.constant 2147483647 : i32
  %graph = func.call @build(%nodes) : (i64) -> !graph
  %size = coll.size %graph : !graph
  %zeros = coll.new(%size) : !distances
  %unknown = coll.update %i, %x in %zeros : !distances {
    coll.yield %far : i32
  }
  %start = coll.write %unknown[%first], %here : !distances
  %none = coll.new : !queue
  %origin = coll.insert %none[end] : !queue

  %end:4 = scf.while (%q = %origin, %d = %start, %reached = %zero, %sum = %zero)
      : (!queue, !distances, i64, i64) -> (!queue, !distances, i64, i64) {
    %waiting = coll.size %q : !queue
    %more = arith.cmpi ne, %waiting, %first : index
    scf.condition(%more) %q, %d, %reached, %sum : !queue, !distances, i64, i64
  } do {
  ^bb0(%q0: !queue, %d0: !distances, %reached: i64, %sum: i64):
    %q1, %nearest = coll.heap.pop %q0 : !queue
    %distance = coll.read %nearest[0] : !visit
    %number = coll.read %nearest[1] : !visit
    %node = arith.index_castui %number : i32 to index
    %best = coll.read %d0[%node] : !distances
    %isCurrent = arith.cmpi eq, %distance, %best : i32
    %next:4 = scf.if %isCurrent -> (!queue, !distances, i64, i64) {
      %relaxed:2 = coll.fold %i, %edge in %graph[%node] iter_args(%q2 = %q1, %d1 = %d0)
          -> (!queue, !distances) : !graph {
        %to = coll.read %edge[0] : !edge
        %weight = coll.read %edge[1] : !edge
        %target = arith.index_castui %to : i32 to index
        %old = coll.read %d1[%target] : !distances
        %new = arith.addi %distance, %weight : i32
        %isShorter = arith.cmpi slt, %new, %old : i32
        %after:2 = scf.if %isShorter -> (!queue, !distances) {
          %v0 = coll.new : !visit
          %v1 = coll.write %v0[0], %new : !visit
          %v2 = coll.write %v1[1], %to : !visit
          %q3 = coll.heap.push %q2, %v2 : !queue
          %d2 = coll.write %d1[%target], %new : !distances
          scf.yield %q3, %d2 : !queue, !distances
        } else {
          scf.yield %q2, %d1 : !queue, !distances
        }
        coll.yield %after#0, %after#1 : !queue, !distances
      }
      %counted = arith.addi %reached, %one : i64
      %wide = arith.extui %distance : i32 to i64
      %added = arith.addi %sum, %wide : i64
      scf.yield %relaxed#0, %relaxed#1, %counted, %added : !queue, !distances, i64, i64
    } else {
      scf.yield %q1, %d0, %reached, %sum : !queue, !distances, i64, i64
    }
    scf.yield %next#0, %next#1, %next#2, %next#3 : !queue, !distances, i64, i64
  }
  return %end#2, %end#3 : i64, i64
}

// The first argument, if there is one, is the size of the problem.
func.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
  %one = arith.constant 1 : i32
  %isGiven = arith.cmpi sgt, %argc, %one : i32
  %size = scf.if %isGiven -> i64 {
    %address = llvm.getelementptr %argv[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
    %text = llvm.load %address : !llvm.ptr -> !llvm.ptr
    %given = llvm.call @atol(%text) : (!llvm.ptr) -> i64
    scf.yield %given : i64
  } else {
    %default = arith.constant 5000 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
