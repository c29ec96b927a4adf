//===- Privatize.cpp - Call private copies of shared functions ------------===//
//
// The linker may pick another file's copy of a `linkonce_odr` function. That
// copy does the same to a C++ program, but another optimizer may have left
// other loads and stores in it. So the analyses go by a body only if it is
// internal.
//
// A copy costs code and compile time. It is made only if it would tell the
// analyses all that a call does: the function and its callees are small, and
// call no unknown code but to throw or to stop.
//
// The originals call only each other, so that the pointers of other files do
// not reach the copies. Each stays in the file, since a program that forgets to
// instantiate a template elsewhere still links with clang. Only those of our
// own runtime may go.
//
// Other files can name a vtable too, so to points-to its entries are unknown.
// An internal copy lists the copies of its functions. But `dynamic_cast` may
// compare the address of a vtable, so the copy is given up if it turns out to
// escape or to be compared.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Analysis/ControlFlow/Frequencies.h"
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
/// The most ops in one copy. All copies together may have `kFreeCopiedOps`, and
/// a tenth of those in the inline functions.
static constexpr unsigned kMaxCopiedOps = 250, kFreeCopiedOps = 1000;
static constexpr unsigned kMaxCopyDepth = 8;
/// How often points-to is asked which vtables escape.
static constexpr unsigned kVtableRounds = 2;

namespace {
class Privatizer {
public:
  explicit Privatizer(ModuleOp module)
      : module(module), symbols(module), layout(module),
        isSharedLibrary(memopt::detail::mayBeSharedLibrary(module)) {}

  /// Returns whether it has changed the module.
  bool run();
  /// Goes back to the vtables whose copies have escaped, or to all if
  /// `pointsTo` is null. Returns whether there was one.
  bool restoreVtables(const PointsToAnalysis *pointsTo);
  void eraseUnusedCopies();
  bool hasVtableCopies() const { return !vtables.empty(); }

private:
  LLVMFuncOp getCallee(Operation *op) {
    return isa<LLVM::CallOp, LLVM::InvokeOp>(op)
               ? symbols.lookup<LLVMFuncOp>(getCalleeName(op))
               : nullptr;
  }
  bool canCopy(LLVMFuncOp function);
  bool isSelfContained(LLVMFuncOp function, unsigned depth = 0);
  bool onlyReadsLargeCopy(LLVMFuncOp function);
  LLVMFuncOp getCopy(LLVMFuncOp function);
  void redirectCalls(LLVMFuncOp caller);
  void redirectVtable(LLVM::AddressOfOp address);

  ModuleOp module;
  SymbolTable symbols;
  Layout layout;
  bool isSharedLibrary;
  DenseMap<Operation *, bool> selfContained;
  DenseMap<Operation *, LLVMFuncOp> copies;
  struct VtableCopy {
    LLVM::GlobalOp copy;
    SmallVector<LLVM::AddressOfOp> users;
  };
  /// By the original.
  llvm::MapVector<Operation *, VtableCopy> vtables;
  /// Whether a virtual call might become direct.
  bool copiesVtables = false;
  bool hasRestored = false;
  int64_t budget = kFreeCopiedOps;
};
} // namespace

static bool isInline(LLVMFuncOp function) {
  return !function.isExternal() &&
         (function.getLinkage() == LLVM::Linkage::LinkonceODR ||
          function.getLinkage() == LLVM::Linkage::WeakODR);
}

static bool mayCopyInto(LLVMFuncOp function) {
  return !function.isExternal() && mayOptimize(function) &&
         !getEntry(function) && !hasLLVMAttribute(function, "optsize") &&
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
    return !isCall(op) || stopsOrThrows(&op->getBlock()->back()) ||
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

template <typename SymbolT>
static void keepInFile(SymbolT original) {
  // Each file that uses a function of our runtime defines it.
  StringRef name = original.getName();
  if (original.getLinkage() == LLVM::Linkage::LinkonceODR &&
      !name.starts_with("memopt_") && !name.contains("8__memopt"))
    original.setLinkage(LLVM::Linkage::WeakODR);
}

LLVMFuncOp Privatizer::getCopy(LLVMFuncOp function) {
  if (LLVMFuncOp known = copies.lookup(function))
    return known;
  budget -= countOps(function);
  IRMapping mapping;
  LLVMFuncOp copy = cloneAsInternal(function, "private", /*keepsPromises=*/true,
                                    symbols, mapping);
  copies[function] = copy;
  keepInFile(function);
  redirectCalls(copy);
  return copy;
}

/// Whether `address` is only stored, as a constructor does with that of a
/// vtable.
static bool isOnlyStored(Value address) {
  return llvm::all_of(address.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    return isa<LLVM::GEPOp>(user)
               ? isOnlyStored(user->getResult(0))
               : isa<LLVM::StoreOp>(user) && use.getOperandNumber() == 0;
  });
}

void Privatizer::redirectVtable(LLVM::AddressOfOp address) {
  auto vtable = symbols.lookup<LLVM::GlobalOp>(address.getGlobalName());
  if (!vtable || !vtable.getName().starts_with("_ZTV") ||
      !vtable.getConstant() || !vtable.getInitializerBlock() ||
      vtable.getSection() ||
      (vtable.getLinkage() != LLVM::Linkage::LinkonceODR &&
       vtable.getLinkage() != LLVM::Linkage::WeakODR &&
       (vtable.getLinkage() != LLVM::Linkage::External ||
        !vtable.getDsoLocal())) ||
      !isOnlyStored(address))
    return;
  auto getEntries = [](LLVM::GlobalOp table) {
    return table.getInitializerBlock()->getOps<LLVM::AddressOfOp>();
  };
  auto getInline = [&](LLVM::AddressOfOp entry) {
    auto function = symbols.lookup<LLVMFuncOp>(entry.getGlobalName());
    return function && isInline(function) ? function : nullptr;
  };
  if (!vtables.contains(vtable)) {
    if (budget <= 0 ||
        !llvm::all_of(getEntries(vtable),
                      [&](LLVM::AddressOfOp entry) {
                        LLVMFuncOp function = getInline(entry);
                        return entry.getGlobalName() != vtable.getName() &&
                               (!function || isSelfContained(function));
                      }) ||
        !kPrivatize.mayRewrite(address))
      return;
    auto copy = cast<LLVM::GlobalOp>(vtable->clone());
    copy.setName((vtable.getName() + ".private").str());
    makeInternal(copy);
    copy.removeDbgExprsAttr();
    symbols.insert(copy, std::next(vtable->getIterator()));
    vtables[vtable].copy = copy;
    keepInFile(vtable);
    for (LLVM::AddressOfOp entry : getEntries(copy))
      if (LLVMFuncOp function = getInline(entry))
        entry.setGlobalName(getCopy(function).getName());
  }
  vtables[vtable].users.push_back(address);
  address.setGlobalName(vtables[vtable].copy.getName());
}

bool Privatizer::restoreVtables(const PointsToAnalysis *pointsTo) {
  DenseSet<Operation *> escaped;
  for (const Object &object :
       pointsTo ? pointsTo->getObjects() : ArrayRef<Object>())
    if (object.escaped)
      escaped.insert(object.site);
  if (pointsTo)
    module.walk([&](LLVM::ICmpOp test) {
      for (Value side : test->getOperands())
        for (ObjectId object : pointsTo->getPointsTo(side))
          escaped.insert(pointsTo->getObjects()[object].site);
    });
  size_t before = vtables.size();
  vtables.remove_if([&](std::pair<Operation *, VtableCopy> &entry) {
    auto &[original, own] = entry;
    if (pointsTo && !escaped.contains(own.copy))
      return false;
    for (LLVM::AddressOfOp user : own.users)
      user.setGlobalName(SymbolTable::getSymbolName(original));
    symbols.erase(own.copy);
    return true;
  });
  hasRestored |= vtables.size() != before;
  return vtables.size() != before;
}

void Privatizer::eraseUnusedCopies() {
  if (!hasRestored)
    return;
  CallGraph calls(module);
  for (LLVMFuncOp copy : llvm::make_second_range(copies))
    if (calls.getCallers(copy).empty() && !calls.isAddressTaken(copy))
      symbols.erase(copy);
}

void Privatizer::redirectCalls(LLVMFuncOp caller) {
  caller.walk([&](Operation *op) {
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op);
        address && copiesVtables)
      return redirectVtable(address);
    LLVMFuncOp callee = getCallee(op);
    if (!callee || callee.isExternal())
      return;
    if (!copies.contains(callee)) {
      if (budget <= 0 || stopsOrThrows(&op->getBlock()->back()) ||
          !(isInline(callee) ? isSelfContained(callee)
                             : onlyReadsLargeCopy(callee)) ||
          !kPrivatize.mayRewrite(op))
        return;
      kPrivatize.passed(op, "Private",
                        "call of '" + callee.getName() +
                            "' runs a private copy");
    }
    op->setAttr("callee", FlatSymbolRefAttr::get(getCopy(callee)));
  });
}

static bool callsIndirectly(LLVMFuncOp function) {
  return llvm::any_of(function.getBody().getOps(), [](Operation &op) {
    return isCall(&op) && getCalleeName(&op).empty();
  });
}

bool Privatizer::run() {
  auto functions = llvm::to_vector(module.getOps<LLVMFuncOp>());
  for (LLVMFuncOp function : functions) {
    budget += isInline(function) ? countOps(function) / 10 : 0;
    copiesVtables =
        copiesVtables || (!isInline(function) && callsIndirectly(function));
  }
  for (LLVMFuncOp function : functions)
    if (mayCopyInto(function) && !isInline(function) &&
        function.getLinkage() != LLVM::Linkage::AvailableExternally &&
        !onlyReadsLargeCopy(function))
      redirectCalls(function);
  return !copies.empty() || !vtables.empty();
}

namespace {
struct PrivatizePass : ModulePass<mem::impl::PrivatizePassBase<PrivatizePass>> {
  using Base::Base;

  void runOnModule(ModuleOp module) override {
    // The linker makes all that it can internal before it optimizes.
    if (!definesLLVMFunction(module) ||
        memopt::detail::isCompiledForLTO(module) ||
        memopt::detail::hasSemanticInterposition(module))
      return preserveAnalyses();
    PhaseTimer timer(&getContext(), kPrivatize.category);
    Privatizer privatizer(module);
    if (!privatizer.run())
      return preserveAnalyses();
    // A vtable that is restored may let further objects escape.
    for (unsigned round = 0; privatizer.hasVtableCopies(); ++round) {
      std::optional<PointsToAnalysis> pointsTo;
      if (round < kVtableRounds)
        pointsTo.emplace(module, getLinkOptions<PointsToOptions>());
      if (!privatizer.restoreVtables(pointsTo ? &*pointsTo : nullptr))
        break;
    }
    privatizer.eraseUnusedCopies();
  }
};
} // namespace
