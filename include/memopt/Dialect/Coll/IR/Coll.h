//===- Coll.h - Collections as SSA values -----------------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_COLL_H
#define MEMOPT_DIALECT_COLL_IR_COLL_H

#include "memopt/Dialect/Coll/IR/Path.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <mutex>

namespace memopt::coll {

/// The op's first result is its first operand, changed at the path.
template <typename Op>
class UpdatesBase : public mlir::OpTrait::TraitBase<Op, UpdatesBase> {};

class TupleType;

namespace detail {
struct PathSignature;
void buildPathOp(mlir::OperationState &state, const PathSignature &signature,
                 mlir::Value base, PathRef path,
                 llvm::ArrayRef<mlir::Value> extras);
} // namespace detail
} // namespace memopt::coll

#include "memopt/Dialect/Coll/IR/CollDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "memopt/Dialect/Coll/IR/CollTypes.h.inc"

#include "memopt/Dialect/Coll/IR/CollInterfaces.h.inc"

#define GET_OP_CLASSES
#include "memopt/Dialect/Coll/IR/CollOps.h.inc"

namespace memopt::coll {

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

/// A row of Implementations.def.
struct Implementation {
  enum Shapes { Seq, Set, SetOrMap };
  enum Keys { AnyKey, WordKey };

  llvm::StringLiteral name;
  Shapes shapes;
  Keys keys;
  unsigned headerWords;
};

llvm::ArrayRef<Implementation> getImplementations();

/// Returns the implementation that a seq or assoc names, or else the default.
const Implementation &getImplementation(mlir::Type collection);

/// Returns true for a seq or an assoc.
bool isCollection(mlir::Type type);

/// Returns true for the types that a collection can hold.
bool isElementType(mlir::Type type);

/// Returns the type of the elements of a seq, assoc or array, and else null.
mlir::Type getElementType(mlir::Type container);

/// Returns the key type of an assoc, and `index` for a seq or array.
mlir::Type getKeyType(mlir::Type container);

/// Returns true for a seq of `i8`.
bool isString(mlir::Type type);

/// Returns true for a scalar or a ref, and for a tuple of such types.
bool isFlat(mlir::Type type);

/// Returns true for a scalar whose values are equal just when their bytes are.
bool isPlainBytes(mlir::Type type);

/// Returns true for an assoc that keeps its keys in order.
bool isOrdered(mlir::Type type);

/// These say whether `coll.equal`, and `coll.compare`, take a type.
bool hasEquality(mlir::Type type);
bool hasOrder(mlir::Type type);

bool isNamedTuple(mlir::Type type);

/// Returns true if `type` is or holds a named tuple, other than through a ref.
/// Its values may then be of any depth.
bool mayBeDeep(mlir::Type type);

/// Returns the types of the parts of `type`: the element and then the key of a
/// container, the object of a ref, or the fields of a tuple.
llvm::SmallVector<mlir::Type> getChildTypes(mlir::Type type);

/// Returns `type` with other such parts. A tuple loses its name.
mlir::Type withChildTypes(mlir::Type type, llvm::ArrayRef<mlir::Type> children);

/// Returns true if `type` is or holds a collection or an opaque value, other
/// than through a ref.
bool ownsMemory(mlir::Type type);

/// Returns true if `type` has an array inline that is too large for registers.
/// An SSA value of such a type lives on the heap.
bool isBoxed(mlir::Type type);

/// Returns true if an SSA value of `type` has storage that must be freed.
bool hasStorage(mlir::Type type);

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

/// The attribute that marks a function argument as lent, not handed over.
inline constexpr llvm::StringLiteral kBorrowedAttrName = "coll.borrowed";

/// The attribute that marks a module whose copies and frees are explicit.
inline constexpr llvm::StringLiteral kOwnershipAttrName = "coll.ownership";

/// The attribute that marks a function which lowering has made of a region.
inline constexpr llvm::StringLiteral kOutlinedAttrName = "coll.outlined";

/// The attribute of a fold that names its combiner.
inline constexpr llvm::StringLiteral kCombinerAttrName = "coll.combiner";

/// Returns `op` if its first result is an update of its first operand.
PathOpInterface asUpdate(mlir::Operation *op);

/// Returns `op` if it is a `get` or a `read`.
PathOpInterface asLoad(mlir::Operation *op);

/// Returns `op` if its result shares the storage of its first operand: a load,
/// a `slice` or a `cursor.key`.
PathOpInterface asBorrow(mlir::Operation *op);

/// Returns the start of the path of `op` that must exist, or `op` faults.
Path getRequiredPath(PathOpInterface op);

/// Returns the path to the part outside of which `update` changes nothing.
Path getChangedPart(PathOpInterface update);

/// Returns true if the collection at `path` has the same size, keys and cursors
/// after `update` as before.
bool keepsShape(PathOpInterface update, PathRef path);

/// Returns the types of the values that `function` hands on when it unwinds.
llvm::SmallVector<mlir::Type> getUnwindTypes(mlir::Operation *function);

/// Returns true if `coll.invoke` can take and yield a value of `type`.
bool canPassThroughInvoke(mlir::Type type);

/// Creates a `get` or a `read`, whichever suits the part.
mlir::Value createLoad(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Value base, PathRef path);

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_IR_COLL_H
