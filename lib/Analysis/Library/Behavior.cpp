//===- Behavior.cpp - What one op does with pointers and memory -----------===//
//
// A pointer can travel as a number or as bytes. Numbers are followed like
// pointers, but they can also be copied through text, a table or a branch,
// where no data flows. So reading a pointer's bytes as anything else lets its
// pointees escape, and reading other bytes as a pointer gives an unknown one.
//
// Accesses whose TBAA tags name types do neither to each other, which spares
// the struct that merely holds a pointer beside a number.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Library/Behavior.h"

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Utils/Tbaa.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::Behavior;
using memopt::detail::isNumberAccess;
using memopt::detail::isPointerAccess;
using memopt::detail::isZeroOrUndefined;
using memopt::detail::kWordSize;
using memopt::detail::PointerFlow;
using memopt::detail::View;
using enum Behavior::Trait;

void Behavior::exchangeWithOutside(Operation *op) {
  for (Value operand : op->getOperands())
    escape(operand);
  for (Value result : op->getResults())
    setUnknown(result);
}

static bool isPointerOrVector(Value value) {
  return isa<LLVM::LLVMPointerType>(getElementTypeOrSelf(value.getType()));
}

bool memopt::detail::isZeroOrUndefined(Value value) {
  return isa_and_present<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(
             value.getDefiningOp()) ||
         matchPattern(value, m_Zero()) || matchPattern(value, m_PosZeroFloat());
}

/// The constant that `length` is a multiple of, or zero.
static int32_t guessElementSize(Value length) {
  Operation *op = length ? length.getDefiningOp() : nullptr;
  std::optional<APInt> constant = isa_and_present<LLVM::MulOp, LLVM::ShlOp>(op)
                                      ? getConstantInt(op->getOperand(1))
                                      : std::nullopt;
  if (!constant)
    return 0;
  return int32_t(isa<LLVM::MulOp>(op) ? constant->getLimitedValue(1 << 16)
                                      : 1 << constant->getLimitedValue(16));
}

/// To overwrite a part of a pointer is to do arithmetic on it.
static void addPointerEdit(Behavior &behavior, Value address, Extent extent) {
  behavior.flows.push_back({PointerFlow::Load, {}, address, extent});
  behavior.flows.push_back({PointerFlow::Store, address, {}, extent});
}

/// The alignment of what a memory intrinsic writes.
static uint64_t getTargetAlignment(Operation *op) {
  auto arguments = op->getAttrOfType<ArrayAttr>("arg_attrs");
  auto alignment =
      arguments && !arguments.empty()
          ? cast<DictionaryAttr>(arguments[0])
                .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName())
          : nullptr;
  return alignment ? alignment.getInt() : 1;
}

/// A copy or fill that starts or ends within a word may split a pointer. One
/// that is whole words splits only a pointer that is itself misaligned, and
/// such a pointer lost its offset when it was stored.
static void addPartialWord(Behavior &behavior, Value address, Value length,
                           Extent extent, uint64_t alignment) {
  if (alignment < kWordSize)
    return behavior.movePointers(address, extent);
  if (length && getConstantInt(length) && extent.starts.isZero()) {
    if (int32_t rest = extent.size % kWordSize)
      behavior.movePointers(address,
                            {Offsets::exactly(extent.size - rest), rest});
    return;
  }
  int32_t elementSize = guessElementSize(length);
  if (!elementSize || elementSize % kWordSize)
    behavior.movePointers(address, extent);
}

void Behavior::copyBytes(Value to, Value from, Value length,
                         uint64_t alignment) {
  Extent extent = length ? getExtentOfLength(length) : Extent::onward();
  flows.push_back({.kind = PointerFlow::CopyMemory,
                   .to = to,
                   .from = from,
                   .extent = extent,
                   .elementSize = guessElementSize(length)});
  addPartialWord(*this, to, length, extent, alignment);
  reads.push_back({from, extent});
  writes.push_back({to, extent});
}

/// Whether `value` is a load of a word or more that is only stored again, which
/// is what LLVM makes of a short `memcpy`.
static bool isOnlyCopied(Value value, Extent extent) {
  return extent.size >= kWordSize && !isPointerOrVector(value) &&
         isa_and_present<LLVM::LoadOp, mem::LoadOp>(value.getDefiningOp()) &&
         !isNumberAccess(
             value.getDefiningOp()->getAttrOfType<ArrayAttr>("tbaa")) &&
         llvm::all_of(value.getUsers(), [](Operation *user) {
           return isa<LLVM::StoreOp, mem::StoreOp, LLVM::DbgValueOp>(user);
         });
}

static void addLoad(Behavior &behavior, Value result, Value address,
                    Extent extent, ArrayAttr tbaa) {
  behavior.flows.push_back({PointerFlow::Load, result, address, extent});
  bool isCopy = isOnlyCopied(result, extent);
  if (!isPointerOrVector(result) && !isNumberAccess(tbaa) && !isCopy)
    return behavior.readBytes(address, extent);
  behavior.reads.push_back({address, extent});
  if (!isPointerOrVector(result) && !isCopy)
    behavior.flows.push_back(
        {PointerFlow::Load, {}, address, extent, View::Untyped});
  else if (isCopy || !isPointerAccess(tbaa))
    behavior.flows.push_back(
        {PointerFlow::Load, result, address, extent, View::Numbers});
}

static void addStore(Behavior &behavior, Value value, Value address,
                     Extent extent, ArrayAttr tbaa,
                     std::optional<uint64_t> alignment, const Layout &layout) {
  behavior.writes.push_back({address, extent});
  bool isTypedNumber = isNumberAccess(tbaa);
  if (!isTypedNumber || !extent.starts.isZero() ||
      unsigned(extent.size) >= layout.getIndexWidth() / 8)
    behavior.flows.push_back({PointerFlow::Store, address, value, extent});
  if (!isTypedNumber && extent.size >= kWordSize &&
      (alignment.value_or(kWordSize) < kWordSize || extent.size % kWordSize))
    behavior.movePointers(address, extent);
  if (isPointerOrVector(value) ? !isPointerAccess(tbaa)
                               : isOnlyCopied(value, extent)) {
    behavior.flows.push_back(
        {PointerFlow::Store, address, value, extent, View::Untyped});
    return;
  }
  if (isPointerOrVector(value))
    return;
  if (!isTypedNumber && extent.size < kWordSize)
    addPointerEdit(behavior, address, extent);
  else if (!isZeroOrUndefined(value))
    behavior.flows.push_back({PointerFlow::Store,
                              address,
                              {},
                              extent,
                              isTypedNumber ? View::Numbers : View::Values});
}

/// Makes each access both a read and a write, which keeps plain accesses to the
/// same place on their side of it.
static void pinAccesses(Behavior &behavior) {
  llvm::append_range(behavior.writes, behavior.reads);
  behavior.reads = behavior.writes;
  behavior.traits |= Observable;
}

static void addOrdering(Behavior &behavior, bool isVolatile,
                        LLVM::AtomicOrdering ordering) {
  // `volatile` says that something unseen may read or write the object. So a
  // call through a volatile pointer is a call of unknown code.
  if (isVolatile)
    for (const auto *accesses : {&behavior.reads, &behavior.writes})
      for (memopt::detail::Bytes bytes : *accesses)
        behavior.escape(bytes.pointer);
  if (isVolatile || ordering != LLVM::AtomicOrdering::not_atomic)
    pinAccesses(behavior);
  if (ordering > LLVM::AtomicOrdering::monotonic)
    behavior.traits |= Synchronizes;
}

/// Fills `length` bytes; any number, if that is null.
static void addFill(Behavior &behavior, Value to, Value byte, Value length = {},
                    uint64_t alignment = 1) {
  Extent extent =
      length ? memopt::detail::getExtentOfLength(length) : Extent::onward();
  if (!isZeroOrUndefined(byte))
    return behavior.writeBytes(to, extent);
  behavior.writes.push_back({to, extent});
  addPartialWord(behavior, to, length, extent, alignment);
}

/// The traits of an intrinsic that has no op of its own.
static unsigned getIntrinsicTraits(StringRef name) {
  if (name.starts_with("llvm.eh.sjlj.setjmp"))
    return Unknown | ReturnsTwice;
  llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  if (id == llvm::Intrinsic::not_intrinsic)
    return Unknown;
  thread_local llvm::LLVMContext context;
  llvm::AttributeSet attributes = llvm::Intrinsic::getFnAttributes(context, id);
  bool isPure = attributes.getMemoryEffects().doesNotAccessMemory() &&
                attributes.hasAttribute(llvm::Attribute::WillReturn) &&
                attributes.hasAttribute(llvm::Attribute::NoUnwind);
  return isPure ? Observable : Unknown;
}

bool memopt::detail::hasBehavior(Operation *op) {
  if (isa<LLVM::ReturnOp, mem::ReturnOp, mem::ExitOp, mem::WrapOp>(op))
    return false;
  return isa<mem::TokenOpInterface>(op) || mem::needsTokens(op);
}

Behavior memopt::detail::describe(Operation *op, const Symbols &symbols) {
  if (mem::isCall(op))
    return describeCall(op, symbols);
  if (mem::isForeign(op))
    return describeForeign(op, symbols);
  if (mem::ElementOp element = mem::getElement(op)) {
    bool writes = isa<mem::StoreOp>(op);
    return describeElementAccess(
        element, writes ? op->getOperand(0) : op->getResult(0), writes);
  }

  Behavior b;
  auto sizeOf = [&](Value value) {
    return getExtentOfType(value.getType(), symbols.getLayout());
  };
  auto load = [&](auto load) {
    addLoad(b, load, load.getAddr(), sizeOf(load), load.getTbaaAttr());
  };
  auto store = [&](auto store) {
    addStore(b, store.getValue(), store.getAddr(), sizeOf(store.getValue()),
             store.getTbaaAttr(), store.getAlignment(), symbols.getLayout());
  };
  auto exchange = [&](auto atomic) {
    Extent extent = sizeOf(atomic.getVal());
    addLoad(b, atomic, atomic.getPtr(), extent, atomic.getTbaaAttr());
    addStore(b, atomic.getVal(), atomic.getPtr(), extent, atomic.getTbaaAttr(),
             atomic.getAlignment(), symbols.getLayout());
  };
  auto addVolatile = [&](bool isVolatile) {
    addOrdering(b, isVolatile, LLVM::AtomicOrdering::not_atomic);
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](LLVM::LoadOp each) {
        load(each);
        addOrdering(b, each.getVolatile_(), each.getOrdering());
      })
      .Case([&](LLVM::StoreOp each) {
        store(each);
        addOrdering(b, each.getVolatile_(), each.getOrdering());
      })
      .Case<mem::LoadOp>(load)
      .Case<mem::StoreOp>(store)
      .Case([&](LLVM::AtomicRMWOp rmw) {
        exchange(rmw);
        if (rmw.getBinOp() != LLVM::AtomicBinOp::xchg &&
            !isNumberAccess(rmw.getTbaaAttr()))
          addPointerEdit(b, rmw.getPtr(), sizeOf(rmw.getVal()));
        addOrdering(b, rmw.getVolatile_(), rmw.getOrdering());
      })
      .Case([&](LLVM::AtomicCmpXchgOp swap) {
        exchange(swap);
        addOrdering(
            b, swap.getVolatile_(),
            std::max(swap.getSuccessOrdering(), swap.getFailureOrdering()));
      })
      .Case([&](LLVM::FenceOp) { b.traits = Synchronizes; })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp>([&](auto copy) {
        b.copyBytes(copy.getDst(), copy.getSrc(), copy.getLen(),
                    getTargetAlignment(op));
        addVolatile(copy.getIsVolatile());
      })
      .Case([&](LLVM::MemcpyInlineOp copy) {
        b.copyBytes(copy.getDst(), copy.getSrc());
        addVolatile(copy.getIsVolatile());
      })
      .Case<mem::MemcpyOp, mem::MemmoveOp>([&](auto copy) {
        b.copyBytes(copy.getDst(), copy.getSrc(), copy.getLen(),
                    getTargetAlignment(op));
      })
      .Case([&](LLVM::MemsetOp fill) {
        addFill(b, fill.getDst(), fill.getVal(), fill.getLen(),
                getTargetAlignment(op));
        addVolatile(fill.getIsVolatile());
      })
      .Case([&](LLVM::MemsetInlineOp fill) {
        addFill(b, fill.getDst(), fill.getVal());
        addVolatile(fill.getIsVolatile());
      })
      .Case([&](mem::MemsetOp fill) {
        addFill(b, fill.getDst(), fill.getVal(), fill.getLen(),
                getTargetAlignment(op));
      })
      .Case<LLVM::AllocaOp, mem::AllocaOp>([&](auto alloca) {
        b.allocates = mem::ObjectKind::Stack;
        b.writeObject(alloca.getRes());
      })
      .Case<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, mem::LifetimeStartOp,
            mem::LifetimeEndOp, LLVM::VaEndOp>(
          [&](auto) { b.writeObject(op->getOperand(0)); })
      .Case([&](LLVM::StackSaveOp) { b.traits = Observable; })
      .Case(
          [&](LLVM::StackRestoreOp) { b.traits = Observable | RestoresStack; })
      // Variadic arguments escape at the call, and come back as unknown.
      .Case([&](LLVM::VaStartOp start) { b.writeBytes(start.getArgList()); })
      .Case([&](LLVM::VaCopyOp copy) {
        b.copyBytes(copy.getDestList(), copy.getSrcList());
      })
      .Case([&](LLVM::VaArgOp next) {
        b.reads.push_back({next.getArg(), Extent::onward()});
        b.writeBytes(next.getArg());
        b.setUnknown(next);
        b.traits = ReadsEscaped;
      })
      .Case<LLVM::ResumeOp, mem::ResumeOp>([&](auto) {
        b.escape(op->getOperand(0));
        b.traits = MayExit | Observable;
      })
      .Case([&](mem::SpinOp) { b.traits = Observable; })
      .Case([&](LLVM::CallIntrinsicOp call) {
        b.exchangeWithOutside(op);
        b.traits = getIntrinsicTraits(call.getIntrin());
      })
      .Default([&](Operation *) {
        b.exchangeWithOutside(op);
        b.traits = Unknown;
      });
  return b;
}
