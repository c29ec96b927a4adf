//===- CollTypes.td - The coll dialect and its types -------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_COLLTYPES_TD
#define MEMOPT_DIALECT_COLL_IR_COLLTYPES_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"

def Coll_Dialect : Dialect {
  let name = "coll";
  let cppNamespace = "::memopt::coll";
  let summary = "Sequences, maps and sets as SSA values";
  let description = [{
    An update yields a new collection, and the old one keeps its contents.
    Lowering updates in place wherever the old value is dead.

    Most ops take a *path* into their first operand. Its steps are positions
    (`index` values), keys, field numbers, `end`, and cursors (`at %cursor`).
    The type after the colon is that of the first operand, and gives all others.
    In the syntax below, a path and what else is in brackets may be left out.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let hasCanonicalizer = 1;
  let hasRegionArgAttrVerify = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    friend class TupleType;
    void registerTypes();

    /// For each named tuple, the one without a name that has its fields.
    ::llvm::DenseMap<::mlir::Type, ::mlir::Type> unfolded;
    std::mutex unfoldedMutex;
  }];
}

class Coll_Type<string name, string spelling> : TypeDef<Coll_Dialect, name> {
  let mnemonic = spelling;
  let genVerifyDecl = 1;
}

def Coll_SeqType : Coll_Type<"Seq", "seq"> {
  let summary = "A sequence that can grow";
  let description = [{
    `!coll.seq<T>`. A second parameter names the implementation: `vector` or
    `deque`. A string is a `!coll.seq<i8>`.
  }];
  let parameters = (ins "::mlir::Type":$elementType,
                        StringRefParameter<>:$implementation);
  let hasCustomAssemblyFormat = 1;
}

def Coll_AssocType : Coll_Type<"Assoc", "assoc"> {
  let summary = "A map from keys to values, or a set";
  let description = [{
    `!coll.assoc<K, V>`. A set has `none` for `V`. Keys are scalars, refs,
    seqs of these, opaque values, or tuples of keys. A third parameter names the
    implementation: `hash`, `ordered`, `bitset`, `dense` or `adaptive`.
  }];
  let parameters = (ins "::mlir::Type":$keyType, "::mlir::Type":$valueType,
                        StringRefParameter<>:$implementation);
  let hasCustomAssemblyFormat = 1;
}

def Coll_TupleType : Coll_Type<"Tuple", "tuple"> {
  let summary = "A record with numbered fields";
  let description = [{
    `!coll.tuple<i64, !coll.seq<f32>>` has the fields 0 and 1. A tuple with a
    name can hold itself, inside a collection or behind a ref:
    `!coll.tuple<"tree", i64, !coll.seq<!coll.self<"tree">>>`.
  }];
  let parameters = (ins OptionalArrayRefParameter<"::mlir::Type">:$writtenTypes,
                        StringRefParameter<>:$label);
  let builders = [TypeBuilder<(ins "::llvm::ArrayRef<::mlir::Type>":$fields), [{
    return $_get($_ctxt, fields, "");
  }]>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// Unlike the written types, these have this tuple in place of its name.
    ::llvm::ArrayRef<::mlir::Type> getFieldTypes() const;
  }];
}

def Coll_SelfType : Coll_Type<"Self", "self"> {
  let summary = "The enclosing tuple that has this name";
  let description = [{
    `!coll.self<"tree">` is written only inside that tuple. No value has this
    type: a path that leads to it yields the tuple.
  }];
  let parameters = (ins StringRefParameter<>:$label);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 0;
}

def Coll_OpaqueType : Coll_Type<"Opaque", "opaque"> {
  let summary = "An object that only the program's own functions handle, or null";
  let description = [{
    `!coll.opaque<size = 32, copy = "str_copy", destroy = "str_destroy">` has
    32 bytes, aligned to 16. Each name is that of a function in this module or
    another, and each may be left out.

    | Name | In C | Without it |
    |---|---|---|
    | `copy` | `void (void *to, const void *from)` | The bytes are copied |
    | `move` | `void (void *to, void *from)` | As `copy` |
    | `destroy` | `void (void *object)` | Nothing is done |
    | `hash` | `uint64_t (const void *object)` | It is no key of a `hash` |
    | `equal` | `bool (const void *a, const void *b)` | `less` decides |
    | `less` | `bool (const void *a, const void *b)` | It has no order |
  }];
  let parameters = (ins "uint64_t":$size,
                        OptionalParameter<"::mlir::StringAttr">:$copy,
                        OptionalParameter<"::mlir::StringAttr">:$move,
                        OptionalParameter<"::mlir::StringAttr">:$destroy,
                        OptionalParameter<"::mlir::StringAttr">:$hash,
                        OptionalParameter<"::mlir::StringAttr">:$equal,
                        OptionalParameter<"::mlir::StringAttr">:$less);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Coll_ArrayType : Coll_Type<"Array", "array"> {
  let summary = "A fixed number of elements, stored inline";
  let description = [{
    `!coll.array<3 x f32>`.
  }];
  let parameters = (ins "int64_t":$size, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
}

def Coll_RefType : Coll_Type<"Ref", "ref"> {
  let summary = "The name of a heap object, or null";
  let description = [{
    `!coll.ref<T>` owns nothing: the program frees the object.
  }];
  let parameters = (ins "::mlir::Type":$objectType);
  let hasCustomAssemblyFormat = 1;
}

#endif // MEMOPT_DIALECT_COLL_IR_COLLTYPES_TD
