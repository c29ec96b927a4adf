//===- Positions.cpp - From iterators of tables to cursors ----------------===//
//
// The library's iterator over a hash table holds one pointer, to a node. For a
// table on trial that pointer is a *position*, which stands for the table and a
// cursor. Once the iterator's members are inlined, only a few uses are left:
//
//     %p = position(%table, %type, %cursor)
//     icmp eq %p, null          becomes   icmp eq %cursor, -1
//     getelementptr %p, 8       becomes   entry(%table, %type, %cursor)
//     step(%p)                  becomes   next(%table, %type, %cursor)
//
// Any other use refuses the table, so what it is replaced with does not matter.
//
//===----------------------------------------------------------------------===//

#include "Positions.h"

#include "Markers.h"
#include "memopt/Containers/ModuleSummary.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace memopt::coll::lift {

SetVector<Instruction *> findPositions(Module &module) {
  SetVector<Instruction *> positions(from_range,
                                     getCallsOf(module, kPositionFunction));
  for (size_t next = 0; next < positions.size(); ++next)
    for (User *user : positions[next]->users())
      if (isa<PHINode, SelectInst, IntToPtrInst>(user) ||
          (isa<PtrToIntInst>(user) && user->getType()->isIntegerTy(64)) ||
          isCallOf(user, containers::kStepFunction))
        positions.insert(cast<Instruction>(user));
  return positions;
}

namespace {
class PositionResolver {
public:
  explicit PositionResolver(Module &module)
      : positions(findPositions(module)), code(module.getContext()) {}

  SetVector<Function *> run();

private:
  struct Parts {
    Value *table, *type, *cursor;
  };

  Parts get(Value *position);
  void split(Instruction *position);
  void connect(Instruction *position);
  Value *rewriteUse(Instruction *user, const Parts &own);

  SetVector<Instruction *> positions;
  DenseMap<Value *, Parts> parts;
  IRBuilder<> code;
};
} // namespace

/// The end, like a value that is no position, is in no table and has no type.
PositionResolver::Parts PositionResolver::get(Value *position) {
  return parts.lookup_or(position, Parts{PoisonValue::get(code.getPtrTy()),
                                         nullptr, code.getInt64(-1)});
}

static bool isEnd(Value *value) {
  auto *constant = dyn_cast<Constant>(value);
  return constant && (constant->isNullValue() || isa<UndefValue>(constant));
}

/// Makes the parts of `position`. Merges get their operands from `connect`.
void PositionResolver::split(Instruction *position) {
  code.SetInsertPoint(position);
  if (isCallOf(position, kPositionFunction)) {
    parts[position] = {position->getOperand(0), position->getOperand(1),
                       position->getOperand(2)};
    return;
  }
  Parts own = get(*find_if(position->operand_values(),
                           [&](Value *each) { return parts.contains(each); }));
  if (isa<CallBase>(position)) {
    CallInst *next =
        callMarker(code, kStandardPrefix + "next",
                   {own.table, own.type, own.cursor}, code.getInt64Ty());
    // A step whose result is not used is dropped, and is no traversal.
    next->setOnlyReadsMemory();
    next->addFnAttr(Attribute::WillReturn);
    own.cursor = next;
  } else if (!isa<CastInst>(position)) {
    for (Value **part : {&own.table, &own.cursor})
      *part = isa<PHINode>(position)
                  ? code.CreatePHI((*part)->getType(), 0)
                  : static_cast<Value *>(code.Insert(SelectInst::Create(
                        position->getOperand(0), *part, *part)));
  }
  parts[position] = own;
}

void PositionResolver::connect(Instruction *position) {
  auto *phi = dyn_cast<PHINode>(position);
  if (!phi && !isa<SelectInst>(position))
    return;
  Parts own = get(position);
  for (Use &use : drop_begin(position->operands(), !phi)) {
    Parts source = get(use);
    for (auto [merge, value] : {std::pair(own.table, source.table),
                                std::pair(own.cursor, source.cursor)})
      if (phi)
        cast<PHINode>(merge)->addIncoming(value, phi->getIncomingBlock(use));
      else
        cast<User>(merge)->setOperand(use.getOperandNo(), value);
    if (source.type != own.type && !isEnd(use))
      refuse(
          own.table, position,
          "one iterator leads into it and into a container that is not lifted");
  }
}

/// Returns what replaces `user`, or null if the use has no meaning in `coll`.
Value *PositionResolver::rewriteUse(Instruction *user, const Parts &own) {
  if (isCallOf(user, kCursorFunction))
    return own.cursor;
  if (auto *gep = dyn_cast<GEPOperator>(user)) {
    APInt offset(64, 0);
    if (!gep->accumulateConstantOffset(user->getDataLayout(), offset) ||
        offset.slt(8))
      return nullptr;
    return code.CreateInBoundsPtrAdd(
        callMarker(code, kStandardPrefix + "entry",
                   {own.table, own.type, own.cursor}, code.getPtrTy()),
        code.getInt(offset - 8));
  }
  auto *test = dyn_cast<ICmpInst>(user);
  if (!test || !test->isEquality() ||
      !all_of(test->operands(),
              [&](Value *each) { return parts.contains(each) || isEnd(each); }))
    return nullptr;
  Parts a = get(test->getOperand(0)), b = get(test->getOperand(1));
  if (!a.type)
    std::swap(a, b);
  if (!b.type || a.table == b.table)
    return code.CreateICmp(test->getPredicate(), a.cursor, b.cursor);
  Value *isSame = code.CreateLogicalAnd(
      code.CreateICmpEQ(a.cursor, b.cursor),
      code.CreateLogicalOr(code.CreateICmpEQ(a.cursor, code.getInt64(-1)),
                           code.CreateICmpEQ(a.table, b.table)));
  return test->getPredicate() == ICmpInst::ICMP_EQ ? isSame
                                                   : code.CreateNot(isSame);
}

SetVector<Function *> PositionResolver::run() {
  for (Instruction *position : positions)
    split(position);
  for (Instruction *position : positions)
    connect(position);
  SetVector<Function *> changed;
  MapVector<Instruction *, Value *> replacements;
  for (Instruction *position : positions) {
    changed.insert(position->getFunction());
    for (User *each : position->users()) {
      auto *user = cast<Instruction>(each);
      if (positions.contains(user) || replacements.contains(user))
        continue;
      code.SetInsertPoint(user);
      if (Value *replacement = rewriteUse(user, get(position)))
        replacements[user] = replacement;
      else
        refuse(
            get(position).table, user,
            isa<CallBase>(user)
                ? "an iterator is passed to a function that cannot be inlined"
                : "an iterator is stored, or meets one of a container that is "
                  "not lifted");
    }
  }
  for (Instruction *position : positions)
    replacements[position] = PoisonValue::get(position->getType());
  for (auto [old, replacement] : replacements)
    old->replaceAllUsesWith(replacement);
  for (Instruction *old : replacements.keys())
    old->eraseFromParent();
  return changed;
}

SetVector<Function *> resolvePositions(Module &module) {
  return PositionResolver(module).run();
}

} // namespace memopt::coll::lift
