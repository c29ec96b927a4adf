// RUN: mem-opt %s --coll-enumerate | FileCheck %s
// RUN: mem-opt %s --coll-enumerate --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!map = !coll.assoc<i64, i64>
!set = !coll.assoc<i64, none>
!ids = !coll.seq<i64>
func.func private @next() -> i64
func.func private @show(i64)

// Numbers go in and come out, and are compared as they are.
// CHECK-LABEL: func private @root(
// CHECK-SAME:    !coll.assoc<i32, i32, dense>, %{{.*}}: i32, %{{.*}}: !coll.ref<{{.*}}>) -> i32
// CHECK-NOT:     call
// CHECK:         arith.cmpi ne, {{.*}} : i32
// CHECK-NOT:     call
// CHECK:         return
func.func private @root(%parent: !map, %start: i64) -> i64 {
  %root = scf.while (%node = %start) : (i64) -> i64 {
    %up = coll.read %parent[%node] : !map
    %more = arith.cmpi ne, %up, %node : i64
    scf.condition(%more) %up : i64
  } do {
  ^bb0(%up: i64):
    scf.yield %up : i64
  }
  return %root : i64
}

// REMARK: numbered its keys; places that share the numbers: 3
// CHECK-LABEL: func @keys_and_values(
// CHECK-NEXT:    coll.ref.new local
// CHECK:         call @next
// CHECK-NEXT:    %[[NUMBER:.*]] = func.call @coll.numbering.add
// CHECK-NEXT:    coll.insert %{{.*}}[%[[NUMBER]]], %[[NUMBER]]
// CHECK-NEXT:    coll.insert %{{.*}}[end], %[[NUMBER]] : !coll.seq<i32>
// CHECK:         %[[ROOT:.*]] = func.call @root
// CHECK-NEXT:    %[[KEY:.*]] = func.call @coll.numbering.decode(%{{.*}}, %[[ROOT]])
// CHECK-NEXT:    call @show(%[[KEY]])
// CHECK-NEXT:    coll.has %{{.*}}[%[[ROOT]]]
func.func @keys_and_values(%from: index, %to: index, %step: index) -> i1 {
  %0 = coll.new : !map
  %none = coll.new : !ids
  %parent, %ids = scf.for %i = %from to %to step %step iter_args(%map = %0, %seq = %none) -> (!map, !ids) {
    %id = func.call @next() : () -> i64
    %1 = coll.insert %map[%id], %id : !map
    %2 = coll.insert %seq[end], %id : !ids
    scf.yield %1, %2 : !map, !ids
  }
  %false = arith.constant false
  %last = coll.fold %i, %id in %ids iter_args(%before = %false) -> (i1) : !ids {
    %root = func.call @root(%parent, %id) : (!map, i64) -> i64
    func.call @show(%root) : (i64) -> ()
    %known = coll.has %parent[%root] : !map
    coll.yield %known : i1
  }
  return %last : i1
}

// A key from outside is only looked up, and travels beside its number.
// REMARK: numbered its keys
// CHECK-LABEL: func @walk_from_any_key(
// CHECK:         call @next
// CHECK-NOT:     numbering.add
// CHECK:         scf.for {{.*}} -> (!llvm.struct<(i32, i64)>)
// CHECK:           call @coll.numbering.find
// CHECK-NOT:     numbering.add
// CHECK:         return
func.func @walk_from_any_key(%a: i64, %b: i64, %from: index, %to: index, %step: index) {
  %0 = coll.new : !map
  %map = coll.insert %0[%a], %b : !map
  scf.for %i = %from to %to step %step {
    %start = func.call @next() : () -> i64
    %end = scf.for %j = %from to %to step %step iter_args(%node = %start) -> i64 {
      %known = coll.has %map[%node] : !map
      %next = scf.if %known -> i64 {
        %up = coll.read %map[%node] : !map
        scf.yield %up : i64
      } else {
        scf.yield %node : i64
      }
      scf.yield %next : i64
    }
    func.call @show(%end) : (i64) -> ()
  }
  return
}

// The set may hold few keys of many, and its keys last for one round.
// REMARK: numbered its keys
// CHECK-LABEL: func @set_for_each_round(
// CHECK:         %[[KEPT:.*]] = call @coll.numbering.count
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      call @coll.numbering.forget{{.*}}, %[[KEPT]])
// CHECK:           coll.insert {{.*}} : !coll.assoc<i32, none, adaptive>
func.func @set_for_each_round(%from: index, %to: index, %step: index) {
  scf.for %round = %from to %to step %step {
    %id = func.call @next() : () -> i64
    %0 = coll.new : !set
    %seen = coll.insert %0[%id] : !set
    scf.for %i = %from to %to step %step {
      coll.fold %key in %seen : !set {
        %known = coll.has %seen[%key] : !set
        %bit = arith.extui %known : i1 to i64
        func.call @show(%bit) : (i64) -> ()
        coll.yield
      }
    }
  }
  return
}

// REMARK: unchanged, since keys come and go, so a numbering could grow without bound
// CHECK-LABEL: func @not_where_keys_come_and_go(
// CHECK-NOT:     call @coll.numbering
// CHECK:         func.func private @coll.numbering
func.func @not_where_keys_come_and_go(%from: index, %to: index, %step: index) {
  %0 = coll.new : !set
  %3 = scf.for %round = %from to %to step %step iter_args(%old = %0) -> !set {
    %id = func.call @next() : () -> i64
    %1 = coll.insert %old[%id] : !set
    %2 = coll.fold %key in %old iter_args(%left = %1) -> (!set) : !set {
      %less = coll.remove %left[%key] : !set
      coll.yield %less : !set
    }
    scf.yield %2 : !set
  }
  return
}

// The values are overwritten, so they stay keys, and then nothing is gained.
// REMARK: unchanged, since translating its keys would cost about as much as it saves
func.func @not_with_overwritten_values(%k: i64, %from: index, %to: index, %step: index) {
  %0 = coll.new : !map
  %2 = scf.for %round = %from to %to step %step iter_args(%old = %0) -> !map {
    %id = func.call @next() : () -> i64
    %1 = coll.insert %old[%k], %id : !map
    %end = scf.for %j = %from to %to step %step iter_args(%node = %k) -> i64 {
      %up = coll.read %1[%node] : !map
      scf.yield %up : i64
    }
    scf.yield %1 : !map
  }
  return
}

// REMARK: unchanged, since translating its keys would cost about as much as it saves
func.func @not_if_each_key_is_from_outside(%from: index, %to: index, %step: index) {
  %0 = coll.new : !set
  %2 = scf.for %round = %from to %to step %step iter_args(%old = %0) -> !set {
    %id = func.call @next() : () -> i64
    %1 = coll.insert %old[%id] : !set
    scf.yield %1 : !set
  }
  return
}

// REMARK: unchanged, since its implementation is given
func.func @not_if_ordered(%k: i64) {
  %0 = coll.new : !coll.assoc<i64, none, ordered>
  %1 = coll.insert %0[%k] : !coll.assoc<i64, none, ordered>
  return
}

// REMARK: unchanged, since its type is fixed by 'func.func'
func.func @not_if_public(%set: !set, %k: i64) -> i1 {
  %known = coll.has %set[%k] : !set
  return %known : i1
}

// REMARK: unchanged, since a 'musttail' call leaves no place to free a numbering
llvm.func @not_before_a_forced_tail_call(%k: i64) {
  %0 = coll.new : !map
  %map = coll.insert %0[%k], %k : !map
  llvm.br ^loop(%k : i64)
^loop(%node: i64):
  %up = coll.read %map[%node] : !map
  %again = llvm.icmp "ne" %up, %node : i64
  llvm.cond_br %again, ^loop(%up : i64), ^exit
^exit:
  llvm.call musttail @not_before_a_forced_tail_call(%k) : (i64) -> ()
  llvm.return
}
