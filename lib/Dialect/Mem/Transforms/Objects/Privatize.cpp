//===- Privatize.cpp - Call private copies of shared functions ------------===//
//
// The linker may pick another file's copy of a `linkonce_odr` function. That
// copy does the same to a C++ program, but another optimizer may have left other
// loads and stores in it. So the analyses go by a body only if it is internal.
//
// A copy costs code and compile time. It is made only if it would tell the
// analyses all that a call does: the function and its callees are small, and
// call no unknown code but to throw or to stop.
//
// The originals call only each other, so that the pointers of other files do not
// reach the copies. Each stays in the file, since a program that forgets to
// instantiate a template elsewhere still links with clang.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"
#include "memopt/Utils/ModulePass.h"

namespace memopt::mem {
#define GEN_PASS_DEF_PRIVATIZEPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using LLVM::LLVMFuncOp;

static constexpr Reporter kPrivatize{"mem-privatize"};
/// The most ops in one copy. All copies together may have `kFreeCopiedOps`, and a
/// tenth of those in the inline functions.
static constexpr unsigned kMaxCopiedOps = 250, kFreeCopiedOps = 1000;
static constexpr unsigned kMaxCopyDepth = 8;

namespace {
class Privatizer {
public:
  explicit Privatizer(ModuleOp module)
      : module(module), symbols(module), layout(module),
        isSharedLibrary(memopt::detail::mayBeSharedLibrary(module)) {}

  /// Returns whether it has changed the module.
  bool run();

private:
  LLVMFuncOp getCallee(Operation *op) {
    return isa<LLVM::CallOp, LLVM::InvokeOp>(op)
               ? symbols.lookup<LLVMFuncOp>(getCalleeName(op))
               : nullptr;
  }
  bool canCopy(LLVMFuncOp function);
  bool isSelfContained(LLVMFuncOp function, unsigned depth = 0);
  bool onlyReadsLargeCopy(LLVMFuncOp function);
  void redirectCalls(LLVMFuncOp caller);

  ModuleOp module;
  SymbolTable symbols;
  Layout layout;
  bool isSharedLibrary;
  DenseMap<Operation *, bool> selfContained;
  DenseMap<Operation *, LLVMFuncOp> copies;
  int64_t budget = kFreeCopiedOps;
};
} // namespace

static bool isInline(LLVMFuncOp function) {
  return !function.isExternal() &&
         (function.getLinkage() == LLVM::Linkage::LinkonceODR ||
          function.getLinkage() == LLVM::Linkage::WeakODR);
}

static bool mayCopyInto(LLVMFuncOp function) {
  return !function.isExternal() && mayOptimize(function) && !getEntry(function) &&
         !hasLLVMAttribute(function, "optsize") &&
         !hasLLVMAttribute(function, "minsize");
}

bool Privatizer::canCopy(LLVMFuncOp function) {
  return mayCopyInto(function) && !function.getSection() &&
         !hasLLVMAttribute(function, "naked") &&
         !hasLLVMAttribute(function, "noduplicate") &&
         countOps(function) <= kMaxCopiedOps && !findObstacleToClone(function);
}

bool Privatizer::isSelfContained(LLVMFuncOp function, unsigned depth) {
  // A recursion finds its own entry, which is still false.
  if (auto [entry, isNew] = selfContained.try_emplace(function); !isNew)
    return entry->second;
  if (function.isExternal()) {
    LLVM::MemoryEffectsAttr effects = function.getMemoryEffectsAttr();
    return selfContained[function] =
               memopt::detail::findLibraryModel(function.getName()) ||
               (effects && effects.getOther() == LLVM::ModRefInfo::NoModRef);
  }
  auto isKnown = [&](Operation *op) {
    LLVMFuncOp callee = getCallee(op);
    Operation *end = &op->getBlock()->back();
    if (auto invoke = dyn_cast<LLVM::InvokeOp>(end))
      end = &invoke.getNormalDest()->front();
    return !isCall(op) || isa<LLVM::UnreachableOp>(end) ||
           (callee && isSelfContained(callee, depth + 1));
  };
  bool holds = depth < kMaxCopyDepth &&
               (!isInline(function) || canCopy(function)) &&
               !function.getBody()
                    .walk([&](Operation *op) {
                      return WalkResult(success(isKnown(op)));
                    })
                    .wasInterrupted();
  return selfContained[function] = holds;
}

/// Whether only outside callers keep `function` from taking an original in the
/// place of a `byval` copy.
bool Privatizer::onlyReadsLargeCopy(LLVMFuncOp function) {
  return function.getLinkage() == LLVM::Linkage::External &&
         llvm::any_of(llvm::seq(function.getNumArguments()),
                      [&](unsigned index) {
                        return getLargeCopySize(function, index, layout) &&
                               function.getArgAttr(
                                   index,
                                   LLVM::LLVMDialect::getReadonlyAttrName());
                      }) &&
         !memopt::detail::mayBeOverridden(function, isSharedLibrary) &&
         canCopy(function) && isSelfContained(function);
}

void Privatizer::redirectCalls(LLVMFuncOp caller) {
  caller.walk([&](Operation *op) {
    LLVMFuncOp callee = getCallee(op);
    if (!callee || callee.isExternal())
      return;
    LLVMFuncOp copy = copies.lookup(callee);
    if (!copy) {
      if (budget <= 0 ||
          !(isInline(callee) ? isSelfContained(callee)
                             : onlyReadsLargeCopy(callee)) ||
          !kPrivatize.mayRewrite(op))
        return;
      kPrivatize.passed(op, "Private",
                        "call of '" + callee.getName() + "' runs a private copy");
      budget -= countOps(callee);
      IRMapping mapping;
      copies[callee] = copy = cloneAsInternal(
          callee, "private", /*keepsPromises=*/true, symbols, mapping);
      if (callee.getLinkage() == LLVM::Linkage::LinkonceODR)
        callee.setLinkage(LLVM::Linkage::WeakODR);
      redirectCalls(copy);
    }
    op->setAttr("callee", FlatSymbolRefAttr::get(copy));
  });
}

bool Privatizer::run() {
  auto functions = llvm::to_vector(module.getOps<LLVMFuncOp>());
  for (LLVMFuncOp function : functions)
    budget += isInline(function) ? countOps(function) / 10 : 0;
  for (LLVMFuncOp function : functions)
    if (mayCopyInto(function) && !isInline(function) &&
        function.getLinkage() != LLVM::Linkage::AvailableExternally &&
        !onlyReadsLargeCopy(function))
      redirectCalls(function);
  return !copies.empty();
}

namespace {
struct PrivatizePass : ModulePass<mem::impl::PrivatizePassBase<PrivatizePass>> {
  void runOnModule(ModuleOp module) override {
    PhaseTimer timer(&getContext(), kPrivatize.category);
    // The linker makes all that it can internal before it optimizes.
    if (!definesLLVMFunction(module) ||
        memopt::detail::isCompiledForLTO(module) ||
        memopt::detail::hasSemanticInterposition(module) ||
        !Privatizer(module).run())
      preserveAnalyses();
  }
};
} // namespace
