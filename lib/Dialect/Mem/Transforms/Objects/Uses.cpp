//===- Uses.cpp - All uses of one address ---------------------------------===//

#include "Uses.h"

#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;
using memopt::detail::Symbols;

/// How many uses are looked at in callees, and how many calls deep.
static constexpr unsigned kMaxBorrowedUses = 1000, kMaxBorrowDepth = 8;

namespace {
/// Collects the uses in one function.
class UseFinder {
public:
  UseFinder(AddressUses &uses, const Symbols *symbols, bool allowsAnyCall)
      : uses(uses), symbols(symbols), allowsAnyCall(allowsAnyCall) {}

  bool run();

private:
  bool addBufferUse(OpOperand &use);
  bool addPointerUse(OpOperand &use);
  bool addCall(OpOperand &use);
  void addAccess(OpOperand &use, bool writes) {
    uses.accesses.insert(use.getOwner());
    uses.operands.push_back(&use);
    if (writes)
      uses.writers.insert(use.getOwner());
  }

  AddressUses &uses;
  /// Null if callees are not looked into.
  const Symbols *symbols;
  bool allowsAnyCall;
  llvm::SmallSetVector<Value, 8> derived;
  unsigned depth = 0;
  /// Of the search as a whole.
  unsigned ownSteps = 0, *steps = &ownSteps;
};
} // namespace

/// Whether `user` has run, and on this device, by the end of each op that holds
/// it within `scope`.
static bool runsInPlace(Operation *user, Operation *scope) {
  for (Operation *op = user->getParentOp(); op != scope; op = op->getParentOp())
    if (!mem::isForeign(op) ||
        getMemoryModel(op).kind == MemoryModel::Kind::Unknown)
      return false;
  return true;
}

bool UseFinder::addCall(OpOperand &use) {
  Operation *op = use.getOwner();
  OperandRange arguments = cast<CallOpInterface>(op).getArgOperands();
  if (arguments.empty() || op->hasAttr(memopt::detail::kDeadOnReturnAttr))
    return false;
  unsigned index = use.getOperandNumber() - arguments.getBeginOperandIndex();
  if (index >= arguments.size())
    return false;
  if (memopt::detail::hasArgumentAttr(
          op, index, LLVM::LLVMDialect::getByValAttrName(), *symbols)) {
    // Without an `align` attribute, the target decides.
    uint64_t alignment = getArgumentAlignment(op, index);
    uses.neededAlignment =
        std::max(uses.neededAlignment, alignment > 1 ? alignment : 16);
    addAccess(use, /*writes=*/false);
    return true;
  }
  FunctionOpInterface callee = memopt::detail::findPlainCallee(op, *symbols);
  if (!callee || depth == kMaxBorrowDepth || !mem::mayOptimize(callee))
    return false;
  AddressUses borrowed{callee.getArgument(index)};
  UseFinder finder(borrowed, symbols, /*allowsAnyCall=*/false);
  finder.depth = depth + 1;
  finder.steps = steps;
  if (!finder.run() || !borrowed.markers.empty())
    return false;
  addAccess(use, /*writes=*/!borrowed.writers.empty());
  llvm::append_range(uses.operands, borrowed.operands);
  uses.parameters.insert(callee.getArgument(index));
  uses.parameters.insert_range(borrowed.parameters);
  uses.neededAlignment =
      std::max(uses.neededAlignment, borrowed.neededAlignment);
  return true;
}

bool UseFinder::addBufferUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (!mem::isForeign(op))
    return false;
  if (symbols && isa<CallOpInterface>(op))
    return addCall(use);
  if (depth && isa<memref::DistinctObjectsOp>(op)) {
    uses.operands.push_back(&use);
    derived.insert(op->getResult(use.getOperandNumber()));
    return true;
  }
  MemoryModel model = getMemoryModel(op);
  if (model.onlyAccesses() && model.value != &use) {
    addAccess(use, llvm::any_of(model.uses, [&](const BufferUse &each) {
                return each.writes && each.buffer == use.get();
              }));
  } else if (allowsAnyCall &&
             isa<CallOpInterface, DestinationStyleOpInterface>(op) &&
             llvm::all_of(op->getResultTypes(), isNumeric)) {
    addAccess(use, /*writes=*/true);
  } else if (model.kind == MemoryModel::Kind::Free &&
             use.get() == uses.address) {
    uses.markers.insert(op);
  } else if (model.kind == MemoryModel::Kind::View && !model.touchesMemory()) {
    uses.others.insert(op);
    derived.insert(op->getResult(0));
    return !depth || keepsElements(op);
  } else {
    uses.others.insert(op);
    return model.kind == MemoryModel::Kind::None;
  }
  return true;
}

bool UseFinder::addPointerUse(OpOperand &use) {
  Operation *op = use.getOwner();
  unsigned index = use.getOperandNumber();
  SmallVector<Value, 2> receivers = getReceivers(use);
  if (isa<LLVM::GEPOp, LLVM::SelectOp>(op))
    receivers = {op->getResult(0)};
  if (!receivers.empty()) {
    uses.others.insert(op);
    for (Value receiver : receivers)
      if (derived.insert(receiver) && isa<BlockArgument>(receiver))
        uses.phis.push_back(cast<BlockArgument>(receiver));
  } else if (isDebugOp(op)) {
    uses.debugUses.push_back(&use);
  } else if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op)) {
    uses.markers.insert(op);
  } else if (auto test = dyn_cast<LLVM::ICmpOp>(op)) {
    // A loop may compare two pointers into the object.
    uses.others.insert(op);
    Value other = op->getOperand(1 - index);
    return other.getDefiningOp<LLVM::ZeroOp>() ||
           (findUnderlyingPointer(other) == uses.address &&
            findUnderlyingPointer(use.get()) == uses.address);
  } else if (isa<LLVM::CallOp, LLVM::InvokeOp>(op)) {
    return addCall(use);
  } else if (isa<LLVM::LoadOp, LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(
                 op) ||
             (isa<LLVM::StoreOp>(op) && index == 1)) {
    addAccess(use,
              isa<LLVM::StoreOp>(op) || (!isa<LLVM::LoadOp>(op) && !index));
    return !isVolatileOrAtomic(op);
  } else {
    return false;
  }
  return true;
}

bool UseFinder::run() {
  Operation *scope = uses.address.getParentRegion()->getParentOp();
  derived.insert(uses.address);
  for (size_t next = 0; next < derived.size(); ++next)
    for (OpOperand &use : derived[next].getUses())
      if ((depth && !isDebugOp(use.getOwner()) &&
           ++*steps > kMaxBorrowedUses) ||
          !runsInPlace(use.getOwner(), scope) ||
          !(isBuffer(uses.address) ? addBufferUse(use) : addPointerUse(use)))
        return false;
  return true;
}

static std::optional<AddressUses>
findAllUses(Value address, const Symbols *symbols, bool allowsAnyCall) {
  AddressUses uses{address};
  if (!UseFinder(uses, symbols, allowsAnyCall).run())
    return std::nullopt;
  return uses;
}

std::optional<AddressUses> AddressUses::findDirect(Value buffer) {
  return findAllUses(buffer, nullptr, /*allowsAnyCall=*/false);
}

std::optional<AddressUses> AddressUses::findWithCalls(Value buffer) {
  return findAllUses(buffer, nullptr, /*allowsAnyCall=*/true);
}

std::optional<AddressUses>
AddressUses::findWithBorrowers(Value address, const Symbols &symbols) {
  return findAllUses(address, &symbols, /*allowsAnyCall=*/false);
}

bool mem::detail::keepsElements(Operation *view) {
  return isa<memref::SubViewOp, memref::CastOp, memref::CollapseShapeOp,
             memref::ExpandShapeOp>(view);
}

uint64_t mem::detail::getArgumentAlignment(Operation *call, unsigned index) {
  auto all = call->getAttrOfType<ArrayAttr>("arg_attrs");
  auto alignment =
      all && index < all.size()
          ? cast<DictionaryAttr>(all[index])
                .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName())
          : nullptr;
  return alignment ? alignment.getInt() : 1;
}

void mem::detail::setArgumentAttr(Operation *call, unsigned index,
                                  StringRef name, Attribute value) {
  auto all = call->getAttrOfType<ArrayAttr>("arg_attrs");
  if (!all || index >= all.size())
    return;
  SmallVector<Attribute> changed(all.getValue());
  NamedAttrList own(cast<DictionaryAttr>(all[index]));
  if (value)
    own.set(name, value);
  else
    own.erase(name);
  changed[index] = own.getDictionary(call->getContext());
  call->setAttr("arg_attrs", ArrayAttr::get(call->getContext(), changed));
}

void AddressUses::forgetObject(uint64_t alignment, const Layout &layout,
                               SmallVectorImpl<Operation *> &erased) const {
  StringRef align = LLVM::LLVMDialect::getAlignAttrName();
  IntegerAttr lowered =
      Builder(address.getContext()).getI64IntegerAttr(int64_t(alignment));
  for (OpOperand *use : operands) {
    Operation *op = use->getOwner();
    if (isa<memref::DistinctObjectsOp>(op) && op->getBlock()) {
      op->replaceAllUsesWith(op->getOperands());
      detach(op, erased);
    }
    if (!isLLVMOp(op))
      continue;
    dropLocalFacts(op, /*scopesHold=*/false);
    if (auto tagged = dyn_cast<LLVM::AliasAnalysisOpInterface>(op))
      tagged.setTBAATags(nullptr);
    if (isa<LLVM::LoadOp, LLVM::StoreOp>(op)) {
      const TypeLayout *type = layout.get(
          (op->getNumResults() ? op->getResult(0) : op->getOperand(0))
              .getType());
      auto own = op->getAttrOfType<IntegerAttr>("alignment");
      if (own ? uint64_t(own.getInt()) > alignment
              : !type || type->alignment > alignment)
        op->setAttr("alignment", lowered);
      continue;
    }
    unsigned index = use->getOperandNumber();
    if (auto call = dyn_cast<CallOpInterface>(op))
      index -= call.getArgOperands().getBeginOperandIndex();
    else // That is where a copy has the types of its fields.
      op->removeDiscardableAttr(memopt::detail::kCarriedAttr);
    if (getArgumentAlignment(op, index) > alignment)
      setArgumentAttr(op, index, align, lowered);
  }
  for (BlockArgument parameter : parameters) {
    auto function =
        cast<FunctionOpInterface>(parameter.getOwner()->getParentOp());
    if (auto own = function.getArgAttrOfType<IntegerAttr>(
            parameter.getArgNumber(), align);
        own && uint64_t(own.getInt()) > alignment)
      function.setArgAttr(parameter.getArgNumber(), align, lowered);
  }
}
