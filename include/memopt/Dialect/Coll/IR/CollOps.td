//===- CollOps.td - The ops of the coll dialect ------------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_COLLOPS_TD
#define MEMOPT_DIALECT_COLL_IR_COLLOPS_TD

include "memopt/Dialect/Coll/IR/CollInterfaces.td"
include "memopt/Dialect/Coll/IR/CollTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Coll_Aggregate
    : AnyTypeOf<[Coll_SeqType, Coll_AssocType, Coll_TupleType, Coll_ArrayType],
                "seq, assoc, tuple or array">;

def Coll_UpdatesBase : NativeOpTrait<"UpdatesBase"> {
  let cppNamespace = "::memopt::coll";
}

// An op that makes a collection allocates its result. So it goes when unused,
// but CSE does not merge two of them, which would cost a copy to part again.
defvar Coll_Allocates = DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;

class Coll_Op<string mnemonic, list<Trait> traits = []>
    : Op<Coll_Dialect, mnemonic, traits>;

// The syntax, the builder and the type rules of these ops all follow from one
// description, which names what the path must lead to (a `Target`), the
// operands after the path (`Extra`s) and the results (`Role`s).
// None is `Pure`: hoisting it above a guard could make a correct program stop.
class Coll_PathOp<string mnemonic, string target, string extras, string roles,
                  list<Trait> traits>
    : Coll_Op<mnemonic, traits # [PathOpInterface]> {
  dag pathArguments = (ins Coll_Aggregate:$base, Variadic<AnyType>:$indices,
                           DenseI64ArrayAttr:$steps);
  let arguments = pathArguments;
  let builders = [OpBuilder<(ins "::mlir::Value":$base, "PathRef":$path,
      CArg<"::llvm::ArrayRef<::mlir::Value>", "{}">:$extras), [{
    detail::buildPathOp($_state, getSignature(), base, path, extras);
  }]>];
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static const detail::PathSignature &getSignature();
  }];
  let extraClassDefinition = [{
    const detail::PathSignature &$cppClass::getSignature() {
      using namespace detail;
      static const PathSignature signature{Target::}] # target # ", {" # extras
        # "}, {" # roles # [{}};
      return signature;
    }
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return detail::parsePathOp(parser, state, getSignature());
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      detail::printPathOp(printer, *this, getSignature());
    }
    ::llvm::LogicalResult $cppClass::verify() {
      return detail::verifyPathOp(*this, getSignature());
    }
  }] # !if(!empty(!filter(trait, traits, !eq(trait, Coll_Allocates))), "", [{
    void $cppClass::getEffects(::llvm::SmallVectorImpl<
        ::mlir::MemoryEffects::EffectInstance> &effects) {
      detail::allocateResults(*this, effects);
    }
  }]);
}

class Coll_QueryOp<string mnemonic, string target, string extras, string roles>
    : Coll_PathOp<mnemonic, target, extras, roles, [NoMemoryEffect]>;

class Coll_ChangeOp<string mnemonic, string target, string extras,
                    list<Trait> traits = [], string roles = "Role::Base">
    : Coll_PathOp<mnemonic, target, extras, roles,
                  traits # [Coll_UpdatesBase, Coll_Allocates]> {
  let results = (outs Coll_Aggregate:$result);
}

defvar Coll_Value = "{\",\", Role::Part}";
defvar Coll_Cursor = "{\",\", Role::Cursor}";
defvar Coll_Range =
    "{\"from\", Role::Position, true}, {\"to\", Role::Position, true}";

//===----------------------------------------------------------------------===//
// Making collections
//===----------------------------------------------------------------------===//

def Coll_NewOp : Coll_Op<"new", [Coll_Allocates]> {
  let summary = "Yields an empty collection, or one of zeros";
  let description = [{
    Without sizes the result is the zero of its type: an empty seq or assoc, or
    a tuple or array of zeros. Each size gives the length of one more level of
    nested seqs. Sizes are unsigned.

    ```mlir
    %map = coll.new : !coll.assoc<i64, f32>
    %grid = coll.new(%rows, %columns) : !coll.seq<!coll.seq<f32>>
    ```
  }];
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs Coll_Aggregate:$result);
  let assemblyFormat = "(`(` $sizes^ `)`)? attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Coll_CopyOp : Coll_PathOp<"copy", "Aggregate", Coll_Range, "Role::Part",
                              [AttrSizedOperandSegments, Coll_Allocates]> {
  let summary = "Yields a collection, or a range of a seq, in its own storage";
  let description = [{
    A range holds the positions from `from` (default 0) up to, but without, `to`
    (default: the size). It is a fault unless `from <= to <= size`.

    ```mlir
    %tail = coll.copy %seq from %i : !coll.seq<i32>
    ```
  }];
  let arguments = !con(pathArguments,
                       (ins Optional<Index>:$from, Optional<Index>:$to));
  let results = (outs Coll_Aggregate:$result);
}

def Coll_KeysOp : Coll_PathOp<"keys", "Assoc", "", "Role::Keys",
                              [Coll_Allocates]> {
  let summary = "Yields the keys of an assoc, in the order of a fold";
  let description = [{
    ```mlir
    %keys = coll.keys %map : !coll.assoc<i64, f32>   // a !coll.seq<i64>
    ```
  }];
  let results = (outs Coll_SeqType:$result);
}

def Coll_DeleteOp : Coll_Op<"delete", [Pure]> {
  let summary = "Hints that a collection is no longer needed";
  let description = [{
    It changes nothing: each collection is freed after its last use, and a use
    after `delete` is valid.
  }];
  let arguments = (ins Coll_Aggregate:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

def Coll_ReadOp : Coll_QueryOp<"read", "PlainElement", "", "Role::Part"> {
  let summary = "Yields a scalar, ref, tuple or array inside a value";
  let description = [{
    A bad position or an absent key is a fault.

    ```mlir
    %x = coll.read %rows[%key, 1] : !coll.assoc<i64, !coll.tuple<i32, f32>>
    ```
  }];
  let results = (outs AnyType:$result);
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
}

def Coll_GetOp : Coll_QueryOp<"get", "NestedCollection", "", "Role::Part"> {
  let summary = "Yields a seq or assoc inside a value";
  let description = [{
    The result is a value like any other. It shares its parent's storage for as
    long as neither changes.

    ```mlir
    %row = coll.get %grid[%i] : !coll.seq<!coll.seq<f32>>
    ```
  }];
  let results = (outs Coll_Aggregate:$result);
}

def Coll_SizeOp : Coll_QueryOp<"size", "Container", "", "Role::Position"> {
  let summary = "Yields the number of elements of a seq, assoc or array";
  let description = [{
    ```mlir
    %columns = coll.size %grid[%i] : !coll.seq<!coll.seq<f32>>
    ```
  }];
  let results = (outs Index:$result);
  let hasCanonicalizeMethod = 1;
}

def Coll_HasOp : Coll_QueryOp<"has", "Slot", "", "Role::Flag"> {
  let summary = "Tests whether a key, position or cursor names an element";
  let description = [{
    Only the last step is tested. The steps before it must exist.

    ```mlir
    %known = coll.has %set[%key] : !coll.assoc<i64, none>
    ```
  }];
  let results = (outs I1:$result);
  let hasFolder = 1;
}

//===----------------------------------------------------------------------===//
// Updates
//===----------------------------------------------------------------------===//

def Coll_WriteOp : Coll_ChangeOp<"write", "Element", Coll_Value> {
  let summary = "Yields a value in which one element is replaced";
  let description = [{
    The element must exist: a bad position or an absent key is a fault.

    ```mlir
    %next = coll.write %prev[%i], %x : !coll.seq<i32>
    ```
  }];
  let arguments = !con(pathArguments, (ins AnyType:$value));
  let hasCanonicalizeMethod = 1;
}

def Coll_InsertOp : Coll_ChangeOp<"insert", "NewEntry",
    "{\",\", Role::Part, true}", [AttrSizedOperandSegments]> {
  let summary = "Yields a collection with one more position or key";
  let description = [{
    In a seq the new element goes before the position, which may be the size or
    `end`. In an assoc, a present key gets the value if one is given, and
    otherwise keeps its own. A new element without a value is zero. The steps
    before the last must exist.

    ```mlir
    %m1 = coll.insert %m0[%key] : !coll.assoc<i64, !coll.seq<i32>>
    %m2 = coll.insert %m1[%key, end], %x : !coll.assoc<i64, !coll.seq<i32>>
    ```
  }];
  let arguments = !con(pathArguments, (ins Optional<AnyType>:$value));
}

def Coll_RemoveOp : Coll_ChangeOp<"remove", "Entry", ""> {
  let summary = "Yields a collection without one position or key";
  let description = [{
    Later elements of a seq move down. Removing an absent key does nothing; a
    bad position or cursor is a fault.

    ```mlir
    %next = coll.remove %prev[%key] : !coll.assoc<i64, f32>
    ```
  }];
}

def Coll_InsertRangeOp : Coll_ChangeOp<"insert_range", "Collection",
    !interleave([Coll_Value, Coll_Range, "{\"at\", Role::Position, true}"], ","),
    [AttrSizedOperandSegments]> {
  let summary = "Yields a collection with the elements of another inserted";
  let description = [{
    For seqs, a range of `source` goes before position `at` (default: the end).
    For assocs, which take no range, every entry of `source` is inserted, and
    its values win.

    ```mlir
    %both = coll.insert_range %a, %b from %i to %j at %k : !coll.seq<i32>
    ```
  }];
  let arguments = !con(pathArguments, (ins Coll_Aggregate:$source,
      Optional<Index>:$from, Optional<Index>:$to, Optional<Index>:$at));
}

def Coll_RemoveRangeOp : Coll_ChangeOp<"remove_range", "Seq", Coll_Range,
                                       [AttrSizedOperandSegments]> {
  let summary = "Yields a seq without a range of positions";
  let description = [{
    The range is as in `coll.copy`.

    ```mlir
    %head = coll.remove_range %seq from %n : !coll.seq<i32>
    ```
  }];
  let arguments = !con(pathArguments,
                       (ins Optional<Index>:$from, Optional<Index>:$to));
}

def Coll_ClearOp : Coll_ChangeOp<"clear", "Collection", ""> {
  let summary = "Yields a value in which one seq or assoc is empty";
  let description = [{
    In place, the collection keeps its capacity.

    ```mlir
    %next = coll.clear %prev[%key] : !coll.assoc<i64, !coll.seq<i32>>
    ```
  }];
}

def Coll_ReserveOp
    : Coll_ChangeOp<"reserve", "Collection", "{\",\", Role::Count}"> {
  let summary = "Yields an equal value, with room for a number of elements";
  let description = [{
    An implementation may ignore it. The cursors and the order of an assoc may
    change.

    ```mlir
    %next = coll.reserve %prev, %count : !coll.seq<i32>
    ```
  }];
  let arguments = !con(pathArguments, (ins Index:$count));
}

def Coll_TakeOp : Coll_ChangeOp<"take", "Element", "", [],
                                "Role::Base, Role::Part"> {
  let summary = "Moves an element out, and leaves zero in its place";
  let description = [{
    ```mlir
    %rest, %row = coll.take %grid[%i] : !coll.seq<!coll.seq<f32>>
    ```
  }];
  let results = (outs Coll_Aggregate:$result, AnyType:$element);
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

class Coll_LoopOp<string mnemonic, list<Trait> traits = []>
    : Coll_Op<mnemonic, traits # [
        AttrSizedOperandSegments, PathOpInterface, RecursiveMemoryEffects,
        SingleBlock, DeclareOpInterfaceMethods<RegionBranchOpInterface,
                                               ["getEntrySuccessorOperands"]>]> {
  let arguments = (ins Coll_Aggregate:$base, Variadic<AnyType>:$indices,
                       DenseI64ArrayAttr:$steps, Variadic<AnyType>:$inits,
                       UnitAttr:$reverse);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    ::mlir::Block::BlockArgListType getAccumulators() {
      return getBody()->getArguments().take_back(getInits().size());
    }
  }];
}

def Coll_FoldOp : Coll_LoopOp<"fold"> {
  let summary = "Runs a region on each element";
  let description = [{
    The region receives the position or key, the element (except in a set), and
    the accumulators, and yields the accumulators' next values. It may use any
    value from outside, the collection included. `reverse` visits the elements
    in the opposite order.

    ```mlir
    %total = coll.fold %key, %x in %map iter_args(%sum = %zero) -> (f32)
        : !coll.assoc<i64, f32> {
      %next = arith.addf %sum, %x : f32
      coll.yield %next : f32
    }
    ```
  }];
  let results = (outs Variadic<AnyType>:$finals);
}

def Coll_UpdateOp : Coll_LoopOp<"update", [Coll_UpdatesBase]> {
  let summary = "A fold that also yields each element's new value";
  let description = [{
    The region yields the new element first. The first result is the updated
    value. After an early exit, the elements not visited are unchanged.

    ```mlir
    %doubled = coll.update %i, %x in %seq : !coll.seq<i32> {
      %y = arith.addi %x, %x : i32
      coll.yield %y : i32
    }
    ```
  }];
  let results = (outs Coll_Aggregate:$result, Variadic<AnyType>:$finals);
}

def Coll_YieldOp : Coll_Op<"yield", [
    AttrSizedOperandSegments, ParentOneOf<["FoldOp", "UpdateOp"]>, Pure,
    Terminator, DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>]> {
  let summary = "Ends one step of a fold or update";
  let description = [{
    If the `until` condition is true, this step is the last. Its values count.

    ```mlir
    coll.yield %best : i32 until %found
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values, Optional<I1>:$until);
  let assemblyFormat = [{
    ($values^ `:` type($values))? (`until` $until^)? attr-dict
  }];
}

//===----------------------------------------------------------------------===//
// Cursors
//===----------------------------------------------------------------------===//

class Coll_CursorOp<string mnemonic, string target, string extras = "">
    : Coll_QueryOp<"cursor." # mnemonic, target, extras, "Role::Cursor"> {
  let results = (outs I64:$result);
}

def Coll_CursorFirstOp : Coll_CursorOp<"first", "Collection"> {
  let summary = "Yields the cursor of the first element, or -1";
  let description = [{
    A cursor is an `i64` that names an element of a seq or assoc. The step
    `at %cursor` leads to that element. In a seq it is the position. In an assoc
    it stays valid until its key is removed or a new key is inserted.

    ```mlir
    %cursor = coll.cursor.first %map : !coll.assoc<i64, f32>
    %more = coll.has %map[at %cursor] : !coll.assoc<i64, f32>
    ```
  }];
}

def Coll_CursorLastOp : Coll_CursorOp<"last", "Collection"> {
  let summary = "Yields the cursor of the last element, or -1";
}

def Coll_CursorNextOp : Coll_CursorOp<"next", "Collection", Coll_Cursor> {
  let summary = "Yields the cursor of the next element, or -1";
  let description = [{
    A cursor that names no element is a fault.

    ```mlir
    %next = coll.cursor.next %map, %cursor : !coll.assoc<i64, f32>
    ```
  }];
  let arguments = !con(pathArguments, (ins I64:$cursor));
}

def Coll_CursorPreviousOp
    : Coll_CursorOp<"previous", "Collection", Coll_Cursor> {
  let summary = "Yields the cursor of the previous element, or -1";
  let arguments = !con(pathArguments, (ins I64:$cursor));
}

def Coll_CursorFindOp : Coll_CursorOp<"find", "KeyedEntry"> {
  let summary = "Yields the cursor of a key, or -1 if it is absent";
  let description = [{
    ```mlir
    %cursor = coll.cursor.find %map[%key] : !coll.assoc<i64, f32>
    ```
  }];
}

def Coll_CursorKeyOp
    : Coll_QueryOp<"cursor.key", "CursorEntry", "", "Role::Key"> {
  let summary = "Yields the key that a cursor names";
  let description = [{
    ```mlir
    %key = coll.cursor.key %map[at %cursor] : !coll.assoc<i64, f32>
    ```
  }];
  let results = (outs AnyType:$result);
}

//===----------------------------------------------------------------------===//
// Refs
//===----------------------------------------------------------------------===//

def Coll_RefNewOp : Coll_Op<"ref.new", [
    OptionalTypesMatchWith<"value has the object's type", "result", "value",
                           "::llvm::cast<RefType>($_self).getObjectType()">]> {
  let summary = "Makes a heap object that holds a value, or zero";
  let description = [{
    A `local` object is freed when its function returns or unwinds, and the
    program must not free it. The op must be in the function's first block.

    ```mlir
    %ref = coll.ref.new %record : !coll.ref<!coll.tuple<i64, f32>>
    ```
  }];
  let arguments = (ins Optional<AnyType>:$value, UnitAttr:$local);
  let results = (outs Res<Coll_RefType, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    (`local` $local^)? ($value^)? attr-dict `:` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Coll_RefNullOp : Coll_Op<"ref.null", [Pure]> {
  let summary = "Yields the ref that names no object";
  let results = (outs Coll_RefType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Coll_RefEqualOp : Coll_Op<"ref.equal", [Pure, SameTypeOperands]> {
  let summary = "Tests whether two refs name one object, or are both null";
  let arguments = (ins Coll_RefType:$lhs, Coll_RefType:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($lhs))";
}

class Coll_RefAccessOp<string mnemonic, string extras, string roles,
                       list<OpVariableDecorator> effects>
    : Coll_PathOp<"ref." # mnemonic, "ObjectPart", extras, roles, []> {
  let pathArguments = (ins Arg<Coll_RefType, "", effects>:$base,
                           Variadic<AnyType>:$indices,
                           DenseI64ArrayAttr:$steps);
}

def Coll_RefReadOp : Coll_RefAccessOp<"read", "", "Role::Part", [MemRead]> {
  let summary = "Yields what an object, or a part of it, holds now";
  let description = [{
    The path may step into tuples and arrays. A null ref is a fault.

    ```mlir
    %x = coll.ref.read %ref[1] : !coll.ref<!coll.tuple<i64, f32>>
    ```
  }];
  let results = (outs AnyType:$result);
}

def Coll_RefWriteOp : Coll_RefAccessOp<"write", Coll_Value, "", [MemWrite]> {
  let summary = "Replaces what an object, or a part of it, holds";
  let description = [{
    ```mlir
    coll.ref.write %ref[1], %x : !coll.ref<!coll.tuple<i64, f32>>
    ```
  }];
  let arguments = !con(pathArguments, (ins AnyType:$value));
}

def Coll_RefTakeOp
    : Coll_RefAccessOp<"take", "", "Role::Part", [MemRead, MemWrite]> {
  let summary = "Moves a value out of an object, and leaves zero in its place";
  let results = (outs AnyType:$result);
}

def Coll_RefFreeOp : Coll_Op<"ref.free"> {
  let summary = "Frees an object and the collections in it";
  let description = [{
    Freeing null does nothing. Any later access to the object is undefined.
  }];
  let arguments = (ins Arg<Coll_RefType, "", [MemWrite, MemFree]>:$ref);
  let assemblyFormat = "$ref attr-dict `:` qualified(type($ref))";
}

//===----------------------------------------------------------------------===//
// Unwinding
//===----------------------------------------------------------------------===//

def Coll_InvokeOp : Coll_Op<"invoke", [
    AttrSizedOperandSegments, Terminator,
    DeclareOpInterfaceMethods<BranchOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a function that may unwind";
  let description = [{
    The callee is a `func.func` or an `llvm.func`. Its results become the first
    arguments of the `to` block. The `unwind` block starts with an
    `llvm.landingpad`, and its first arguments are the values of the callee's
    `coll.resume`; they are zero if the callee unwinds in another way.

    ```mlir
    coll.invoke @fill(%seq) to ^done unwind ^failed(%log : !coll.seq<i8>)
        : (!coll.seq<i32>) -> !coll.seq<i32> unwinding [!coll.seq<i32>]
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$args,
                       Variadic<AnyType>:$normalOperands,
                       Variadic<AnyType>:$unwindOperands,
                       TypeAttrOf<FunctionType>:$callee_type,
                       DefaultValuedAttr<TypeArrayAttr, "{}">:$unwind_types);
  let successors = (successor AnySuccessor:$normalDest,
                              AnySuccessor:$unwindDest);
  let assemblyFormat = [{
    $callee `(` $args `)`
    `to` $normalDest (`(` $normalOperands^ `:` type($normalOperands) `)`)?
    `unwind` $unwindDest (`(` $unwindOperands^ `:` type($unwindOperands) `)`)?
    attr-dict `:` custom<CalleeType>($callee_type, type($args))
    (`unwinding` $unwind_types^)?
  }];
  let hasVerifier = 1;
}

def Coll_ResumeOp : Coll_Op<"resume", [Terminator]> {
  let summary = "Unwinds on, and hands values to the invoking function";
  let description = [{
    `exception` is the result of an `llvm.landingpad`. All resumes of a function
    carry the same types. If the caller used a plain call, the values are freed.

    ```mlir
    coll.resume %exception : !llvm.struct<(ptr, i32)> with %seq : !coll.seq<i32>
    ```
  }];
  let arguments = (ins AnyType:$exception, Variadic<AnyType>:$values);
  let assemblyFormat = [{
    $exception `:` type($exception) (`with` $values^ `:` type($values))?
    attr-dict
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Ops that lowering makes
//===----------------------------------------------------------------------===//

def Coll_ClaimOp : Coll_ChangeOp<"claim", "KeyedEntry", Coll_Cursor, [],
                                 "Role::Base, Role::Cursor"> {
  let summary = "Inserts a key that has been looked up (made by lowering)";
  let description = [{
    `found` must be what `coll.cursor.find` yields for the same path. The second
    result is the key's cursor in the first.
  }];
  let arguments = !con(pathArguments, (ins I64:$found));
  let results = (outs Coll_Aggregate:$result, I64:$cursor);
}

def Coll_ScanOp : Coll_QueryOp<"scan", "Assoc",
    !interleave([Coll_Cursor, Coll_Cursor], ","), "Role::Cursor, Role::Cursor"> {
  let summary = "Steps a forward fold over an assoc (made by lowering)";
  let description = [{
    Like `coll.cursor.next`, with a word in which the implementation notes the
    elements that it has seen ahead. A fold starts from -1 and 0.
  }];
  let arguments = !con(pathArguments, (ins I64:$cursor, I64:$ahead));
  let results = (outs I64:$next, I64:$nextAhead);
}

def Coll_RequireOp : Coll_Op<"require", [MemoryEffects<[MemWrite]>]> {
  let summary = "The check of a read that was moved up (made by lowering)";
  let description = [{
    A false condition is a fault: an absent key with `key`, and otherwise a bad
    position.
  }];
  let arguments = (ins I1:$condition, UnitAttr:$key);
  let assemblyFormat = "(`key` $key^)? $condition attr-dict";
}

def Coll_FreeOp : Coll_Op<"free"> {
  let summary = "Frees a collection's storage (made by lowering)";
  let arguments = (ins Arg<Coll_Aggregate, "", [MemFree]>:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // MEMOPT_DIALECT_COLL_IR_COLLOPS_TD
