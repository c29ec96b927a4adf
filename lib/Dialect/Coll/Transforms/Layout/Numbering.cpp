//===- Numbering.cpp - Where a set of slots needs translations ------------===//
//
// Given the slots that are to hold numbers in place of keys (see
// Enumerate.cpp), this finds where a key must be translated to its number, or
// back, and what that costs.
//
// A value that is read from such a slot is a number. If it flows to another
// such slot, directly or through phis and selects, it can stay one, and needs
// no translation:
//
//     %k = coll.read %queue[%i]        // a number
//     %s = coll.insert %seen[%k]       // takes the number as it is
//     %h = arith.muli %k, %c31         // needs the key, so it is decoded
//
// A phi that receives both keys and numbers carries a pair that can hold
// either, so that a key which is never stored gets no number. Every other use
// gets a translation, which the uses that it dominates share.
//
// Invariants: a number that is in use always decodes to the same key. A lookup
// that finds no number goes stale when the key is added, so it serves later
// uses only as a hint, or in the very collection value for which it was made.
//
//===----------------------------------------------------------------------===//

#include "Numbering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace memopt::coll {

// Costs, in tenths of a lookup in a hash table.
constexpr double kProbe = 10, kIndexed = 3, kMaybeIndexed = 4, kNested = 9;
constexpr double kHinted = 1, kDecode = 2, kSetUp = 60, kStringProbe = 20;

/// The most earlier uses of one scalar that a use is compared with.
constexpr size_t kMostEarlier = 16;

SmallVector<Part *> getKeyedBy(Part *slot) {
  return llvm::filter_to_vector(slot->parents, [&](Part *parent) {
    return isa<AssocType>(parent->type) && parent->getKey() == slot;
  });
}

namespace {
using Form = Numbering::Form;
using Translation = Numbering::Translation;

class Planner {
public:
  Planner(Numbering &plan, const LayoutAnalysis &layouts,
          const OpFrequencies &frequencies)
      : plan(plan), layouts(layouts), frequencies(frequencies),
        hasStrings(!plan.slots.empty() && isString(plan.slots.front()->type)),
        probeCost(hasStrings ? kStringProbe : kProbe) {}

  void run();

private:
  void findFunctions();
  void findForms();
  void findAnchors();
  bool isAnchored(OpOperand &use) const;
  bool dominates(Operation *earlier, Operation *later) const {
    return frequencies.getDominance().properlyDominates(earlier, later);
  }
  bool comparesNumbers(Operation *op) const;
  std::optional<Translation::Kind> getNeed(OpOperand &use) const;
  void translate(Value value);
  void translate(Value value, ArrayRef<OpOperand *> uses, bool decodes);
  void addProbeCosts(Part *slot);

  Numbering &plan;
  const LayoutAnalysis &layouts;
  const OpFrequencies &frequencies;
  bool hasStrings;
  double probeCost;
  /// The phi webs that carry keys, although numbers reach them.
  DenseSet<const PhiWeb *> keyWebs;
  DenseMap<OpOperand *, Part *> storeSlots;
  DenseSet<OpOperand *> lookups;
  SetVector<const PhiWeb *> webs;
  /// For a key, the ops after which it surely has a number.
  DenseMap<Value, SmallVector<Operation *, 2>> anchors;
  SmallVector<OpOperand *> additions;
};
} // namespace

void Planner::findFunctions() {
  SetVector<Operation *> users;
  for (Part *holder : plan.holders) {
    for (Value value : holder->values) {
      users.insert(
          value.getParentRegion()->getParentOfType<FunctionOpInterface>());
      const PhiWeb *web = layouts.getPhiWeb(value);
      if (web && web->function)
        plan.takers.insert(web->function);
    }
  }
  for (Operation *taker : plan.takers)
    for (Operation *call : layouts.getCalls().getCallers(taker))
      users.insert(call->getParentOfType<FunctionOpInterface>());
  for (Operation *user : users)
    if (!plan.takers.contains(user))
      plan.makers.insert(user);
}

void Planner::findAnchors() {
  for (Part *slot : plan.slots) {
    for (OpOperand *use :
         llvm::concat<OpOperand *>(slot->stores, slot->lookups)) {
      Operation *op = use->getOwner();
      // These take an absent key, in their last step.
      if (isa<HasOp, CursorFindOp, RemoveOp>(op) &&
          use == &op->getOpOperands().back())
        continue;
      SmallVector<Operation *, 2> &ops = anchors[use->get()];
      if (ops.size() < kMostEarlier)
        ops.push_back(op);
    }
  }
}

bool Planner::isAnchored(OpOperand &use) const {
  auto found = anchors.find(use.get());
  return found != anchors.end() &&
         llvm::any_of(found->second, [&](Operation *anchor) {
           return dominates(anchor, use.getOwner());
         });
}

void Planner::findForms() {
  // The phi webs that lead to a slot.
  SetVector<const PhiWeb *> wanted;
  auto want = [&](OpOperand *use) {
    const PhiWeb *web = layouts.getPhiWeb(use->get());
    if (web && !keyWebs.contains(web) &&
        (!web->function || plan.takers.contains(web->function)))
      wanted.insert(web);
  };
  for (Part *slot : plan.slots) {
    llvm::for_each(slot->stores, want);
    llvm::for_each(slot->lookups, want);
    for (Value load : slot->loads)
      plan.forms[load] = Form::Number;
  }
  for (size_t next = 0; next < wanted.size(); ++next)
    llvm::for_each(wanted[next]->inputs, want);

  // Of those, the ones that a number reaches.
  for (size_t next = 0; next < plan.forms.size(); ++next) {
    for (OpOperand &use : (plan.forms.begin() + next)->first.getUses()) {
      const PhiWeb *web = layouts.getPhiWeb(&use);
      if (wanted.contains(web) && webs.insert(web))
        for (Value output : web->outputs)
          plan.forms[output] = Form::Number;
    }
  }

  SmallVector<OpOperand *> inputs;
  for (const PhiWeb *web : webs)
    inputs.append(web->inputs);
  while (!inputs.empty()) {
    OpOperand *input = inputs.pop_back_val();
    const PhiWeb *web = layouts.getPhiWeb(input);
    if (!webs.contains(web) || plan.getForm(input->get()) == Form::Number ||
        getConstantKey(input->get()) || isAnchored(*input))
      continue;
    for (Value output : web->outputs)
      if (std::exchange(plan.forms[output], Form::Either) != Form::Either)
        llvm::append_range(inputs, llvm::make_pointer_range(output.getUses()));
  }

  // To pair a string with a number would copy it. Such a phi stays a string.
  size_t before = keyWebs.size();
  for (const PhiWeb *web : webs)
    if (hasStrings && !web->outputs.empty() &&
        plan.getForm(web->outputs.front()) == Form::Either)
      keyWebs.insert(web);
  if (keyWebs.size() != before) {
    webs.clear();
    plan.forms.clear();
    findForms();
  }
}

/// Keys are equal if their numbers are, provided that one has a number.
bool Planner::comparesNumbers(Operation *op) const {
  auto native = dyn_cast<LLVM::ICmpOp>(op);
  auto compare = dyn_cast<arith::CmpIOp>(op);
  using LLVM::ICmpPredicate, arith::CmpIPredicate;
  if (!isa<EqualOp>(op) &&
      !(native && llvm::is_contained({ICmpPredicate::eq, ICmpPredicate::ne},
                                     native.getPredicate())) &&
      !(compare && llvm::is_contained({CmpIPredicate::eq, CmpIPredicate::ne},
                                      compare.getPredicate())))
    return false;
  return isa<FunctionOpInterface>(getScope(op)) &&
         llvm::any_of(
             op->getOperands(),
             [&](Value side) { return plan.getForm(side) == Form::Number; }) &&
         llvm::all_of(op->getOperands(), [&](Value side) {
           return plan.getForm(side) != Form::Key || getConstantKey(side);
         });
}

/// Returns nothing if `use` can take the value as it is.
std::optional<Translation::Kind> Planner::getNeed(OpOperand &use) const {
  Form form = plan.getForm(use.get());
  auto unless = [&](Form given, Translation::Kind kind) {
    return form == given ? std::nullopt : std::optional(kind);
  };
  if (const PhiWeb *web = layouts.getPhiWeb(&use); webs.contains(web))
    return plan.getForm(web->outputs.front()) == Form::Either
               ? Translation::Pack
               : unless(Form::Number, Translation::Add);
  if (storeSlots.contains(&use))
    return unless(Form::Number, Translation::Add);
  if (lookups.contains(&use) || comparesNumbers(use.getOwner()))
    return unless(Form::Number, Translation::Find);
  // Debug info is dropped, so that it costs no time.
  if (isa<LLVM::DbgValueOp>(use.getOwner()))
    return std::nullopt;
  return unless(Form::Key, Translation::Decode);
}

/// `uses` are in the order of dominance. All need the key, or none does.
void Planner::translate(Value value, ArrayRef<OpOperand *> uses, bool decodes) {
  size_t first = plan.translations.size();
  Operation *definition = value.getDefiningOp();
  double atDefinition = frequencies.get(value.getParentBlock());
  bool isKey = plan.getForm(value) == Form::Key;
  double fullCost = decodes ? kDecode : isKey ? probeCost : kHinted;
  if ((!definition || !definition->hasTrait<OpTrait::IsTerminator>()) &&
      llvm::any_of(uses, [&](OpOperand *use) {
        Operation *user = use->getOwner();
        return (getNeed(*use) != Translation::Pack &&
                frequencies.get(user) > atDefinition) ||
               !isa<FunctionOpInterface>(getScope(user));
      })) {
    plan.translations.push_back(
        {decodes ? Translation::Decode : Translation::Find,
         value,
         nullptr,
         {},
         {}});
    plan.newCost += atDefinition * fullCost;
  }

  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    Translation::Kind kind = *getNeed(*use);
    if (kind == Translation::Add && !isAnchored(*use))
      additions.push_back(use);
    std::optional<unsigned> hint;
    size_t end = plan.translations.size();
    for (size_t at = end; !hint && at > first && end - at < kMostEarlier;) {
      const Translation &earlier = plan.translations[--at];
      if (earlier.kind != Translation::Pack &&
          (!earlier.point || earlier.point == user ||
           dominates(earlier.point, user)))
        hint = at;
    }
    if (!hint && end > first && !plan.translations[first].point)
      hint = first;

    if (hint && kind != Translation::Pack) {
      Translation &earlier = plan.translations[*hint];
      bool isSameLookup = kind == Translation::Find && lookups.contains(use) &&
                          isa_and_present<PathOpInterface>(earlier.point) &&
                          earlier.point->getOperand(0) == user->getOperand(0);
      if (earlier.kind != Translation::Find || isSameLookup) {
        earlier.uses.push_back(use);
        continue;
      }
    }
    plan.translations.push_back({kind, value, user, hint, {use}});
    // A key that is packed is looked up later.
    plan.newCost += frequencies.get(user) * (hint ? kHinted : fullCost);
  }
}

void Planner::translate(Value value) {
  SmallVector<OpOperand *> needKey, needNumber;
  for (OpOperand &use : value.getUses())
    if (std::optional<Translation::Kind> need = getNeed(use))
      (need == Translation::Decode ? needKey : needNumber).push_back(&use);
  for (SmallVector<OpOperand *> *uses : {&needKey, &needNumber}) {
    auto getPlace = [&](OpOperand *use) {
      return std::pair(frequencies.getRank(use->getOwner()),
                       use->getOperandNumber());
    };
    llvm::sort(*uses, [&](OpOperand *a, OpOperand *b) {
      return getPlace(a) < getPlace(b);
    });
    if (std::optional<uint64_t> key = getConstantKey(value)) {
      for (OpOperand *use : *uses)
        plan.constantUses.push_back(
            {use,
             plan.constants.try_emplace(*key, plan.constants.size())
                 .first->second,
             getNeed(*use) == Translation::Pack});
    } else if (!uses->empty()) {
      translate(value, *uses, uses == &needKey);
    }
  }
}

/// Lookups of one key share a probe, if one dominates the other.
void Planner::addProbeCosts(Part *slot) {
  for (Part *assoc : getKeyedBy(slot)) {
    double cost = assoc->isInContainer             ? kNested
                  : frequencies.isSweptOnce(assoc) ? kIndexed
                                                   : kMaybeIndexed;
    DenseMap<Value, SmallVector<Operation *, 2>> probes;
    SmallVector<Part::Visit> visits = assoc->visits;
    llvm::sort(visits, [&](Part::Visit a, Part::Visit b) {
      return frequencies.getRank(a.op) < frequencies.getRank(b.op);
    });
    for (Part::Visit visit : visits) {
      if (visit.getRest() == 0 ||
          visit.op.getSteps()[visit.depth] != Step::kIndex)
        continue;
      SmallVector<Operation *, 2> &earlier =
          probes[visit.op.getPath()[visit.depth].value];
      if (llvm::any_of(ArrayRef(earlier).take_back(kMostEarlier),
                       [&](Operation *op) { return dominates(op, visit.op); }))
        continue;
      earlier.push_back(visit.op);
      plan.oldCost += frequencies.get(visit.op) * probeCost;
      plan.newCost += frequencies.get(visit.op) * cost;
    }
  }
}

void Planner::run() {
  for (Part *slot : plan.slots) {
    plan.holders.set_union(slot->getHolders());
    for (OpOperand *store : slot->stores)
      storeSlots[store] = slot;
    lookups.insert_range(slot->lookups);
    addProbeCosts(slot);
  }
  findFunctions();
  findAnchors();
  findForms();

  SetVector<Value> values;
  for (Value value : llvm::make_first_range(plan.forms)) {
    values.insert(value);
    for (Operation *user : value.getUsers())
      if (comparesNumbers(user))
        values.insert_range(user->getOperands());
  }
  for (Part *slot : plan.slots)
    for (OpOperand *use :
         llvm::concat<OpOperand *>(slot->stores, slot->lookups))
      values.insert(use->get());
  for (const PhiWeb *web : webs)
    for (OpOperand *input : web->inputs)
      values.insert(input->get());
  plan.constants[0] = 0;
  for (Value value : values)
    translate(value);

  for (Operation *maker : plan.makers)
    plan.newCost += frequencies.get(&maker->getRegion(0).front()) *
                    (kSetUp + kProbe * double(plan.constants.size()));
  boundGrowth(plan, additions, storeSlots, layouts, frequencies);
}

Numbering::Numbering(ArrayRef<Part *> slots, const LayoutAnalysis &layouts,
                     const OpFrequencies &frequencies)
    : slots(slots.begin(), slots.end()) {
  Planner(*this, layouts, frequencies).run();
}

} // namespace memopt::coll
