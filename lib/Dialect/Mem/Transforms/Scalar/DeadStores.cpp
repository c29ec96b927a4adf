//===- DeadStores.cpp - Erase writes that nothing can read ----------------===//
//
// Idea: follow each token that a write produces forwards, through writers,
// block arguments and regions. A path ends well at an op that overwrites or
// frees all of the bytes, or where the token has no more uses. The write stays
// if any path meets an op that may read them. Exits and calls that may unwind
// or synchronize are such ops, because the encoding gave them the token.
//
// Invariant: on a path that is `exact`, each value in the address still means
// what it meant at the write. A value can only be defined anew after the token
// has entered a block that the definition does not strictly dominate.
//
// Complexity: at most `kBudget` steps for each write.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Transforms/BlockArguments.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kBudget = 500;
static constexpr Reporter kDeadStores{"mem-eliminate-dead-stores"};

namespace {

class DeadWriteSearch {
public:
  DeadWriteSearch(Access written, const AliasQueries &queries,
                  DominanceInfo &dominance)
      : written(std::move(written)), queries(queries), dominance(dominance) {}

  bool isDead(ValueRange tokens);

private:
  bool mayRead(TokenOpInterface op, Value token, bool exact) const;
  bool destroys(Operation *op) const;
  bool staysExact(Block *entered) const;

  Access written;
  const AliasQueries &queries;
  DominanceInfo &dominance;
};

} // namespace

bool DeadWriteSearch::mayRead(TokenOpInterface op, Value token,
                              bool exact) const {
  auto isWriteOnly = [&] {
    auto listed = op->getAttrOfType<DenseI32ArrayAttr>("write_only");
    return listed && llvm::is_contained(listed.asArrayRef(),
                                        int32_t(getTokenIndex(token)));
  };
  if (auto wrap = dyn_cast<WrapOp>(*op))
    return !isWriteOnly() &&
           (wrap.takesIO() ||
            queries.mayTouch(wrap.getModel(), /*writes=*/false, written,
                             !exact));
  if (std::optional<Access> read = queries.getRead(op))
    return exact ? !queries.areDisjoint(written, *read)
                 : !queries.areAlwaysDisjoint(written, *read);
  if (isa<StoreOp, MemsetOp, AllocaOp, AllocOp, FreeOp, LifetimeStartOp,
          LifetimeEndOp>(op))
    return false;
  if (isa<ReturnOp, ResumeOp>(op))
    return !AliasQueries::isOnOwnStack(written.address);
  return !isa<CallOp, InvokeOp>(op) || !isWriteOnly();
}

bool DeadWriteSearch::destroys(Operation *op) const {
  if (isa<FreeOp, LifetimeStartOp, LifetimeEndOp>(op))
    return op->getOperand(0) == written.address.base;
  if (auto wrap = dyn_cast<WrapOp>(op); wrap && written.view)
    if (MemoryModel model = wrap.getModel();
        model.kind == MemoryModel::Kind::Free)
      return written.address.base &&
             getUnderlyingBuffer(written.address.base) == model.uses[0].buffer;
  std::optional<Access> later = queries.getWrite(op);
  return later && queries.findWithin(*later, written);
}

bool DeadWriteSearch::staysExact(Block *entered) const {
  if (entered->isEntryBlock())
    return llvm::none_of(written.address.getValues(), [&](Value value) {
      return entered->getParentOp()->isAncestor(
          value.getParentBlock()->getParentOp());
    });
  return llvm::all_of(written.address.getValues(), [&](Value value) {
    return dominance.properlyDominates(value.getParentBlock(), entered);
  });
}

bool DeadWriteSearch::isDead(ValueRange tokens) {
  llvm::SmallSetVector<std::pair<Value, unsigned>, 8> reached;
  for (Value token : tokens)
    reached.insert({token, /*exact=*/true});
  unsigned steps = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    auto [token, exact] = reached[next];
    for (OpOperand &use : token.getUses()) {
      if (++steps > kBudget)
        return false;
      if (BlockArgument argument = getReceivingArgument(use)) {
        reached.insert({argument, exact && staysExact(argument.getOwner())});
        continue;
      }
      SmallVector<Value, 2> receivers = getReceivers(use);
      for (Value receiver : receivers)
        reached.insert(
            {receiver, exact && (isa<OpResult>(receiver) ||
                                 staysExact(receiver.getParentBlock()))});
      if (!receivers.empty())
        continue;
      auto user = dyn_cast<TokenOpInterface>(use.getOwner());
      if (!user || mayRead(user, token, exact))
        return false;
      Value after = user.getTokenAfter(use);
      if (after && !(exact && destroys(user)))
        reached.insert({after, exact});
    }
  }
  return true;
}

void mem::eliminateDeadStores(FunctionOpInterface function,
                              const AliasQueries &queries) {
  DominanceInfo dominance;
  IRRewriter rewriter(function.getContext());
  // Backwards, since a dead copy may be all that reads an earlier write.
  function.walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](TokenOpInterface op) {
        std::optional<Access> written = queries.getWrite(op);
        if (written &&
            DeadWriteSearch(*written, queries, dominance)
                .isDead(op.getProducedTokens()) &&
            dominance.isReachableFromEntry(op->getBlock()) &&
            kDeadStores.mayRewrite(op)) {
          kDeadStores.passed(op, "Unread", [&] {
            return describeKind(op) + " removed: nothing reads what it writes";
          });
          replaceTokenOp(rewriter, op);
        }
      });
}
