//===- PathSyntax.h - Parse, print and verify ops with a path ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_IR_PATHSYNTAX_H
#define MEMOPT_LIB_DIALECT_COLL_IR_PATHSYNTAX_H

#include "memopt/Dialect/Coll/IR/Coll.h"

namespace memopt::coll::detail {

/// What an op's path must lead to.
enum class Target {
  Aggregate,        ///< A seq, assoc, tuple, array or opaque value.
  Container,        ///< A seq, assoc or array.
  Collection,       ///< A seq or assoc.
  Seq,              ///< A seq.
  Searchable,       ///< A seq whose elements have equality.
  Assoc,            ///< An assoc.
  Ordered,          ///< An ordered assoc.
  Sorted,           ///< A seq, or an ordered assoc.
  Element,          ///< Any value, by one step or more.
  PlainElement,     ///< An element that is no collection.
  NestedCollection, ///< An element that is a collection.
  Slot,             ///< An element of a seq, assoc or array.
  Entry,            ///< An element of a seq or assoc.
  NewEntry,         ///< An entry by position, key or `end`.
  KeyedEntry,       ///< An entry of an assoc, by its key.
  CursorEntry,      ///< An entry of an assoc, by a cursor.
  ObjectPart,       ///< Any value, through tuples and arrays only.
};

/// Where an operand's or a result's type comes from.
enum class Role {
  Base,
  Part,
  Element,
  Key,
  Keys,
  Bound,
  Position,
  Count,
  Cursor,
  Flag
};

/// An operand after the path.
struct Extra {
  llvm::StringLiteral keyword;
  Role role;
  bool optional = false;
};

struct PathSignature {
  Target target;
  llvm::SmallVector<Extra> extras;
  llvm::SmallVector<Role> results;
};

/// The text `%base[steps]`, whose types come later.
class ParsedPath {
public:
  mlir::ParseResult parse(mlir::OpAsmParser &parser);

  /// Parses `attr-dict : type`, and adds the base and the path to `state`.
  mlir::ParseResult parseTypeAndResolve(mlir::OpAsmParser &parser,
                                        mlir::OperationState &state,
                                        Target target);

  int32_t getNumIndices() const { return indices.size(); }

  mlir::Type baseType, targetType;
  llvm::SmallVector<int64_t> steps;

private:
  llvm::SMLoc loc;
  mlir::OpAsmParser::UnresolvedOperand base;
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> indices;
};

/// Gives `op` the effect of allocating each result that has storage.
void allocateResults(
    mlir::Operation *op,
    llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &effects);

/// Checks that the function `name` exists, and has the type `wanted`.
mlir::LogicalResult verifyCallee(mlir::Operation *op,
                                 mlir::FlatSymbolRefAttr name,
                                 mlir::FunctionType wanted,
                                 mlir::SymbolTableCollection &symbols);

void printBaseAndPath(mlir::OpAsmPrinter &printer, PathOpInterface op);
void printAttributesAndType(mlir::OpAsmPrinter &printer, PathOpInterface op);
mlir::LogicalResult verifyPath(PathOpInterface op, Target target);

mlir::ParseResult parsePathOp(mlir::OpAsmParser &parser,
                              mlir::OperationState &state,
                              const PathSignature &signature);
void printPathOp(mlir::OpAsmPrinter &printer, PathOpInterface op,
                 const PathSignature &signature);
mlir::LogicalResult verifyPathOp(PathOpInterface op,
                                 const PathSignature &signature);

} // namespace memopt::coll::detail

#endif // MEMOPT_LIB_DIALECT_COLL_IR_PATHSYNTAX_H
