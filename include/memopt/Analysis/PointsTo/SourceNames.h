//===- SourceNames.h - What the source calls a value ------------*- C++ -*-===//
//
// These read debug info and TBAA, and are for text that people read.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H
#define MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H

#include "mlir/IR/Operation.h"

namespace memopt {

/// The variable that holds `value` or, for a stack slot, that lives in it.
/// Empty if there is none.
llvm::StringRef getVariableName(mlir::Value value);

/// The place of `site`, or for a stack slot that of its variable.
mlir::Location getSiteLoc(mlir::Operation *site);

/// What follows the label of an object that `site` allocates: ` (buffer)` for a
/// variable on the stack, ` (*node, line 12)` for the heap, or nothing.
std::string describeSite(mlir::Operation *site);

/// What the load or store `op` touches, as the source would spell it:
/// `list->next`. Where only the type is known, it is `getAccessedMember`.
std::string getAccessExpression(mlir::Operation *op);

/// The member that `op` touches: `Node::next` by debug info, or `Node+8` by
/// TBAA alone, which has no names of members. Empty if neither knows one.
std::string getAccessedMember(mlir::Operation *op);

namespace detail {
/// The keys under which the import leaves those two names, in the metadata of a
/// fused location.
inline constexpr llvm::StringLiteral kExpressionKey = "memopt.expression";
inline constexpr llvm::StringLiteral kMemberKey = "memopt.member";
} // namespace detail

} // namespace memopt

#endif // MEMOPT_ANALYSIS_POINTSTO_SOURCENAMES_H
