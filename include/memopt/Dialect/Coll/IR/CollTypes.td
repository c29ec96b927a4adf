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
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let hasCanonicalizer = 1;
  let hasRegionArgAttrVerify = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerTypes();
  }];
}

class Coll_Type<string name, string spelling> : TypeDef<Coll_Dialect, name> {
  let mnemonic = spelling;
  let genVerifyDecl = 1;
}

def Coll_SeqType : Coll_Type<"Seq", "seq"> {
  let summary = "A sequence that can grow";
  let description = [{
    `!coll.seq<T>`, or `!coll.seq<T, vector>` to name the implementation.
  }];
  let parameters = (ins "::mlir::Type":$elementType,
                        StringRefParameter<>:$implementation);
  let hasCustomAssemblyFormat = 1;
}

def Coll_AssocType : Coll_Type<"Assoc", "assoc"> {
  let summary = "A map from keys to values, or a set";
  let description = [{
    `!coll.assoc<K, V>`. A set has `none` for `V`. Keys are scalars, refs, or
    tuples of keys. A third parameter names the implementation: `hash`,
    `ordered`, `bitset`, `dense` or `adaptive`.
  }];
  let parameters = (ins "::mlir::Type":$keyType, "::mlir::Type":$valueType,
                        StringRefParameter<>:$implementation);
  let hasCustomAssemblyFormat = 1;
}

def Coll_TupleType : Coll_Type<"Tuple", "tuple"> {
  let summary = "A record with numbered fields";
  let description = [{
    `!coll.tuple<i64, !coll.seq<f32>>` has the fields 0 and 1.
  }];
  let parameters = (ins OptionalArrayRefParameter<"::mlir::Type">:$fieldTypes);
  let hasCustomAssemblyFormat = 1;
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
