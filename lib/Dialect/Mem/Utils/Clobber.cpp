//===- Clobber.cpp - The last op that may write what a load reads ---------===//
//
// Idea: as in LLVM's MemorySSA walker, follow each token that the load reads
// backwards, past writers that cannot touch its bytes. A phi is passed if every
// path into it leads back to one token, past such writers only.
//
// Invariant: the token at hand dominates the load, so an SSA value means the
// same at its writer as at the load. A writer on a path into a phi may run in
// another iteration. So it must be disjoint in all of them, unless the load's
// address is made of values from above the phi.
//
// Complexity: linear in the writers and phis that are passed.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Mem/Utils/Clobber.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"

using namespace mlir;
using namespace memopt;

/// The first op that can use `value`, or else the op that defines it.
static Operation *getPlaceOfDefinition(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : &value.getParentBlock()->front();
}

/// Whether `value` is defined before `phi` on every path, and not with it.
static bool isAbove(Value value, Value phi, DominanceInfo &dominance) {
  return dominance.properlyDominates(value, getPlaceOfDefinition(phi)) &&
         (isa<OpResult>(phi) || value.getParentBlock() != phi.getParentBlock());
}

/// Whether `writer` leaves `read` alone. Unless `isExact`, an SSA value may
/// mean something else in each of the two.
static bool isUntouchedBy(Operation *writer, const Access &read,
                          const AliasQueries &queries, bool isExact) {
  std::optional<Access> written = queries.getWrite(writer);
  if (!written)
    return isExact && mem::detail::leavesAlone(writer, read, queries);
  return isExact ? queries.areDisjoint(*written, read)
                 : queries.areAlwaysDisjoint(*written, read);
}

/// The one token that all paths into `phi` start from, if none of them writes
/// `read`.
static Value findTokenAbovePhi(Value phi, const Access &read,
                               const AliasQueries &queries,
                               DominanceInfo &dominance) {
  bool isExact = llvm::all_of(read.address.getValues(), [&](Value value) {
    return isAbove(value, phi, dominance);
  });
  Value above;
  llvm::SmallSetVector<Value, 8> reached;
  reached.insert(phi);
  for (size_t next = 0; next < reached.size(); ++next) {
    Value token = reached[next];
    if (isAbove(token, phi, dominance)) {
      if (std::exchange(above, token))
        return {};
    } else if (auto writer = token.getDefiningOp<mem::TokenOpInterface>()) {
      if (!isUntouchedBy(writer, read, queries, isExact))
        return {};
      reached.insert(writer.getTokenBefore(token));
    } else {
      SmallVector<OpOperand *> incoming = getIncoming(token);
      if (incoming.empty())
        return {};
      for (OpOperand *operand : incoming)
        reached.insert(operand->get());
    }
  }
  return above;
}

/// The token before `token`, if `read` has the same bytes in both.
static Value findEarlierToken(Value token, const Access &read,
                              const AliasQueries &queries,
                              DominanceInfo &dominance) {
  auto writer = token.getDefiningOp<mem::TokenOpInterface>();
  if (!writer)
    return findTokenAbovePhi(token, read, queries, dominance);
  return isUntouchedBy(writer, read, queries, /*isExact=*/true)
             ? writer.getTokenBefore(token)
             : Value();
}

Value mem::findClobber(Operation *reader, const AliasQueries &queries,
                       DominanceInfo &dominance) {
  std::optional<Access> read = queries.getRead(reader);
  if (!read)
    return {};
  // In a block that never runs, tokens may form a cycle.
  bool mayRun = true;
  for (Operation *op = reader; op->getBlock(); op = op->getParentOp())
    mayRun &= dominance.isReachableFromEntry(op->getBlock());

  Value latest;
  for (Value token : cast<TokenOpInterface>(reader).getAllTokens()) {
    while (Value earlier =
               mayRun ? findEarlierToken(token, *read, queries, dominance)
                      : Value())
      token = earlier;
    if (!latest || isAbove(latest, token, dominance))
      latest = token;
  }
  return latest;
}
