//===- LargeData.cpp - Keep large initializers cheap ----------------------===//
//
// LLVM does next to nothing with an initializer, but upstream's translations
// make an op for each of its elements. So data gets a budget, in ops, that
// grows with the code. It goes first to the variables that code names, cheapest
// first, each with the variables that it names in turn: a table of strings is
// shown with its strings, or not at all. Those that code cannot reach come
// last, and are shown only if they all fit.
//
// Complexity: linear, but for sorting. What was refused is not visited again.
//
//===----------------------------------------------------------------------===//

#include "LargeData.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using memopt::detail::SetAside;

/// The budget of a module with no code. Each instruction adds one.
static constexpr uint64_t kBaseBudget = 2048;
// How many ops a variable costs, and how much of each kind costs one op.
static constexpr uint64_t kOpsPerVariable = 4;
static constexpr uint64_t kNumbersPerOp = 16;
static constexpr uint64_t kCharactersPerOp = 1024;
/// The export copies an aggregate for each element that it inserts.
static constexpr uint64_t kCopiesPerOp = 512;

namespace {

/// What some constants cost to translate, and the variables that they name.
struct DataCost {
  void add(Constant *constant, SmallPtrSetImpl<Constant *> &seen);

  uint64_t ops = 0;
  bool hasBlockAddress = false;
  SmallVector<GlobalVariable *, 0> named;
};

class DataBudget {
public:
  DataBudget(Module &module, SetAside &setAside)
      : module(module), setAside(setAside) {}

  void run();

private:
  SmallVector<GlobalVariable *, 0> findRoots();
  const DataCost &getCost(GlobalVariable *variable);
  bool isOpen(GlobalVariable *variable) const {
    return variable->hasInitializer() && !shown.contains(variable) &&
           !setAside.contains(variable);
  }
  void tryToShow(GlobalVariable *root);

  Module &module;
  SetAside &setAside;
  uint64_t budget = kBaseBudget;
  DenseMap<GlobalVariable *, DataCost> costs;
  DenseSet<GlobalVariable *> shown, refused;
};

} // namespace

void DataCost::add(Constant *constant, SmallPtrSetImpl<Constant *> &seen) {
  if (auto *numbers = dyn_cast<ConstantDataSequential>(constant))
    ops += numbers->getNumElements() / kNumbersPerOp;
  if (isa<ConstantData>(constant) || !seen.insert(constant).second)
    return;
  hasBlockAddress |= isa<BlockAddress>(constant);
  if (auto *variable = dyn_cast<GlobalVariable>(constant))
    named.push_back(variable);
  if (isa<GlobalValue, BlockAddress>(constant))
    return;
  uint64_t count = constant->getNumOperands();
  ops += count + count * count / kCopiesPerOp;
  for (Value *operand : constant->operands())
    add(cast<Constant>(operand), seen);
}

const DataCost &DataBudget::getCost(GlobalVariable *variable) {
  auto [entry, isNew] = costs.try_emplace(variable);
  DataCost &cost = entry->second;
  if (!isNew)
    return cost;
  SmallPtrSet<Constant *, 16> seen;
  auto *text = dyn_cast<ConstantDataArray>(variable->getInitializer());
  if (text && text->isString())
    cost.ops = text->getNumElements() / kCharactersPerOp;
  else
    cost.add(variable->getInitializer(), seen);
  // To set a table of labels aside would take its function along.
  if (cost.hasBlockAddress)
    cost.ops = 0;
  return cost;
}

/// Returns the variables that code and aliases name, and adds the code's share
/// to the budget.
SmallVector<GlobalVariable *, 0> DataBudget::findRoots() {
  DataCost uses;
  SmallPtrSet<Constant *, 32> seen;
  for (Function &function : module) {
    if (setAside.contains(&function))
      continue;
    for (Instruction &instruction : instructions(function)) {
      ++budget;
      for (Value *operand : instruction.operands())
        if (auto *constant = dyn_cast<Constant>(operand))
          uses.add(constant, seen);
    }
  }
  for (GlobalAlias &alias : module.aliases())
    uses.add(alias.getAliasee(), seen);
  // Lists such as `llvm.global_ctors` are used without being named.
  for (GlobalVariable &variable : module.globals())
    if (variable.hasAppendingLinkage())
      uses.add(&variable, seen);
  return std::move(uses.named);
}

/// Shows `root` and what it reaches, if the budget allows. `root` itself must
/// be declared in any case, so only its initializer counts.
void DataBudget::tryToShow(GlobalVariable *root) {
  SetVector<GlobalVariable *> group;
  group.insert(root);
  uint64_t total = 0;
  for (size_t next = 0; next < group.size() && total <= budget; ++next) {
    const DataCost &cost = getCost(group[next]);
    total += cost.ops;
    for (GlobalVariable *named : cost.named)
      if (total <= budget && isOpen(named) && !refused.contains(named) &&
          group.insert(named))
        total += kOpsPerVariable;
  }
  if (total > budget)
    return refused.insert_range(group);
  budget -= total;
  shown.insert_range(group);
}

void DataBudget::run() {
  SmallVector<std::tuple<uint64_t, size_t, GlobalVariable *>> roots;
  for (GlobalVariable *root : findRoots())
    if (isOpen(root))
      roots.emplace_back(getCost(root).ops, roots.size(), root);
  sort(roots);
  for (auto [cost, index, root] : roots)
    if (isOpen(root))
      tryToShow(root);

  SmallVector<GlobalVariable *> rest;
  uint64_t total = 0;
  for (GlobalVariable &variable : module.globals()) {
    if (!isOpen(&variable))
      continue;
    rest.push_back(&variable);
    if (total <= budget)
      total += kOpsPerVariable + getCost(&variable).ops;
  }
  if (total <= budget)
    return;
  setAside.reserve(setAside.size() + rest.size());
  for (GlobalVariable *variable : rest)
    setAside.try_emplace(variable);
}

void memopt::detail::setAsideLargeData(Module &module, SetAside &setAside) {
  DataBudget(module, setAside).run();
}
