//===- CollToLLVM.cpp - From coll to the LLVM dialect ---------------------===//

#include "memopt/Conversion/CollToLLVM/CollToLLVM.h"

#include "Emitter.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_CONVERTCOLLTOLLVM
#include "memopt/Conversion/CollToLLVM/Passes.h.inc"

/// Gives the module a triple and a data layout, and returns the latter. The
/// runtime assumes little-endian words of 64 bits.
static FailureOr<StringRef> adoptTarget(ModuleOp module,
                                        const RuntimeTarget &host) {
  Builder builder(module.getContext());
  auto adopt = [&](StringRef name, StringRef otherwise) {
    auto given = module->getAttrOfType<StringAttr>(name);
    if (!given || given.empty())
      module->setAttr(name, given = builder.getStringAttr(otherwise));
    return given.getValue();
  };
  llvm::Triple triple(
      adopt(LLVM::LLVMDialect::getTargetTripleAttrName(), host.triple));
  if (triple.isArch64Bit()) {
    StringRef text = adopt(LLVM::LLVMDialect::getDataLayoutAttrName(),
                           triple.computeDataLayout());
    llvm::DataLayout layout(text);
    if (layout.isLittleEndian() && layout.getPointerSize() == 8 &&
        layout.getABIIntegerTypeAlignment(64) == 8 &&
        DataLayout(module).getTypeSizeInBits(builder.getIndexType()) == 64)
      return text;
  }
  return emitError(
             module.getLoc(),
             "collections can be lowered only for a little-endian target with "
             "64-bit pointers and indices, and not for '")
         << triple.str() << "' with this data layout";
}

static LogicalResult lowerFunctions(ModuleOp module, Layouts &layouts) {
  MLIRContext *context = module.getContext();
  for (auto function : module.getOps<func::FuncOp>()) {
    for (unsigned number = 0; number < function.getNumArguments(); ++number)
      function.removeArgAttr(number, kBorrowedAttrName);
    function->removeAttr(kOutlinedAttrName);
    if (function.isPrivate() && !function.isExternal() &&
        !function->hasAttr("llvm.linkage") &&
        !function->hasAttr("llvm.emit_c_interface"))
      function->setAttr("llvm.linkage", LLVM::LinkageAttr::get(
                                            context, LLVM::Linkage::Internal));
    // This argument is where `coll.resume` puts its values.
    if (!getUnwindTypes(function).empty() &&
        failed(function.insertArgument(function.getNumArguments(),
                                       LLVM::LLVMPointerType::get(context), {},
                                       function.getLoc())))
      return failure();
  }
  SymbolTableCollection symbols;
  RewritePatternSet patterns(context);
  populateFuncToLLVMConversionPatterns(layouts.getConverter(), patterns,
                                       &symbols);
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addIllegalDialect<func::FuncDialect>();
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// What still has a coll type only passes values on, as branches and selects
/// do, so its types can change in place.
static void retypeTheRest(ModuleOp module, Layouts &layouts) {
  DenseMap<Type, Type> lowered;
  auto retype = [&](Value value) {
    Type &type = lowered[value.getType()];
    if (!type) {
      WalkResult search = value.getType().walk([](Type part) {
        return WalkResult(failure(isa<CollDialect>(part.getDialect())));
      });
      if (search.wasInterrupted())
        type = layouts.getValueType(value.getType());
      type = type ? type : value.getType();
    }
    value.setType(type);
  };
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](Block *block) {
    llvm::for_each(block->getArguments(), retype);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), retype);
    llvm::append_range(casts, block->getOps<UnrealizedConversionCastOp>());
  });
  reconcileUnrealizedCasts(casts);
}

/// Upstream lowers a cast to `index` by putting a cast of its own right after
/// the operand's definition, where an invoke leaves no room.
static void detachInvokeResults(ModuleOp module) {
  module.walk([](LLVM::InvokeOp invoke) {
    for (OpOperand &use : llvm::make_early_inc_range(invoke->getUses())) {
      OpBuilder builder(use.getOwner());
      if (use.get().getType().isInteger() &&
          llvm::any_of(use.getOwner()->getResultTypes(),
                       llvm::IsaPred<IndexType>))
        use.set(LLVM::BitcastOp::create(builder, invoke.getLoc(),
                                        use.get().getType(), use.get()));
    }
  });
}

/// Whether the code of `op` is a search, or may grow a collection.
static bool hasLargeCode(Operation *op) {
  auto insert = dyn_cast<InsertOp>(op);
  return insert ? !insert.getPath().back().value
                : isa<CursorFindOp, ClaimOp>(op);
}

/// The ops that are not worth inlining: those outside loops, after the first
/// few of each function. Its callers may have loops, unless it is `main`.
static DenseSet<Operation *> findColdOps(ArrayRef<Operation *> ops) {
  constexpr unsigned kMostInlined = 32, kMostInlinedInMain = 4;
  DenseMap<LLVM::LLVMFuncOp, SmallVector<Operation *>> byFunction;
  for (Operation *op : llvm::make_filter_range(ops, hasLargeCode))
    // An op in a region may run at the same time as another.
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op->getParentOp()))
      byFunction[function].push_back(op);
  DenseSet<Operation *> cold;
  for (auto &[function, large] : byFunction) {
    unsigned most =
        function.getName() == "main" ? kMostInlinedInMain : kMostInlined;
    if (large.size() <= most)
      continue;
    FlowGraph graph(function.getBody());
    LoopInfo loops(graph);
    llvm::erase_if(large, [&](Operation *op) {
      return loops.hasOtherCycle() || loops.getLoopFor(op->getBlock());
    });
    if (large.size() > most)
      cold.insert_range(llvm::drop_begin(large, most));
  }
  return cold;
}

namespace {
struct ConvertCollToLLVMPass
    : memopt::ModulePass<impl::ConvertCollToLLVMBase<ConvertCollToLLVMPass>> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    createCollAssignOwnership()->getDependentDialects(registry);
    registry.insert<DLTIDialect>();
    registerLLVMDialectImport(registry);
  }

  void runOnModule(ModuleOp module) override {
    RuntimeTarget host = getRuntimeTarget();
    FailureOr<StringRef> dataLayout = adoptTarget(module, host);
    if (failed(dataLayout))
      return signalPassFailure();
    Layouts layouts(&getContext(), *dataLayout);
    if (failed(assignOwnership(module, {remarks, cleanups})) ||
        failed(shareProbes(module)) || failed(lowerFunctions(module, layouts)))
      return signalPassFailure();
    module->removeAttr(kOwnershipAttrName);

    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) {
      if (isa_and_present<CollDialect>(op->getDialect()))
        ops.push_back(op);
    });
    ConvertCollToLLVMOptions options = {remarks,     cleanups,  checks,
                                        portable,    allocator, hugePages,
                                        faultHandler};
    Runtime runtime(module, layouts, options, fitsTarget(module, host));
    DenseSet<Operation *> cold = findColdOps(ops);
    DenseMap<Operation *, ColdSlots> slots;
    for (Operation *op : ops)
      lowerOp(runtime, op,
              cold.contains(op) ? &slots[op->getParentOp()] : nullptr);
    retypeTheRest(module, layouts);
    detachInvokeResults(module);
  }
};
} // namespace

} // namespace memopt::coll
