// RUN: mem-opt %s --convert-llvm-to-mem --mem-forward-loads | FileCheck %s

#domain = #llvm.alias_scope_domain<id = "domain">
#scope = #llvm.alias_scope<id = "scope", domain = #domain>

// CHECK-LABEL: func @past_other_scope(
// CHECK-NOT:     mem.load
// CHECK:         mem.return %arg2
llvm.func @past_other_scope(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32, %w: i32) -> i32 {
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.store %w, %q {noalias_scopes = [#scope]} : i32, !llvm.ptr
  %x = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i32
  llvm.return %x : i32
}

// The store of one iteration is outside the scope of the next.
// CHECK-LABEL: func @not_scope_declared_anew(
// CHECK:         mem.load
llvm.func @not_scope_declared_anew(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32, %c: i1) -> i32 {
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.br ^loop
^loop:
  llvm.intr.experimental.noalias.scope.decl #scope
  %x = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i32
  llvm.store %x, %q {noalias_scopes = [#scope]} : i32, !llvm.ptr
  llvm.cond_br %c, ^loop, ^exit
^exit:
  llvm.return %x : i32
}

// With no data layout, the second field may lie at 4 or at 8.
// CHECK-LABEL: func @not_unknown_padding(
// CHECK:         mem.load
llvm.func @not_unknown_padding(%p: !llvm.ptr, %v: i64) -> i64 {
  %field = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i64)>
  %bytes = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %v, %field : i64, !llvm.ptr
  %x = llvm.load %bytes : !llvm.ptr -> i64
  llvm.return %x : i64
}

// CHECK-LABEL: func @not_part_with_unknown_byte_order(
// CHECK:         mem.load
llvm.func @not_part_with_unknown_byte_order(%p: !llvm.ptr, %v: i64) -> i8 {
  llvm.store %v, %p : i64, !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i8
  llvm.return %x : i8
}

// CHECK-LABEL: func @not_padding_bits(
// CHECK:         mem.load
llvm.func @not_padding_bits(%p: !llvm.ptr, %v: i1) -> i8 {
  llvm.store %v, %p : i1, !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i8
  llvm.return %x : i8
}

// CHECK-LABEL: func @not_index_that_may_wrap(
// CHECK:         mem.load
llvm.func @not_index_that_may_wrap(%p: !llvm.ptr, %i: i8, %v: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %next = llvm.add %i, %one : i8
  %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i8) -> !llvm.ptr, i32
  %after = llvm.getelementptr %at[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %wrapped = llvm.getelementptr %p[%next] : (!llvm.ptr, i8) -> !llvm.ptr, i32
  llvm.store %v, %after : i32, !llvm.ptr
  %x = llvm.load %wrapped : !llvm.ptr -> i32
  llvm.return %x : i32
}

// CHECK-LABEL: func @fresh_slot(
// CHECK:         %[[UNDEF:.+]] = llvm.mlir.undef
// CHECK:         mem.return %[[UNDEF]]
llvm.func @fresh_slot(%n: i32) -> i32 {
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %x = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %x : i32
}

// CHECK-LABEL: func @not_after_lifetime(
// CHECK:         mem.load
llvm.func @not_after_lifetime(%n: i32) -> i32 {
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.store %n, %slot : i32, !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  %x = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %x : i32
}

// CHECK-LABEL: func @irreducible_and_unreachable(
// CHECK-NOT:     mem.load
// CHECK:         mem.return %{{[0-9]+}}
llvm.func @irreducible_and_unreachable(%p: !llvm.ptr, %v: i32, %c: i1) -> i32 {
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.cond_br %c, ^first, ^second
^first:
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.add %x, %x : i32
  llvm.store %y, %p : i32, !llvm.ptr
  llvm.br ^second
^second:
  llvm.cond_br %c, ^first, ^exit
^unreachable:
  llvm.br ^second
^exit:
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}

// The load asks for the state before the store, wherever it stands.
// CHECK-LABEL: func @not_against_the_tokens(
// CHECK:         mem.load
llvm.func @not_against_the_tokens(%p: !llvm.ptr, %v: i32) -> i32 {
  %a0, %io = mem.entry []
  %a1 = mem.store %v, %p writes(%a0<0>) : i32
  %x = mem.load %p reads(%a0<0>) : i32
  mem.return %x reads(%a1<0>) io(%io) : i32
}

// CHECK-LABEL: func @only_common_facts_stay(
// CHECK:         mem.load %arg0 reads(%{{.+}}) {memopt.value_facts = "odd"}
// CHECK:         mem.load %arg1 reads(%{{.+}}) : i32
// CHECK-NOT:     mem.load
llvm.func @only_common_facts_stay(%p: !llvm.ptr, %q: !llvm.ptr) {
  %p1 = llvm.load %p {memopt.value_facts = "odd"} : !llvm.ptr -> i32
  %p2 = llvm.load %p {memopt.value_facts = "odd"} : !llvm.ptr -> i32
  %q1 = llvm.load %q {memopt.value_facts = "odd"} : !llvm.ptr -> i32
  %q2 = llvm.load %q {memopt.value_facts = "odd"} : !llvm.ptr -> i32
  %q3 = llvm.load %q : !llvm.ptr -> i32
  llvm.return
}

// CHECK-LABEL: func @constant_at_the_width_of_its_type(
// CHECK:         %[[FILLED:.+]] = llvm.mlir.constant(16843009 : i32)
// CHECK:         mem.return %[[FILLED]]
llvm.func @constant_at_the_width_of_its_type(%p: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : index) : i8
  %four = llvm.mlir.constant(4 : index) : i64
  "llvm.intr.memset"(%p, %one, %four) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}

// The index is 255, not -1.
// CHECK-LABEL: func @not_constant_of_another_type(
// CHECK:         mem.load
llvm.func @not_constant_of_another_type(%p: !llvm.ptr, %v: i8) -> i8 {
  %index = llvm.mlir.constant(255 : ui8) : i64
  %after = llvm.getelementptr %p[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %before = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %v, %after : i8, !llvm.ptr
  %x = llvm.load %before : !llvm.ptr -> i8
  llvm.return %x : i8
}
