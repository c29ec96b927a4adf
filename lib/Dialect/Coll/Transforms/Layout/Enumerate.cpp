//===- Enumerate.cpp - Give sparse keys dense numbers ---------------------===//
//
// This is the data enumeration of McMichen and Campanoni (CGO 2026). A
// *numbering* gives each distinct key a small number, in the order of first
// insertion. Collections then store those numbers in place of keys, so a hash
// map can become an array:
//
//     %next = coll.read %edges[%node, %i]   // an i64 key, then an i32 number
//     %seen = coll.has %visited[%next]      // a hash lookup, then a bit test
//
// A key is hashed once, where it enters. Slots that pass scalars to each other,
// like the elements of `%edges` and the keys of `%visited`, form a group, which
// may share one numbering. This file picks the slots of each group for which
// that pays. Numbering.cpp finds what a choice needs and costs,
// NumberingGrowth.cpp bounds its memory, and ApplyNumbering.cpp rewrites the
// IR.
//
// Strings are interned in the same way, by an analysis that takes each for one
// scalar.
//
// The search starts from all slots, and drops those that could make the
// numbering grow without bound, then one at a time those that cost more than
// they save.
//
//===----------------------------------------------------------------------===//

#include "Numbering.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLENUMERATE
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

/// The weights are guesses, so the gain must be clear.
constexpr double kWorthwhile = 0.75;
/// The most choices that are tried for one group.
constexpr int kMostTrials = 128;

using Slots = SmallVector<Part *>;

/// Narrower keys are dense enough as they are.
static bool isWideInteger(Type type) {
  return type.isIndex() ||
         (type.isInteger() && type.getIntOrFloatBitWidth() >= 32 &&
          type.getIntOrFloatBitWidth() <= 64);
}

static bool canBeNumbered(Part *slot, const PartReporter &report) {
  return llvm::all_of(getKeyedBy(slot),
                      [&](Part *assoc) { return report.isOpen(assoc); }) &&
         !slot->pinnedBy;
}

static SmallVector<Slots> findGroups(const LayoutAnalysis &layouts,
                                     function_ref<bool(Type)> isKey,
                                     const PartReporter &report) {
  llvm::EquivalenceClasses<const void *> groups;
  auto join = [&](const void *member, Value value) {
    if (!getConstantKey(value))
      groups.unionSets(member, value.getAsOpaquePointer());
  };
  Slots slots = llvm::filter_to_vector(layouts.getParts(), [&](Part *part) {
    return isKey(part->type) && canBeNumbered(part, report);
  });
  for (Part *slot : slots) {
    groups.insert(slot);
    for (Value load : slot->loads)
      join(slot, load);
    for (OpOperand *use :
         llvm::concat<OpOperand *>(slot->stores, slot->lookups))
      join(slot, use->get());
  }
  for (const PhiWeb &web : layouts.getPhiWebs()) {
    for (OpOperand *input : web.inputs)
      join(&web, input->get());
    for (Value output : web.outputs)
      join(&web, output);
  }
  llvm::MapVector<const void *, Slots> byLeader;
  for (Part *slot : slots)
    byLeader[groups.getLeaderValue(slot)].push_back(slot);
  return llvm::to_vector_of<Slots>(llvm::make_second_range(byLeader));
}

/// A function that makes a numbering frees it before it returns, and nothing
/// may come between a `musttail` call and the return.
static bool hasForcedTailCall(Operation *function) {
  return llvm::any_of(
      function->getRegion(0).getOps<LLVM::CallOp>(), [](LLVM::CallOp call) {
        return call.getTailCallKind() == LLVM::TailCallKind::MustTail;
      });
}

namespace {
class Search {
public:
  Search(const LayoutAnalysis &layouts, const OpFrequencies &frequencies,
         const PartReporter &report, bool force)
      : layouts(layouts), frequencies(frequencies), report(report),
        force(force), trials(force ? 0 : kMostTrials) {}

  std::optional<Numbering> run(ArrayRef<Part *> group);

private:
  /// Plans for as many of `slots` as keep the numbering bounded.
  Numbering plan(Slots slots);

  const LayoutAnalysis &layouts;
  const OpFrequencies &frequencies;
  const PartReporter &report;
  bool force;
  int trials;
};
} // namespace

Numbering Search::plan(Slots slots) {
  for (;; --trials) {
    Numbering numbering(slots, layouts, frequencies);
    if (force || numbering.unbounded.empty())
      return numbering;
    llvm::erase_if(slots, [&](Part *slot) {
      return trials < 0 || numbering.unbounded.contains(slot);
    });
  }
}

std::optional<Numbering> Search::run(ArrayRef<Part *> group) {
  if (llvm::all_of(group, [](Part *slot) { return getKeyedBy(slot).empty(); }))
    return std::nullopt;
  Numbering best = plan(Slots(group));
  const SetVector<Part *> bounded = best.slots;
  auto getGain = [](const Numbering &plan) {
    return plan.oldCost - plan.newCost;
  };
  for (bool improved = true; std::exchange(improved, false);) {
    for (Part *slot : bounded) {
      if (!best.slots.contains(slot) || --trials < 0)
        continue;
      Slots fewer(best.slots.getArrayRef());
      llvm::erase(fewer, slot);
      if (Numbering trial = plan(fewer); getGain(trial) > getGain(best)) {
        best = std::move(trial);
        improved = true;
      }
    }
  }

  bool pays = force || best.newCost < kWorthwhile * best.oldCost;
  bool canFree = llvm::none_of(best.makers, hasForcedTailCall);
  for (Part *slot : group) {
    for (Part *assoc : getKeyedBy(slot)) {
      if (!bounded.contains(slot))
        report.missed(assoc, "keys come and go, so a numbering could grow "
                             "without bound");
      else if (!pays || !best.slots.contains(slot))
        report.missed(assoc, "translating its keys would cost about as much "
                             "as it saves");
      else if (!canFree)
        report.missed(assoc, "a 'musttail' call leaves no place to free a "
                             "numbering");
      else
        report.passed(assoc,
                      "numbered its keys; places that share the numbers: " +
                          Twine(best.slots.size()));
    }
  }
  return pays && canFree ? std::optional(std::move(best)) : std::nullopt;
}

namespace {
struct EnumeratePass : LayoutPass<impl::CollEnumerateBase<EnumeratePass>> {
  using Base::Base;

  bool rewrite(LayoutEditor &editor) override {
    bool hasStringKeys =
        llvm::any_of(editor.getLayouts().getParts(), [](Part *part) {
          return isa<AssocType>(part->type) && isString(getKeyType(part->type));
        });
    bool changed = number(editor, editor.getLayouts(), isWideInteger);
    if (!hasStringKeys)
      return changed;
    if (changed)
      editor.reanalyze();
    return number(editor,
                  {editor.getModule(), LayoutAnalysis::Strings::AreScalars},
                  isString) ||
           changed;
  }

  bool number(LayoutEditor &editor, const LayoutAnalysis &layouts,
              function_ref<bool(Type)> isKey) {
    const OpFrequencies &frequencies = editor.getFrequencies();
    PartReporter report(getArgument(), "Enumerate");
    SmallVector<Numbering, 0> numberings;
    for (const Slots &group : findGroups(layouts, isKey, report))
      if (std::optional<Numbering> chosen =
              Search(layouts, frequencies, report, force).run(group))
        numberings.push_back(std::move(*chosen));
    if (!numberings.empty())
      applyNumberings(numberings, layouts, editor);
    return !numberings.empty();
  }
};
} // namespace

} // namespace memopt::coll
