//===- Origins.cpp - Where a function has a pointer from ------------------===//

#include "memopt/Analysis/PointsTo/Origins.h"
#include "memopt/Analysis/ControlFlow/Phis.h"

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Utils/Tbaa.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

/// How many values one search looks at.
static constexpr unsigned kMaxValues = 32;

/// The address of a load that yields only what was stored as a pointer, or
/// null.
static Value getPointerSource(Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return isPointerAccess(load.getTbaaAttr()) ? load.getAddr() : Value();
  auto load = dyn_cast<mem::LoadOp>(op);
  return load && isPointerAccess(load.getTbaaAttr()) ? load.getAddr() : Value();
}

/// Adds what the edges into its block pass for `argument`.
static bool addIncoming(BlockArgument argument,
                        llvm::SmallSetVector<Value, 8> &values) {
  unsigned count = 0;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    Value incoming = getIncomingValue(edge, argument);
    if (!incoming || ++count > kMaxValues)
      return false;
    values.insert(incoming);
  }
  return count > 0;
}

Origin Origins::trace(Value base) const {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(base);
  SmallVector<unsigned> arguments;
  Offsets steps;
  bool loads = false, inFrame = false;
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (values.size() > kMaxValues || !isPointerOrBuffer(value))
      return {};
    Operation *op = value.getDefiningOp();
    if (!op) {
      auto argument = cast<BlockArgument>(value);
      Block *block = argument.getOwner();
      auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
      if (!function || !block->isEntryBlock()) {
        if (!addIncoming(argument, values))
          return {};
      } else if (argument.getArgNumber() >= function.getNumArguments()) {
        return {};
      } else if (function.getArgAttr(argument.getArgNumber(),
                                     LLVM::LLVMDialect::getByValAttrName())) {
        inFrame = true;
      } else {
        arguments.push_back(argument.getArgNumber());
      }
    } else if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
      steps = steps + getOffsets(gep, layout).repeated();
      values.insert(gep.getBase());
    } else if (Value viewed = getViewSource(value)) {
      steps = steps + getViewShift(value).repeated();
      values.insert(viewed);
    } else if (isa<LLVM::SelectOp>(op)) {
      values.insert_range(op->getOperands().drop_front());
    } else if (Value source = getPointerSource(op)) {
      loads = true;
      values.insert(source);
    } else if (isa<LLVM::AllocaOp, mem::AllocaOp>(op) ||
               (isBuffer(value) && mem::isForeign(op) &&
                getMemoryModel(op).kind ==
                    MemoryModel::Kind::AllocateOnStack)) {
      inFrame = true;
    } else {
      return {};
    }
  }
  if (inFrame)
    return {loads || !arguments.empty() ? Origin::Other : Origin::Frame};
  if (arguments.size() == 1 && !loads)
    return {Origin::Argument, arguments[0], steps};
  return {arguments.empty() ? Origin::Other : Origin::BehindArguments};
}

Origin Origins::get(Value pointer) {
  Offsets offsets;
  for (unsigned depth = 0; depth < kMaxValues; ++depth) {
    if (Value viewed = getViewSource(pointer)) {
      offsets = offsets + getViewShift(std::exchange(pointer, viewed));
      continue;
    }
    auto gep = pointer.getDefiningOp<LLVM::GEPOp>();
    if (!gep)
      break;
    offsets = offsets + getOffsets(gep, layout);
    pointer = gep.getBase();
  }
  auto [entry, isNew] = known.try_emplace(pointer);
  if (isNew)
    entry->second = trace(pointer);
  Origin origin = entry->second;
  origin.offsets = origin.offsets + offsets;
  return origin;
}
