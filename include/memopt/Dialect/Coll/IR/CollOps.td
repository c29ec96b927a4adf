//===- CollOps.td - The ops of the coll dialect ------------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_COLLOPS_TD
#define MEMOPT_DIALECT_COLL_IR_COLLOPS_TD

include "memopt/Dialect/Coll/IR/CollInterfaces.td"
include "memopt/Dialect/Coll/IR/CollTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Coll_Aggregate
    : AnyTypeOf<[Coll_SeqType, Coll_AssocType, Coll_TupleType, Coll_ArrayType,
                 Coll_OpaqueType], "seq, assoc, tuple, array or opaque value">;

def Coll_UpdatesBase : NativeOpTrait<"UpdatesBase"> {
  let cppNamespace = "::memopt::coll";
}

// An op that makes a collection allocates its result. So it goes when unused,
// but CSE does not merge two of them, which would cost a copy to part again.
defvar Coll_Allocates = DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;

class Coll_Op<string mnemonic, list<Trait> traits = []>
    : Op<Coll_Dialect, mnemonic, traits> {
  // What follows the op's name, if it has no `assemblyFormat` to show that.
  string syntax = "";
  string details = "";
  // A whole function, which a test parses.
  string example = ?;
  let description = !if(!empty(syntax), "", "\n    Syntax:\n\n    ```\n    coll."
      # mnemonic # " " # syntax # "\n    ```\n") # details # "\n    ```mlir" #
      example # "  ```\n";
}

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
  let details = [{
    Without sizes the result is the zero of its type: an empty seq or assoc, or
    a tuple or array of zeros. Each size gives the length of one more level of
    nested seqs. Sizes are unsigned.
  }];
  let example = [{
    func.func @example(%rows: index, %columns: index) {
      %map = coll.new : !coll.assoc<i64, f32>
      %grid = coll.new(%rows, %columns) : !coll.seq<!coll.seq<f32>>
      return
    }
  }];
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs Coll_Aggregate:$result);
  let assemblyFormat = "(`(` $sizes^ `)`)? attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Coll_ConstantOp : Coll_Op<"constant", [Pure]> {
  let summary = "Yields a string, or a seq of given numbers";
  let syntax = "string-or-elements : type";
  let details = [{
    The elements lie in the program's read-only data, until an update needs a
    copy of them.
  }];
  let example = [{
    func.func @example() {
      %word = coll.constant "hello" : !coll.seq<i8>
      %primes = coll.constant dense<[2, 3, 5]> : tensor<3xi32> : !coll.seq<i32>
      return
    }
  }];
  let arguments = (ins AnyAttrOf<[StrAttr, ElementsAttr]>:$value);
  let extraClassDeclaration = "int64_t getSize();";
  let results = (outs Coll_SeqType:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Coll_CopyOp : Coll_PathOp<"copy", "Aggregate", Coll_Range, "Role::Part",
                              [AttrSizedOperandSegments, Coll_Allocates]> {
  let summary = "Yields a collection, or a range of a seq, in its own storage";
  let syntax = "%base[path] [from %a] [to %b] : type";
  let details = [{
    A range holds the positions from `from` (default 0) up to, but without, `to`
    (default: the size). It is a fault unless `from <= to <= size`.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>, %i: index) {
      %tail = coll.copy %seq from %i : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments,
                       (ins Optional<Index>:$from, Optional<Index>:$to));
  let results = (outs Coll_Aggregate:$result);
}

def Coll_KeysOp : Coll_PathOp<"keys", "Assoc", "", "Role::Keys",
                              [Coll_Allocates]> {
  let summary = "Yields the keys of an assoc, in the order of a fold";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>) {
      %keys = coll.keys %map : !coll.assoc<i64, f32>   // a !coll.seq<i64>
      return
    }
  }];
  let results = (outs Coll_SeqType:$result);
}

def Coll_DeleteOp : Coll_Op<"delete", [Pure]> {
  let summary = "Hints that a collection is no longer needed";
  let details = [{
    It changes nothing: each collection is freed after its last use, and a use
    after `delete` is valid.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      coll.delete %seq : !coll.seq<i32>
      return
    }
  }];
  let arguments = (ins Coll_Aggregate:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

def Coll_ReadOp : Coll_QueryOp<"read", "PlainElement", "", "Role::Part"> {
  let summary = "Yields a scalar, ref, tuple or array inside a value";
  let syntax = "%base[path] : type";
  let details = [{
    A bad position or an absent key is a fault.
  }];
  let example = [{
    func.func @example(%rows: !coll.assoc<i64, !coll.tuple<i32, f32>>, %key: i64) {
      %x = coll.read %rows[%key, 1] : !coll.assoc<i64, !coll.tuple<i32, f32>>
      return
    }
  }];
  let results = (outs AnyType:$result);
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
}

def Coll_GetOp : Coll_QueryOp<"get", "NestedCollection", "", "Role::Part"> {
  let summary = "Yields a seq or assoc inside a value";
  let syntax = "%base[path] : type";
  let details = [{
    The result is a value like any other. It shares its parent's storage for as
    long as neither changes.
  }];
  let example = [{
    func.func @example(%grid: !coll.seq<!coll.seq<f32>>, %i: index) {
      %row = coll.get %grid[%i] : !coll.seq<!coll.seq<f32>>
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result);
}

def Coll_SizeOp : Coll_QueryOp<"size", "Container", "", "Role::Position"> {
  let summary = "Yields the number of elements of a seq, assoc or array";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%grid: !coll.seq<!coll.seq<f32>>, %i: index) {
      %columns = coll.size %grid[%i] : !coll.seq<!coll.seq<f32>>
      return
    }
  }];
  let results = (outs Index:$result);
  let hasCanonicalizeMethod = 1;
}

def Coll_HasOp : Coll_QueryOp<"has", "Slot", "", "Role::Flag"> {
  let summary = "Tests whether a key, position or cursor names an element";
  let syntax = "%base[path] : type";
  let details = [{
    Only the last step is tested. The steps before it must exist.
  }];
  let example = [{
    func.func @example(%set: !coll.assoc<i64, none>, %key: i64) {
      %known = coll.has %set[%key] : !coll.assoc<i64, none>
      return
    }
  }];
  let results = (outs I1:$result);
  let hasFolder = 1;
}

def Coll_SliceOp : Coll_PathOp<"slice", "Sorted",
    "{\"from\", Role::Bound, true}, {\"to\", Role::Bound, true}", "Role::Part",
    [AttrSizedOperandSegments, NoMemoryEffect]> {
  let summary = "Yields a range of a seq, or of an ordered assoc";
  let syntax = "%base[path] [from %a] [to %b] : type";
  let details = [{
    For a seq, the range is as in `coll.copy`, but the result shares the seq's
    storage as that of `coll.get` does. For an ordered assoc, it has the keys
    from `from` up to, but without, `to`. A fold over that makes no copy.
  }];
  let example = [{
    func.func @example(%text: !coll.seq<i8>, %i: index, %j: index) {
      %word = coll.slice %text from %i to %j : !coll.seq<i8>
      return
    }
  }];
  let arguments = !con(pathArguments,
                       (ins Optional<AnyType>:$from, Optional<AnyType>:$to));
  let results = (outs Coll_Aggregate:$result);
  let hasFolder = 1;
}

def Coll_FindOp : Coll_PathOp<"find", "Searchable",
    "{\",\", Role::Element}, {\"from\", Role::Position, true}",
    "Role::Position", [AttrSizedOperandSegments, NoMemoryEffect]> {
  let summary = "Yields the first position that holds a value, or the size";
  let syntax = "%base[path], %value [from %a] : type";
  let details = [{
    The search starts at `from` (default 0). It is a fault if that is above the
    size. Elements are compared as by `coll.equal`.
  }];
  let example = [{
    func.func @example(%text: !coll.seq<i8>, %space: i8, %i: index) {
      %end = coll.find %text, %space from %i : !coll.seq<i8>
      return
    }
  }];
  let arguments = !con(pathArguments,
                       (ins AnyType:$value, Optional<Index>:$from));
  let results = (outs Index:$result);
  let hasCanonicalizeMethod = 1;
}

class Coll_ComparisonOp<string mnemonic>
    : Coll_Op<mnemonic, [NoMemoryEffect, SameTypeOperands]> {
  let arguments = (ins AnyType:$lhs, AnyType:$rhs);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Coll_EqualOp : Coll_ComparisonOp<"equal"> {
  let summary = "Tests whether two values have the same contents";
  let details = [{
    Floats compare as keys do, and refs by identity. The order in which an assoc
    holds its entries does not count.
  }];
  let example = [{
    func.func @example(%a: !coll.assoc<i64, f32>, %b: !coll.assoc<i64, f32>) {
      %same = coll.equal %a, %b : !coll.assoc<i64, f32>
      return
    }
  }];
  let results = (outs I1:$result);
}

def Coll_CompareOp : Coll_ComparisonOp<"compare"> {
  let summary = "Yields -1, 0 or 1, as a value is below, at or above another";
  let details = [{
    It uses the natural order, which is that of an `ordered` assoc. Seqs, tuples
    and arrays are in lexicographic order.
  }];
  let example = [{
    func.func @example(%a: !coll.seq<i8>, %b: !coll.seq<i8>) {
      %sign = coll.compare %a, %b : !coll.seq<i8>
      return
    }
  }];
  let results = (outs I32:$result);
}

//===----------------------------------------------------------------------===//
// Updates
//===----------------------------------------------------------------------===//

def Coll_WriteOp : Coll_ChangeOp<"write", "Element", Coll_Value> {
  let summary = "Yields a value in which one element is replaced";
  let syntax = "%base[path], %value : type";
  let details = [{
    The element must exist: a bad position or an absent key is a fault.
  }];
  let example = [{
    func.func @example(%prev: !coll.seq<i32>, %i: index, %x: i32) {
      %next = coll.write %prev[%i], %x : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins AnyType:$value));
  let hasCanonicalizeMethod = 1;
}

def Coll_InsertOp : Coll_ChangeOp<"insert", "NewEntry",
    "{\",\", Role::Part, true}", [AttrSizedOperandSegments]> {
  let summary = "Yields a collection with one more position or key";
  let syntax = "%base[path] [, %value] : type";
  let details = [{
    In a seq the new element goes before the position, which may be the size or
    `end`. In an assoc, a present key gets the value if one is given, and
    otherwise keeps its own. A new element without a value is zero. The steps
    before the last must exist.
  }];
  let example = [{
    func.func @example(%m0: !coll.assoc<i64, !coll.seq<i32>>, %key: i64, %x: i32) {
      %m1 = coll.insert %m0[%key] : !coll.assoc<i64, !coll.seq<i32>>
      %m2 = coll.insert %m1[%key, end], %x : !coll.assoc<i64, !coll.seq<i32>>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins Optional<AnyType>:$value));
}

def Coll_RemoveOp : Coll_ChangeOp<"remove", "Entry", ""> {
  let summary = "Yields a collection without one position or key";
  let syntax = "%base[path] : type";
  let details = [{
    Later elements of a seq move down. Removing an absent key does nothing; a
    bad position or cursor is a fault.
  }];
  let example = [{
    func.func @example(%prev: !coll.assoc<i64, f32>, %key: i64) {
      %next = coll.remove %prev[%key] : !coll.assoc<i64, f32>
      return
    }
  }];
}

def Coll_InsertRangeOp : Coll_ChangeOp<"insert_range", "Collection",
    !interleave([Coll_Value, Coll_Range, "{\"at\", Role::Position, true}"], ","),
    [AttrSizedOperandSegments]> {
  let summary = "Yields a collection with the elements of another inserted";
  let syntax = "%base[path], %source [from %a] [to %b] [at %c] : type";
  let details = [{
    For seqs, a range of `source` goes before position `at` (default: the end).
    For assocs, which take no range, every entry of `source` is inserted, and
    its values win.
  }];
  let example = [{
    func.func @example(%a: !coll.seq<i32>, %b: !coll.seq<i32>, %i: index, %k: index) {
      %both = coll.insert_range %a, %b from %i at %k : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins Coll_Aggregate:$source,
      Optional<Index>:$from, Optional<Index>:$to, Optional<Index>:$at));
}

def Coll_RemoveRangeOp : Coll_ChangeOp<"remove_range", "Seq", Coll_Range,
                                       [AttrSizedOperandSegments]> {
  let summary = "Yields a seq without a range of positions";
  let syntax = "%base[path] [from %a] [to %b] : type";
  let details = [{
    The range is as in `coll.copy`.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>, %n: index) {
      %head = coll.remove_range %seq from %n : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments,
                       (ins Optional<Index>:$from, Optional<Index>:$to));
}

def Coll_ClearOp : Coll_ChangeOp<"clear", "Collection", ""> {
  let summary = "Yields a value in which one seq or assoc is empty";
  let syntax = "%base[path] : type";
  let details = [{
    In place, the collection keeps its capacity.
  }];
  let example = [{
    func.func @example(%prev: !coll.assoc<i64, !coll.seq<i32>>, %key: i64) {
      %next = coll.clear %prev[%key] : !coll.assoc<i64, !coll.seq<i32>>
      return
    }
  }];
}

def Coll_ReserveOp
    : Coll_ChangeOp<"reserve", "Collection", "{\",\", Role::Count}"> {
  let summary = "Yields an equal value, with room for a number of elements";
  let syntax = "%base[path], %count : type";
  let details = [{
    An implementation may ignore it. The cursors and the order of an assoc may
    change.
  }];
  let example = [{
    func.func @example(%prev: !coll.seq<i32>, %count: index) {
      %next = coll.reserve %prev, %count : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins Index:$count));
}

def Coll_TakeOp : Coll_ChangeOp<"take", "Element", "", [],
                                "Role::Base, Role::Part"> {
  let summary = "Moves an element out, and leaves zero in its place";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%grid: !coll.seq<!coll.seq<f32>>, %i: index) {
      %rest, %row = coll.take %grid[%i] : !coll.seq<!coll.seq<f32>>
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result, AnyType:$element);
}

class Coll_FilterOp<string mnemonic>
    : Coll_ChangeOp<mnemonic, "Assoc", Coll_Value> {
  let arguments = !con(pathArguments, (ins Coll_Aggregate:$other));
  let hasCanonicalizeMethod = 1;
}

def Coll_IntersectOp : Coll_FilterOp<"intersect"> {
  let summary = "Yields an assoc with only the keys that another has too";
  let syntax = "%base[path], %other : type";
  let details = [{
    The values are those of the first. For the union, see `coll.insert_range`.
  }];
  let example = [{
    func.func @example(%a: !coll.assoc<i64, none>, %b: !coll.assoc<i64, none>) {
      %common = coll.intersect %a, %b : !coll.assoc<i64, none>
      return
    }
  }];
}

def Coll_SubtractOp : Coll_FilterOp<"subtract"> {
  let summary = "Yields an assoc without the keys of another";
  let syntax = "%base[path], %other : type";
  let example = [{
    func.func @example(%a: !coll.assoc<i64, none>, %b: !coll.assoc<i64, none>) {
      %rest = coll.subtract %a, %b : !coll.assoc<i64, none>
      return
    }
  }];
}

def Coll_ReverseOp : Coll_ChangeOp<"reverse", "Seq", ""> {
  let summary = "Yields a seq with its elements in the opposite order";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      %backwards = coll.reverse %seq : !coll.seq<i32>
      return
    }
  }];
  let hasCanonicalizeMethod = 1;
}

//===----------------------------------------------------------------------===//
// Order
//===----------------------------------------------------------------------===//

// Lowering makes a function of the region. The op then has a `callee`, which
// takes the elements and the `captures`. It has a `key_type` if it yields a key.
class Coll_OrderOp<string mnemonic, list<Trait> traits = []>
    : Coll_Op<mnemonic, traits # [
        AttrSizedOperandSegments, PathOpInterface, OrderOpInterface,
        RecursiveMemoryEffects, Coll_Allocates,
        DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins Coll_Aggregate:$base, Variadic<AnyType>:$indices,
                       DenseI64ArrayAttr:$steps, Optional<AnyType>:$value,
                       Variadic<AnyType>:$captures, UnitAttr:$stable,
                       UnitAttr:$descending,
                       OptionalAttr<FlatSymbolRefAttr>:$callee,
                       OptionalAttr<TypeAttr>:$key_type);
  let regions = (region MaxSizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Coll_SortOp : Coll_OrderOp<"sort", [Coll_UpdatesBase]> {
  let summary = "Yields a seq with its elements in order";
  let syntax = "[stable] [descending] %base[path] : type [by (%x [, %y]) region]";
  let details = [{
    Without a region, the order is that of `coll.compare`. A region with one
    argument yields the key by which an element is ordered. One with two says
    whether the first comes before the second. `descending` turns the order
    round. With `stable`, equivalent elements keep their order.

    The region may use values from outside. It runs any number of times, and
    must not unwind.
  }];
  let example = [{
    func.func @example(%ids: !coll.seq<index>, %ages: !coll.seq<i32>) {
      %ascending = coll.sort %ids : !coll.seq<index>
      %oldestFirst = coll.sort stable descending %ids : !coll.seq<index> by (%id) {
        %age = coll.read %ages[%id] : !coll.seq<i32>
        coll.result %age : i32
      }
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result);
  let hasCanonicalizeMethod = 1;
}

def Coll_LowerBoundOp : Coll_OrderOp<"lower_bound"> {
  let summary = "Counts the elements of a sorted seq that come before a value";
  let syntax = "[descending] %base[path], %value : type [by (%x [, %y]) region]";
  let details = [{
    The order is given as for `coll.sort`.
  }];
  let example = [{
    func.func @example(%sorted: !coll.seq<i32>, %x: i32) {
      %position = coll.lower_bound %sorted, %x : !coll.seq<i32>
      return
    }
  }];
  let results = (outs Index:$result);
}

def Coll_HeapPushOp : Coll_OrderOp<"heap.push", [Coll_UpdatesBase]> {
  let summary = "Yields a priority queue with one more element";
  let syntax = "[descending] %base[path], %value : type [by (%x [, %y]) region]";
  let details = [{
    A priority queue is a seq that is empty or sorted, or that `heap.push` and
    `heap.pop` have made of such a seq, all with one order. Position 0 holds an
    element that comes first. The order is given as for `coll.sort`.
  }];
  let example = [{
    func.func @example(%queue: !coll.seq<i32>, %x: i32) {
      %more = coll.heap.push descending %queue, %x : !coll.seq<i32>
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result);
}

def Coll_HeapPopOp : Coll_OrderOp<"heap.pop", [Coll_UpdatesBase]> {
  let summary = "Takes the first element out of a priority queue";
  let syntax = "[descending] %base[path] : type [by (%x [, %y]) region]";
  let details = [{
    An empty queue is a fault.
  }];
  let example = [{
    func.func @example(%queue: !coll.seq<i32>) {
      %rest, %largest = coll.heap.pop descending %queue : !coll.seq<i32>
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result, AnyType:$element);
}

def Coll_ResultOp : Coll_Op<"result", [
    ParentOneOf<["SortOp", "LowerBoundOp", "HeapPushOp", "HeapPopOp", "ViewOp",
                 "ModifyOp"]>, Pure, Terminator]> {
  let summary = "Ends the region of an order, a view or a modification";
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      %sorted = coll.sort %seq : !coll.seq<i32> by (%a, %b) {
        %before = arith.cmpi ult, %a, %b : i32
        coll.result %before : i1
      }
      return
    }
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

//===----------------------------------------------------------------------===//
// Buffers and opaque values
//===----------------------------------------------------------------------===//

def Coll_Exposable : AnyTypeOf<[Coll_SeqType, Coll_OpaqueType]>;

class Coll_BufferOp<string mnemonic>
    : Coll_Op<mnemonic, [RecursiveMemoryEffects, SingleBlock]> {
  let arguments = (ins Coll_Exposable:$value);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Coll_ViewOp : Coll_BufferOp<"view"> {
  let summary = "Lets a region read the memory of a seq or an opaque value";
  let syntax = "%value as %buffer : type -> buffer-type [-> (types)] region";
  let details = [{
    The region gets a `memref<?xT>` for a seq of integers or floats, or an
    `!llvm.ptr` for any seq of scalars and for an opaque value. Nothing is
    copied. The region must not write that memory, and the buffer is not valid
    after it.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>, %i: index) {
      %x = coll.view %seq as %buffer : !coll.seq<i32> -> memref<?xi32> -> (i32) {
        %element = memref.load %buffer[%i] : memref<?xi32>
        coll.result %element : i32
      }
      return
    }
  }];
  let results = (outs Variadic<AnyType>:$results);
}

def Coll_ModifyOp : Coll_BufferOp<"modify"> {
  let summary = "Lets a region write the memory of a seq or an opaque value";
  let syntax = "%value as %buffer : type -> buffer-type [-> (types)] region";
  let details = [{
    As `coll.view`, but the region may write. The first result has the new
    contents. Like any update, it works in place if the old value is dead.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>, %x: i32) {
      %filled = coll.modify %seq as %buffer : !coll.seq<i32> -> memref<?xi32> {
        linalg.fill ins(%x : i32) outs(%buffer : memref<?xi32>)
        coll.result
      }
      return
    }
  }];
  let results = (outs Coll_Exposable:$result, Variadic<AnyType>:$others);
}

def Coll_OpaqueNewOp : Coll_Op<"opaque.new"> {
  let summary = "Makes an opaque value from an object in memory";
  let details = [{
    It calls the type's `copy`, or with `move` its `move`. The program still
    has to destroy its own object. A null address gives the null value.
  }];
  let example = [{
    func.func @example(%object: !llvm.ptr) {
      %value = coll.opaque.new %object : !llvm.ptr -> !coll.opaque<size = 8, copy = "retain">
      return
    }
  }];
  let arguments = (ins Arg<AnyType, "", [MemRead, MemWrite]>:$address,
                       UnitAttr:$move);
  let results = (outs Res<Coll_OpaqueType, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    (`move` $move^)? $address attr-dict `:` type($address) `->`
    qualified(type($result))
  }];
  let hasVerifier = 1;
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

def Coll_FoldOp
    : Coll_LoopOp<"fold", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a region on each element";
  let syntax = "[reverse] %key [, %element] in %base[path] [iter_args(%a = %init, ...) -> (types)] [combine @f] : type region";
  let details = [{
    The region receives the position or key, the element (except in a set), and
    the accumulators, and yields the accumulators' next values. It may use any
    value from outside, the collection included. `reverse` visits the elements
    in the opposite order.

    A combiner takes the accumulators of two runs of elements, and yields those
    of both runs in a row. To name one promises that the initial values are
    neutral for it. `--coll-parallelize` may then split the fold.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %zero: f32) {
      %total = coll.fold %key, %x in %map iter_args(%sum = %zero) -> (f32)
          : !coll.assoc<i64, f32> {
        %next = arith.addf %sum, %x : f32
        coll.yield %next : f32
      }
      return
    }
  }];
  let results = (outs Variadic<AnyType>:$finals);
}

def Coll_UpdateOp : Coll_LoopOp<"update", [Coll_UpdatesBase]> {
  let summary = "A fold that also yields each element's new value";
  let syntax = "[reverse] %key [, %element] in %base[path] [iter_args(%a = %init, ...) -> (types)] : type region";
  let details = [{
    The region yields the new element first. The first result is the updated
    value. After an early exit, the elements not visited are unchanged.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      %doubled = coll.update %i, %x in %seq : !coll.seq<i32> {
        %y = arith.addi %x, %x : i32
        coll.yield %y : i32
      }
      return
    }
  }];
  let results = (outs Coll_Aggregate:$result, Variadic<AnyType>:$finals);
}

def Coll_YieldOp : Coll_Op<"yield", [
    AttrSizedOperandSegments, ParentOneOf<["FoldOp", "UpdateOp"]>, Pure,
    Terminator, DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>]> {
  let summary = "Ends one step of a fold or update";
  let details = [{
    If the `until` condition is true, this step is the last. Its values count.
  }];
  let example = [{
    func.func @example(%flags: !coll.seq<i1>, %none: index) {
      %first = coll.fold %i, %set in %flags iter_args(%best = %none) -> (index)
          : !coll.seq<i1> {
        %next = arith.select %set, %i, %best : index
        coll.yield %next : index until %set
      }
      return
    }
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
  let syntax = "%base[path] : type";
  let details = [{
    A cursor is an `i64` that names an element of a seq or assoc. The step
    `at %cursor` leads to that element. In a seq it is the position. In an assoc
    it stays valid until its key is removed or a new key is inserted.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>) {
      %cursor = coll.cursor.first %map : !coll.assoc<i64, f32>
      %more = coll.has %map[at %cursor] : !coll.assoc<i64, f32>
      return
    }
  }];
}

def Coll_CursorLastOp : Coll_CursorOp<"last", "Collection"> {
  let summary = "Yields the cursor of the last element, or -1";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32, ordered>) {
      %greatest = coll.cursor.last %map : !coll.assoc<i64, f32, ordered>
      return
    }
  }];
}

def Coll_CursorNextOp : Coll_CursorOp<"next", "Collection", Coll_Cursor> {
  let summary = "Yields the cursor of the next element, or -1";
  let syntax = "%base[path], %cursor : type";
  let details = [{
    A cursor that names no element is a fault.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %cursor: i64) {
      %next = coll.cursor.next %map, %cursor : !coll.assoc<i64, f32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins I64:$cursor));
}

def Coll_CursorPreviousOp
    : Coll_CursorOp<"previous", "Collection", Coll_Cursor> {
  let summary = "Yields the cursor of the previous element, or -1";
  let syntax = "%base[path], %cursor : type";
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %cursor: i64) {
      %previous = coll.cursor.previous %map, %cursor : !coll.assoc<i64, f32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins I64:$cursor));
}

def Coll_CursorFindOp : Coll_CursorOp<"find", "KeyedEntry"> {
  let summary = "Yields the cursor of a key, or -1 if it is absent";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %key: i64) {
      %cursor = coll.cursor.find %map[%key] : !coll.assoc<i64, f32>
      return
    }
  }];
}

def Coll_CursorLowerBoundOp : Coll_CursorOp<"lower_bound", "Ordered",
                                            "{\",\", Role::Bound}"> {
  let summary = "Yields the cursor of the least key that is not below one, or -1";
  let syntax = "%base[path], %key : type";
  let details = [{
    The assoc must be `ordered`.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32, ordered>, %key: i64) {
      %cursor = coll.cursor.lower_bound %map, %key : !coll.assoc<i64, f32, ordered>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins AnyType:$key));
}

def Coll_CursorKeyOp
    : Coll_QueryOp<"cursor.key", "CursorEntry", "", "Role::Key"> {
  let summary = "Yields the key that a cursor names";
  let syntax = "%base[path] : type";
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %cursor: i64) {
      %key = coll.cursor.key %map[at %cursor] : !coll.assoc<i64, f32>
      return
    }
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
  let details = [{
    A `local` object is freed when its function returns or unwinds, and the
    program must not free it. The op must be in the function's first block.
  }];
  let example = [{
    func.func @example(%record: !coll.tuple<i64, f32>) {
      %ref = coll.ref.new %record : !coll.ref<!coll.tuple<i64, f32>>
      return
    }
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
  let example = [{
    func.func @example() {
      %none = coll.ref.null : !coll.ref<i64>
      return
    }
  }];
  let results = (outs Coll_RefType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Coll_RefEqualOp : Coll_Op<"ref.equal", [Pure, SameTypeOperands]> {
  let summary = "Tests whether two refs name one object, or are both null";
  let example = [{
    func.func @example(%a: !coll.ref<i64>, %b: !coll.ref<i64>) {
      %same = coll.ref.equal %a, %b : !coll.ref<i64>
      return
    }
  }];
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
  let syntax = "%ref[path] : type";
  let details = [{
    The path may step into tuples and arrays. A null ref is a fault.
  }];
  let example = [{
    func.func @example(%ref: !coll.ref<!coll.tuple<i64, f32>>) {
      %x = coll.ref.read %ref[1] : !coll.ref<!coll.tuple<i64, f32>>
      return
    }
  }];
  let results = (outs AnyType:$result);
}

def Coll_RefWriteOp : Coll_RefAccessOp<"write", Coll_Value, "", [MemWrite]> {
  let summary = "Replaces what an object, or a part of it, holds";
  let syntax = "%ref[path], %value : type";
  let example = [{
    func.func @example(%ref: !coll.ref<!coll.tuple<i64, f32>>, %x: f32) {
      coll.ref.write %ref[1], %x : !coll.ref<!coll.tuple<i64, f32>>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins AnyType:$value));
}

def Coll_RefTakeOp
    : Coll_RefAccessOp<"take", "", "Role::Part", [MemRead, MemWrite]> {
  let summary = "Moves a value out of an object, and leaves zero in its place";
  let syntax = "%ref[path] : type";
  let example = [{
    func.func @example(%ref: !coll.ref<!coll.seq<i32>>) {
      %seq = coll.ref.take %ref : !coll.ref<!coll.seq<i32>>
      return
    }
  }];
  let results = (outs AnyType:$result);
}

def Coll_RefFreeOp : Coll_Op<"ref.free"> {
  let summary = "Frees an object and the collections in it";
  let details = [{
    Freeing null does nothing. Any later access to the object is undefined.
  }];
  let example = [{
    func.func @example(%ref: !coll.ref<i64>) {
      coll.ref.free %ref : !coll.ref<i64>
      return
    }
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
  let details = [{
    The callee is a `func.func` or an `llvm.func`. Its results become the first
    arguments of the `to` block. The `unwind` block starts with an
    `llvm.landingpad`, and its first arguments are the values of the callee's
    `coll.resume`; they are zero if the callee unwinds in another way.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) -> !coll.seq<i32> {
      coll.invoke @example(%seq) to ^done unwind ^failed
          : (!coll.seq<i32>) -> !coll.seq<i32> unwinding [!coll.seq<i32>]
    ^done(%result: !coll.seq<i32>):
      return %result : !coll.seq<i32>
    ^failed(%partial: !coll.seq<i32>):
      %error = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
      coll.resume %error : !llvm.struct<(ptr, i32)> with %partial : !coll.seq<i32>
    }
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
  let details = [{
    `exception` is the result of an `llvm.landingpad`. All resumes of a function
    carry the same types. If the caller used a plain call, the values are freed.
  }];
  let example = [{
    func.func @example(%error: !llvm.struct<(ptr, i32)>, %seq: !coll.seq<i32>) {
      coll.resume %error : !llvm.struct<(ptr, i32)> with %seq : !coll.seq<i32>
    }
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
  let syntax = "%base[path], %found : type";
  let details = [{
    `found` must be what `coll.cursor.find` yields for the same path. The second
    result is the key's cursor in the first.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %key: i64) {
      %found = coll.cursor.find %map[%key] : !coll.assoc<i64, f32>
      %next, %cursor = coll.claim %map[%key], %found : !coll.assoc<i64, f32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins I64:$found));
  let results = (outs Coll_Aggregate:$result, I64:$cursor);
}

def Coll_ScanOp : Coll_QueryOp<"scan", "Assoc",
    !interleave([Coll_Cursor, Coll_Cursor], ","), "Role::Cursor, Role::Cursor"> {
  let summary = "Steps a forward fold over an assoc (made by lowering)";
  let syntax = "%base[path], %cursor, %ahead : type";
  let details = [{
    Like `coll.cursor.next`, with a word in which the implementation notes the
    elements that it has seen ahead. A fold starts from -1 and 0.
  }];
  let example = [{
    func.func @example(%map: !coll.assoc<i64, f32>, %cursor: i64, %ahead: i64) {
      %next, %rest = coll.scan %map, %cursor, %ahead : !coll.assoc<i64, f32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins I64:$cursor, I64:$ahead));
  let results = (outs I64:$next, I64:$nextAhead);
}

def Coll_RequireOp : Coll_Op<"require", [MemoryEffects<[MemWrite]>]> {
  let summary = "The check of a read that was moved up (made by lowering)";
  let details = [{
    A false condition is a fault: an absent key with `key`, and otherwise a bad
    position.
  }];
  let example = [{
    func.func @example(%present: i1) {
      coll.require key %present
      return
    }
  }];
  let arguments = (ins I1:$condition, UnitAttr:$key);
  let assemblyFormat = "(`key` $key^)? $condition attr-dict";
}

def Coll_InsertZerosOp : Coll_ChangeOp<"insert_zeros", "Seq",
    "{\",\", Role::Count}, {\"at\", Role::Position, true}",
    [AttrSizedOperandSegments]> {
  let summary = "An `insert_range` of a new seq of zeros (made by lowering)";
  let syntax = "%base[path], %count [at %c] : type";
  let example = [{
    func.func @example(%seq: !coll.seq<i32>, %count: index) {
      %longer = coll.insert_zeros %seq, %count : !coll.seq<i32>
      return
    }
  }];
  let arguments = !con(pathArguments, (ins Index:$count, Optional<Index>:$at));
}

def Coll_OwnOp : Coll_Op<"own", [AllTypesMatch<["value", "result"]>]> {
  let summary = "Takes over the storage of a value (made by lowering)";
  let details = [{
    One stands on each side of the body of a `coll.modify`.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      %mine = coll.own %seq : !coll.seq<i32>
      return
    }
  }];
  let arguments = (ins Coll_Exposable:$value);
  let results = (outs Coll_Exposable:$result);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def Coll_ExposeOp : Coll_Op<"expose"> {
  let summary = "Yields the buffer of a value (made by lowering)";
  let details = [{
    A second one, after the body of a `coll.view`, keeps the value alive.
  }];
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      %buffer = coll.expose %seq : !coll.seq<i32> -> memref<?xi32>
      return
    }
  }];
  let arguments = (ins Coll_Exposable:$value);
  let results = (outs AnyType:$buffer);
  let assemblyFormat = "$value attr-dict `:` type($value) `->` type($buffer)";
  let hasVerifier = 1;
}

def Coll_ApplyOp : Coll_Op<"apply", [
    AllTypesMatch<["base", "result"]>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Updates all elements in parallel (made by `--coll-parallelize`)";
  let details = [{
    The callee takes a position, the element and the captures, which it only
    borrows. It yields the new element.
  }];
  let example = [{
    func.func private @scale(index, i32, i32) -> i32
    func.func @example(%seq: !coll.seq<i32>, %factor: i32) {
      %scaled = coll.apply @scale(%factor : i32) to %seq : !coll.seq<i32>
      return
    }
  }];
  let arguments = (ins Coll_SeqType:$base, FlatSymbolRefAttr:$callee,
                       Variadic<AnyType>:$captures);
  let results = (outs Coll_SeqType:$result);
  let assemblyFormat = [{
    $callee (`(` $captures^ `:` type($captures) `)`)? `to` $base attr-dict `:`
    qualified(type($base))
  }];
}

def Coll_FreeOp : Coll_Op<"free"> {
  let summary = "Frees a collection's storage (made by lowering)";
  let example = [{
    func.func @example(%seq: !coll.seq<i32>) {
      coll.free %seq : !coll.seq<i32>
      return
    }
  }];
  let arguments = (ins Arg<Coll_Aggregate, "", [MemFree]>:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // MEMOPT_DIALECT_COLL_IR_COLLOPS_TD
