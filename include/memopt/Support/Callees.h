//===- Callees.h - What LLVM functions call ---------------------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_CALLEES_H
#define MEMOPT_SUPPORT_CALLEES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

namespace memopt {

/// Adds all that `functions` reach by direct calls.
inline void addCallees(llvm::SetVector<const llvm::Function *> &functions) {
  for (size_t next = 0; next < functions.size(); ++next)
    for (const llvm::Instruction &instruction : instructions(functions[next]))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call && call->getCalledFunction())
        functions.insert(call->getCalledFunction());
}

} // namespace memopt

#endif // MEMOPT_SUPPORT_CALLEES_H
