//===- LoopEffects.cpp - What a loop does to memory -----------------------===//

#include "LoopEffects.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

static constexpr unsigned kQuestionsPerEffect = 20, kLeastQuestions = 20000;

LoopEffects::LoopEffects(const Loop &loop, const AliasQueries &queries)
    : loop(loop), queries(queries) {
  for (FlowNode *node : loop.getNodes())
    for (Operation &op : node->getOps()) {
      hasScopes |= isa<LLVM::NoAliasScopeDeclOp>(op) || op.getNumRegions();
      if (isAnyCall(unwrap(&op)))
        callers.push_back(node);
      Effect effect{&op,
                    node,
                    getPartitions(op.getOperands()),
                    getPartitions(op.getResults()),
                    {},
                    {}};
      if (hasOpenRegions(&op))
        effect.touched = effect.written = ~bit(kIOIndex);
      else if (!isa<TokenOpInterface>(op))
        continue;
      effect.read = queries.getRead(&op);
      effect.write = queries.getWrite(&op);
      if (effect.written)
        writers.push_back(effects.size());
      effects.push_back(std::move(effect));
    }
  budget = kLeastQuestions + kQuestionsPerEffect * effects.size();
}

bool LoopEffects::mayOverlap(const Access &first, const Access &second) {
  return ++questions > budget ||
         !areDisjoint(first, second, queries, !hasScopes);
}

bool LoopEffects::mayWrite(const Effect &effect, const Access &access,
                           TokenMask partitions) {
  if (!(effect.written & partitions))
    return false;
  return effect.write
             ? mayOverlap(*effect.write, access)
             : ++questions > budget || !leavesAlone(effect.op, access, queries);
}

bool LoopEffects::mayRead(const Effect &effect, const Access &access,
                          TokenMask partitions) {
  if (!(effect.touched & partitions))
    return false;
  if (auto wrap = dyn_cast<WrapOp>(effect.op))
    return ++questions > budget || wrap.takesIO() ||
           queries.mayTouch(wrap.getModel(), /*writes=*/false, access);
  // A store that came later would land in the next variable with that slot.
  if (isa<LifetimeEndOp>(effect.op))
    return !queries.areInDistinctObjects(
        queries.decompose(effect.op->getOperand(0)), access.address);
  return effect.read ? mayOverlap(*effect.read, access)
                     : !isa<StoreOp, MemsetOp, AllocaOp, AllocOp, FreeOp,
                            LifetimeStartOp>(effect.op);
}

bool LoopEffects::mayRetype(const Effect &effect, const Access &access,
                            TokenMask partitions) {
  if (!effect.write || !(effect.written & partitions))
    return false;
  Access untyped = access;
  untyped.tbaa = nullptr;
  return mayOverlap(*effect.write, untyped);
}

ArrayRef<unsigned> LoopEffects::getWriters(TokenMask partitions) {
  auto [entry, isNew] = writersOf.try_emplace(partitions);
  if (isNew)
    for (unsigned index : writers)
      if (effects[index].written & partitions)
        entry->second.push_back(index);
  return entry->second;
}

Operation *LoopEffects::findWriter(const Access &access, TokenMask partitions) {
  for (unsigned index : getWriters(partitions))
    if (mayWrite(effects[index], access, partitions))
      return effects[index].op;
  return nullptr;
}

Operation *LoopEffects::findWriter(TokenMask partitions) {
  ArrayRef<unsigned> found = getWriters(partitions);
  return found.empty() ? nullptr : effects[found.front()].op;
}

bool LoopEffects::hasHotCall(const Frequencies &frequencies) const {
  double total = 0;
  for (FlowNode *node : callers)
    total += frequencies.getPerIteration(node, loop);
  return total > 0.55;
}
