//===- OpConstraints.cpp - The constraints of each op ---------------------===//
//
// Each SSA value is mapped to a `Term`: a node of the constraint graph, plus an
// offset. Integers get one too, since a pointer may be cast to an integer and
// back. An op that only derives its result from one operand shares that
// operand's node, so `%q = getelementptr %p[8]` is the node of `%p` plus 8 and
// needs no constraint.
//
// The result of a GEP points into the object that its base does. Where that
// object has escaped, `PointsToSets` lets a variable offset leave it.
//
// Offsets are not followed through integer arithmetic: an address that becomes
// an integer may be anywhere in its object.
//
//===----------------------------------------------------------------------===//

#include "ConstraintBuilder.h"
#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

/// A copy tells this many words apart.
static constexpr int32_t kMaxPieces = 32;
/// How many values a search for the base of a distance looks at.
static constexpr unsigned kMaxMeasured = 16;

Term ConstraintBuilder::getTerm(Value value) {
  if (!value)
    return {kOutside};
  if (mem::isToken(value) || value.getType().isInteger(1))
    return {};
  auto [entry, isNew] = terms.try_emplace(value);
  if (isNew)
    entry->second.node = makeNode();
  return entry->second;
}

Node ConstraintBuilder::getNode(Term term) {
  if (term.offsets.isZero() || term.node == kNoNode || term.node == kOutside)
    return term.node;
  Node node = makeNode();
  copy(node, term);
  return node;
}

Node ConstraintBuilder::getOwnNode(Value value) {
  Term term = getTerm(value);
  assert(term.offsets.isZero() && "the value shares another's node");
  return term.node;
}

void ConstraintBuilder::addAddress(Node to, ObjectId object) {
  if (to != kNoNode)
    constraints.addresses.push_back({to, object, origin});
}

void ConstraintBuilder::addRoot(Value value, ObjectId object) {
  addAddress(getOwnNode(value), object);
  terms[value].isRooted = true;
}

void ConstraintBuilder::copy(Node to, Term from) {
  if (to == kNoNode || from.node == kNoNode)
    return;
  if (from.offsets.isZero() || to == kOutside || from.node == kOutside)
    constraints.copies.push_back({to, from.node, origin});
  else
    constraints.shifts.push_back({to, from.node, from.offsets, origin});
}

void ConstraintBuilder::transfer(std::vector<Constraints::Transfer> &list,
                                 Term pointer, Node value, Extent extent,
                                 View view) {
  if (pointer.node != kNoNode && value != kNoNode)
    list.push_back(
        {pointer.node, value, extent + pointer.offsets, view, origin});
}

// Each byte keeps its offset in a copy, so any way to cut one up is sound.
void ConstraintBuilder::forEachPiece(Extent extent, int32_t elementSize,
                                     function_ref<void(Extent)> move) const {
  int32_t word = symbols.getLayout().getIndexWidth() > 32 ? 8 : 4;
  int32_t most = kMaxPieces * word;
  if (extent.starts.isZero()) {
    for (int32_t at = 0; at < std::min(extent.size, most); at += word)
      move({Offsets::exactly(at), std::min(word, extent.size - at)});
    if (extent.size > most)
      move({Offsets::exactly(most), extent.size - most});
  } else if (extent == Extent::onward() && elementSize && elementSize <= most &&
             elementSize % word == 0) {
    for (int32_t at = 0; at < elementSize; at += word)
      move({Offsets::get(at, Offsets::kUnbounded, elementSize, at), word});
  } else {
    move(extent);
  }
}

void ConstraintBuilder::derive(Value result, ValueRange sources, Offsets by) {
  if (result.getType().isInteger(1))
    return;
  SmallVector<Term> from;
  for (Value source : sources)
    if (Term term = getTerm(source); term.node != kNoNode)
      from.push_back({term.node, term.offsets + by, term.isRooted});
  if (from.size() <= 1 &&
      terms.try_emplace(result, from.empty() ? Term() : from[0]).second)
    return;
  for (Term term : from)
    copy(getOwnNode(result), term);
}

void ConstraintBuilder::takeAddress(LLVM::AddressOfOp address) {
  // What an alias or an ifunc leads to has escaped.
  Operation *symbol = symbols.lookup(address.getGlobalNameAttr().getAttr());
  addRoot(address, symbolObjects.lookup_or(symbol, kAllEscaped));
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  if (global && symbols.mayBeAnotherName(global))
    copy(getOwnNode(address), {boundByLinker});
}

static Value stripOffsets(Value pointer) {
  for (unsigned depth = 0; depth < kMaxMeasured; ++depth)
    if (auto gep = pointer.getDefiningOp<LLVM::GEPOp>())
      pointer = gep.getBase();
  return pointer;
}

namespace {
/// Proves that two pointers are in one object, by induction over their phis. So
/// the two ends of a buffer are, even if a loop moves both to a new block.
struct SameObjectProof {
  bool holds(Value first, Value second);

  SmallVector<std::pair<Value, Value>> assumed;
  unsigned steps = 0;
};
} // namespace

bool SameObjectProof::holds(Value first, Value second) {
  if (!first || !second || ++steps > kMaxMeasured * kMaxMeasured)
    return false;
  first = stripOffsets(first);
  second = stripOffsets(second);
  if (first == second ||
      (first.getDefiningOp<LLVM::ZeroOp>() &&
       second.getDefiningOp<LLVM::ZeroOp>()) ||
      llvm::is_contained(assumed, std::pair(first, second)))
    return true;
  auto holdsOnEachEdge = [&](Value phi) {
    Block *block = phi.getParentBlock();
    if (!isa<BlockArgument>(phi) || block->hasNoPredecessors())
      return false;
    return llvm::all_of(block->getUses(), [&](BlockOperand &edge) {
      auto cross = [&](Value value) {
        auto argument = dyn_cast<BlockArgument>(value);
        return argument && argument.getOwner() == block
                   ? getIncomingValue(edge, argument)
                   : value;
      };
      return holds(cross(first), cross(second));
    });
  };
  assumed.emplace_back(first, second);
  bool areTwins = isa<BlockArgument>(first) &&
                  first.getParentBlock() == second.getParentBlock();
  bool isProved =
      holdsOnEachEdge(first) || (!areTwins && holdsOnEachEdge(second));
  assumed.pop_back();
  return isProved;
}

/// Whether the number that `cast` makes only gives distances within its object,
/// which say nothing of where that is.
static bool isOnlyMeasured(LLVM::PtrToIntOp cast) {
  auto getPointer = [](Value number) {
    auto own = number.getDefiningOp<LLVM::PtrToIntOp>();
    return own ? own.getArg() : Value();
  };
  return llvm::all_of(cast->getUsers(), [&](Operation *user) {
    return isa<LLVM::SubOp>(user) &&
           SameObjectProof().holds(getPointer(user->getOperand(0)),
                                   getPointer(user->getOperand(1)));
  });
}

/// Whether `op` is a null pointer that can be dereferenced.
static bool isValidNull(Operation *op, FunctionOpInterface function) {
  auto type = isa<LLVM::ZeroOp>(op)
                  ? dyn_cast<LLVM::LLVMPointerType>(op->getResultTypes()[0])
                  : nullptr;
  return type && (type.getAddressSpace() ||
                  (function &&
                   mem::hasLLVMAttribute(function, "null_pointer_is_valid")));
}

/// Whether `op` may make a pointer at other offsets than its operands have.
static bool movesPointer(Operation *op, Value result) {
  return (!result.getType().isIntOrFloat() || isa<LLVM::PtrToIntOp>(op)) &&
         !isa<LLVM::SelectOp, LLVM::FreezeOp, LLVM::InsertValueOp,
              LLVM::ExtractValueOp, LLVM::InsertElementOp,
              LLVM::ExtractElementOp, LLVM::ShuffleVectorOp,
              LLVM::ThreadlocalAddressOp>(op) &&
         !(isBuffer(result) && isa<SelectLikeOpInterface>(op));
}

/// Handles the foreign op `op`, which touches no memory, if its model says
/// where its addresses go.
bool ConstraintBuilder::visitModelledOp(Operation *op) {
  // A number that is an address has escaped, and gives an unknown pointer.
  if (llvm::all_of(op->getOperandTypes(), isNumeric) &&
      llvm::all_of(op->getResultTypes(), isNumeric))
    return !current.function || !isLLVMOp(current.function);
  if (op->hasTrait<OpTrait::DistinctObjectsTrait>()) {
    for (auto [result, operand] :
         llvm::zip(op->getResults(), op->getOperands()))
      derive(result, operand);
    return true;
  }
  MemoryModel model = getMemoryModel(op);
  if (model.kind == MemoryModel::Kind::View) {
    derive(op->getResult(0), model.source, getViewShift(op->getResult(0)));
  } else if (model.kind == MemoryModel::Kind::Address) {
    Operation *symbol = symbols.lookup(model.symbol.getAttr());
    addRoot(op->getResult(0), symbolObjects.lookup_or(symbol, kAllEscaped));
    if (isImportedBuffer(symbol))
      copy(getOwnNode(op->getResult(0)), {kOutside});
  } else {
    return model.kind == MemoryModel::Kind::None;
  }
  return true;
}

void ConstraintBuilder::visitPureOp(Operation *op) {
  if (mem::isForeign(op) && visitModelledOp(op))
    return;
  if (auto element = dyn_cast<mem::ElementOp>(op))
    return derive(element, element.getBuffer(), Offsets::anywhere());
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return takeAddress(address);
  auto gep = dyn_cast<LLVM::GEPOp>(op);
  if (gep && !gep.getBase().getDefiningOp<LLVM::ZeroOp>())
    return derive(gep, gep.getBase(), getOffsets(gep, symbols.getLayout()));
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op);
      extract && current.function)
    return copyMember(getOwnNode(extract), extract.getContainer(),
                      extract.getPosition());
  if (auto cast = dyn_cast<LLVM::IntToPtrOp>(op))
    if (Value block = getUnalignedPointer(cast))
      return derive(cast, block, Offsets::anywhere());
  if (auto cast = dyn_cast<LLVM::PtrToIntOp>(op)) {
    if (isOnlyMeasured(cast) || isOnlyAligned(cast))
      return derive(cast, {});
    copy(kOutside, getTerm(cast.getArg()));
  }

  // Another dialect may do anything with a pointer.
  StringRef dialect = op->getName().getDialectNamespace();
  bool isForeign = dialect != "llvm" && dialect != "arith" && dialect != "mem";
  if (isForeign)
    for (Value operand : op->getOperands())
      copy(kOutside, getTerm(operand));

  auto constant = dyn_cast<LLVM::ConstantOp>(op);
  bool isUnknown =
      gep || isForeign || isValidNull(op, current.function) ||
      (constant && isa<ArrayAttr, SymbolRefAttr>(constant.getValue())) ||
      isa<LLVM::IntToPtrOp, LLVM::LandingpadOp, LLVM::DSOLocalEquivalentOp>(op);
  for (Value result : op->getResults()) {
    if (mem::isToken(result))
      continue;
    if (isUnknown)
      copy(getOwnNode(result), {kOutside});
    derive(result, op->getOperands(),
           movesPointer(op, result) ? Offsets::anywhere() : Offsets());
  }
}

void ConstraintBuilder::visitRegionOp(Operation *op) {
  if (auto wrap = dyn_cast<mem::WrapOp>(op)) {
    for (auto [result, value] :
         llvm::zip(wrap.getResults(), wrap.getBody()->back().getOperands()))
      copy(getOwnNode(result), getTerm(value));
    return;
  }
  if (isStructured(op)) {
    auto pass = [&](Operation *sender) {
      for (OpOperand &use : sender->getOpOperands())
        for (Value receiver : getReceivers(use))
          copy(getOwnNode(receiver), getTerm(use.get()));
    };
    pass(op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!block.getNumSuccessors())
          pass(&block.back());
    return;
  }

  // The regions of an op with a full model see only the numbers in its buffers.
  MemoryModel model = mem::isForeign(op) ? getMemoryModel(op) : MemoryModel();
  if (model.onlyAccesses())
    return;
  // What threads share must count as shared, so that a barrier orders it.
  if (mayShareWithOtherThreads(op))
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      copy(kOutside, getTerm(use->get()));
    });

  auto exchange = [&](Operation *op) {
    for (Value operand : op->getOperands())
      copy(kOutside, getTerm(operand));
    for (Value result : op->getResults())
      copy(getOwnNode(result), {kOutside});
  };
  exchange(op);
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      for (Value argument : block.getArguments())
        copy(getOwnNode(argument), {kOutside});
      if (!block.empty())
        exchange(&block.back());
    }
}

void ConstraintBuilder::visitBranch(Operation *op) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    if (!successor->getNumArguments())
      continue;
    std::optional<SuccessorOperands> operands;
    if (branch)
      operands = branch.getSuccessorOperands(index);
    for (BlockArgument argument : successor->getArguments())
      copy(getOwnNode(argument),
           getTerm(operands ? (*operands)[argument.getArgNumber()] : Value()));
  }
}

void ConstraintBuilder::apply(const PointerFlow &flow) {
  auto getSource = [&] {
    Term term = getTerm(flow.from);
    return Term{term.node, term.offsets + flow.shift};
  };
  switch (flow.kind) {
  case PointerFlow::Copy:
    // A number from outside becomes a pointer only by `inttoptr` or through
    // memory, and both of those give an unknown one.
    if (flow.from || !flow.to.getType().isIntOrFloat())
      copy(getOwnNode(flow.to), getSource());
    return;
  case PointerFlow::Load:
    return transfer(constraints.loads, getSource(), getOwnNode(flow.to),
                    flow.extent, flow.view);
  case PointerFlow::Store:
    return transfer(constraints.stores, getTerm(flow.to), getNode(getSource()),
                    flow.extent, flow.view);
  case PointerFlow::Move: {
    Node held = makeNode();
    transfer(constraints.loads, getTerm(flow.to), held, flow.extent, flow.view);
    return transfer(constraints.stores, getTerm(flow.to),
                    getNode({held, flow.shift}), flow.extent, flow.view);
  }
  case PointerFlow::CopyMemory:
    return forEachPiece(flow.extent, flow.elementSize, [&](Extent piece) {
      Node moved = makeNode();
      for (View view : {Values, Numbers})
        transfer(constraints.loads, getSource(), moved, piece, view);
      for (View view : {Values, Untyped})
        transfer(constraints.stores, getTerm(flow.to), moved, piece, view);
    });
  }
}

void ConstraintBuilder::visitOp(Operation *op) {
  origin = op;
  if (isa<LLVM::ReturnOp, mem::ReturnOp>(op) ||
      (op->getParentOp() == current.function && op == &op->getBlock()->back() &&
       mem::isForeign(op) && !op->getNumSuccessors() && !hasBehavior(op))) {
    for (Value operand : op->getOperands())
      copy(current.signature.result, getTerm(operand));
    if (auto members = resultMembers.find(current.signature.result);
        members != resultMembers.end())
      for (auto [index, member] : llvm::enumerate(members->second)) {
        if (isLLVMOp(current.function))
          copyMember(member.node, op->getOperand(0), member.position);
        else if (index < op->getNumOperands())
          copy(member.node, getTerm(op->getOperand(index)));
      }
    return;
  }
  if (op->getNumSuccessors())
    visitBranch(op);
  if (op->getNumRegions())
    visitRegionOp(op);
  if (!hasBehavior(op)) {
    if (!op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>())
      visitPureOp(op);
    return;
  }

  Behavior behavior = describe(op, symbols);
  for (const PointerFlow &flow : behavior.flows)
    apply(flow);
  if (behavior.allocates)
    addRoot(op->getResult(0), makeLocalObject(*behavior.allocates, op));
  if (behavior.function || behavior.functionPointer)
    addCall(behavior);
}
