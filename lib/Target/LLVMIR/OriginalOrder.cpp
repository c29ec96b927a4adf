//===- OriginalOrder.cpp - Undo the reordering of a round trip ------------===//
//
// The export lists phi operands and uses in another order than the input had,
// which changes what LLVM's later passes choose. This puts the order back.
//
// Blocks are matched by a note on their terminator. Within two matched blocks,
// instructions are matched in sequence, skipping those that were removed or
// added.
//
// Complexity: linear, but for sorting.
//
//===----------------------------------------------------------------------===//

#include "OriginalOrder.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using memopt::detail::BlockNumbers;
using memopt::detail::OriginalOrder;

/// How many removed instructions in a row a match may skip.
static constexpr unsigned kLookAhead = 16;

/// Maps original blocks and instructions to exported ones.
using Matches = DenseMap<Value *, Value *>;

static void forEachValue(Function &function,
                         function_ref<void(Value &)> visit) {
  for_each(function.args(), visit);
  for (BasicBlock &block : function) {
    visit(block);
    for_each(block, visit);
  }
}

/// A block that splits an edge has the note of that edge's source. It is told
/// from the source by coming after it.
static Matches matchBlocks(Function &exported, Function &original,
                           const BlockNumbers &numbers) {
  auto getNumber = [&](BasicBlock *block) {
    return block ? numbers.lookup_or(block->getTerminator(), ~0u) : ~0u;
  };
  DenseMap<uint64_t, BasicBlock *> byNumber;
  for (BasicBlock &block : exported)
    if (getNumber(&block) != getNumber(block.getUniquePredecessor()))
      byNumber.try_emplace(getNumber(&block), &block);
  Matches matches;
  for (BasicBlock &block : original)
    if (BasicBlock *match = byNumber.lookup(block.getNumber()))
      matches[&block] = match;
  return matches;
}

/// The export gives each repeated edge of a `switch` a block of its own. This
/// removes those that pass the same values as the direct edge.
static void joinRepeatedEdges(BasicBlock &source,
                              const SmallPtrSetImpl<Value *> &matched) {
  Instruction *branch = source.getTerminator();
  if (!isa<SwitchInst>(branch))
    return;
  SmallPtrSet<BasicBlock *, 8> direct(from_range, successors(&source));
  for (unsigned index : seq(branch->getNumSuccessors())) {
    BasicBlock *between = branch->getSuccessor(index);
    BasicBlock *target = between->getSingleSuccessor();
    if (matched.contains(between) || !between->hasOneUse() ||
        !isa<BranchInst>(between->getFirstNonPHIIt()) ||
        !direct.contains(target) || !all_of(target->phis(), [&](PHINode &phi) {
          return phi.getIncomingValueForBlock(&source) ==
                 phi.getIncomingValueForBlock(between)->DoPHITranslation(
                     between, &source);
        }))
      continue;
    for (PHINode &phi : make_early_inc_range(between->phis())) {
      phi.replaceAllUsesWith(phi.getIncomingValue(0));
      phi.eraseFromParent();
    }
    target->replacePhiUsesWith(between, &source);
    branch->setSuccessor(index, target);
    between->eraseFromParent();
  }
}

/// A new block goes before its successor, as LLVM places a preheader.
static void sortBlocks(Function &exported, Function &original,
                       const Matches &matches) {
  DenseMap<Value *, unsigned> places;
  for (auto [index, block] : enumerate(original))
    if (Value *match = matches.lookup(&block))
      places[match] = 2 * index + 1;
  SmallVector<std::tuple<unsigned, size_t, BasicBlock *>> blocks;
  for (BasicBlock &block : drop_begin(exported)) {
    unsigned place = places.lookup(&block);
    if (!place && !succ_empty(&block))
      place = llvm::alignDown(places.lookup(*succ_begin(&block)), 2);
    if (!place && !blocks.empty())
      place = std::get<0>(blocks.back());
    blocks.emplace_back(place, blocks.size(), &block);
  }
  sort(blocks);
  for (auto [place, index, block] : blocks)
    block->moveBefore(exported.end());
}

static void matchInstructions(BasicBlock &exported, BasicBlock &original,
                              Matches &matches) {
  auto correspond = [&](Instruction &old, Instruction &now) {
    if (old.getOpcode() != now.getOpcode() ||
        old.getNumOperands() != now.getNumOperands())
      return false;
    return isa<PHINode>(old) || old.isTerminator() ||
           all_of(zip(old.operands(), now.operands()), [&](auto pair) {
             auto &[before, after] = pair;
             return matches.lookup_or(before, after) == after;
           });
  };
  auto next = original.begin();
  for (Instruction &now : exported) {
    auto old = now.isTerminator() ? std::prev(original.end()) : next;
    for (unsigned step = 0; step < kLookAhead && old != original.end();
         ++step, ++old)
      if (correspond(*old, now)) {
        matches[&*old] = &now;
        next = std::next(old);
        break;
      }
  }
}

static void sortIncoming(PHINode &exported, PHINode &original,
                         const Matches &matches) {
  SmallDenseMap<Value *, SmallVector<unsigned, 1>> places;
  for (auto [index, block] : enumerate(original.blocks()))
    places[matches.lookup(block)].push_back(index);
  SmallVector<std::tuple<unsigned, size_t, BasicBlock *, Value *>> incoming;
  for (auto [block, value] :
       zip(exported.blocks(), exported.incoming_values())) {
    // A block that splits an edge stands for that edge's source.
    auto found = places.find(
        places.contains(block) ? block : block->getUniquePredecessor());
    bool isKnown = found != places.end() && !found->second.empty();
    incoming.emplace_back(isKnown ? found->second.pop_back_val() : ~0u,
                          incoming.size(), block, value);
  }
  sort(incoming);
  for (auto [index, entry] : enumerate(incoming)) {
    exported.setIncomingBlock(index, std::get<2>(entry));
    exported.setIncomingValue(index, std::get<3>(entry));
  }
}

void OriginalOrder::adopt(Function &exported, Function &original,
                          const BlockNumbers &numbers) {
  Matches matches = matchBlocks(exported, original, numbers);
  SmallPtrSet<Value *, 32> matched(from_range, make_second_range(matches));
  for (BasicBlock &block : exported)
    joinRepeatedEdges(block, matched);
  sortBlocks(exported, original, matches);
  for (BasicBlock &block : original) {
    auto *match = cast_if_present<BasicBlock>(matches.lookup(&block));
    if (!match)
      continue;
    matchInstructions(*match, block, matches);
    for (PHINode &phi : block.phis())
      if (Value *now = matches.lookup(&phi))
        sortIncoming(*cast<PHINode>(now), phi, matches);
  }
  forEachValue(original, [&](Value &value) {
    for (auto [index, use] : enumerate(value.uses()))
      if (auto *user = cast_if_present<User>(matches.lookup(use.getUser())))
        ranks[&user->getOperandUse(use.getOperandNo())] = index + 1;
  });
}

void OriginalOrder::sortUses(Function &function) const {
  forEachValue(function, [&](Value &value) {
    value.sortUseList([&](const Use &first, const Use &second) {
      return ranks.lookup(&first) < ranks.lookup(&second);
    });
  });
}
