//===- AvailableValues.cpp - Find what a load would read ------------------===//
//
// Idea: a load names the states that it reads. Follow them backwards, past
// writers that cannot touch its bytes, to an op that stored or loaded the same
// bytes in the same states. At the start of a block, go on in each predecessor,
// with block arguments replaced by what the edge passes, in the tokens and in
// the address. Anything else (a call that writes one of the states, a store
// that may overlap, an address computed in the block) ends the search, and the
// load stays.
//
// Invariant: the loaded bytes are the same in every state visited, and the
// address is made of values that are defined at the place visited. So comparing
// it with an op there never mixes two iterations of a loop.
//
// Complexity: at most `kBudget` steps for each load.
//
//===----------------------------------------------------------------------===//

#include "AvailableValues.h"

#include "ConstantLoads.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kBudget = 4000;

namespace {

/// What is sought, in the terms of one place in the function.
struct Query {
  Access access;
  SmallVector<Value, 2> tokens;

  bool operator==(const Query &other) const {
    return access.address == other.access.address && tokens == other.tokens;
  }
};

enum class Outcome { Found, Passed, Blocked };

} // namespace

/// Whether the two lists name the same state of each partition that both have.
/// The bytes at one address lie in a partition that is in both.
static bool agree(ValueRange first, ValueRange second) {
  for (Value a : first)
    for (Value b : second)
      if (a.getType() == b.getType() && a != b)
        return false;
  return true;
}

/// Whether a `to` can be made from the bytes of a `from`. Between a
/// pointer and a number it cannot, since only the first carries provenance.
static bool canConvert(Type from, Type to, bool mayTakePart) {
  if (from == to)
    return true;
  if (!from.isIntOrFloat() || !to.isIntOrFloat() || !isPlainScalar(from) ||
      !isPlainScalar(to))
    return false;
  return mayTakePart ||
         from.getIntOrFloatBitWidth() == to.getIntOrFloatBitWidth();
}

class AvailableValues::Search {
public:
  Search(const AvailableValues &known, LoadOp load)
      : known(known), queries(known.queries), load(load) {}
  std::optional<Availability> run(Query query);

private:
  Outcome examineWrite(Operation *writer, const Access &written,
                       const Access &sought, Source &source) const;
  Outcome examine(Operation *writer, const Access &sought,
                  Source &source) const;
  Outcome scan(Block *block, Operation *end, Query &query, Source &source);
  bool translate(Query &query, BlockOperand &edge) const;

  const AvailableValues &known;
  const AliasQueries &queries;
  mutable LoadOp load;
  unsigned steps = 0;
};

Outcome AvailableValues::Search::examineWrite(Operation *writer,
                                              const Access &written,
                                              const Access &sought,
                                              Source &source) const {
  if (std::optional<uint64_t> offset = queries.findWithin(written, sought)) {
    source = {writer, *offset};
    if (auto store = dyn_cast<StoreOp>(writer))
      return canConvert(store.getValue().getType(), load.getType(),
                        queries.getLayout().isKnownLittleEndian())
                 ? Outcome::Found
                 : Outcome::Blocked;
    auto fill = dyn_cast<MemsetOp>(writer);
    std::optional<APInt> byte =
        fill ? getConstantInt(fill.getVal()) : std::nullopt;
    return byte && canBuildFromBits(load.getType(), *byte) ? Outcome::Found
                                                           : Outcome::Blocked;
  }
  return queries.areDisjoint(written, sought) ||
                 (known.scopesAreFixed &&
                  AliasQueries::areDisjointByScopes(written, sought))
             ? Outcome::Passed
             : Outcome::Blocked;
}

Outcome AvailableValues::Search::examine(Operation *writer,
                                         const Access &sought,
                                         Source &source) const {
  if (std::optional<Access> written = queries.getWrite(writer))
    return examineWrite(writer, *written, sought, source);

  // An allocation leaves every older object as it is.
  if (isa<AllocaOp, AllocOp, LifetimeStartOp>(writer)) {
    Value object = isa<LifetimeStartOp>(writer) ? writer->getOperand(0)
                                                : writer->getResult(0);
    if (object == sought.address.base) {
      source = {writer};
      return isPlainScalar(load.getType()) ? Outcome::Found : Outcome::Blocked;
    }
    return isa<AllocOp>(writer) && queries.mayTouchErrno(sought)
               ? Outcome::Blocked
               : Outcome::Passed;
  }
  // A use after the end of an object is undefined, but a sanitizer looks for
  // it.
  if (isa<LifetimeEndOp>(writer))
    return writer->getOperand(0) == sought.address.base ? Outcome::Blocked
                                                        : Outcome::Passed;
  if (isa<FreeOp>(writer) && !queries.mayTouchErrno(sought) &&
      (sought.address.global || AliasQueries::isOnOwnStack(sought.address) ||
       queries.areInDistinctObjects(queries.decompose(writer->getOperand(0)),
                                    sought.address)))
    return Outcome::Passed;
  return Outcome::Blocked;
}

/// Goes backwards through `block`, from `end` or else from its last op.
Outcome AvailableValues::Search::scan(Block *block, Operation *end,
                                      Query &query, Source &source) {
  LoadOp earlier;
  auto found = known.loads.find({block, hash_value(query.access.address)});
  if (found != known.loads.end() &&
      found->second.second == query.access.address) {
    earlier = found->second.first;
    if (earlier == load || (end && !earlier->isBeforeInBlock(end)) ||
        !canConvert(earlier.getType(), load.getType(), /*mayTakePart=*/false))
      earlier = nullptr;
  }

  while (++steps < kBudget) {
    if (earlier && agree(earlier.getTokens(), query.tokens)) {
      source = {earlier};
      return Outcome::Found;
    }
    Operation *last = nullptr;
    for (Value token : query.tokens) {
      Operation *op = token.getDefiningOp();
      if (op && op->getBlock() == block && (!last || last->isBeforeInBlock(op)))
        last = op;
    }
    if (!last)
      return Outcome::Passed;
    auto writer = dyn_cast<TokenOpInterface>(last);
    if (!writer || !agree(writer.getProducedTokens(), query.tokens))
      return Outcome::Blocked;
    if (Outcome outcome = examine(writer, query.access, source);
        outcome != Outcome::Passed)
      return outcome;
    for (Value &token : query.tokens)
      if (token.getDefiningOp() == last)
        token = writer.getTokenBefore(token);
  }
  return Outcome::Blocked;
}

/// Restates `query` for the other end of `edge`.
bool AvailableValues::Search::translate(Query &query,
                                        BlockOperand &edge) const {
  bool isKnown = true, changed = false;
  auto cross = [&](Value value) -> Value {
    if (value.getParentBlock() != edge.get())
      return value;
    auto argument = dyn_cast<BlockArgument>(value);
    Value passed = argument ? getIncomingValue(edge, argument) : Value();
    isKnown &= passed != nullptr;
    changed = true;
    return passed ? passed : value;
  };
  llvm::for_each(query.access.address.getValues(), cross);
  if (changed && isKnown)
    query.access.address = queries.substitute(query.access.address, cross);
  for (Value &token : query.tokens)
    token = cross(token);
  return isKnown;
}

std::optional<Availability> AvailableValues::Search::run(Query query) {
  Availability result;
  Outcome outcome = scan(load->getBlock(), load, query, result.local);
  if (outcome != Outcome::Passed)
    return outcome == Outcome::Found ? std::optional(result) : std::nullopt;

  result.local = {};
  result.entered = {load->getBlock()};
  DenseMap<Block *, Query> atStart{{load->getBlock(), query}}, atEnd;
  for (size_t next = 0; next < result.entered.size(); ++next) {
    Block *block = result.entered[next];
    if (!hasEditableArguments(block))
      return std::nullopt;
    for (BlockOperand &edge : block->getUses()) {
      Block *from = edge.getOwner()->getBlock();
      if (!known.dominance.isReachableFromEntry(from))
        continue;
      query = atStart.at(block);
      if (!translate(query, edge))
        return std::nullopt;
      // A block can supply one value, so it must always be asked the same.
      auto [asked, isNew] = atEnd.try_emplace(from, query);
      if (asked->second != query)
        return std::nullopt;
      if (!isNew)
        continue;

      Source source;
      outcome = scan(from, nullptr, query, source);
      if (outcome == Outcome::Blocked)
        return std::nullopt;
      result.atEnd[from] = outcome == Outcome::Found ? source : Source();
      if (outcome == Outcome::Found)
        continue;
      std::tie(asked, isNew) = atStart.try_emplace(from, query);
      if (asked->second != query)
        return std::nullopt;
      if (isNew)
        result.entered.push_back(from);
    }
  }
  return result;
}

AvailableValues::AvailableValues(LLVM::LLVMFuncOp function,
                                 const AliasQueries &queries,
                                 DominanceInfo &dominance)
    : queries(queries), dominance(dominance) {
  // A search that goes round a loop meets loads that come later.
  function.walk([&](Operation *op) {
    if (auto load = dyn_cast<LoadOp>(op))
      note(load, queries.decompose(load.getAddr()));
    if (isa<LLVM::NoAliasScopeDeclOp>(op))
      scopesAreFixed &= op->getBlock() == &function.front();
  });
}

void AvailableValues::note(LoadOp load, const Address &address) {
  loads[{load->getBlock(), hash_value(address)}] = {load, address};
}

std::optional<Availability> AvailableValues::find(LoadOp load,
                                                  const Access &access) const {
  return Search(*this, load)
      .run({access, SmallVector<Value, 2>(load.getTokens())});
}
