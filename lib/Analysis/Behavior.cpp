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

#include "Behavior.h"

#include "Tbaa.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"

using namespace mlir;
using namespace memopt;
using memopt::detail::Behavior;
using memopt::detail::Flow;
using memopt::detail::isNumberAccess;
using memopt::detail::isPointerAccess;
using memopt::detail::View;
using enum Behavior::Trait;

void Behavior::exchangeWithOutside(Operation *op) {
  for (Value operand : op->getOperands())
    escape(operand);
  for (Value result : op->getResults())
    setUnknown(result);
}

static bool isPointer(Value value) {
  return isa<LLVM::LLVMPointerType>(getElementTypeOrSelf(value.getType()));
}

static bool isNumericConstant(Value value) {
  return isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp,
                         LLVM::PoisonOp>(value.getDefiningOp());
}

static void addLoad(Behavior &behavior, Value result, Value address,
                    ArrayAttr tbaa) {
  behavior.flows.push_back({Flow::Load, result, address});
  if (!isPointer(result) && !isNumberAccess(tbaa))
    return behavior.readBytes(address);
  behavior.reads.push_back(address);
  if (!isPointer(result))
    behavior.flows.push_back({Flow::Load, {}, address, View::Untyped});
  else if (!isPointerAccess(tbaa))
    behavior.flows.push_back({Flow::Load, result, address, View::Numbers});
}

static void addStore(Behavior &behavior, Value value, Value address,
                     ArrayAttr tbaa) {
  behavior.writes.push_back(address);
  behavior.flows.push_back({Flow::Store, address, value});
  if (isPointer(value) && !isPointerAccess(tbaa))
    behavior.flows.push_back({Flow::Store, address, value, View::Untyped});
  if (!isPointer(value) && !isNumericConstant(value))
    behavior.flows.push_back(
        {Flow::Store,
         address,
         {},
         isNumberAccess(tbaa) ? View::Numbers : View::Values});
}

static void addOrdering(Behavior &behavior, Value address, bool isVolatile,
                        LLVM::AtomicOrdering ordering) {
  if (!isVolatile && ordering == LLVM::AtomicOrdering::not_atomic)
    return;
  // The write keeps plain accesses to the same place on their side of this one.
  behavior.reads.push_back(address);
  behavior.writes.push_back(address);
  behavior.traits |=
      ordering > LLVM::AtomicOrdering::monotonic ? Synchronizes : Observable;
}

static void addCopy(Behavior &behavior, Value to, Value from) {
  behavior.flows.push_back({Flow::CopyMemory, to, from});
  behavior.reads.push_back(from);
  behavior.writes.push_back(to);
}

static void addFill(Behavior &behavior, Value to, Value byte) {
  if (isNumericConstant(byte))
    behavior.writes.push_back(to);
  else
    behavior.writeBytes(to);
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
  if (isa<LLVM::ReturnOp, mem::ReturnOp>(op))
    return false;
  return isa<mem::TokenOpInterface>(op) || mem::needsTokens(op);
}

Behavior memopt::detail::describe(Operation *op, const Symbols &symbols) {
  if (mem::isCall(op))
    return describeCall(op, symbols);

  Behavior b;
  auto addVolatile = [&](bool isVolatile) {
    if (isVolatile) {
      llvm::append_range(b.writes, b.reads);
      b.reads = b.writes;
      b.traits |= Observable;
    }
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](LLVM::LoadOp load) {
        addLoad(b, load, load.getAddr(), load.getTbaaAttr());
        addOrdering(b, load.getAddr(), load.getVolatile_(), load.getOrdering());
      })
      .Case([&](LLVM::StoreOp store) {
        addStore(b, store.getValue(), store.getAddr(), store.getTbaaAttr());
        addOrdering(b, store.getAddr(), store.getVolatile_(),
                    store.getOrdering());
      })
      .Case([&](mem::LoadOp load) {
        addLoad(b, load, load.getAddr(), load.getTbaaAttr());
      })
      .Case([&](mem::StoreOp store) {
        addStore(b, store.getValue(), store.getAddr(), store.getTbaaAttr());
      })
      .Case([&](LLVM::AtomicRMWOp rmw) {
        addLoad(b, rmw, rmw.getPtr(), rmw.getTbaaAttr());
        addStore(b, rmw.getVal(), rmw.getPtr(), rmw.getTbaaAttr());
        addOrdering(b, rmw.getPtr(), rmw.getVolatile_(), rmw.getOrdering());
      })
      .Case([&](LLVM::AtomicCmpXchgOp exchange) {
        addLoad(b, exchange, exchange.getPtr(), exchange.getTbaaAttr());
        addStore(b, exchange.getVal(), exchange.getPtr(),
                 exchange.getTbaaAttr());
        addOrdering(b, exchange.getPtr(), exchange.getVolatile_(),
                    std::max(exchange.getSuccessOrdering(),
                             exchange.getFailureOrdering()));
      })
      .Case([&](LLVM::FenceOp) { b.traits = Synchronizes; })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemcpyInlineOp>(
          [&](auto copy) {
            addCopy(b, copy.getDst(), copy.getSrc());
            addVolatile(copy.getIsVolatile());
          })
      .Case<mem::MemcpyOp, mem::MemmoveOp>(
          [&](auto copy) { addCopy(b, copy.getDst(), copy.getSrc()); })
      .Case<LLVM::MemsetOp, LLVM::MemsetInlineOp>([&](auto fill) {
        addFill(b, fill.getDst(), fill.getVal());
        addVolatile(fill.getIsVolatile());
      })
      .Case(
          [&](mem::MemsetOp fill) { addFill(b, fill.getDst(), fill.getVal()); })
      .Case<LLVM::AllocaOp, mem::AllocaOp>([&](auto alloca) {
        b.allocates = mem::ObjectKind::Stack;
        b.writes.push_back(alloca.getRes());
      })
      .Case<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, mem::LifetimeStartOp,
            mem::LifetimeEndOp, LLVM::VaEndOp>(
          [&](auto) { b.writes.push_back(op->getOperand(0)); })
      .Case([&](LLVM::StackSaveOp) { b.traits = Observable; })
      .Case(
          [&](LLVM::StackRestoreOp) { b.traits = Observable | RestoresStack; })
      // Variadic arguments escape at the call, and come back as unknown.
      .Case([&](LLVM::VaStartOp start) { b.writeBytes(start.getArgList()); })
      .Case([&](LLVM::VaCopyOp copy) {
        addCopy(b, copy.getDestList(), copy.getSrcList());
      })
      .Case([&](LLVM::VaArgOp next) {
        b.reads.push_back(next.getArg());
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
