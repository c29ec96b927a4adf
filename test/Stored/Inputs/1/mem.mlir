// Every op, type and attribute of `mem`. It prints "41 2 9" and "caught".

llvm.mlir.global private constant @format("%d %d %d\0A\00")
llvm.mlir.global private constant @caught("caught\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @throwIfZero(i64)
llvm.func @__cxa_begin_catch(!llvm.ptr) -> !llvm.ptr
llvm.func @__cxa_end_catch()
llvm.func @__gxx_personality_v0(...) -> i32

#root = #llvm.tbaa_root<id = "root">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#progress = #llvm.loop_annotation<mustProgress = true>

llvm.func @accesses() {
  %a0, %b0, %c0, %io0 = mem.entry [stack "slot"], [heap "block"],
      [global "g", escaped import "stdout", function "f", escaped external "*"]
  %one = llvm.mlir.constant(1 : i32) : i32
  %nine = llvm.mlir.constant(9 : i32) : i32
  %value = llvm.mlir.constant(41 : i32) : i32
  %byte = llvm.mlir.constant(2 : i8) : i8
  %four = llvm.mlir.constant(4 : i64) : i64
  %size = llvm.mlir.constant(12 : i64) : i64
  %slot, %a1 = mem.alloca %one x i32 writes(%a0<0>) {alignment = 4} : i32
  %a2 = mem.lifetime_start %slot writes(%a1<0>)
  %a3 = mem.store %value, %slot writes(%a2<0>) {alignment = 4, tbaa = [#tag]} : i32
  %block, %b1 = mem.alloc @malloc(%size) writes(%b0<1>) : (i64) -> !llvm.ptr
  %b2 = mem.memset %block, %byte, %size writes(%b1<1>) : i64
  %b3 = mem.memcpy %block, %slot, %four reads(%a3<0>) writes(%b2<1>) : i64
  %a4 = mem.lifetime_end %slot writes(%a3<0>)
  %second = llvm.getelementptr %block[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %third = llvm.getelementptr %block[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %b4 = mem.memmove %second, %block, %four writes(%b3<1>) : i64
  %x = mem.load %second reads(%b4<1>) {nontemporal} : i32
  %small, %b5, %io1 = mem.opaque "llvm.load"(%third) writes(%b4<1>) io(%io0) <{volatile_}> : (!llvm.ptr) -> i8
  %y = llvm.zext %small : i8 to i32
  %b6 = mem.free @free(%block) writes(%b5<1>) : (!llvm.ptr) -> ()
  mem.br ^loop(%one, %io1 : i32, !mem.io)
^loop(%i: i32, %io2: !mem.io):
  %io3 = mem.spin %io2
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "slt" %next, %nine : i32
  mem.cond_br %more, ^loop(%next, %io3 : i32, !mem.io), ^exit(%c0 : !mem.state<2>)
      {branch_weights = array<i32: 8, 1>, loop_annotation = #progress}
^exit(%c1: !mem.state<2>):
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %r, %c2, %io4 = mem.call @printf(%format, %x, %y, %next) writes(%c1<2>) io(%io3)
      {var_callee_type = !llvm.func<i32 (ptr, ...)>} : (!llvm.ptr, i32, i32, i32) -> i32
  mem.return reads(%c2<2>) io(%io4)
}

llvm.func @passOn() attributes {personality = @__gxx_personality_v0} {
  %a0, %io0 = mem.entry [escaped external "*"]
  %zero = llvm.mlir.constant(0 : i64) : i64
  %a1, %io1 = mem.invoke @throwIfZero(%zero) writes(%a0<0>) io(%io0) : (i64) -> ()
  mem.invoke_br ^done(%io1 : !mem.io), ^pad
^done(%io2: !mem.io):
  mem.return reads(%a1<0>) io(%io2)
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  mem.resume %e reads(%a1<0>) io(%io1) : !llvm.struct<(ptr, i32)>
}

llvm.func @main() -> i32 attributes {personality = @__gxx_personality_v0} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %any = llvm.mlir.zero : !llvm.ptr
  llvm.call @accesses() : () -> ()
  llvm.invoke @passOn() to ^done unwind ^pad : () -> ()
^done:
  llvm.return %zero : i32
^pad:
  %e = llvm.landingpad (catch %any : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  %object = llvm.extractvalue %e[0] : !llvm.struct<(ptr, i32)>
  %0 = llvm.call @__cxa_begin_catch(%object) : (!llvm.ptr) -> !llvm.ptr
  llvm.call @__cxa_end_catch() : () -> ()
  %text = llvm.mlir.addressof @caught : !llvm.ptr
  %1 = llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return %zero : i32
}
