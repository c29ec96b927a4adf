//===- DebugRecords.cpp - Variables' locations, through MLIR --------------===//
//
// An op's note is `!{record, slot}`. The record's node has the fields below,
// then one slot for each value: the constant, or poison in place of an SSA
// value. The last slot of an assignment is its address.
//
//===----------------------------------------------------------------------===//

#include "DebugRecords.h"

#include "Notes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace memopt::detail;
using LocationType = DbgVariableRecord::LocationType;

namespace {
enum Field : unsigned {
  Place,
  Subject,
  Kind,
  IsList,
  Expression,
  Assignment,
  AddressExpression,
  FirstSlot
};
} // namespace

static MDNode *encode(DbgRecord &record, SmallVectorImpl<Value *> &slots) {
  LLVMContext &context = record.getContext();
  SmallVector<Metadata *, 10> fields(FirstSlot);
  fields[Place] = record.getDebugLoc().get();
  auto *variable = dyn_cast<DbgVariableRecord>(&record);
  if (!variable) {
    fields[Subject] = cast<DbgLabelRecord>(record).getLabel();
    return MDTuple::get(context, fields);
  }
  fields[Subject] = variable->getVariable();
  fields[Kind] = toMetadata(context, unsigned(variable->getType()));
  fields[IsList] = toMetadata(context, variable->hasArgList());
  fields[Expression] = variable->getExpression();
  append_range(slots, variable->location_ops());
  if (variable->isDbgAssign()) {
    fields[Assignment] = variable->getAssignID();
    fields[AddressExpression] = variable->getAddressExpression();
    Value *address = variable->getAddress();
    slots.push_back(
        address ? address : PoisonValue::get(PointerType::getUnqual(context)));
  }
  for (Value *value : slots)
    fields.push_back(ValueAsMetadata::get(
        isa<Constant>(value) ? value : PoisonValue::get(value->getType())));
  return MDTuple::get(context, fields);
}

void memopt::detail::importDebugRecord(
    DbgRecord &record, mlir::Operation *op, Remainder &remainder,
    function_ref<mlir::Value(Value *)> lookUp) {
  namespace LLVM = mlir::LLVM;
  SmallVector<Value *> slots;
  MDNode *node = encode(record, slots);
  DILocation *place = record.getDebugLoc();
  auto *variable = dyn_cast<DbgVariableRecord>(&record);

  // This is only for those who read the ops.
  mlir::OpBuilder builder(op);
  auto file = LLVM::DIFileAttr::get(op->getContext(), place->getFilename(), "");
  auto label = LLVM::DILocalVariableAttr::get(
      file, variable ? variable->getVariable()->getName() : "", {}, 0, 0, 0, {},
      LLVM::DIFlags::Zero);
  auto create = [&](size_t slot, mlir::Value value) {
    LLVMContext &context = node->getContext();
    mlir::Location loc =
        makeLocation(op->getContext(), remainder, place, kRecordKey,
                     MDTuple::get(context, {node, toMetadata(context, slot)}));
    if (!value)
      LLVM::DbgValueOp::create(
          builder, loc,
          LLVM::PoisonOp::create(builder, loc, builder.getI1Type()), label);
    else if (variable->isDbgDeclare() &&
             isa<LLVM::LLVMPointerType>(value.getType()))
      LLVM::DbgDeclareOp::create(builder, loc, value, label);
    else
      LLVM::DbgValueOp::create(builder, loc, value, label);
  };

  bool hasOp = false;
  for (auto [slot, value] : enumerate(slots))
    if (mlir::Value found = isa<Constant>(value) ? nullptr : lookUp(value)) {
      create(slot, found);
      hasOp = true;
    }
  if (!hasOp)
    create(slots.size(), nullptr);
}

/// Builds the record that `ops` are the parts of.
static DbgRecord *decode(MDNode *node, ArrayRef<ExportedDebugOp> ops) {
  auto *place = cast<DILocation>(node->getOperand(Place));
  if (auto *label = dyn_cast<DILabel>(node->getOperand(Subject)))
    return new DbgLabelRecord(label, DebugLoc(place));

  LLVMContext &context = node->getContext();
  SmallVector<ValueAsMetadata *> slots;
  for (const MDOperand &slot : drop_begin(node->operands(), FirstSlot))
    slots.push_back(slot ? cast<ValueAsMetadata>(slot)
                         : ValueAsMetadata::get(PoisonValue::get(
                               PointerType::getUnqual(context))));
  auto kind = LocationType(getNumber(node, Kind));
  for (const ExportedDebugOp &op : ops) {
    uint64_t slot = getNumber(op.note, 1);
    if (slot >= slots.size() || !op.value)
      continue;
    // Promoting a variable to a register turns its declaration into values.
    bool isPromoted = kind == LocationType::Declare && !op.isDeclare &&
                      slots[slot]->getType()->isPointerTy() &&
                      !isa<UndefValue>(op.value);
    if (isPromoted)
      kind = LocationType::Value;
    if (isPromoted || !isa<UndefValue>(op.value))
      slots[slot] = ValueAsMetadata::get(op.value);
  }

  Metadata *address =
      kind == LocationType::Assign ? slots.pop_back_val() : nullptr;
  Metadata *location = nullptr;
  if (getNumber(node, IsList))
    location = DIArgList::get(context, slots);
  else if (slots.empty())
    location = MDTuple::get(context, {});
  else
    location = slots.front();
  auto *variable = cast<DILocalVariable>(node->getOperand(Subject));
  auto *expression = cast<DIExpression>(node->getOperand(Expression));
  if (!address)
    return new DbgVariableRecord(location, variable, expression, place, kind);
  return new DbgVariableRecord(
      location, variable, expression,
      cast<DIAssignID>(node->getOperand(Assignment)), address,
      cast<DIExpression>(node->getOperand(AddressExpression)), place);
}

void memopt::detail::restoreDebugRecords(ArrayRef<ExportedDebugOp> ops) {
  while (!ops.empty()) {
    const ExportedDebugOp &first = ops.front();
    auto *node = cast<MDNode>(first.note->getOperand(0));
    size_t count = 1;
    while (count < ops.size() && ops[count].note->getOperand(0) == node &&
           ops[count].block == first.block &&
           ops[count].previous == first.previous &&
           getNumber(ops[count].note, 1) > getNumber(ops[count - 1].note, 1))
      ++count;

    auto *block = cast_or_null<BasicBlock>(first.block);
    if (block && isPlaceIn(cast<DILocation>(node->getOperand(Place)),
                           *block->getParent())) {
      BasicBlock::iterator next = first.previous
                                      ? std::next(first.previous->getIterator())
                                      : block->begin();
      while (isa<PHINode>(next) || next->isEHPad())
        ++next;
      // After the records that are already there.
      next.setHeadBit(false);
      block->insertDbgRecordBefore(decode(node, ops.take_front(count)), next);
    }
    ops = ops.drop_front(count);
  }
}
