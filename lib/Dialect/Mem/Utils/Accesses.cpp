//===- Accesses.cpp - What the passes ask about one access ----------------===//

#include "memopt/Dialect/Mem/Utils/Accesses.h"

#include "memopt/Utils/ImportedAttrs.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
namespace accesses = memopt::mem::detail;

TokenMask accesses::getPartitions(ValueRange values) {
  TokenMask mask = 0;
  for (Value value : values)
    if (auto state = dyn_cast<StateType>(value.getType()))
      mask |= bit(state.getPartition());
  return mask;
}

bool accesses::isFunctionAddress(Value value, const AliasQueries &queries) {
  return value.getDefiningOp<LLVM::AddressOfOp>() &&
         !queries.decompose(value).global;
}

bool accesses::mayNotReturn(Operation *op) {
  return hasOpenRegions(op) ||
         (op->getNumResults() &&
          isa<IOType>(op->getResults().back().getType()) && !isa<EntryOp>(op));
}

bool accesses::isPlainAccess(Operation *op) {
  if (isForeign(op)) {
    MemoryModel model = getMemoryModel(op);
    return model.onlyAccesses() &&
           op->getNumResults() == (model.kind == MemoryModel::Kind::Load);
  }
  return isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::MemcpyOp, LLVM::MemmoveOp,
             LLVM::MemsetOp>(op) &&
         !isVolatileOrAtomic(op);
}

bool accesses::isCallOrBarrier(Operation *op) {
  return mayNotReturn(op) || isa<CallOp, AllocOp, FreeOp>(op) ||
         (isa<WrapOp>(op) && isAnyCall(unwrap(op)));
}

bool accesses::areDisjoint(const Access &first, const Access &second,
                           const AliasQueries &queries, bool scopesHold) {
  return queries.areDisjoint(first, second) ||
         (scopesHold && AliasQueries::areDisjointByScopes(first, second));
}

bool accesses::leavesAlone(Operation *writer, const Access &access,
                           const AliasQueries &queries) {
  const Address &address = access.address;
  if (auto wrap = dyn_cast<WrapOp>(writer)) {
    MemoryModel model = wrap.getModel();
    bool makesIt = model.allocates() && address.base && address.isInBuffer() &&
                   getUnderlyingBuffer(address.base) == wrap.getResult(0);
    return !makesIt && !wrap.takesIO() &&
           !queries.mayTouch(model, /*writes=*/true, access);
  }
  // An allocation leaves every older object as it is.
  if (isa<AllocaOp, AllocOp>(writer))
    return writer->getResult(0) != address.base &&
           (isa<AllocaOp>(writer) || !queries.mayTouchErrno(access));
  if (isa<LifetimeStartOp, LifetimeEndOp>(writer))
    return writer->getOperand(0) != address.base;
  return isa<FreeOp>(writer) && !queries.mayTouchErrno(access) &&
         (address.global || AliasQueries::isOnOwnStack(address) ||
          queries.areInDistinctObjects(queries.decompose(writer->getOperand(0)),
                                       address));
}

Access accesses::getCopiedPart(Operation *copy, uint64_t offset, uint64_t size,
                               const AliasQueries &queries) {
  Access part;
  part.address = queries.getRead(copy)->address;
  part.address.offset += offset;
  part.size = size;
  return part;
}

/// By the order of definition, which is the same in every run. An address has
/// its terms in the order of their places in memory.
static bool isDefinedEarlier(Value first, Value second) {
  auto getPath = [](Value value) {
    Operation *op = value.getDefiningOp();
    Block *block = value.getParentBlock();
    SmallVector<int64_t> path{op ? cast<OpResult>(value).getResultNumber()
                                 : cast<BlockArgument>(value).getArgNumber()};
    for (; !isa<ModuleOp>(block->getParentOp());
         op = block->getParentOp(), block = op->getBlock()) {
      path.push_back(op ? std::distance(block->begin(), op->getIterator())
                        : -1);
      path.push_back(
          std::distance(block->getParent()->begin(), block->getIterator()));
    }
    std::reverse(path.begin(), path.end());
    return path;
  };
  return getPath(first) < getPath(second);
}

Value accesses::buildAddress(OpBuilder &builder, Location loc, Type type,
                             const Address &address,
                             const AliasQueries &queries) {
  Value pointer = address.base;
  if (auto global = cast_if_present<LLVM::GlobalOp>(address.global)) {
    pointer = LLVM::AddressOfOp::create(builder, loc, global);
    if (global.getThreadLocal_())
      pointer = LLVM::ThreadlocalAddressOp::create(builder, loc, type, pointer);
  }
  unsigned width = queries.getLayout().getIndexWidth();
  Type integer = builder.getIntegerType(width);
  auto constant = [&](uint64_t value) -> Value {
    return LLVM::ConstantOp::create(builder, loc, integer,
                                    APInt(64, value).sextOrTrunc(width));
  };
  auto advance = [&](Value bytes) {
    pointer = LLVM::GEPOp::create(builder, loc, type, builder.getI8Type(),
                                  pointer, ValueRange(bytes));
  };
  auto terms = address.terms;
  llvm::sort(terms, [](Address::Term first, Address::Term second) {
    return first.scale != second.scale
               ? first.scale > second.scale
               : isDefinedEarlier(first.index, second.index);
  });
  for (auto [index, scale] : terms) {
    unsigned own = index.getType().getIntOrFloatBitWidth();
    if (own < width)
      index = LLVM::SExtOp::create(builder, loc, integer, index);
    else if (own > width)
      index = LLVM::TruncOp::create(builder, loc, integer, index);
    advance(scale == 1
                ? index
                : LLVM::MulOp::create(builder, loc, index, constant(scale)));
  }
  if (address.offset)
    advance(constant(address.offset));
  return pointer;
}

void accesses::dropLocalFacts(Operation *op, bool scopesHold) {
  op->removeDiscardableAttr(memopt::detail::kValueFactsAttr);
  llvm::TypeSwitch<Operation *>(op)
      .Case<LoadOp, StoreOp, LLVM::LoadOp, LLVM::StoreOp, LLVM::MemsetOp,
            LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::CallOp>([&](auto access) {
        access.removeAccessGroupsAttr();
        if constexpr (requires { access.setInvariantGroup(false); })
          access.setInvariantGroup(false);
        if constexpr (requires { access.setInvariant(false); }) {
          access.removeDereferenceableAttr();
          access.setInvariant(false);
        }
        if (!scopesHold) {
          access.removeAliasScopesAttr();
          access.removeNoaliasScopesAttr();
        }
      });
}
