//===- Instrument.cpp - Call the checker at each op -----------------------===//
//
// The checker tells objects apart by their addresses, so no two may share one.
// Lifetime markers go, or LLVM would overlay stack slots; constants lose
// `unnamed_addr`, or the linker would merge them; and all are aligned to a cell
// of the shadow memory.
//
//===----------------------------------------------------------------------===//

#include "memopt/Instrumentation/Instrument.h"

#include "Checker.h"
#include "Plan.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"

namespace memopt {
#define GEN_PASS_DEF_MEMINSTRUMENTPASS
#include "memopt/Instrumentation/Instrument.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt::check;

namespace {

class Emitter {
public:
  Emitter(MLIRContext *context, const Runtime &runtime)
      : builder(UnknownLoc::get(context), context), runtime(runtime),
        pointerType(LLVM::LLVMPointerType::get(context)) {}

  void addGlobals(ArrayRef<PlannedGlobal> globals, bool threadLocal);
  void instrument(const PlannedFunction &planned);

private:
  Value call(StringRef name, ValueRange arguments) {
    return LLVM::CallOp::create(builder, runtime.get(name), arguments)
        .getResult();
  }
  Value getConstant(uint64_t value, unsigned width = 64) {
    return LLVM::ConstantOp::create(builder, builder.getIntegerType(width),
                                    APInt(width, value));
  }
  template <typename T>
  Value get(Ref<T> ref) {
    return getConstant(ref.at, 32);
  }
  Value get(const Size &size);
  Value makeSlot(Type type, uint64_t alignment) {
    return LLVM::AllocaOp::create(builder, pointerType, type, getConstant(1),
                                  alignment);
  }
  void moveAfter(Operation *op);
  void checkTarget(const PlannedOp &planned);
  void instrument(const PlannedOp &planned);

  ImplicitLocOpBuilder builder;
  const Runtime &runtime;
  Type pointerType;
  Value frame;
  /// For a `byval` argument, the slot that takes its place.
  IRMapping copies;
};

} // namespace

/// Without an alignment, LLVM picks one that may be above a cell's.
template <typename OpT>
static void alignToCell(OpT op) {
  uint64_t alignment = op.getAlignment().value_or(64);
  op.setAlignment(std::max<uint64_t>(alignment, kCellBytes));
}

static bool isMustTail(Operation *op) {
  auto call = dyn_cast_if_present<LLVM::CallOp>(op);
  return call && call.getTailCallKind() == LLVM::TailCallKind::MustTail;
}

Value Emitter::get(const Size &size) {
  Value product = getConstant(size.factor);
  // LLVM works this out, so it does not depend on the layout that we assume.
  if (size.type)
    product = LLVM::PtrToIntOp::create(
        builder, product.getType(),
        LLVM::GEPOp::create(builder, pointerType, size.type,
                            LLVM::ZeroOp::create(builder, pointerType),
                            product));
  for (Value count : size.counts) {
    if (!count.getType().isInteger())
      continue;
    unsigned width = count.getType().getIntOrFloatBitWidth();
    if (width < 64)
      count = LLVM::ZExtOp::create(builder, product.getType(), count);
    else if (width > 64)
      count = LLVM::TruncOp::create(builder, product.getType(), count);
    product = LLVM::MulOp::create(builder, product, count);
  }
  return product;
}

void Emitter::addGlobals(ArrayRef<PlannedGlobal> globals, bool threadLocal) {
  LLVM::LLVMFuncOp function =
      runtime.get(threadLocal ? "AddThreadLocals" : "AddGlobals");
  function.setLinkage(LLVM::Linkage::Internal);
  function.setDsoLocal(true);
  function.setNoInline(true);
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  for (auto [global, object] : globals) {
    if (global.getThreadLocal_() != threadLocal)
      continue;
    alignToCell(global);
    global.setUnnamedAddr(LLVM::UnnamedAddr::None);
    Value address = LLVM::AddressOfOp::create(builder, global);
    if (threadLocal)
      address =
          LLVM::ThreadlocalAddressOp::create(builder, pointerType, address);
    call("Global", {get(object), address, get(Size{.type = global.getType()})});
  }
  LLVM::ReturnOp::create(builder, ValueRange());
}

/// Goes to where `op` has just ended, unless by unwinding.
void Emitter::moveAfter(Operation *op) {
  auto invoke = dyn_cast<LLVM::InvokeOp>(op);
  if (!invoke)
    return builder.setInsertionPointAfter(op);
  Block *normal = invoke.getNormalDest();
  invoke->setSuccessor(builder.createBlock(normal), 0);
  builder.setInsertionPoint(
      LLVM::BrOp::create(builder, invoke.getNormalDestOperands(), normal));
  invoke.getNormalDestOperandsMutable().clear();
}

void Emitter::checkTarget(const PlannedOp &planned) {
  Value callee = planned.op->getOperand(0), matches = getConstant(0, 1);
  for (LLVM::LLVMFuncOp target : planned.targets) {
    Value address = LLVM::AddressOfOp::create(builder, target);
    if (address.getType() != callee.getType())
      return;
    matches = LLVM::OrOp::create(builder, matches,
                                 LLVM::ICmpOp::create(builder,
                                                      LLVM::ICmpPredicate::eq,
                                                      callee, address));
  }
  call("Target",
       {get(planned.record),
        LLVM::ZExtOp::create(builder, builder.getI32Type(), matches)});
}

void Emitter::instrument(const PlannedOp &planned) {
  Operation *op = planned.op;
  if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op))
    return op->erase();
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  for (const auto &[access, pointer, size] : planned.accesses)
    call("Access",
         {frame, get(access), copies.lookupOrDefault(pointer), get(size)});
  if (!planned.targets.empty())
    checkTarget(planned);
  Value freedSize = planned.freed ? call("Free", planned.freed) : Value();
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    alignToCell(alloca);
  if (memopt::mem::isCall(op)) {
    op->removeAttr("memory_effects");
    call("Call", {frame, get(planned.record)});
  }
  if (isMustTail(op)) {
    // Nothing may follow the call, unless it is made an ordinary one.
    if (!planned.allocation.at && !planned.restoresStack)
      return (void)call("TailCall", frame);
    cast<LLVM::CallOp>(op).setTailCallKind(LLVM::TailCallKind::None);
  }
  if (!planned.allocation.at && !planned.restoresStack)
    return;

  moveAfter(op);
  if (planned.restoresStack)
    return (void)call("Restore",
                      {frame, LLVM::StackSaveOp::create(builder, pointerType)});
  Value result = op->getResult(0);
  Value size = planned.size ? get(*planned.size) : call("StringSize", result);
  if (freedSize)
    call("Reallocated", {planned.freed, freedSize, result, size});
  call("Allocate", {frame, get(planned.allocation), result, size});
}

void Emitter::instrument(const PlannedFunction &planned) {
  LLVM::LLVMFuncOp function = planned.function;
  function.removeMemoryEffectsAttr();
  function.setUwtableKindAttr(LLVM::UWTableKindAttr::get(
      builder.getContext(), LLVM::uwtable::UWTableKind::Async));
  builder.setLoc(builder.getUnknownLoc());
  builder.setInsertionPointToStart(&function.front());
  Value anchor =
      makeSlot(LLVM::LLVMArrayType::get(builder.getI8Type(), kAnchorBytes),
               kAnchorBytes);
  Value returnAddress =
      LLVM::CallIntrinsicOp::create(builder, pointerType,
                                    builder.getStringAttr("llvm.returnaddress"),
                                    getConstant(0, 32))
          .getResult(0);
  frame = call("Enter", {anchor, returnAddress, get(planned.record)});

  // Where a `byval` argument lies is the caller's choice.
  for (auto [argument, type, allocation, alignment] : planned.copies) {
    Value slot = makeSlot(type, alignment), length = get(Size{.type = type});
    argument.replaceAllUsesWith(slot);
    copies.map(argument, slot);
    LLVM::MemcpyOp::create(builder, slot, argument, length,
                           /*isVolatile=*/false);
    call("Allocate", {frame, get(allocation), slot, length});
  }
  for (const PlannedOp &op : planned.ops)
    instrument(op);

  for (Block &block : function.getBody()) {
    Operation &exit = block.back();
    if (!isa<LLVM::ReturnOp, LLVM::ResumeOp>(exit) ||
        isMustTail(exit.getPrevNode()))
      continue;
    builder.setLoc(exit.getLoc());
    builder.setInsertionPoint(&exit);
    call("Leave", frame);
  }
}

namespace {
struct InstrumentPass
    : memopt::ModulePass<memopt::impl::MemInstrumentPassBase<InstrumentPass>> {
  using Base::Base;
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registerLLVMDialectImport(registry);
  }
  void runOnModule(ModuleOp module) override {
    FailureOr<Runtime> runtime = Runtime::load(module);
    if (failed(runtime))
      return signalPassFailure();
    FailureOr<Plan> plan =
        makePlan(module, getVisit().isWholeProgram(wholeProgram));
    if (failed(plan))
      return signalPassFailure();
    if (plan->tables.size() > INT32_MAX) {
      emitError(module.getLoc(), "the predictions take more than 2 GB");
      return signalPassFailure();
    }
    runtime->moveInto(module, plan->tables);
    Emitter emitter(&getContext(), *runtime);
    emitter.addGlobals(plan->globals, /*threadLocal=*/false);
    emitter.addGlobals(plan->globals, /*threadLocal=*/true);
    for (const PlannedFunction &function : plan->functions)
      emitter.instrument(function);
  }
};
} // namespace
