//===- MemRefs.cpp - Running functions on memrefs -------------------------===//
//
// Describes the memrefs of a signature, and lowers the upstream dialects that
// work on them as far as `--coll-lower` can go on from.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "memopt/Pipelines/PipelineText.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace memopt::jit {

static_assert(Shape::kDynamic == ShapedType::kDynamic);

/// The element types that NumPy has too.
static std::optional<ValueType> describeElement(Type type) {
  if (type.isIndex())
    return ValueType::getInteger(64, ValueType::Signless);
  if (type.isF16() || type.isF32() || type.isF64())
    return ValueType::getFloat(cast<FloatType>(type).getFloatSemantics());
  if (type.isInteger(1))
    return ValueType::getInteger(1, ValueType::Unsigned);
  auto integer = dyn_cast<IntegerType>(type);
  if (!integer || !llvm::is_contained({8u, 16u, 32u, 64u}, integer.getWidth()))
    return std::nullopt;
  return ValueType::getInteger(integer.getWidth(),
                               integer.isSigned()     ? ValueType::Signed
                               : integer.isUnsigned() ? ValueType::Unsigned
                                                      : ValueType::Signless);
}

std::optional<ValueType> describeMemRef(BaseMemRefType type) {
  std::optional<ValueType> element = describeElement(type.getElementType());
  if (!element || type.getMemorySpace())
    return std::nullopt;
  ValueType described = {.kind = ValueType::MemRef, .parts = {*element}};
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    return described;
  Shape &shape = described.shape.emplace();
  shape.sizes = ranked.getShape();
  if (ranked.getLayout().isIdentity())
    return described;
  SmallVector<int64_t> strides;
  if (failed(ranked.getStridesAndOffset(strides, shape.offset)))
    return std::nullopt;
  shape.strides.assign(strides.begin(), strides.end());
  return described;
}

/// Whether `op` does nothing to `buffer` but read it.
static bool onlyReads(Operation *op, Value buffer) {
  if (isa<memref::DimOp, memref::RankOp, memref::DeallocOp>(op))
    return true;
  auto declared = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declared)
    return false;
  SmallVector<MemoryEffects::EffectInstance> effects;
  declared.getEffectsOnValue(buffer, effects);
  return !effects.empty() && llvm::all_of(effects, [](const auto &effect) {
    return isa<MemoryEffects::Read>(effect.getEffect());
  });
}

/// The mod/ref analysis cannot tell, since outside code may pass one buffer for
/// two arguments. This asks only what is written by way of `argument`.
bool mayWriteThrough(BlockArgument argument, SymbolTable &symbols) {
  SetVector<Value> views;
  views.insert(argument);
  for (size_t next = 0; next < views.size(); ++next) {
    Value view = views[next];
    for (OpOperand &use : view.getUses()) {
      Operation *user = use.getOwner();
      if (isa<ViewLikeOpInterface, memref::TransposeOp,
              memref::ExtractStridedMetadataOp>(user)) {
        views.insert(user->getResult(0));
      } else if (isa<memref::DistinctObjectsOp>(user)) {
        views.insert(user->getResult(use.getOperandNumber()));
      } else if (auto call = dyn_cast<func::CallOp>(user)) {
        auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
        if (!callee || callee.isExternal())
          return true;
        views.insert(callee.getArgument(use.getOperandNumber()));
      } else if (isa<func::ReturnOp>(user)) {
        if (user->getParentRegion() != argument.getParentRegion())
          return true;
      } else if (!onlyReads(user, view)) {
        return true;
      }
    }
  }
  return false;
}

bool mayKeepBuffers(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        auto function = dyn_cast<FunctionOpInterface>(op);
        auto global = dyn_cast<memref::GlobalOp>(op);
        bool keeps = isa<UnrealizedConversionCastOp>(op) ||
                     op->getName().getDialectNamespace() == "llvm" ||
                     (global &&
                      isa<BaseMemRefType>(global.getType().getElementType())) ||
                     (function && function.isExternal() &&
                      llvm::any_of(function.getArgumentTypes(),
                                   llvm::IsaPred<BaseMemRefType>));
        return WalkResult(failure(keeps));
      })
      .wasInterrupted();
}

/// A caller can pass arrays whose shapes do not agree. These checks run once
/// for each op, and not for each element.
static void addShapeChecks(ModuleOp module) {
  SmallVector<RuntimeVerifiableOpInterface> checked;
  module.walk([&](RuntimeVerifiableOpInterface op) {
    if (isa<linalg::LinalgOp, memref::CopyOp, memref::CastOp>(*op))
      checked.push_back(op);
  });
  for (RuntimeVerifiableOpInterface op : checked) {
    OpBuilder builder(op);
    op.generateRuntimeVerification(
        builder, op.getLoc(), [](Operation *failed, StringRef message) {
          return ("'" + failed->getName().getStringRef() + "': " + message)
              .str();
        });
  }
}

static LogicalResult runUpstreamPasses(ModuleOp module, StringRef pipeline) {
  // This registers them.
  memopt::detail::getFullRegistry();
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  return success(succeeded(parsePassPipeline(pipeline, passes)) &&
                 succeeded(passes.run(module)));
}

bool hasOpOfDialect(ModuleOp module, function_ref<bool(StringRef)> isWanted) {
  return module
      .walk([&](Operation *op) {
        return WalkResult(
            failure(isWanted(op->getName().getDialectNamespace())));
      })
      .wasInterrupted();
}

static bool hasOpOfAny(ModuleOp module, ArrayRef<StringRef> dialects) {
  return hasOpOfDialect(module, [&](StringRef name) {
    return llvm::is_contained(dialects, name);
  });
}

LogicalResult lowerToLoops(ModuleOp module) {
  WalkResult search = module.walk([](Operation *op) {
    if (llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      return WalkResult::advance();
    emitError(op->getLoc())
        << "'" << op->getName() << "' works on tensors; run "
        << "one-shot-bufferize{bufferize-function-boundaries} first";
    return WalkResult::interrupt();
  });
  if (search.wasInterrupted())
    return failure();
  if (!hasOpOfAny(module, {"memref", "linalg", "vector", "bufferization"}))
    return success();
  for (StringRef name : {"affine", "arith", "cf", "index", "memref", "scf"})
    module.getContext()->getOrLoadDialect(name);
  addShapeChecks(module);
  return runUpstreamPasses(
      module, "bufferization-lower-deallocations,"
              "convert-bufferization-to-memref, convert-linalg-to-loops,"
              "scf-forall-to-for, expand-realloc, memref-expand,"
              "func.func(lower-vector-mask, lower-vector-multi-reduction),"
              "convert-vector-to-scf, expand-strided-metadata");
}

LogicalResult lowerTheRest(ModuleOp module) {
  if (!hasOpOfAny(module, {"arith", "complex", "math", "vector"}))
    return success();
  return runUpstreamPasses(
      module, "convert-complex-to-standard, convert-math-to-llvm,"
              "convert-math-to-libm, arith-expand, convert-vector-to-llvm,"
              "convert-to-llvm, reconcile-unrealized-casts");
}

} // namespace memopt::jit
