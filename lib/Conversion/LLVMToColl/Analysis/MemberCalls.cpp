//===- MemberCalls.cpp - Recognize the calls of members -------------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/MemberCalls.h"
#include "memopt/Utils/Constants.h"
#include "memopt/Utils/GEPOffset.h"

#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Symbols.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

Program::Program(ModuleOp module)
    : module(module), symbols(module), layout(module),
      mayBeSharedLibrary(memopt::detail::mayBeSharedLibrary(module)) {}

SmallVector<LLVM::LLVMFuncOp> Program::getFunctions() {
  return llvm::filter_to_vector(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp each) {
        return !each.isExternal() && !findMember(each.getName()) &&
               !each.getName().starts_with("memopt_part_");
      });
}

StringRef getCalleeName(Operation *op) {
  auto name = isa<LLVM::CallOp, LLVM::InvokeOp>(op)
                  ? op->getAttrOfType<FlatSymbolRefAttr>("callee")
                  : nullptr;
  return name ? name.getValue() : "";
}

ValueRange getArguments(Operation *call) {
  return cast<CallOpInterface>(call).getArgOperands();
}

LLVM::LLVMFuncOp Program::getCallee(Operation *op) {
  FlatSymbolRefAttr name;
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    name = call.getCalleeAttr();
  else if (auto invoke = dyn_cast<LLVM::InvokeOp>(op))
    name = invoke.getCalleeAttr();
  auto callee =
      name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr()) : nullptr;
  if (!callee || callee.isVarArg())
    return callee;
  return llvm::equal(getArguments(op).getTypes(), callee.getArgumentTypes()) &&
                 llvm::equal(op->getResultTypes(), callee.getResultTypes())
             ? callee
             : nullptr;
}

bool Program::mayUnwind(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  if (!call || call.getNoUnwind())
    return false;
  LLVM::LLVMFuncOp callee = getCallee(op);
  return !callee || !callee.getNoUnwind();
}

/// Returns field `number` of a constant structure, or null.
static Value getField(Value record, int64_t number) {
  while (auto insert = record.getDefiningOp<LLVM::InsertValueOp>()) {
    if (insert.getPosition() == ArrayRef(number))
      return insert.getValue();
    record = insert.getContainer();
  }
  return {};
}

const ContainerType *Program::readType(Value address, unsigned depth) {
  constexpr unsigned kDeepest = 16;
  auto name = address ? address.getDefiningOp<LLVM::AddressOfOp>() : nullptr;
  auto global =
      name ? symbols.lookup<LLVM::GlobalOp>(name.getGlobalName()) : nullptr;
  if (!global || !global.getConstant() || !global.getInitializerBlock() ||
      depth > kDeepest)
    return nullptr;
  if (auto known = types.find(global); known != types.end())
    return known->second.get();

  Value record = global.getInitializerBlock()->getTerminator()->getOperand(0);
  auto getMember = [&](size_t offset) {
    return getField(record, getTypeField(offset));
  };
  bool isValid = true;
  auto getNumber = [&](size_t offset) -> int64_t {
    Value value = getMember(offset);
    std::optional<APInt> bits = value ? getConstantInt(value) : std::nullopt;
    isValid &= bits && bits->getBitWidth() == 64 && bits->isIntN(32);
    return isValid ? bits->getSExtValue() : 0;
  };
  int64_t flags = getNumber(offsetof(memopt_type, flags));
  int64_t entrySize = getNumber(offsetof(memopt_type, entry_size));
  int64_t keySize = getNumber(offsetof(memopt_type, key_size));
  int64_t valueOffset = getNumber(offsetof(memopt_type, value_offset));
  int64_t valueSize = getNumber(offsetof(memopt_type, value_size));
  bool isStandard = flags & StandardType::kFlag;
  int64_t size = isStandard ? getNumber(offsetof(StandardType, size))
                            : int64_t(sizeof(memopt_storage));
  if (!isValid)
    return nullptr;
  Value inner = getMember(offsetof(memopt_type, nested));
  const ContainerType *nested = readType(inner, depth + 1);
  bool isTable = flags & MEMOPT_IS_TABLE,
       hasFloatKey = flags & MEMOPT_FLOAT_KEY;
  if (!inner ||
      (nested ? valueSize != nested->size
              : !inner.getDefiningOp<LLVM::ZeroOp>()) ||
      isTable != (keySize > 0) || keySize > valueOffset ||
      valueOffset + valueSize > entrySize || !entrySize ||
      (hasFloatKey && keySize != 4 && keySize != 8))
    return nullptr;
  ContainerType type = {isTable,
                        hasFloatKey,
                        isStandard,
                        bool(flags & StandardType::kQueueFlag),
                        bool(flags & MEMOPT_MUST_LIFT),
                        size,
                        entrySize,
                        keySize,
                        valueOffset,
                        valueSize,
                        nested};
  return (types[global] = std::make_unique<ContainerType>(type)).get();
}

const ContainerType *Program::getAnyType() {
  const ContainerType *found = nullptr;
  module.walk([&](LLVM::AddressOfOp name) {
    if (!found && name.getGlobalName().contains("_memopt_type"))
      found = readType(name, 0);
  });
  return found;
}

static bool fits(char letter, Type type) {
  return letter == 'i' ? type.isInteger(64) : isa<LLVM::LLVMPointerType>(type);
}

Access Program::getAccess(Operation *op) {
  auto call = dyn_cast_if_present<LLVM::CallOp>(op);
  const Member *member =
      call && call.getCallee() ? findMember(*call.getCallee()) : nullptr;
  if (!member)
    return {};
  ValueRange operands = call.getArgOperands();
  if (operands.size() != 2 + member->signature.size() ||
      !fits('c', operands[0].getType()) ||
      !llvm::equal(member->signature, operands.drop_front(2).getTypes(),
                   fits) ||
      op->getNumResults() != (member->result != 'v') ||
      (op->getNumResults() &&
       !fits(member->result, op->getResult(0).getType())))
    return {};
  const ContainerType *type = readType(operands[1], 0);
  if (!type || (member->kind > Member::Swap &&
                type->isTable != (member->kind >= Member::Find)))
    return {};
  return {member, type, operands};
}

std::optional<Displacement> getDisplacement(LLVM::GEPOp op,
                                            const Layout &layout) {
  // Far above any container's entry, and too low for a sum to overflow.
  constexpr int64_t kLimit = int64_t(1) << 30;
  std::optional<GEPOffset> offset = getGEPOffset(op, layout);
  const TypeLayout *whole = layout.get(op.getElemType());
  if (!offset || !whole || whole->stride > kLimit ||
      offset->constant > kLimit || offset->constant < -kLimit)
    return std::nullopt;
  Displacement result{offset->constant};
  for (auto [index, stride, array] : offset->terms) {
    if (!array) {
      result.unbounded = {index, stride};
      continue;
    }
    // It may stand for a flexible array.
    if (array.getNumElements() <= 1)
      return std::nullopt;
    Offsets range = memopt::detail::getIntegerRange(index, op->getBlock());
    result.mayOverrun |=
        range.min < 0 || range.max >= int64_t(array.getNumElements());
    result.bounded.push_back({index, stride});
    result.reach += (array.getNumElements() - 1) * stride;
  }
  return result;
}

bool isAddressCast(Operation *op) {
  return isa_and_present<LLVM::PtrToIntOp, LLVM::IntToPtrOp>(op) &&
         (op->getOperand(0).getType().isInteger(64) ||
          op->getResult(0).getType().isInteger(64));
}

bool forEachSource(Value value, function_ref<void(Value)> visit) {
  if (isAddressCast(value.getDefiningOp())) {
    visit(value.getDefiningOp()->getOperand(0));
    return true;
  }
  if (auto select = value.getDefiningOp<LLVM::SelectOp>()) {
    visit(select.getTrueValue());
    visit(select.getFalseValue());
    return true;
  }
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner()->isEntryBlock())
    return false;
  for (BlockOperand &edge : argument.getOwner()->getUses())
    if (auto branch = dyn_cast<BranchOpInterface>(edge.getOwner()))
      if (Value source = branch.getSuccessorOperands(
              edge.getOperandNumber())[argument.getArgNumber()])
        visit(source);
  return true;
}

} // namespace memopt::coll::lift
