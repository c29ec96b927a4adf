//===- Interface.cpp - The functions behind the containers ----------------===//

#include "Interface.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

static constexpr Member kMembers[] = {
    {Member::Init, "init", "", 'v', true},
    {Member::Destroy, "destroy", "", 'v', true},
    {Member::Size, "size", "", 'i', false},
    {Member::Capacity, "capacity", "", 'i', false},
    {Member::Clear, "clear", "", 'v', true},
    {Member::Reserve, "reserve", "i", 'v', true},
    {Member::Copy, "copy", "c", 'v', true},
    {Member::Move, "move", "c", 'v', true},
    {Member::Swap, "swap", "c", 'v', true},
    {Member::Element, "element", "i", 'e', false},
    {Member::InsertZeros, "insert_zeros", "ii", 'v', true},
    {Member::Zeros, "zeros", "i", 'v', true},
    {Member::Insert, "insert", "i", 'e', true},
    {Member::Append, "append", "", 'e', true},
    {Member::EraseRange, "erase_range", "ii", 'v', true},
    {Member::Truncate, "truncate", "i", 'v', true},
    {Member::Pop, "pop", "", 'v', true},
    {Member::Find, "find", "k", 'i', false},
    {Member::Claim, "claim", "k", 'i', true},
    {Member::Entry, "entry", "i", 'e', false},
    {Member::Erase, "erase", "i", 'v', true},
    {Member::Remove, "remove", "k", 'v', true},
    {Member::First, "first", "", 'i', false},
    {Member::Next, "next", "i", 'i', false},
};

const Member *findMember(StringRef function) {
  if (!function.consume_front("memopt_impl_"))
    return nullptr;
  // Linking C files puts a number after the name.
  function = function.split('.').first;
  const Member *found = llvm::find_if(
      kMembers, [&](const Member &each) { return each.name == function; });
  return found == std::end(kMembers) ? nullptr : found;
}

Program::Program(ModuleOp module)
    : module(module), symbols(module), layout(module) {}

SmallVector<LLVM::LLVMFuncOp> Program::getFunctions() {
  return llvm::filter_to_vector(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp each) {
        return !each.isExternal() && !findMember(each.getName()) &&
               !each.getName().starts_with("memopt_part_");
      });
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
  std::array<int64_t, 5> numbers;
  for (auto [field, number] : llvm::enumerate(numbers)) {
    APInt bits;
    Value value = getField(record, field);
    if (!value || !matchPattern(value, m_ConstantInt(&bits)) ||
        bits.getBitWidth() != 64 || !bits.isIntN(32))
      return nullptr;
    number = bits.getZExtValue();
  }
  auto [flags, entrySize, keySize, valueOffset, valueSize] = numbers;
  Value inner = getField(record, numbers.size());
  const ContainerType *nested = readType(inner, depth + 1);
  bool isTable = flags & kIsTable, hasFloatKey = flags & kFloatKey;
  if (!inner ||
      (nested ? valueSize != kContainerSize
              : !inner.getDefiningOp<LLVM::ZeroOp>()) ||
      isTable != (keySize > 0) || keySize > valueOffset ||
      valueOffset + valueSize > entrySize || !entrySize ||
      (hasFloatKey && keySize != 4 && keySize != 8))
    return nullptr;
  ContainerType type = {isTable,
                        hasFloatKey,
                        bool(flags & kOwnEquality),
                        bool(flags & kMustLift),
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
    if (!found && name.getGlobalName().contains("memopt"))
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
  if (!isa<LLVM::LLVMPointerType>(op.getType()))
    return std::nullopt;
  Displacement result;
  Type type = op.getElemType();
  for (auto [number, index] : llvm::enumerate(op.getIndices())) {
    auto value = dyn_cast<Value>(index);
    APInt bits;
    if (!value)
      bits = cast<IntegerAttr>(index).getValue();
    else if (matchPattern(value, m_ConstantInt(&bits)))
      value = nullptr;
    if (!value && !bits.isSignedIntN(31))
      return std::nullopt;

    if (auto record = dyn_cast<LLVM::LLVMStructType>(type); record && number) {
      const TypeLayout *fields = layout.get(record);
      if (!fields || fields->stride > kLimit)
        return std::nullopt;
      result.constant += fields->fieldOffsets[bits.getZExtValue()];
      type = record.getBody()[bits.getZExtValue()];
      continue;
    }
    auto array = number ? dyn_cast<LLVM::LLVMArrayType>(type) : nullptr;
    const TypeLayout *whole = layout.get(type);
    if (!whole || whole->stride > kLimit || (number && !array))
      return std::nullopt;
    type = array ? array.getElementType() : type;
    int64_t stride = layout.get(type)->stride;
    if (!value) {
      result.constant += bits.getSExtValue() * stride;
    } else if (!array) {
      result.unbounded = {value, stride};
    } else if (array.getNumElements() > 1) {
      result.bounded.push_back({value, stride});
      result.reach += (array.getNumElements() - 1) * stride;
    } else {
      // It may stand for a flexible array.
      return std::nullopt;
    }
    if (std::abs(result.constant) > kLimit)
      return std::nullopt;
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
