//===- Sharing.cpp - Keep changed inline functions from other files -------===//

#include "Sharing.h"

#include "memopt/Containers/ModuleSummary.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace memopt::containers {

/// To a demangler, this is a clone's suffix.
static constexpr StringLiteral kUnsharedSuffix = ".memopt";

SmallSetVector<GlobalValue *, 8> findUsers(GlobalValue &symbol) {
  SmallSetVector<GlobalValue *, 8> users;
  SmallVector<User *> pending(symbol.users());
  SmallPtrSet<User *, 8> constants;
  while (!pending.empty()) {
    User *user = pending.pop_back_val();
    if (auto *instruction = dyn_cast<Instruction>(user))
      users.insert(instruction->getFunction());
    else if (auto *global = dyn_cast<GlobalValue>(user))
      users.insert(global);
    else if (constants.insert(user).second)
      append_range(pending, user->users());
  }
  return users;
}

bool canBeUnshared(const GlobalValue &symbol) {
  if (!symbol.hasLinkOnceODRLinkage())
    return false;
  const auto *function = dyn_cast<Function>(&symbol);
  if (!function)
    return symbol.getName().starts_with("_ZTV");
  return function->hasAtLeastLocalUnnamedAddr() ||
         !function->hasAddressTaken(nullptr, false, true,
                                    /*IngoreLLVMUsed=*/false) ||
         isLibrarySymbol(symbol.getName()) || isModelSymbol(symbol.getName());
}

bool isUnshared(const GlobalValue &symbol) {
  return symbol.getName().ends_with(kUnsharedSuffix);
}

void unshareUsers(ArrayRef<GlobalValue *> changed,
                  const StringSet<> &privateClasses, bool isForLTO) {
  SetVector<GlobalValue *> reached(from_range, changed);
  for (size_t next = 0; next < reached.size(); ++next)
    for (GlobalValue *user : findUsers(*reached[next]))
      if (!isa<GlobalVariable>(user) || isLibrarySymbol(user->getName()) ||
          user->hasLocalLinkage() || privateClasses.contains(user->getName()))
        reached.insert(user);
  for (GlobalValue *symbol : reached) {
    auto *object = dyn_cast<GlobalObject>(symbol);
    if (!object || !canBeUnshared(*object))
      continue;
    object->setComdat(nullptr);
    if (!isForLTO) {
      object->setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    object->setName(object->getName() + kUnsharedSuffix);
    object->setVisibility(GlobalValue::HiddenVisibility);
    object->setComdat(
        object->getParent()->getOrInsertComdat(object->getName()));
  }
}

} // namespace memopt::containers
