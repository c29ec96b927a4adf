// A breadth-first search of the graph in which n leads to 2n + 1 and to 3n + 2,
// modulo 100,003.

!nodes = !coll.seq<i64>
!graph = !coll.assoc<i64, !nodes>
!distances = !coll.assoc<i64, i64, dense>

llvm.mlir.global private constant @format("reached %ld nodes; the last is %ld edges away\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

// Adds the edge from n to (a * n + a - 1) % size.
func.func private @link(%g0: !graph, %n: i64, %a: i64, %size: i64) -> !graph {
  %one = arith.constant 1 : i64
  %next = arith.addi %n, %one : i64
  %product = arith.muli %next, %a : i64
  %less = arith.subi %product, %one : i64
  %to = arith.remui %less, %size : i64
  %g1 = coll.insert %g0[%n] : !graph
  %g2 = coll.insert %g1[%n, end], %to : !graph
  return %g2 : !graph
}

// Returns the nodes in the order reached, and their distances. The graph is only
// read, so the caller lends it.
func.func private @search(%graph: !graph, %source: i64) -> (!nodes, !distances) {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %noNodes = coll.new : !nodes
  %noDistances = coll.new : !distances
  %q0 = coll.insert %noNodes[end], %source : !nodes
  %d0 = coll.insert %noDistances[%source], %zero : !distances
  cf.br ^test(%first, %q0, %d0 : index, !nodes, !distances)

^test(%head: index, %queue: !nodes, %distances: !distances):
  %more = coll.has %queue[%head] : !nodes
  cf.cond_br %more, ^visit, ^done

^visit:
  %node = coll.read %queue[%head] : !nodes
  %here = coll.read %distances[%node] : !distances
  %there = arith.addi %here, %one : i64
  %after:2 = coll.fold %i, %neighbor in %graph[%node]
      iter_args(%q = %queue, %d = %distances) -> (!nodes, !distances) : !graph {
    %seen = coll.has %d[%neighbor] : !distances
    %next:2 = scf.if %seen -> (!nodes, !distances) {
      scf.yield %q, %d : !nodes, !distances
    } else {
      %q1 = coll.insert %q[end], %neighbor : !nodes
      %d1 = coll.insert %d[%neighbor], %there : !distances
      scf.yield %q1, %d1 : !nodes, !distances
    }
    coll.yield %next#0, %next#1 : !nodes, !distances
  }
  %nextHead = arith.addi %head, %step : index
  cf.br ^test(%nextHead, %after#0, %after#1 : index, !nodes, !distances)

^done:
  return %queue, %distances : !nodes, !distances
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %size = arith.constant 100003 : i64
  %empty = coll.new : !graph
  %graph = scf.for %n = %zero to %size step %one iter_args(%g0 = %empty) -> !graph : i64 {
    %g1 = func.call @link(%g0, %n, %two, %size) : (!graph, i64, i64, i64) -> !graph
    %g2 = func.call @link(%g1, %n, %three, %size) : (!graph, i64, i64, i64) -> !graph
    scf.yield %g2 : !graph
  }
  %order, %distances = func.call @search(%graph, %zero) : (!graph, i64) -> (!nodes, !distances)

  %end = coll.cursor.last %order : !nodes
  %last = coll.read %order[at %end] : !nodes
  %distance = coll.read %distances[%last] : !distances
  %reached = arith.addi %end, %one : i64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %reached, %distance)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
