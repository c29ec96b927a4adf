//===- TokenOrder.h - Tokens that follow the order of the ops ---*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_UTILS_TOKENORDER_H
#define MEMOPT_DIALECT_MEM_UTILS_TOKENORDER_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Transforms/EditableFlowGraph.h"

namespace memopt::mem::detail {

/// Marks an `if` whose empty else region was there before the tokens, which add
/// one where it is missing.
inline constexpr llvm::StringLiteral kEmptyElseAttr = "memopt.empty_else";

/// Whether each use of a token of `partitions` names the latest state. Stock
/// passes can leave one that does not, which is called stale.
bool tokensFollowOrder(const FlowGraph &graph, TokenMask partitions);

/// Makes each use of a token of `partitions` name the latest state, and adds
/// the block arguments and region results that this needs. So a new op may be
/// given the tokens of `mem.entry`.
void threadTokens(EditableFlowGraph &graph,
                  TokenMask partitions = ~TokenMask(0));

/// Makes sure that each op of `function` runs in the state that its tokens
/// name, by moving loads if need be. Reports an error where that cannot be
/// done.
mlir::LogicalResult repairStaleTokens(mlir::FunctionOpInterface function,
                                      const AliasQueries &queries);

} // namespace memopt::mem::detail

#endif // MEMOPT_DIALECT_MEM_UTILS_TOKENORDER_H
