//===- Cost.cpp - Rough costs of ops --------------------------------------===//
//
// The numbers are round latencies of current x86-64 and AArch64 cores. An op of
// a dialect that is not named here is judged by its traits and types.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Cost.h"
#include "memopt/Analysis/Library/LibraryModels.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;

constexpr unsigned kSimple = 1, kMultiply = 3, kFloat = 4, kDivide = 20;
constexpr unsigned kLoad = 4, kStore = 2, kAtomic = 20, kSwitch = 4;
constexpr unsigned kCall = 10, kAllocate = 40, kUnknown = 8;

static unsigned costOfDivision(Operation *op) {
  std::optional<APInt> divisor = getConstantInt(op->getOperand(1));
  if (!divisor)
    return kDivide;
  return divisor->isPowerOf2() ? kSimple : kMultiply + 2 * kSimple;
}

/// A short range of known length is moved in pieces, and any other by a call.
static unsigned costOfRange(Operation *op, unsigned perPiece) {
  constexpr unsigned kPiece = 16, kMaxPieces = 8;
  std::optional<APInt> length = getConstantInt(op->getOperand(2));
  if (!length || length->ugt(uint64_t(kPiece) * kMaxPieces))
    return kCall + kMaxPieces * perPiece;
  return llvm::divideCeil(length->getZExtValue(), kPiece) * perPiece;
}

static unsigned costOfCall(Operation *op) {
  if (const auto *model = memopt::detail::findLibraryModel(getCalleeName(op));
      model && model->isAllocator())
    return kAllocate;
  return kCall + op->getNumOperands() -
         llvm::count_if(op->getOperands(), mem::isToken);
}

static unsigned costOfOpaque(mem::OpaqueOp op) {
  return llvm::StringSwitch<unsigned>(op.getOpName())
      .Case(LLVM::LoadOp::getOperationName(), kLoad)
      .Case(LLVM::StoreOp::getOperationName(), kStore)
      .Cases({LLVM::AtomicRMWOp::getOperationName(),
              LLVM::AtomicCmpXchgOp::getOperationName(),
              LLVM::FenceOp::getOperationName()},
             kAtomic)
      .Default(kUnknown);
}

static unsigned costByTraits(Operation *op) {
  if (op->hasTrait<OpTrait::ConstantLike>() || isa<FunctionOpInterface>(op))
    return 0;
  if (isa<CallOpInterface>(op))
    return costOfCall(op);
  if (op->hasTrait<OpTrait::IsTerminator>())
    return op->getNumSuccessors() > 2 ? kSwitch : op->getNumSuccessors() / 2;
  if (op->getNumRegions())
    return kSimple;
  if (!isa_and_present<LLVM::LLVMDialect, arith::ArithDialect>(
          op->getDialect()) &&
      !isPure(op))
    return kUnknown;
  auto isFloat = [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  };
  if (llvm::any_of(op->getOperandTypes(), isFloat) ||
      llvm::any_of(op->getResultTypes(), isFloat))
    return kFloat;
  return isMemoryEffectFree(op) ? kSimple : kUnknown;
}

unsigned memopt::estimateCost(Operation *op) {
  using namespace LLVM;
  return TypeSwitch<Operation *, unsigned>(op)
      .Case<mem::EntryOp, mem::SpinOp, mem::InvokeBrOp, mem::LifetimeStartOp,
            mem::LifetimeEndOp, LifetimeStartOp, LifetimeEndOp, AssumeOp,
            DbgValueOp, DbgDeclareOp, DbgLabelOp, NoAliasScopeDeclOp, ExpectOp,
            AddressOfOp, UndefOp, PoisonOp, ZeroOp, FreezeOp, TruncOp,
            BitcastOp, PtrToIntOp, IntToPtrOp, ExtractValueOp, InsertValueOp,
            arith::TruncIOp, arith::IndexCastOp, arith::IndexCastUIOp,
            UnrealizedConversionCastOp, scf::ExecuteRegionOp>(
          [](auto) { return 0; })
      .Case<AllocaOp, mem::AllocaOp>([](auto alloca) {
        return getConstantInt(alloca.getArraySize()) ? 0 : kMultiply;
      })
      // A constant offset becomes part of the access.
      .Case([](GEPOp gep) {
        return llvm::count_if(gep.getDynamicIndices(), [](Value index) {
          return !getConstantInt(index);
        });
      })
      .Case<LoadOp, mem::LoadOp>([](auto) { return kLoad; })
      .Case<StoreOp, mem::StoreOp>([](auto) { return kStore; })
      .Case<AtomicRMWOp, AtomicCmpXchgOp, FenceOp>([](auto) { return kAtomic; })
      .Case<MemcpyOp, MemmoveOp, mem::MemcpyOp, mem::MemmoveOp>(
          [](Operation *copy) { return costOfRange(copy, kLoad + kStore); })
      .Case<MemsetOp, mem::MemsetOp>(
          [](Operation *fill) { return costOfRange(fill, kStore); })
      .Case<mem::CallOp, mem::InvokeOp, mem::AllocOp, mem::FreeOp>(costOfCall)
      .Case(costOfOpaque)
      .Case<InlineAsmOp>([](auto) { return kUnknown; })
      .Case<MulOp, arith::MulIOp>([](auto) { return kMultiply; })
      .Case<SDivOp, UDivOp, SRemOp, URemOp, arith::DivSIOp, arith::DivUIOp,
            arith::RemSIOp, arith::RemUIOp, arith::CeilDivSIOp,
            arith::CeilDivUIOp, arith::FloorDivSIOp>(costOfDivision)
      .Case<FDivOp, FRemOp, SqrtOp, arith::DivFOp, arith::RemFOp>(
          [](auto) { return kDivide; })
      .Case<scf::IndexSwitchOp>([](auto) { return kSwitch; })
      .Default(costByTraits);
}
