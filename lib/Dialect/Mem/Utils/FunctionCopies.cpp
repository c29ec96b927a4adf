//===- FunctionCopies.cpp - Internal copies of functions ------------------===//

#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"

#include "memopt/Utils/ImportedAttrs.h"
#include "memopt/Utils/Speculation.h"

using namespace mlir;
using namespace memopt;

const char *mem::detail::findObstacleToClone(LLVM::LLVMFuncOp function) {
  if (function.isVarArg())
    return "which is variadic";
  // Our import keeps debug info aside. That of upstream names one function.
  if (function.getLoc()->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>())
    return "whose debug info cannot be copied";
  const char *obstacle = nullptr;
  function.walk([&](Operation *op) {
    if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op);
        assembly && !assembly.getAsmString().empty())
      obstacle = "whose assembly may define labels";
    else if (isa<LLVM::BlockTagOp>(op))
      obstacle = "which takes the address of a label";
  });
  return obstacle;
}

unsigned mem::detail::countOps(LLVM::LLVMFuncOp function) {
  unsigned count = 0;
  function.getBody().walk([&](Operation *op) {
    count += !op->hasTrait<OpTrait::ConstantLike>() && !isDebugOp(op);
  });
  return count;
}

void mem::detail::markAsCopy(Operation *copy, LLVM::LLVMFuncOp original,
                             bool keepsPromises) {
  using memopt::detail::kCopyOfAttr;
  Builder builder(copy->getContext());
  SmallVector<Attribute> kept;
  Attribute origin = builder.getStrArrayAttr({kCopyOfAttr, original.getName()});
  for (Attribute each :
       original.getPassthrough().value_or(builder.getArrayAttr({}))) {
    auto pair = dyn_cast<ArrayAttr>(each);
    StringRef name = cast<StringAttr>(pair ? pair[0] : each).getValue();
    if (name == kCopyOfAttr)
      origin = each;
    else if (keepsPromises ||
             !llvm::is_contained({"allockind", "allocsize", "alloc-family",
                                  "nofree", "speculatable"},
                                 name))
      kept.push_back(each);
  }
  kept.push_back(origin);
  copy->setAttr("passthrough", builder.getArrayAttr(kept));
}

LLVM::LLVMFuncOp mem::detail::cloneAsInternal(LLVM::LLVMFuncOp function,
                                              StringRef suffix,
                                              bool keepsPromises,
                                              SymbolTable &symbols,
                                              IRMapping &mapping) {
  auto copy = cast<LLVM::LLVMFuncOp>(function->clone(mapping));
  // A demangler reads what follows a dot as the name of a clone.
  std::string name = (function.getName() + "." + suffix).str();
  for (unsigned number = 1; symbols.lookup(name); ++number)
    name = (function.getName() + "." + suffix + "." + Twine(number)).str();
  copy.setName(name);
  makeInternal(copy);
  markAsCopy(copy, function, keepsPromises);
  if (!keepsPromises)
    copy.removeMemoryEffectsAttr();
  symbols.insert(copy, std::next(function->getIterator()));
  return copy;
}
