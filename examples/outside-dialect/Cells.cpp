//===- Cells.cpp - A dialect of one's own, with a load and a store --------===//
//
// `cell-opt` is mem-opt with one more dialect:
//
//     %x = "cell.get"(%i, %buffer) : (index, memref<8xf32>) -> f32
//     "cell.put"(%i, %buffer, %x) : (index, memref<8xf32>, f32) -> ()
//
// The dialect knows nothing of mem-opt. Two external models say which element
// each op touches, and every pass then treats the ops as loads and stores. The
// ops are written by hand to keep the example in one file.
//
//===----------------------------------------------------------------------===//

#include "memopt/Driver/OptMain.h"
#include "memopt/Interfaces/MemoryModel.h"
#include "memopt/Pipelines/Registration.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using memopt::MemoryModel;
using memopt::MemoryModelOpInterface;

/// Both ops start with an index and a buffer of one dimension.
static LogicalResult verifyCell(Operation *op, Type element) {
  auto type = dyn_cast<MemRefType>(op->getOperand(1).getType());
  if (op->getOperand(0).getType().isIndex() && type && type.getRank() == 1 &&
      type.getElementType() == element)
    return success();
  return op->emitOpError(
             "needs an index, and a memref of rank 1 with elements of type ")
         << element;
}

namespace {
struct GetOp : Op<GetOp, OpTrait::NOperands<2>::Impl, OpTrait::OneResult> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GetOp)
  using Op::Op;
  static StringRef getOperationName() { return "cell.get"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  LogicalResult verify() {
    return verifyCell(*this, (*this)->getResult(0).getType());
  }
};

struct PutOp : Op<PutOp, OpTrait::NOperands<3>::Impl, OpTrait::ZeroResults> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PutOp)
  using Op::Op;
  static StringRef getOperationName() { return "cell.put"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  LogicalResult verify() { return verifyCell(*this, getOperand(2).getType()); }
};

struct CellDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CellDialect)
  static StringRef getDialectNamespace() { return "cell"; }
  explicit CellDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<CellDialect>()) {
    addOperations<GetOp, PutOp>();
  }
};

// All that mem-opt needs to know.

struct GetModel : MemoryModelOpInterface::ExternalModel<GetModel, GetOp> {
  MemoryModel getMemoryModel(Operation *op) const {
    return MemoryModel::load(op->getOperand(1), op->getOperands().take_front(),
                             op->getResult(0));
  }
};

struct PutModel : MemoryModelOpInterface::ExternalModel<PutModel, PutOp> {
  MemoryModel getMemoryModel(Operation *op) const {
    return MemoryModel::store(op->getOperand(1), op->getOperands().take_front(),
                              op->getOpOperand(2));
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<CellDialect, arith::ArithDialect, func::FuncDialect,
                  memref::MemRefDialect, scf::SCFDialect>();
  memopt::registerAll(registry);
  registry.addExtension(+[](MLIRContext *context, CellDialect *) {
    GetOp::attachInterface<GetModel>(*context);
    PutOp::attachInterface<PutModel>(*context);
  });
  return memopt::optMain(argc, argv, registry);
}
