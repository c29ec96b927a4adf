//===- RegisterPressure.cpp - Count the values that are live in a loop ----===//
//
// Idea: number the loop's ops, nested ones included. A value from outside is
// live throughout. For any other, walk from its uses back to its definition,
// and add the interval that it spans in each block to a difference array. The
// largest prefix sum is the peak. A use in a nested region counts as one at the
// end of the op that holds the region.
//
// Complexity: linear in the ops, and in the blocks that each value is live in.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/Cost.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace memopt;

Registers memopt::estimateRegisters(Type type) {
  if (isa<mem::StateType, mem::IOType, NoneType>(type))
    return {};
  if (isa<FloatType, VectorType>(type))
    return {0, 1};
  if (auto integer = dyn_cast<IntegerType>(type))
    return {llvm::divideCeil(integer.getWidth(), 64U), 0};
  auto structure = dyn_cast<LLVM::LLVMStructType>(type);
  if (!structure)
    return {1, 0};
  Registers sum;
  for (Type field : structure.getBody())
    sum += isa<LLVM::LLVMStructType>(field) ? Registers{1, 0}
                                            : estimateRegisters(field);
  return sum;
}

/// The value whose register stands for `value`: a constant offset becomes part
/// of each access. Null if it can be made again wherever it is needed.
static Value getHolder(Value value) {
  // Unreachable code may hold a cycle of offsets.
  constexpr unsigned kMaxSteps = 8;
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    auto gep = value.getDefiningOp<LLVM::GEPOp>();
    if (!gep || !llvm::all_of(gep.getDynamicIndices(), [](Value index) {
          return getConstantInt(index).has_value();
        }))
      break;
    value = gep.getBase();
  }
  Operation *op = value.getDefiningOp();
  if (op && (op->hasTrait<OpTrait::ConstantLike>() ||
             isa<LLVM::AllocaOp, mem::AllocaOp, LLVM::AddressOfOp>(op)))
    return {};
  return value;
}

static void describeTarget(Operation *op, RegisterPressure &pressure) {
  auto module = op->getParentOfType<ModuleOp>();
  auto name = module ? module->getAttrOfType<StringAttr>(
                           LLVM::LLVMDialect::getTargetTripleAttrName())
                     : nullptr;
  llvm::Triple triple(name ? name.getValue() : "");
  bool isWide = triple.isAArch64() || triple.isRISCV() || triple.isPPC();
  pressure.available = isWide ? Registers{28, 32} : Registers{15, 16};
  pressure.preserved = isWide ? Registers{10, 8} : Registers{6, 0};
}

namespace {

class LiveCounter {
public:
  explicit LiveCounter(ArrayRef<Block *> blocks);
  RegisterPressure count(Block *header);

private:
  static constexpr unsigned kNone = ~0u;

  struct Span {
    Block *block;
    /// The position of the op that holds the block, if that is in the loop.
    unsigned parent;
    unsigned begin, end = 0;
    /// The indices in `spans` of the block's predecessors.
    SmallVector<unsigned, 2> predecessors = {};
    /// Where the value at hand dies in the block, or 0 if it is not live there.
    unsigned liveUntil = 0;
  };
  struct Position {
    Operation *op;
    unsigned span;
    /// The position after the op and all that it holds.
    unsigned end = 0;
  };
  /// A value that is defined in the loop, and is live from `begin` on.
  struct Definition {
    Value value;
    unsigned span, begin;
    SmallVector<unsigned, 2> users = {};
  };

  void number(Block *block, unsigned parent);
  void addLiveRange(const Definition &definition);

  SmallVector<Position, 0> positions;
  SmallVector<Span, 0> spans;
  SmallVector<Definition, 0> definitions;
  /// Its entries wrap round, and its prefix sums do not.
  SmallVector<Registers> differences;
};

} // namespace

LiveCounter::LiveCounter(ArrayRef<Block *> blocks) {
  for (Block *block : blocks)
    number(block, kNone);
  differences.resize(positions.size() + 1);
  DenseMap<Block *, unsigned> indices(spans.size());
  for (auto [index, span] : llvm::enumerate(spans))
    indices[span.block] = index;
  for (auto [index, span] : llvm::enumerate(spans))
    for (Block *next : span.block->getSuccessors())
      if (auto found = indices.find(next); found != indices.end())
        spans[found->second].predecessors.push_back(index);
}

void LiveCounter::number(Block *block, unsigned parent) {
  unsigned span = spans.size();
  spans.push_back({block, parent, unsigned(positions.size())});
  auto define = [&](auto values) {
    for (Value value : values)
      if (!mem::isToken(value))
        definitions.push_back({value, span, unsigned(positions.size())});
  };
  define(block->getArguments());
  for (Operation &op : *block) {
    unsigned position = positions.size();
    positions.push_back({&op, span});
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        number(&nested, position);
    positions[position].end = positions.size();
    define(op.getResults());
  }
  spans[span].end = positions.size();
}

void LiveCounter::addLiveRange(const Definition &definition) {
  Span *home = &spans[definition.span];
  SmallVector<Span *> live;
  auto extend = [&](Span &span, unsigned end) {
    if (!span.liveUntil)
      live.push_back(&span);
    span.liveUntil = std::max(span.liveUntil, end);
  };
  for (unsigned user : definition.users)
    for (; user != kNone; user = spans[positions[user].span].parent) {
      Span &span = spans[positions[user].span];
      if (&span == home ||
          span.block->getParent() == home->block->getParent()) {
        extend(span, positions[user].end);
        break;
      }
    }
  for (size_t next = 0; next < live.size(); ++next)
    if (live[next] != home)
      for (unsigned before : live[next]->predecessors)
        extend(spans[before], spans[before].end);

  Registers size = estimateRegisters(definition.value.getType());
  for (Span *span : live) {
    unsigned begin = span == home ? definition.begin : span->begin;
    unsigned end = std::exchange(span->liveUntil, 0);
    differences[begin] += size;
    differences[std::max(begin, end)] += {-size.integer, -size.floating};
  }
}

RegisterPressure LiveCounter::count(Block *header) {
  RegisterPressure pressure;
  describeTarget(header->getParentOp(), pressure);
  // A value from outside the loop gets a null entry.
  DenseMap<Value, Definition *> byValue(definitions.size());
  for (Definition &definition : definitions)
    byValue[definition.value] = &definition;
  for (auto [index, position] : llvm::enumerate(positions)) {
    Operation *op = position.op;
    pressure.hasCall =
        pressure.hasCall || mem::isCall(op) || isa<CallOpInterface>(op);
    if (isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op))
      continue;
    for (Value operand : op->getOperands()) {
      Value holder = mem::isToken(operand) ? Value() : getHolder(operand);
      if (!holder)
        continue;
      auto [entry, isNew] = byValue.try_emplace(holder);
      if (isNew)
        pressure.across += estimateRegisters(holder.getType());
      else if (entry->second)
        entry->second->users.push_back(index);
    }
  }

  for (const Definition &definition : definitions)
    if (!definition.users.empty())
      addLiveRange(definition);
  Registers live = pressure.across;
  for (Type type : header->getArgumentTypes())
    pressure.across += estimateRegisters(type);
  pressure.peak = pressure.across;
  for (Registers difference : differences) {
    live += difference;
    pressure.peak = {std::max(pressure.peak.integer, live.integer),
                     std::max(pressure.peak.floating, live.floating)};
  }
  return pressure;
}

RegisterPressure memopt::estimatePressure(ArrayRef<Block *> blocks) {
  if (blocks.empty())
    return {};
  return LiveCounter(blocks).count(blocks.front());
}

RegisterPressure memopt::estimatePressure(Operation *loop) {
  SmallVector<Block *> blocks;
  for (Region &region : loop->getRegions())
    llvm::append_range(blocks, llvm::make_pointer_range(region));
  RegisterPressure pressure = estimatePressure(blocks);
  // No op in the body stands for the comparison with the bound.
  if (auto counted = dyn_cast<scf::ForOp>(loop))
    if (getHolder(counted.getUpperBound()))
      pressure.add(counted.getUpperBound().getType());
  return pressure;
}

bool RegisterPressure::hasRoomFor(Type type, bool ignoreCalls) const {
  Registers more = estimateRegisters(type);
  auto fits = [&](Registers used, Registers limit) {
    used += more;
    return (!more.integer || used.integer <= limit.integer) &&
           (!more.floating || used.floating <= limit.floating);
  };
  return fits(peak, available) &&
         (!hasCall || ignoreCalls || fits(across, preserved));
}

void RegisterPressure::add(Type type) {
  across += estimateRegisters(type);
  peak += estimateRegisters(type);
}

RegisterPressure memopt::estimatePressure(const Loop &loop) {
  Operation *op = loop.getRegionOp();
  return op ? estimatePressure(op) : estimatePressure(loop.getBlocks());
}
