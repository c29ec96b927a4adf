//===- UpstreamModels.cpp - The models of upstream's dialects -------------===//
//
// These cover the ops of which MLIR's interfaces say too little, or something
// untrue. Most views, and all of `linalg`, need none.
//
//===----------------------------------------------------------------------===//

#include "memopt/Interfaces/MemoryModel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace memopt;
using Coverage = BufferUse::Coverage;
using ModelKind = MemoryModel::Kind;

/// An access that promises an alignment, or bypasses the cache, says that of
/// its own place only. So it must not stand in for another.
template <typename OpT>
static MemoryModel keepIfHinted(OpT op, MemoryModel model) {
  if (op.getNontemporal() || op.getAlignment())
    model.kind = ModelKind::Touch;
  return model;
}

/// A vector load or store may cross the end of a row.
static MemoryModel mayOverrun(MemoryModel model) {
  model.uses[0].coverage = Coverage::Beyond;
  return model;
}

static MemoryModel describe(memref::LoadOp op) {
  return keepIfHinted(op,
                      MemoryModel::load(op.getMemRef(), op.getIndices(), op));
}

static MemoryModel describe(memref::StoreOp op) {
  return keepIfHinted(op, MemoryModel::store(op.getMemRef(), op.getIndices(),
                                             op.getValueMutable()));
}

static MemoryModel describe(memref::CopyOp op) {
  return MemoryModel::copy(op.getSource(), op.getTarget());
}

static MemoryModel describe(memref::AllocOp) { return {ModelKind::Allocate}; }

static MemoryModel describe(memref::AllocaOp) {
  return {ModelKind::AllocateOnStack};
}

static MemoryModel describe(memref::ReallocOp op) {
  return {.kind = ModelKind::Allocate,
          .uses = {{op.getSource(), true, true, Coverage::Beyond}},
          .source = op.getSource()};
}

static MemoryModel describe(memref::DeallocOp op) {
  return {ModelKind::Free, {{op.getMemref(), false, true, Coverage::Beyond}}};
}

static MemoryModel describe(memref::GetGlobalOp op) {
  return {.kind = ModelKind::Address, .symbol = op.getNameAttr()};
}

static MemoryModel describe(func::ConstantOp op) {
  return {.kind = ModelKind::Address, .symbol = op.getValueAttr()};
}

static MemoryModel describe(memref::TransposeOp op) {
  return MemoryModel::view(op.getIn());
}

/// Upstream declares it pure, though it reads the shape.
static MemoryModel describe(memref::ReshapeOp op) {
  MemoryModel model = MemoryModel::view(op.getSource());
  model.uses.push_back({op.getShape(), /*reads=*/true});
  return model;
}

template <typename OpT>
  requires llvm::is_one_of<OpT, memref::AtomicRMWOp,
                           memref::GenericAtomicRMWOp>::value
static MemoryModel describe(OpT op) {
  return {ModelKind::Atomic, {{op.getMemref(), true, true}}};
}

template <typename OpT>
  requires llvm::is_one_of<OpT, memref::DimOp, memref::RankOp,
                           memref::AllocaScopeOp, vector::MaskOp>::value
static MemoryModel describe(OpT) {
  return {ModelKind::None};
}

/// A transfer goes on after the op that starts it.
template <typename OpT>
  requires llvm::is_one_of<OpT, memref::DmaStartOp, memref::DmaWaitOp,
                           affine::AffineDmaStartOp,
                           affine::AffineDmaWaitOp>::value
static MemoryModel describe(OpT) {
  return {ModelKind::Unknown};
}

static MemoryModel describe(affine::AffineLoadOp op) {
  return MemoryModel::load(op.getMemRef(), op.getMapOperands(), op,
                           op.getMap());
}

static MemoryModel describe(affine::AffineStoreOp op) {
  return MemoryModel::store(op.getMemRef(), op.getMapOperands(),
                            op.getValueMutable(), op.getMap());
}

static MemoryModel describe(affine::AffineVectorLoadOp op) {
  return mayOverrun(
      MemoryModel::load(op.getMemRef(), op.getMapOperands(), op, op.getMap()));
}

static MemoryModel describe(affine::AffineVectorStoreOp op) {
  return mayOverrun(MemoryModel::store(op.getMemRef(), op.getMapOperands(),
                                       op.getValueMutable(), op.getMap()));
}

static MemoryModel describe(vector::LoadOp op) {
  return keepIfHinted(
      op, mayOverrun(MemoryModel::load(op.getBase(), op.getIndices(), op)));
}

static MemoryModel describe(vector::StoreOp op) {
  return keepIfHinted(
      op, mayOverrun(MemoryModel::store(op.getBase(), op.getIndices(),
                                        op.getValueToStoreMutable())));
}

/// A transfer is the plain load or store `model` only if it moves each lane,
/// in order.
static MemoryModel describeTransfer(VectorTransferOpInterface op,
                                    MemoryModel model) {
  BufferUse &use = model.uses[0];
  if (!isBuffer(use.buffer))
    return {ModelKind::Pure};
  bool isInOrder = op.getPermutationMap().isMinorIdentity();
  bool isInMask = isa_and_present<vector::MaskOp>(op->getParentOp());
  if (isInOrder && !isInMask && !op.getMask() && !op.hasOutOfBoundsDim())
    return model;
  use.coverage = Coverage::Some;
  if (!isInOrder)
    use = {use.buffer, use.reads, use.writes};
  return {isInMask ? ModelKind::Touch : ModelKind::Compute, {use}};
}

static MemoryModel describe(vector::TransferReadOp op) {
  return describeTransfer(op,
                          MemoryModel::load(op.getBase(), op.getIndices(), op));
}

static MemoryModel describe(vector::TransferWriteOp op) {
  return describeTransfer(op, MemoryModel::store(op.getBase(), op.getIndices(),
                                                 op.getValueToStoreMutable()));
}

namespace {
template <typename OpT>
struct UpstreamModel
    : MemoryModelOpInterface::ExternalModel<UpstreamModel<OpT>, OpT> {
  MemoryModel getMemoryModel(Operation *op) const {
    return describe(cast<OpT>(op));
  }
};
} // namespace

template <typename DialectT, typename... OpTs>
static void attachModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, DialectT *) {
    (OpTs::template attachInterface<UpstreamModel<OpTs>>(*context), ...);
  });
}

void memopt::registerUpstreamMemoryModels(DialectRegistry &registry) {
  attachModels<memref::MemRefDialect, memref::AllocOp, memref::AllocaOp,
               memref::AllocaScopeOp, memref::AtomicRMWOp, memref::CopyOp,
               memref::DeallocOp, memref::DimOp, memref::DmaStartOp,
               memref::DmaWaitOp, memref::GenericAtomicRMWOp,
               memref::GetGlobalOp, memref::LoadOp, memref::RankOp,
               memref::ReallocOp, memref::ReshapeOp, memref::StoreOp,
               memref::TransposeOp>(registry);
  attachModels<affine::AffineDialect, affine::AffineDmaStartOp,
               affine::AffineDmaWaitOp, affine::AffineLoadOp,
               affine::AffineStoreOp, affine::AffineVectorLoadOp,
               affine::AffineVectorStoreOp>(registry);
  attachModels<vector::VectorDialect, vector::LoadOp, vector::MaskOp,
               vector::StoreOp, vector::TransferReadOp,
               vector::TransferWriteOp>(registry);
  attachModels<func::FuncDialect, func::ConstantOp>(registry);
}
