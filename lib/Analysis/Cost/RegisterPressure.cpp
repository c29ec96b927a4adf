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
  struct Span {
    unsigned begin, end;
  };

  void number(Block *block);
  void addLiveRange(Value value, ArrayRef<Operation *> users);

  SmallVector<Operation *> ops;
  DenseMap<Block *, Span> blockSpans;
  /// The position after each op and all that it holds.
  DenseMap<Operation *, unsigned> ends;
  /// Its entries wrap round, and its prefix sums do not.
  SmallVector<Registers> differences;
};

} // namespace

LiveCounter::LiveCounter(ArrayRef<Block *> blocks) {
  for (Block *block : blocks)
    number(block);
  differences.resize(ops.size() + 1);
}

void LiveCounter::number(Block *block) {
  unsigned begin = ops.size();
  for (Operation &op : *block) {
    ops.push_back(&op);
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        number(&nested);
    ends[&op] = ops.size();
  }
  blockSpans[block] = {begin, unsigned(ops.size())};
}

void LiveCounter::addLiveRange(Value value, ArrayRef<Operation *> users) {
  Block *home = value.getParentBlock();
  llvm::SmallDenseMap<Block *, unsigned> liveUntil;
  SmallVector<Block *> worklist;
  auto extend = [&](Block *block, unsigned end) {
    auto [entry, isNew] = liveUntil.try_emplace(block, end);
    entry->second = std::max(entry->second, end);
    if (isNew && block != home)
      worklist.push_back(block);
  };
  for (Operation *user : users)
    if (Operation *outer = home->getParent()->findAncestorOpInRegion(*user))
      extend(outer->getBlock(), ends.at(outer));
  while (!worklist.empty())
    for (Block *before : worklist.pop_back_val()->getPredecessors())
      if (auto span = blockSpans.find(before); span != blockSpans.end())
        extend(before, span->second.end);

  Registers size = estimateRegisters(value.getType());
  Operation *definition = value.getDefiningOp();
  for (auto [block, end] : liveUntil) {
    unsigned begin = block == home && definition ? ends.at(definition)
                                                 : blockSpans.at(block).begin;
    differences[begin] += size;
    differences[std::max(begin, end)] += {-size.integer, -size.floating};
  }
}

RegisterPressure LiveCounter::count(Block *header) {
  RegisterPressure pressure;
  describeTarget(header->getParentOp(), pressure);
  DenseMap<Value, SmallVector<Operation *, 2>> users;
  for (Operation *op : ops) {
    pressure.hasCall |= mem::isCall(op) || isa<CallOpInterface>(op);
    if (isa<LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op))
      continue;
    for (Value operand : op->getOperands())
      if (Value holder = mem::isToken(operand) ? Value() : getHolder(operand))
        users[holder].push_back(op);
  }

  for (auto &[value, itsUsers] : users) {
    if (blockSpans.contains(value.getParentBlock()))
      addLiveRange(value, itsUsers);
    else
      pressure.across += estimateRegisters(value.getType());
  }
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
