//===- TokenOrder.h - Tokens that follow the order of the ops ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_TOKENORDER_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_TOKENORDER_H

#include "FlowGraph.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"

namespace memopt::mem::detail {

/// Whether each use of a token of `partitions` names the latest state. Stock
/// passes can leave one that does not.
bool tokensFollowOrder(const FlowGraph &graph, TokenMask partitions);

/// Makes each use of a token of `partitions` name the latest state. So a new op
/// may be given any token of the right type.
void rethreadTokens(FlowGraph &graph, TokenMask partitions);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_TOKENORDER_H
