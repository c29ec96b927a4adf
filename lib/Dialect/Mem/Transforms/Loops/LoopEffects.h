//===- LoopEffects.h - What a loop does to memory ---------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPEFFECTS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPEFFECTS_H

#include "memopt/Analysis/ControlFlow/Frequencies.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/Cost.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Transforms/EditableFlowGraph.h"

#include <map>

namespace memopt::mem::detail {

/// An op that takes tokens.
struct Effect {
  mlir::Operation *op;
  FlowNode *node;
  /// The partitions that it takes, and those of them that it writes.
  TokenMask touched, written;
  std::optional<Access> read, write;
};

class LoopEffects {
public:
  LoopEffects(const Loop &loop, const AliasQueries &queries);

  /// In the order of the loop's nodes.
  llvm::ArrayRef<Effect> get() const { return effects; }

  /// Whether `effect` may write bytes of `access`, which lie in `partitions`
  /// and at an address that does not change in the loop. Once the loop's budget
  /// of questions is spent, any op on those partitions may.
  bool mayWrite(const Effect &effect, const Access &access,
                TokenMask partitions);
  bool mayRead(const Effect &effect, const Access &access,
               TokenMask partitions);
  /// Whether `effect` may give those bytes another type. Then it is no harm to
  /// a load of the old type, but an earlier store must not come after it.
  bool mayRetype(const Effect &effect, const Access &access,
                 TokenMask partitions);
  /// An op that may write them, or null.
  mlir::Operation *findWriter(const Access &access, TokenMask partitions);
  /// An op that writes one of `partitions` at all, or null.
  mlir::Operation *findWriter(TokenMask partitions);

  bool isOverBudget() const { return questions > budget; }
  bool declaresScopes() const { return hasScopes; }
  bool hasCall() const { return !callers.empty(); }
  /// Whether a call runs in a good part of the iterations.
  bool hasHotCall(const Frequencies &frequencies) const;

private:
  bool mayOverlap(const Access &first, const Access &second);
  llvm::ArrayRef<unsigned> getWriters(TokenMask partitions);

  const Loop &loop;
  const AliasQueries &queries;
  llvm::SmallVector<Effect, 0> effects;
  llvm::SmallVector<unsigned> writers;
  std::map<TokenMask, llvm::SmallVector<unsigned>> writersOf;
  llvm::SmallVector<FlowNode *> callers;
  size_t questions = 0, budget = 0;
  bool hasScopes = false;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_LOOPS_LOOPEFFECTS_H
