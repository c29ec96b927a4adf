//===- Invariants.cpp - Equal values, and ones that a loop keeps ----------===//

#include "Invariants.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

static constexpr unsigned kInvariantDepth = 48;
/// With more writes than this, any load is taken to see one of them.
static constexpr unsigned kMaxWrites = 512;

Invariants::Invariants(const LoopNest &nest, MemoryAccesses &accesses,
                       const Loop *scope)
    : nest(nest), accesses(accesses), scope(scope) {}

bool Invariants::isRepeatable(Operation *op) {
  if (!isPlainLoad(op) && !(mem::isForeign(op) &&
                            getMemoryModel(op).kind == MemoryModel::Kind::Load))
    return isArithmetic(op);
  if (!LoopNest::contains(scope, op->getBlock()))
    return false;
  if (!writes)
    writes = llvm::filter_to_vector(
        accesses.get(nest.getOps(scope)),
        [](const MemoryAccess *access) { return access->writes; });
  const MemoryAccess &read = accesses.get(op).front();
  return writes->size() <= kMaxWrites &&
         llvm::none_of(*writes, [&](const MemoryAccess *write) {
           return accesses.mayAlias(read, *write);
         });
}

Invariants::Info Invariants::compute(Value value) {
  if (Value source = lookThroughPhis(value); source != value)
    return get(source);
  Operation *op = value.getDefiningOp();
  Block *block = value.getParentBlock();
  bool isOutside = scope ? !LoopNest::contains(scope, block)
                         : !op &&
                               isa<FunctionOpInterface>(block->getParentOp()) &&
                               block->isEntryBlock();
  if (!op || op->getNumResults() != 1 || !isRepeatable(op))
    return {value, isOutside};

  // Tokens differ between loads that no write here tells apart.
  auto getOperand = [&](Value operand) {
    return mem::isToken(operand) ? Info{{}, true} : get(operand);
  };
  bool isInvariant = true;
  llvm::hash_code hash =
      llvm::hash_combine(op->getName(), value.getType(), op->hashProperties());
  for (Value operand : op->getOperands()) {
    Info info = getOperand(operand);
    isInvariant &= info.isInvariant;
    hash = llvm::hash_combine(hash, info.canonical);
  }
  for (auto [key, other] : llvm::make_range(byHash.equal_range(hash)))
    if (OperationEquivalence::isEquivalentTo(
            op, other,
            [&](Value a, Value b) {
              return success(getOperand(a).canonical ==
                             getOperand(b).canonical);
            },
            nullptr, OperationEquivalence::IgnoreLocations))
      return known.lookup_or(other->getResult(0), Info{value, isOutside});
  byHash.emplace(hash, op);
  return {value, isInvariant || isOutside};
}

Invariants::Info Invariants::get(Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Info info = depth > kInvariantDepth ? Info{value, false} : compute(value);
  return known.try_emplace(value, info).first->second;
}
