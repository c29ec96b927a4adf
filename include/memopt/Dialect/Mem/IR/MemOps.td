//===- MemOps.td - The ops of the mem dialect --------------*- tablegen -*-===//
//
// An op keeps the attributes of the LLVM op that it stands for, under the same
// names, so that both conversions can copy them wholesale.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_DIALECT_MEM_IR_MEMOPS_TD
#define MEMOPT_DIALECT_MEM_IR_MEMOPS_TD

include "memopt/Dialect/Mem/IR/MemBase.td"
include "mlir/Dialect/LLVMIR/LLVMAttrDefs.td"
include "mlir/Dialect/LLVMIR/LLVMEnums.td"
include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Mem_Op<string mnemonic, list<Trait> traits = []>
    : Op<Mem_Dialect, mnemonic, traits>;

// Gives each token a name of its own. Upstream's parsers of `llvm.switch` and
// `llvm.indirectbr` reject an operand such as `%0#1`.
def Mem_NamesTokens : NativeOpTrait<"NamesTokens", [], [{
    void getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      nameTokens(setName);
    }
  }]> {
  let cppNamespace = "::memopt::mem::detail";
}

class Mem_TokenOp<string mnemonic, list<Trait> traits = []>
    : Mem_Op<mnemonic, traits # [Mem_TokenOpInterface, Mem_NamesTokens,
                                 OpAsmOpInterface]> {
  dag aliasAttrs = (ins OptionalAttr<LLVM_AccessGroupArrayAttr>:$access_groups,
                        OptionalAttr<LLVM_AliasScopeArrayAttr>:$alias_scopes,
                        OptionalAttr<LLVM_AliasScopeArrayAttr>:$noalias_scopes,
                        OptionalAttr<LLVM_TBAATagArrayAttr>:$tbaa);
  dag argAttrs = (ins OptionalAttr<DictArrayAttr>:$arg_attrs,
                      OptionalAttr<DictArrayAttr>:$res_attrs);
  string tokenFormat =
      " `` custom<Tokens>($tokens, type($tokens), type($next)) attr-dict ";
}

defvar Mem_RealEffects = MemoryEffects<[MemRead, MemWrite]>;

//===----------------------------------------------------------------------===//
// Entry and exits
//===----------------------------------------------------------------------===//

def Mem_EntryOp : Mem_Op<"entry", [MemoryEffects<[MemWrite]>,
    Mem_NamesTokens, OpAsmOpInterface]> {
  let summary = "Yields the state of each partition at the function's start";
  let description = [{
    Marks its function as encoded: every op there that touches memory must then
    take tokens. It stands once, in the entry block. The results are the states
    of partitions 0, 1, ... and then the I/O token.

    Within a `mem.wrap`, a region such as the body of an `scf.parallel` may start
    with an entry of its own, which lists the same partitions.

    The lists of objects are for people and for statistics, and no pass draws
    conclusions from them. A long list ends with counts.

    ```mlir
    %a, %b, %io = mem.entry [global "a", stack "f.0"], [escaped external "*"]
    ```
  }];
  let arguments = (ins TypedArrayAttrBase<
      TypedArrayAttrBase<Mem_ObjectAttr, "objects">,
      "the objects of each partition">:$partitions);
  let results = (outs Variadic<Mem_Token>:$tokens);
  let builders = [OpBuilder<(ins "::mlir::ArrayAttr":$partitions)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

class Mem_TerminatorOp<string mnemonic> : Mem_TokenOp<mnemonic, [Terminator,
    HasParent<"::mlir::LLVM::LLVMFuncOp">]> {
  let arguments = (ins Variadic<AnyType>:$inputs);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Mem_ReturnOp : Mem_TerminatorOp<"return"> {
  let summary = "Returns, and hands the final states to the caller";
  let description = [{
    Reads each partition that the function writes and that a caller can see.
    That is what keeps the stores to it alive.

    ```mlir
    mem.return %x reads(%a<0>, %b<1>) io(%io) : i32
    ```
  }];
}

def Mem_ExitOp : Mem_TokenOp<"exit", [Mem_RealEffects]> {
  let summary = "Hands the final states to whatever runs after a region";
  let description = [{
    Does the job of `mem.return` before any other terminator, which stays as it
    is. It lowers to nothing.

    ```mlir
    mem.exit reads(%a<0>)
    func.return %x : i32
    ```
  }];
  let arguments = (ins Variadic<Mem_StateType>:$tokens);
  let assemblyFormat = "`` custom<Reads>($tokens, type($tokens)) attr-dict";
}

def Mem_ResumeOp : Mem_TerminatorOp<"resume"> {
  let summary = "Goes on unwinding, and hands the final states to the caller";
  let description = [{
    `llvm.resume`, with the tokens of `mem.return`.

    ```mlir
    mem.resume %exception reads(%a<0>) io(%io) : !llvm.struct<(ptr, i32)>
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Plain accesses. They have no MLIR effects, but are not `Pure`: they may trap.
//===----------------------------------------------------------------------===//

def Mem_Loadable : AnyTypeOf<[LLVM_LoadableType,
    Type<CPred<"::mlir::BaseMemRefType::isValidElementType($_self)">>],
    "LLVM type with size, or element of a memref">;

def Mem_ElementOp : Mem_Op<"element", [Pure, AttrSizedOperandSegments]> {
  let summary = "Yields the address of a value in a memref";
  let description = [{
    The part of a load or store of any dialect that says where it goes. The
    `mem.load` or `mem.store` that uses the address does the rest, so each
    optimization is the same for pointers and for memrefs. No other op may use it.

    The access becomes an op called `op_name` again, with `op_properties`. Its
    operands are the stored value, `buffer`, `indices` and `others`, in this
    order. If they are not, `positions` lists where each of them goes.

    The position is the result of `map` on `indices`, if there is one. A vector
    spans the last dimensions, and with `unbounded` it may run past their ends.

    ```mlir
    %p = mem.element "memref.load" %m[%i] : memref<8xf32>, f32
    %x = mem.load %p reads(%a<0>) : f32
    ```
  }];
  let arguments = (ins AnyMemRef:$buffer, Variadic<Index>:$indices,
      Variadic<AnyType>:$others, TypeAttr:$value_type,
      OptionalAttr<AffineMapAttr>:$map, UnitAttr:$unbounded, StrAttr:$op_name,
      OptionalAttr<AnyAttr>:$op_properties,
      OptionalAttr<DenseI32ArrayAttr>:$positions);
  let results = (outs LLVM_PointerInAddressSpace<0>:$address);
  let assemblyFormat = [{
    custom<OriginalName>($op_name) $buffer `[` $indices `]`
    (`(` $others^ `:` type($others) `)`)?
    attr-dict `:` type($buffer) `,` $value_type
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The elements that it names. The use neither reads nor writes.
    ::memopt::BufferUse getUse();
  }];
}

def Mem_LoadOp : Mem_TokenOp<"load", [NoMemoryEffect]> {
  let summary = "Reads a value from the given states";
  let description = [{
    A load that is neither volatile nor atomic. It takes the token of each
    partition that `addr` may point into. Memory that nothing can write is in no
    partition, so a load from it takes none.

    ```mlir
    %x = mem.load %p reads(%a<0>) {alignment = 4} : i32
    ```
  }];
  let arguments = !con((ins LLVM_AnyPointer:$addr,
      Variadic<Mem_StateType>:$tokens, OptionalAttr<I64Attr>:$alignment,
      UnitAttr:$nontemporal, UnitAttr:$invariant, UnitAttr:$invariantGroup,
      OptionalAttr<LLVM_DereferenceableAttr>:$dereferenceable), aliasAttrs);
  let results = (outs Mem_Loadable:$res);
  let assemblyFormat = [{
    $addr `` custom<Reads>($tokens, type($tokens)) attr-dict `:` type($res)
    `` custom<Pointer>(type($addr))
  }];
  let hasCanonicalizeMethod = 1;
}

class Mem_WriterOp<string mnemonic, list<Trait> traits>
    : Mem_TokenOp<mnemonic, traits> {
  let results = (outs Variadic<Mem_StateType>:$next);
  let hasVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verify() {
      return detail::verifyWriter(*this);
    }
  }];
}

def Mem_StoreOp : Mem_WriterOp<"store", [NoMemoryEffect]> {
  let summary = "Yields states in which an address holds a value";
  let description = [{
    A store that is neither volatile nor atomic. It is dead if nothing uses its
    results.

    ```mlir
    %a1 = mem.store %v, %p writes(%a0<0>) : i32
    ```
  }];
  let arguments = !con((ins Mem_Loadable:$value, LLVM_AnyPointer:$addr,
      Variadic<Mem_StateType>:$tokens, OptionalAttr<I64Attr>:$alignment,
      UnitAttr:$nontemporal, UnitAttr:$invariantGroup), aliasAttrs);
  let assemblyFormat = "$value `,` $addr" # tokenFormat #
      "`:` type($value) `` custom<Pointer>(type($addr))";
  let hasCanonicalizer = 1;
}

class Mem_CopyOp<string mnemonic> : Mem_WriterOp<mnemonic, [NoMemoryEffect]> {
  let arguments = !con((ins LLVM_AnyPointer:$dst, LLVM_AnyPointer:$src,
      AnySignlessInteger:$len, Variadic<Mem_StateType>:$tokens),
      aliasAttrs, argAttrs);
  let assemblyFormat = "$dst `,` $src `,` $len" # tokenFormat #
      "`:` type($len) `` custom<Pointers>(type($dst), type($src))";
  let hasCanonicalizer = 1;
}

def Mem_MemcpyOp : Mem_CopyOp<"memcpy"> {
  let summary = "Copies bytes between ranges that are equal or disjoint";
  let description = [{
    A partition that holds both the source and the target is only listed under
    `writes`.

    ```mlir
    %b1 = mem.memcpy %to, %from, %n reads(%a<0>) writes(%b0<1>) : i64
    ```
  }];
}

def Mem_MemmoveOp : Mem_CopyOp<"memmove"> {
  let summary = "Copies bytes between ranges that may overlap";
  let description = [{
    ```mlir
    %a1 = mem.memmove %to, %from, %n writes(%a0<0>) : i64
    ```
  }];
}

def Mem_MemsetOp : Mem_WriterOp<"memset", [NoMemoryEffect]> {
  let summary = "Fills a range with one byte";
  let description = [{
    ```mlir
    %a1 = mem.memset %to, %byte, %n writes(%a0<0>) : i64
    ```
  }];
  let arguments = !con((ins LLVM_AnyPointer:$dst, I8:$val,
      AnySignlessInteger:$len, Variadic<Mem_StateType>:$tokens),
      aliasAttrs, argAttrs);
  let assemblyFormat = "$dst `,` $val `,` $len" # tokenFormat #
      "`:` type($len) `` custom<Pointer>(type($dst))";
  let hasCanonicalizer = 1;
}

//===----------------------------------------------------------------------===//
// The stack
//===----------------------------------------------------------------------===//

def Mem_AllocaOp : Mem_WriterOp<"alloca", []> {
  let summary = "Allocates on the stack";
  let description = [{
    It joins the earlier state of its partition instead of starting a new one,
    since one site stands for many live objects.

    ```mlir
    %p, %a1 = mem.alloca %one x f64 writes(%a0<0>) : i32
    ```
  }];
  let arguments = (ins AnySignlessInteger:$arraySize,
      Variadic<Mem_StateType>:$tokens, TypeAttr:$elem_type,
      OptionalAttr<I64Attr>:$alignment, UnitAttr:$inalloca);
  let results = (outs
      Res<LLVM_AnyPointer, "", [MemAlloc<AutomaticAllocationScopeResource>]>:$res,
      Variadic<Mem_StateType>:$next);
  let assemblyFormat = "$arraySize `x` $elem_type" # tokenFormat #
      "`:` type($arraySize) `` custom<Pointer>(type($res))";
}

class Mem_LifetimeOp<string mnemonic>
    : Mem_WriterOp<mnemonic, [MemoryEffects<[MemWrite]>]> {
  let arguments = (ins LLVM_AnyPointer:$ptr, Variadic<Mem_StateType>:$tokens);
  let assemblyFormat = "$ptr" # tokenFormat # "`` custom<Pointer>(type($ptr))";
}

def Mem_LifetimeStartOp : Mem_LifetimeOp<"lifetime_start"> {
  let summary = "Starts the lifetime of a stack slot, with undefined contents";
  let description = [{
    ```mlir
    %a1 = mem.lifetime_start %slot writes(%a0<0>)
    ```
  }];
}

def Mem_LifetimeEndOp : Mem_LifetimeOp<"lifetime_end"> {
  let summary = "Ends the lifetime of a stack slot";
  let description = [{
    ```mlir
    %a1 = mem.lifetime_end %slot writes(%a0<0>)
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Calls. None has `CallOpInterface`, and the dialect has no inliner interface:
// partitions are numbered per function, so bodies must not mix.
//===----------------------------------------------------------------------===//

class Mem_CallLikeOp<string mnemonic, list<Trait> traits>
    : Mem_TokenOp<mnemonic,
                  traits # [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = !con((ins Variadic<AnyType>:$inputs,
      OptionalAttr<FlatSymbolRefAttr>:$callee,
      OptionalAttr<DenseI32ArrayAttr>:$write_only,
      OptionalAttr<TypeAttrOf<LLVM_FunctionType>>:$var_callee_type,
      OptionalAttr<CConv>:$CConv, OptionalAttr<TailCallKind>:$TailCallKind,
      OptionalAttr<DenseI32ArrayAttr>:$op_bundle_sizes,
      OptionalAttr<ArrayAttr>:$op_bundle_tags), argAttrs);
  let results = (outs Variadic<AnyType>:$outputs);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return detail::parseCall(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      detail::printCall(printer, *this, getCalleeAttr());
    }
    ::llvm::LogicalResult
    $cppClass::verifySymbolUses(::mlir::SymbolTableCollection &symbols) {
      return detail::verifyCallee(*this, getCalleeAttr(), symbols);
    }
  }];
}

def Mem_CallOp : Mem_CallLikeOp<"call",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Calls a function";
  let description = [{
    An indirect call names no symbol, and takes the callee as its first operand.
    The operands of any bundles follow the arguments.

    The callee may also read what it writes, except for the partitions in
    `write_only`. A call that may unwind, `longjmp` or end the process also reads
    what `mem.return` does.

    A call without the I/O token is proved to return, and to allocate nothing.
    It has no MLIR effects, so it can be merged and erased like a load.

    ```mlir
    %r, %b1, %io1 = mem.call @g(%q) reads(%a<0>) writes(%b0<1>) io(%io0)
        : (!llvm.ptr) -> i32
    ```
  }];
}

def Mem_InvokeOp : Mem_CallLikeOp<"invoke", [Mem_RealEffects]> {
  let summary = "Calls a function that may unwind into this one";
  let description = [{
    The call of an `llvm.invoke`. The edges are those of the `mem.invoke_br`
    that must follow it at once. The tokens that it produces hold on both edges,
    and its value on the normal one only.

    ```mlir
    %a1, %io1 = mem.invoke @g() writes(%a0<0>) io(%io0) : () -> ()
    mem.invoke_br ^normal, ^pad(%a1 : !mem.state<0>)
    ```
  }];
}

def Mem_AllocOp : Mem_CallLikeOp<"alloc", [MemoryEffects<[MemAlloc, MemWrite]>]> {
  let summary = "Allocates on the heap";
  let description = [{
    A call of `malloc`, `calloc` or `aligned_alloc`. It writes the partition of
    the new object, and that of `errno`.

    ```mlir
    %p, %a1 = mem.alloc @malloc(%n) writes(%a0<0>) : (i64) -> !llvm.ptr
    ```
  }];
}

def Mem_FreeOp : Mem_CallLikeOp<"free", [MemoryEffects<[MemFree, MemWrite]>]> {
  let summary = "Frees what was allocated on the heap";
  let description = [{
    ```mlir
    %a1 = mem.free @free(%p) writes(%a0<0>) : (!llvm.ptr) -> ()
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Everything else
//===----------------------------------------------------------------------===//

def Mem_OpaqueOp : Mem_TokenOp<"opaque", [Mem_RealEffects]> {
  let summary = "Threads tokens round any other op";
  let description = [{
    Stands for the op called `op_name`, whose properties are `op_properties`:
    a volatile or atomic access, inline assembly, an op on varargs, an unknown
    intrinsic. It does not hold that op in a region, where stock passes could
    erase it on the strength of its declared effects.

    ```mlir
    %x, %a1, %io1 = mem.opaque "llvm.load"(%p) writes(%a0<0>) io(%io0)
        <{volatile_}> : (!llvm.ptr) -> i32
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$inputs, StrAttr:$op_name,
                       OptionalAttr<AnyAttr>:$op_properties);
  let results = (outs Variadic<AnyType>:$outputs);
  let hasCustomAssemblyFormat = 1;
}

def Mem_WrapOp : Mem_TokenOp<"wrap", [Mem_RealEffects, SingleBlock,
                                      NoRegionArguments]> {
  let summary = "Threads tokens round an op of another dialect";
  let description = [{
    Holds one op as it is: a call, an allocation, an op on whole buffers, or one
    whose regions cannot carry tokens. From outside, that op and all in its
    regions are one reader and writer. As on `mem.call`, the attribute `write_only`
    lists the partitions that it writes without reading them.

    ```mlir
    %m, %a1 = mem.wrap writes(%a0<0>) -> memref<8xf32> {
      %new = memref.alloc() : memref<8xf32>
      mem.yield %new : memref<8xf32>
    }
    ```
  }];
  let arguments = (ins Variadic<Mem_Token>:$tokens);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The op that it holds. That is the `mem.yield` if a stock pass has erased
    /// the op, or the last of several that it has made of it.
    ::mlir::Operation *getWrapped();
    /// The model of that op. It is unknown if there are several.
    ::memopt::MemoryModel getModel();
  }];
}

def Mem_YieldOp : Mem_Op<"yield", [Pure, Terminator, HasParent<"WrapOp">]> {
  let summary = "Gives a `mem.wrap` its results";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Mem_SpinOp : Mem_TokenOp<"spin", [Mem_RealEffects]> {
  let summary = "Keeps a loop that may never end";
  let description = [{
    Stands in each loop that LLVM's `mustprogress` does not cover, because a loop
    that only carries tokens is dead to stock passes. It lowers to nothing.

    ```mlir
    %io1 = mem.spin %io0
    ```
  }];
  let arguments = (ins Mem_IOType:$io);
  let results = (outs Mem_IOType:$next);
  let assemblyFormat = "$io attr-dict";
}

//===----------------------------------------------------------------------===//
// Branches. `llvm.switch` and `llvm.indirectbr` carry tokens as they are.
//===----------------------------------------------------------------------===//

class Mem_BranchOp<string mnemonic, list<Trait> traits = []>
    : Mem_Op<mnemonic, traits # [Terminator, Pure,
                                 DeclareOpInterfaceMethods<BranchOpInterface>]>;

def Mem_BrOp : Mem_BranchOp<"br"> {
  let summary = "An `llvm.br` that can carry tokens";
  let description = [{
    ```mlir
    mem.br ^next(%a : !mem.state<0>)
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$destOperands,
                       OptionalAttr<LoopAnnotationAttr>:$loop_annotation);
  let successors = (successor AnySuccessor:$dest);
  let assemblyFormat = [{
    $dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict
  }];
}

def Mem_CondBrOp : Mem_BranchOp<"cond_br", [AttrSizedOperandSegments]> {
  let summary = "An `llvm.cond_br` that can carry tokens";
  let description = [{
    ```mlir
    mem.cond_br %c, ^loop(%a : !mem.state<0>), ^exit
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<AnyType>:$trueDestOperands,
      Variadic<AnyType>:$falseDestOperands,
      OptionalAttr<DenseI32ArrayAttr>:$branch_weights,
      OptionalAttr<LoopAnnotationAttr>:$loop_annotation);
  let successors = (successor AnySuccessor:$trueDest, AnySuccessor:$falseDest);
  let assemblyFormat = [{
    $condition `,`
    $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
    $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)?
    attr-dict
  }];
}

def Mem_InvokeBrOp : Mem_BranchOp<"invoke_br", [AttrSizedOperandSegments]> {
  let summary = "Branches on whether the `mem.invoke` before it unwound";
  let description = [{
    ```mlir
    mem.invoke_br ^normal, ^pad(%a1 : !mem.state<0>)
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$normalDestOperands,
                       Variadic<AnyType>:$unwindDestOperands);
  let successors = (successor AnySuccessor:$normalDest, AnySuccessor:$unwindDest);
  let assemblyFormat = [{
    $normalDest (`(` $normalDestOperands^ `:` type($normalDestOperands) `)`)? `,`
    $unwindDest (`(` $unwindDestOperands^ `:` type($unwindDestOperands) `)`)?
    attr-dict
  }];
  let hasVerifier = 1;
}

#endif // MEMOPT_DIALECT_MEM_IR_MEMOPS_TD
