// RUN: mem-opt %s --split-input-file --verify-diagnostics

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-note @below {{encoded by this 'mem.entry'}}
  %a, %io = mem.entry []
  // expected-error @below {{'llvm.load' op needs tokens in an encoded function}}
  %x = llvm.load %p : !llvm.ptr -> i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %a, %io = mem.entry []
  %b = ub.poison : !mem.state<1>
  // expected-error @below {{uses partition 1, which 'mem.entry' does not list}}
  %x = mem.load %p reads(%b<1>) : i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-note @below {{encoded by}}
  %a, %io = mem.entry []
  // expected-error @below {{'llvm.inline_asm' op needs tokens}}
  llvm.inline_asm "", "~{memory}" : () -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-note @below {{encoded by}}
  %a, %io = mem.entry []
  // expected-error @below {{'llvm.return' op needs tokens}}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @below {{must be in a function that has a 'mem.entry'}}
  %x = mem.load %p : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must stand once in a function, in its entry block}}
  %again = mem.entry
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @below {{must yield the state of each of its 1 partitions in order}}
  %a, %io = "mem.entry"() <{partitions = [[]]}> : () -> (!mem.state<1>, !mem.io)
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @below {{unknown kind of object 'cloud'}}
  %a, %io = mem.entry [cloud "a"]
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{partition 63 is above the limit of 62}}
  %x = mem.load %p reads(%a<63>) : i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{takes two tokens of type '!mem.state<0>'}}
  %x = mem.load %p reads(%a<0>, %a<0>) : i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must write at least one state}}
  mem.store %v, %p : i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %b, %io = mem.entry [], []
  // expected-error @below {{must write every state that it takes}}
  %b1 = mem.store %v, %p reads(%a<0>) writes(%b<1>) : i32
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{produces the tokens ('!mem.state<1>'), but its last operands differ}}
  %b = "mem.store"(%v, %p, %a) : (i32, !llvm.ptr, !mem.state<0>) -> !mem.state<1>
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must list its tokens after its other values}}
  "mem.call"(%a, %p) : (!mem.state<0>, !llvm.ptr) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must consume the I/O token}}
  "mem.call"(%p, %io) : (!llvm.ptr, !mem.io) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) -> i32 {
  %a, %io = mem.entry []
  // expected-error @below {{returns (), but the function returns ('i32')}}
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{writes no state}}
  mem.return writes(%a<0>)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must take one exception value}}
  mem.resume io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{calls @missing, which is no 'llvm.func'}}
  mem.call @missing() : () -> ()
  mem.return io(%io)
}

// -----

// expected-note @below {{declared here}}
llvm.func @g(i64)
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{does not match its callee's type}}
  mem.call @g(%v) : (i32) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must name a callee, or take a pointer to one first}}
  mem.call (%v) : (i32) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must have at most one result beside its tokens}}
  %x:2 = mem.call (%p) : (!llvm.ptr) -> (i32, i32)
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{has fewer operands than its bundles need}}
  mem.call (%p) {op_bundle_sizes = array<i32: 2>} : (!llvm.ptr) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{attribute 'CConv' failed to satisfy constraint}}
  mem.call (%p) {CConv = 1} : (!llvm.ptr) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must be followed at once by 'mem.invoke_br'}}
  mem.invoke (%p) : (!llvm.ptr) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must follow a 'mem.invoke' at once}}
  mem.invoke_br ^next, ^next
^next:
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must name an allocator, take a size and yield a pointer}}
  %a1 = mem.alloc @f(%v) writes(%a<0>) : (i32) -> ()
  mem.return io(%io)
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-error @below {{must name a function, take a pointer and yield no value}}
  %a1 = mem.free @f(%v) writes(%a<0>) : (i32) -> ()
  mem.return io(%io)
}
