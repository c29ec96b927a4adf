llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @b(0 : i32) : i32

llvm.func @f(%c: i1, %v: i32) -> i32 {
  %a0, %b0, %io = mem.entry [global "a"], [global "b"]
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %a1 = mem.store %v, %a writes(%a0<0>) : i32
  %b1 = mem.store %v, %b writes(%b0<1>) : i32
  llvm.cond_br %c, ^left, ^right
^left:
  %a2 = mem.store %v, %a writes(%a1<0>) : i32
  %x = mem.load %a reads(%a2<0>) : i32
  mem.br ^join(%x, %a2 : i32, !mem.state<0>)
^right:
  %seven = llvm.mlir.constant(7 : i32) : i32
  %a3 = mem.store %seven, %a writes(%a1<0>) : i32
  mem.br ^join(%seven, %a3 : i32, !mem.state<0>)
^join(%y: i32, %a4: !mem.state<0>):
  mem.return %y reads(%a4<0>, %b1<1>) io(%io) : i32
}
