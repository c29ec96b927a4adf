//===- Shortcuts.cpp - Call faster twins of library functions -------------===//

#include "memopt/Containers/Shortcuts.h"

#include "Purity.h"
#include "memopt/Containers/ModuleSummary.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/DebugLog.h"

using namespace llvm;

namespace memopt::containers {

static SmallVector<Function *, 2> findOriginals(const ShortcutSummary &shortcut,
                                                Function &thunk) {
  SmallVector<Function *, 2> originals;
  for (const std::string &symbol : shortcut.symbols)
    originals.push_back(thunk.getParent()->getFunction(symbol));
  if (shortcut.symbols.empty())
    for (Instruction &instruction : instructions(thunk))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && call->getCalledFunction() &&
          call->getCalledFunction()->getName().contains(shortcut.name))
        originals.push_back(call->getCalledFunction());
  // A definition that the linker must keep may be the program's own.
  erase_if(originals, [&](const Function *each) {
    return !each || each->getFunctionType() != thunk.getFunctionType() ||
           !(each->isDeclaration() || each->isDiscardableIfUnused());
  });
  return originals;
}

void takeShortcuts(Module &module, Summary &summary) {
  std::vector<ShortcutSummary> shortcuts = std::exchange(summary.shortcuts, {});
  if (definesOperatorNew(module))
    return;
  SmallVector<const Function *> probes;
  for (const ShortcutSummary &shortcut : shortcuts)
    if (const Function *probe = module.getFunction(shortcut.probe))
      probes.push_back(probe);
  SmallPtrSet<const Function *, 4> impure = findImpure(module, probes);

  for (const ShortcutSummary &shortcut : shortcuts) {
    Function *thunk = module.getFunction(shortcut.thunk),
             *probe = module.getFunction(shortcut.probe);
    if (!thunk || thunk->empty() ||
        (!shortcut.probe.empty() && (!probe || impure.contains(probe))))
      continue;
    for (Function *original : findOriginals(shortcut, *thunk)) {
      LDBG("coll-shortcuts") << "a shortcut stands for " << original->getName();
      // The function's address stays the same in all files.
      original->replaceUsesWithIf(thunk, [&](Use &use) {
        auto *call = dyn_cast<CallBase>(use.getUser());
        return call && call->isCallee(&use) && call->getFunction() != thunk;
      });
    }
  }
}

} // namespace memopt::containers
