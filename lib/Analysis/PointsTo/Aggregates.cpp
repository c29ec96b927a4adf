//===- Aggregates.cpp - The pointers of a lowered memref ------------------===//
//
// Upstream lowers a memref to a struct of pointers and sizes, and aligns an
// allocation by arithmetic on its address:
//
//     %n = llvm.ptrtoint %block
//     %b = llvm.add %n, 63
//     %p = llvm.inttoptr (%b - %b urem 64)
//
// An aggregate has one node for all that is in it. But an `extractvalue` looks
// for the values that were put at its position, through phis and the results of
// direct calls. And an address that is only rounded like this stays a pointer
// into its object, which does not escape.
//
//===----------------------------------------------------------------------===//

#include "ConstraintBuilder.h"

#include "memopt/Analysis/ControlFlow/Phis.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

/// How many aggregates one search looks at, and how many members of a result
/// are told apart.
static constexpr unsigned kMaxAggregates = 96, kMaxResultMembers = 64;

/// Whether one of the positions lies within the other.
static bool overlap(ArrayRef<int64_t> first, ArrayRef<int64_t> second) {
  size_t common = std::min(first.size(), second.size());
  return first.take_front(common) == second.take_front(common);
}

void ConstraintBuilder::addResultMembers(FunctionOpInterface function,
                                         Node result) {
  if (function.getNumResults() > 1)
    for (int64_t index = 0; index < function.getNumResults(); ++index)
      resultMembers[result].push_back({{index}, makeNode()});
  if (!isLLVMOp(function) || function.getNumResults() != 1 ||
      !isa<LLVM::LLVMStructType>(function.getResultTypes()[0]))
    return;
  using Part = std::pair<Type, SmallVector<int64_t, 2>>;
  SmallVector<Part> parts{{function.getResultTypes()[0], {}}};
  for (size_t next = 0; next < parts.size(); ++next) {
    auto [type, position] = Part(parts[next]);
    auto record = dyn_cast<LLVM::LLVMStructType>(type);
    if (!record || parts.size() + record.getBody().size() > kMaxResultMembers) {
      resultMembers[result].push_back({position, makeNode()});
      continue;
    }
    for (auto [index, member] : llvm::enumerate(record.getBody()))
      parts.emplace_back(member, position).second.push_back(int64_t(index));
  }
}

void ConstraintBuilder::copyMember(Node to, Value aggregate,
                                   ArrayRef<int64_t> position) {
  using Member = std::pair<Value, SmallVector<int64_t, 3>>;
  SmallVector<Member> members{{aggregate, SmallVector<int64_t, 3>(position)}};
  auto add = [&](Value value, ArrayRef<int64_t> outer,
                 ArrayRef<int64_t> inner = {}) {
    Member member{value, SmallVector<int64_t, 3>(outer)};
    llvm::append_range(member.second, inner);
    if (!llvm::is_contained(members, member))
      members.push_back(std::move(member));
  };
  for (size_t next = 0; next < members.size(); ++next) {
    auto [value, path] = Member(members[next]);
    bool goesOn = !path.empty() && members.size() < kMaxAggregates;
    Operation *op = goesOn ? value.getDefiningOp() : nullptr;
    SmallVector<OpOperand *> incoming =
        goesOn ? getIncoming(value) : SmallVector<OpOperand *>();
    auto returned =
        op ? resultMembers.find(calleeResults.lookup_or(value, kOutside))
           : resultMembers.end();

    if (auto insert = dyn_cast_if_present<LLVM::InsertValueOp>(op)) {
      ArrayRef<int64_t> inserted = insert.getPosition();
      size_t common = std::min(inserted.size(), path.size());
      bool overlaps = overlap(inserted, path);
      if (overlaps)
        add(insert.getValue(), ArrayRef(path).drop_front(common));
      if (!overlaps || inserted.size() > path.size())
        add(insert.getContainer(), path);
    } else if (auto extract = dyn_cast_if_present<LLVM::ExtractValueOp>(op)) {
      add(extract.getContainer(), extract.getPosition(), path);
    } else if (isa_and_present<LLVM::SelectOp>(op)) {
      for (Value choice : op->getOperands().drop_front())
        add(choice, path);
    } else if (!incoming.empty()) {
      for (OpOperand *use : incoming)
        add(use->get(), path);
    } else if (returned != resultMembers.end()) {
      for (const ResultMember &member : returned->second)
        if (overlap(member.position, path))
          copy(to, {member.node});
    } else {
      copy(to, getTerm(value));
    }
  }
}

/// Whether `value` is a small number, and so brings no address of its own.
static bool isSmallConstant(Value value) {
  auto difference = value.getDefiningOp<LLVM::SubOp>();
  auto isSmall = [](Value number) {
    std::optional<APInt> constant = getConstantInt(number);
    return constant && constant->isIntN(24);
  };
  return difference ? llvm::all_of(difference->getOperands(), isSmall)
                    : isSmall(value);
}

Value ConstraintBuilder::getUnalignedPointer(LLVM::IntToPtrOp cast) {
  auto rounded = cast.getArg().getDefiningOp<LLVM::SubOp>();
  auto bumped =
      rounded ? rounded.getLhs().getDefiningOp<LLVM::AddOp>() : nullptr;
  auto excess =
      rounded ? rounded.getRhs().getDefiningOp<LLVM::URemOp>() : nullptr;
  auto number =
      bumped ? bumped.getLhs().getDefiningOp<LLVM::PtrToIntOp>() : nullptr;
  bool matches =
      number && excess && excess.getLhs() == bumped &&
      isSmallConstant(bumped.getRhs()) && isSmallConstant(excess.getRhs()) &&
      number->hasOneUse() && excess->hasOneUse() && rounded->hasOneUse() &&
      llvm::hasNItems(bumped->getUses(), 2) && number.getType().isInteger(64) &&
      cast.getType() == number.getArg().getType();
  return matches ? number.getArg() : Value();
}

bool ConstraintBuilder::isOnlyAligned(LLVM::PtrToIntOp cast) {
  if (!cast->hasOneUse())
    return false;
  for (Operation *rounded : cast->user_begin()->getUsers())
    if (isa<LLVM::SubOp>(rounded) && rounded->hasOneUse())
      if (auto back = dyn_cast<LLVM::IntToPtrOp>(*rounded->user_begin()))
        return getUnalignedPointer(back) == cast.getArg() &&
               rounded->getOperand(0).getDefiningOp() == *cast->user_begin();
  return false;
}
