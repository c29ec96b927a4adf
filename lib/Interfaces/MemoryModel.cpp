//===- MemoryModel.cpp - What an op does to buffers -----------------------===//
//
// An op without a model of its own gets one from MLIR's interfaces. Whatever
// those leave open makes the op unknown.
//
//===----------------------------------------------------------------------===//

#include "memopt/Interfaces/MemoryModel.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace memopt;
using Coverage = BufferUse::Coverage;
using ModelKind = MemoryModel::Kind;

#include "memopt/Interfaces/MemoryModel.cpp.inc"

MemoryModel MemoryModel::load(Value buffer, ValueRange indices, Value result,
                              AffineMap map) {
  return {
      Kind::Load,
      {{buffer, true, false, Coverage::All, result.getType(), indices, map}}};
}

MemoryModel MemoryModel::store(Value buffer, ValueRange indices,
                               OpOperand &value, AffineMap map) {
  Type type = value.get().getType();
  return {Kind::Store,
          {{buffer, false, true, Coverage::All, type, indices, map}},
          &value};
}

MemoryModel MemoryModel::fill(Value buffer, OpOperand &value) {
  return {Kind::Fill, {{buffer, false, true, Coverage::All}}, &value};
}

MemoryModel MemoryModel::copy(Value from, Value to) {
  return {
      Kind::Copy,
      {{from, true, false, Coverage::All}, {to, false, true, Coverage::All}}};
}

MemoryModel MemoryModel::view(Value source) {
  return {.kind = Kind::View, .source = source};
}

bool memopt::isNumeric(Type type) {
  if (isa<VectorType, TensorType>(type))
    type = getElementTypeOrSelf(type);
  return type.isIntOrIndexOrFloat() || isa<ComplexType>(type);
}

static bool holdsNumbers(Value buffer) {
  return isBuffer(buffer) && isNumeric(getElementTypeOrSelf(buffer));
}

static bool isNumberOrHoldsNumbers(Value value) {
  return isNumeric(value.getType()) || holdsNumbers(value);
}

/// Whether `op` has both a buffer and a tensor. The tensor may then become a
/// view of the buffer when it is bufferized.
static bool mixesTensorsAndBuffers(Operation *op) {
  auto has = [&](auto isWanted) {
    return llvm::any_of(op->getOperandTypes(), isWanted) ||
           llvm::any_of(op->getResultTypes(), isWanted);
  };
  return has(llvm::IsaPred<BaseMemRefType>) && has(llvm::IsaPred<TensorType>);
}

/// The fill or the copy that `op` is, if its body only yields its one input.
static std::optional<MemoryModel> matchFillOrCopy(linalg::LinalgOp op) {
  Block *body = op.getBlock();
  if (op.getNumDpsInputs() != 1 || op.getNumDpsInits() != 1 ||
      !llvm::hasSingleElement(*body) ||
      body->back().getOperand(0) != body->getArgument(0))
    return std::nullopt;
  OpOperand *input = op.getDpsInputOperand(0), *init = op.getDpsInitOperand(0);
  AffineMap map = op.getMatchingIndexingMap(init);
  if (!map.isPermutation())
    return std::nullopt;
  if (!isBuffer(input->get()))
    return MemoryModel::fill(init->get(), *input);
  if (op.getMatchingIndexingMap(input) == map)
    return MemoryModel::copy(input->get(), init->get());
  return std::nullopt;
}

/// For a structured op of `linalg` on buffers.
static MemoryModel getLinalgModel(linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics() ||
      !llvm::all_of(op->getOperands(), isNumberOrHoldsNumbers))
    return {};
  if (std::optional<MemoryModel> model = matchFillOrCopy(op))
    return *model;
  bool isBodyPure = llvm::all_of(*op.getBlock(), [](Operation &inner) {
    return !inner.getNumRegions() && isMemoryEffectFree(&inner) &&
           llvm::all_of(inner.getOperandTypes(), isNumeric);
  });
  MemoryModel model{isBodyPure ? ModelKind::Compute : ModelKind::Touch};
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isBuffer(operand.get()))
      continue;
    bool writes = op.isDpsInit(&operand);
    bool isWhole =
        writes && op.getMatchingIndexingMap(&operand).isPermutation();
    // `payloadUsesValueFromOperand` denies that a `linalg.map` reads its
    // output.
    unsigned number = operand.getOperandNumber();
    bool isUsed = op.getBlock()->getNumArguments() != op->getNumOperands() ||
                  !op.getBlock()->getArgument(number).use_empty();
    model.uses.push_back({operand.get(), !writes || isUsed, writes,
                          isWhole ? Coverage::All : Coverage::Some});
  }
  return model;
}

/// Trusts the declared effects of `op` if they are all on its buffers, and
/// cover each of them. A value of any other type than a number or a buffer may
/// be a token of work that goes on after the op.
static MemoryModel getModelOfEffects(MemoryEffectOpInterface op) {
  SmallVector<MemoryEffects::EffectInstance> effects;
  op.getEffects(effects);
  if (effects.empty())
    return {ModelKind::Pure};
  if (!llvm::all_of(op->getOperands(), isNumberOrHoldsNumbers) ||
      !llvm::all_of(op->getResultTypes(), isNumeric))
    return {};
  MemoryModel model{ModelKind::Touch};
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value buffer = effect.getValue();
    if (!buffer || !isBuffer(buffer) ||
        !isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
      return {};
    model.uses.push_back({buffer, /*reads=*/true,
                          isa<MemoryEffects::Write>(effect.getEffect()),
                          Coverage::Beyond});
  }
  for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer))
    if (llvm::none_of(model.uses, [&](const BufferUse &use) {
          return use.buffer == operand;
        }))
      return {};
  return model;
}

/// A view with another element type could turn an address into bytes.
static bool keepsAddressesWhole(Value source, Value view) {
  return isBuffer(source) && isBuffer(view) &&
         (getElementTypeOrSelf(source) == getElementTypeOrSelf(view) ||
          (holdsNumbers(source) && holdsNumbers(view)));
}

MemoryModel memopt::getMemoryModel(Operation *op) {
  if (auto modelled = dyn_cast<MemoryModelOpInterface>(op))
    return modelled.getMemoryModel();
  if (op->getNumRegions()) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op);
        structured && !structured.hasPureTensorSemantics())
      return getLinalgModel(structured);
    // The regions of other dialects may run later, or end in a barrier.
    StringRef dialect = op->getName().getDialectNamespace();
    bool isPlain = op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
                   (dialect == "scf" || dialect == "affine");
    return {isPlain || isMemoryEffectFree(op) ? ModelKind::Pure
                                              : ModelKind::Unknown};
  }
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return {op->hasTrait<OpTrait::HasRecursiveMemoryEffects>()
                ? ModelKind::Pure
                : ModelKind::Unknown};
  MemoryModel model = getModelOfEffects(effects);
  if (model.kind == ModelKind::Unknown || op->hasTrait<OpTrait::IsTerminator>())
    return model;
  if (mixesTensorsAndBuffers(op))
    return {};
  if (model.kind == ModelKind::Pure &&
      llvm::count_if(op->getOperands(), isBuffer) == 1)
    if (auto view = dyn_cast<ViewLikeOpInterface>(op);
        view && view.getViewDest() == op->getResult(0) &&
        keepsAddressesWhole(view.getViewSource(), view.getViewDest()))
      return MemoryModel::view(view.getViewSource());
  return model;
}
