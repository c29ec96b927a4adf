//===- ReuseAllocations.cpp - Keep a block for the next iteration ---------===//
//
// An allocator may return the block that was just freed. So a loop that frees
// its own object can keep the block as a *spare*, and use it again:
//
//     for (...) {
//       if (spare && n <= capacity)
//         p = spare;
//       else
//         free(spare), p = malloc(capacity = n);
//       spare = NULL;
//       ...
//       if (isStock && capacity <= kMaxSpareBytes) spare = p; else free(p);
//     }
//     free(spare);
//
// The spare must not leak. So between the free and the next allocation, nothing
// may leave the loop but by one of its edges.
//
//===----------------------------------------------------------------------===//

#include "Allocations.h"

#include "CallVersions.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/Utils/Accesses.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// A larger block is freed at once, so that the program needs little more
/// memory.
static constexpr uint64_t kMaxSpareBytes = 1 << 20;
/// How many calls deep a `longjmp` or an exception is ruled out.
static constexpr unsigned kMaxJumpDepth = 3;

/// Whether `op` may unwind or `longjmp` out of its function, and the program go
/// on.
static bool mayJumpOut(Operation *op, const ObjectContext &context,
                       unsigned depth = 0) {
  const memopt::detail::Symbols &symbols = context.pointsTo.getSymbols();
  const Effects *effects = context.modRef.getEffects(op);
  if (!effects || !effects->mayExit || endsProcess(getCalleeName(op)))
    return false;
  // Of the library's functions with a model, only `new` does.
  if (const auto *model =
          isCall(op) ? memopt::detail::findCallModel(op, symbols) : nullptr) {
    auto invoke = dyn_cast<LLVM::InvokeOp>(op);
    auto pad =
        invoke && !depth
            ? dyn_cast<LLVM::LandingpadOp>(invoke.getUnwindDest()->front())
            : nullptr;
    return model->traits & memopt::detail::LibraryModel::Replaceable &&
           !model->discards() && !(pad && pad.getCleanup());
  }
  FunctionOpInterface callee = memopt::detail::findPlainCallee(op, symbols);
  return !callee || depth == kMaxJumpDepth ||
         callee.getFunctionBody()
             .walk([&](Operation *inner) {
               return WalkResult(
                   failure(mayJumpOut(inner, context, depth + 1)));
             })
             .wasInterrupted();
}

/// An op of `loop` that may jump out while there is a spare, or null.
static Operation *findLeak(const SpareBlock &plan, bool hasSlot,
                           const Loop &loop, const ObjectContext &context) {
  // The spare stays where a slot is taken, or a wrapper does not allocate.
  const CallPath &path = plan.allocation.path;
  bool isSureToAllocate =
      !hasSlot &&
      (path.isDirect() ||
       (path.op->getBlock()->isEntryBlock() &&
        llvm::all_of(llvm::drop_begin(path.steps), [](CallPath::Step step) {
          return step.call->getBlock()->isEntryBlock();
        })));
  llvm::SmallSetVector<Operation *, 8> starts;
  for (const CallPath &free : plan.frees)
    starts.insert(free.getFirst());
  for (size_t next = 0; next < starts.size(); ++next)
    for (Operation *op = starts[next]; op; op = op->getNextNode()) {
      if (op->getNumRegions() || (op != path.op && mayJumpOut(op, context)))
        return op;
      if (op == path.getFirst() && isSureToAllocate)
        break;
      for (Block *block : op->getSuccessors())
        if (loop.contains(block))
          starts.insert(&block->front());
    }
  return nullptr;
}

std::optional<SpareBlock> mem::detail::planReuse(const Allocation &allocation,
                                                 bool hasSlot,
                                                 const LoopInfo &loops,
                                                 AllocationFinder &finder,
                                                 const ObjectContext &context) {
  Operation *call = allocation.getCall();
  auto function = dyn_cast<LLVM::LLVMFuncOp>(call->getParentOp());
  const Loop *loop = loops.getLoopFor(call->getBlock());
  if (!function || !loop || !allocation.isReturned ||
      hasUnusualFrame(function, context.modRef) ||
      uint64_t(allocation.getSizes().min) > kMaxSpareBytes)
    return std::nullopt;
  SpareBlock plan{allocation, {}, {}, {}};
  SmallVector<CallPath> frees = finder.findFreesOf(allocation.getPointer());
  for (const CallPath &free : frees) {
    if (!isa<LLVM::CallOp>(free.op) ||
        free.getFirst()->getParentOp() != function ||
        (getCalleeName(free.op) == "free") == allocation.isOperatorNew())
      return std::nullopt;
    (loop->contains(free.getFirst()) ? plan.frees : plan.laterFrees)
        .push_back(free);
  }
  if (plan.frees.empty() || !finder.canBypass(allocation, frees))
    return std::nullopt;
  // Each `delete` is told the size of its block, which may now be larger. And a
  // replaced `operator new` could be asked about a block that has escaped.
  if (SmallVector<CallPath> all;
      allocation.isOperatorNew() &&
      (!allocation.path.isDirect() ||
       !llvm::all_of(frees, std::mem_fn(&CallPath::isDirect)) ||
       !finder.findOtherOwner(allocation).empty() ||
       !finder.findAllFrees(allocation, all).empty() ||
       all.size() != frees.size()))
    return std::nullopt;
  if (Operation *leak = findLeak(plan, hasSlot, *loop, context)) {
    kObjectReporter.missed(call, "NotReused", [&] {
      return "block is not kept for the next iteration: " + describeOp(leak) +
             " may leave the loop";
    });
    return std::nullopt;
  }
  if (!kObjectReporter.mayRewrite(call))
    return std::nullopt;
  kObjectReporter.passed(call, "Reused", "block kept for the next iteration");
  for (FlowEdge exit : loop->getExitEdges())
    plan.exits.insert(exit.to->block);
  return plan;
}

namespace {
/// Builds the accesses of the spare and its capacity, which lie at `address`.
struct SpareState {
  OpBuilder &builder;
  Location loc;
  LLVM::LLVMStructType type;
  Value address;

  Value getField(int32_t index) const {
    return LLVM::GEPOp::create(builder, loc, address.getType(), type, address,
                               ArrayRef<LLVM::GEPArg>{0, index},
                               LLVM::GEPNoWrapFlags::inbounds);
  }
  Value getSpare() const {
    return LLVM::LoadOp::create(builder, loc, type.getBody()[0], address);
  }
  Value getCapacity() const {
    return LLVM::LoadOp::create(builder, loc, type.getBody()[1], getField(1));
  }
  Value getNull() const {
    return LLVM::ZeroOp::create(builder, loc, type.getBody()[0]);
  }
  void setSpare(Value block) const {
    LLVM::StoreOp::create(builder, loc, block, address);
  }
  void setCapacity(Value size) const {
    LLVM::StoreOp::create(builder, loc, size, getField(1));
  }
  /// Tells `free` the capacity, if it takes a size.
  void passCapacity(Operation *free) const {
    if (free->getNumOperands() > 1) {
      builder.setInsertionPoint(free);
      free->setOperand(1, getCapacity());
    }
  }
  /// Frees the spare, if there is one, with a call like `model`, before `next`.
  void freeSpare(Operation *model, Operation *next) const;
};
} // namespace

void SpareState::freeSpare(Operation *model, Operation *next) const {
  builder.setInsertionPoint(next);
  Value spare = getSpare(), null = getNull();
  setSpare(null);
  Value isNull =
      LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, spare, null);
  Operation *free = builder.clone(*model);
  free->setLoc(loc);
  free->setOperand(0, spare);
  free->removeAttr("arg_attrs");
  dropLocalFacts(free, /*scopesHold=*/false);
  passCapacity(free);
  bypassCall(free, isNull, [](OpBuilder &) { return Value(); });
  builder.setInsertionPoint(next);
}

void mem::detail::keepSpareBlock(const SpareBlock &plan, bool isWholeProgram,
                                 CallCopies &copies, SymbolTable &symbols) {
  const Allocation &allocation = plan.allocation;
  Operation *first = allocation.getCall(), *model = plan.frees[0].op;
  OpBuilder builder(first);
  auto type = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), {first->getResult(0).getType(),
                             allocation.path.op->getOperand(0).getType()});
  SpareState own{builder, first->getLoc(), type,
                 buildSlot(builder, first, type)};
  own.setSpare(own.getNull());
  own.setCapacity(
      LLVM::ConstantOp::create(builder, own.loc, type.getBody()[1], 0));
  for (Block *exit : plan.exits)
    own.freeSpare(model, isa<LLVM::LandingpadOp>(exit->front())
                             ? exit->front().getNextNode()
                             : &exit->front());
  for (const CallPath &free : plan.laterFrees)
    own.passCapacity(free.op);

  auto [call, address] = copies.reach(allocation.path, own.address);
  SpareState state{builder, call->getLoc(), type, address};
  builder.setInsertionPoint(call);
  Value size = buildSize(builder, call), spare = state.getSpare();
  Value exists = LLVM::ICmpOp::create(
      builder, state.loc, LLVM::ICmpPredicate::ne, spare, state.getNull());
  Value fits = LLVM::ICmpOp::create(
      builder, state.loc, LLVM::ICmpPredicate::ule, size, state.getCapacity());
  bypassCall(call, buildBoth(builder, exists, fits), [&](OpBuilder &at) {
    SpareState there{at, state.loc, type, address};
    there.setSpare(there.getNull());
    buildBarrier(at, state.loc);
    buildInitialContents(at, call, spare);
    return spare;
  });
  state.freeSpare(model, call);
  state.setCapacity(size);

  for (const CallPath &path : plan.frees) {
    auto [free, inner] = copies.reach(path, own.address);
    SpareState here{builder, free->getLoc(), type, inner};
    builder.setInsertionPoint(free);
    Value keeps;
    if (!isWholeProgram)
      keeps = buildIsStock(builder, here.loc, allocation, path, symbols);
    keeps =
        buildBoth(builder, keeps,
                  buildIsAtMost(builder, here.getCapacity(), kMaxSpareBytes));
    // A wrapper may return null, and leave the spare as it is.
    if (!allocation.path.isDirect())
      keeps = buildBoth(
          builder, keeps,
          LLVM::ICmpOp::create(builder, here.loc, LLVM::ICmpPredicate::ne,
                               free->getOperand(0), here.getNull()));
    bypassCall(free, keeps, [&](OpBuilder &at) {
      SpareState{at, here.loc, type, inner}.setSpare(free->getOperand(0));
      return Value();
    });
    here.passCapacity(free);
  }
}
