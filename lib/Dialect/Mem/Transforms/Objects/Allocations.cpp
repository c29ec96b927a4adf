//===- Allocations.cpp - Where a heap object is made and freed ------------===//
//
// Any part of a program may replace or wrap `malloc`, to count its calls or to
// make them fail. So unless the module is the whole program, a call is left out
// only while the allocator is glibc's own, which also goes by a second name:
//
//     bool isStock = malloc == __libc_malloc && free == __libc_free;
//
// C++ lets a compiler leave out the allocation of a new-expression and of
// `std::allocator`. But a program that has replaced `operator new` may well
// count on those calls, so they are tested too. libstdc++'s function has no
// second name, but in its shared object it is the next after one that no
// program replaces, and each form of `operator delete` is near that one.
//
//===----------------------------------------------------------------------===//

#include "Allocations.h"

#include "CallVersions.h"
#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;
using memopt::detail::findCallModel;
using memopt::detail::getFreed;
using memopt::detail::getSizeFactors;

/// A path leads through at most this many functions, each of at most this many
/// ops.
static constexpr unsigned kMaxPathDepth = 3, kMaxWrapperOps = 120;
/// The most frees of one object.
static constexpr unsigned kMaxFrees = 24;
/// How many functions, and how many objects, one search looks at.
static constexpr unsigned kMaxSearched = 256;

Offsets Allocation::getSizes() const {
  int64_t least = 1, most = 1;
  for (Value factor : getSizeFactors(path.op)) {
    Operation *user = path.op;
    for (auto [call, callee] : llvm::reverse(path.steps))
      if (auto parameter = dyn_cast<BlockArgument>(factor);
          parameter && parameter.getOwner() == &callee.front()) {
        factor = cast<CallOpInterface>(call)
                     .getArgOperands()[parameter.getArgNumber()];
        user = call;
      }
    Offsets range = memopt::detail::getIntegerRange(factor, user->getBlock());
    least *= std::max(range.min, 0);
    // A negative number is a huge size.
    most *= range.min < 0 ? Offsets::kUnbounded : range.max;
    if (std::optional<APInt> constant = getConstantInt(factor);
        constant && constant->getActiveBits() > 28)
      least = Offsets::kUnbounded;
  }
  return Offsets::get(std::min<int64_t>(least, Offsets::kUnbounded - 1), most);
}

LLVM::LLVMFuncOp AllocationFinder::findCopyableCallee(Operation *call) {
  auto callee = dyn_cast_if_present<LLVM::LLVMFuncOp>(
      memopt::detail::findPlainCallee(call, symbols).getOperation());
  if (!callee || isMustTail(call) || callee->isAncestor(call))
    return {};
  auto [entry, isNew] = copyable.try_emplace(callee);
  if (isNew)
    entry->second = countOps(callee) <= kMaxWrapperOps && mayOptimize(callee) &&
                    !findObstacleToClone(callee) &&
                    !hasUnusualFrame(callee, context.modRef);
  return entry->second ? callee : nullptr;
}

/// The allocation of `wrapper` whose object it returns, if it returns nothing
/// else but null, and that only if it has no object.
std::optional<Allocation>
AllocationFinder::findReturned(LLVM::LLVMFuncOp wrapper, unsigned depth) {
  llvm::SmallSetVector<OpOperand *, 8> returns;
  wrapper.walk(
      [&](LLVM::ReturnOp end) { returns.insert(&end->getOpOperand(0)); });
  Value block;
  DenseSet<Operation *> returnsNull;
  for (size_t next = 0; next < returns.size(); ++next) {
    Value value = returns[next]->get();
    SmallVector<OpOperand *> incoming = getIncoming(value);
    returns.insert_range(incoming);
    if (value.getDefiningOp<LLVM::ZeroOp>())
      returnsNull.insert(returns[next]->getOwner());
    else if (incoming.empty() && block && block != value)
      return std::nullopt;
    else if (incoming.empty())
      block = value;
  }
  Operation *op = block ? block.getDefiningOp() : nullptr;
  std::optional<Allocation> found = op ? find(op, depth) : std::nullopt;
  if (!found)
    return std::nullopt;
  FlowGraph graph(wrapper.getBody());
  if (mayOverlapItself(op, graph))
    return std::nullopt;
  auto givesNull = [&](FlowEdge edge) {
    return llvm::any_of(edge.to->getInputs(),
                        [&](Value phi) {
                          Value passed = edge.getPassed(phi);
                          return returnsNull.contains(edge.getSender()) &&
                                 passed && passed.getDefiningOp<LLVM::ZeroOp>();
                        }) ||
           (edge.to->outgoing.empty() && returnsNull.contains(edge.to->end));
  };
  FlowNode *home = graph.findNode(block);
  if ((home->outgoing.empty() && returnsNull.contains(home->end)) ||
      mayMissFree(block, home, givesNull, depth))
    return std::nullopt;
  return found;
}

std::optional<Allocation> AllocationFinder::find(Operation *call,
                                                 unsigned depth) {
  if (!isa<LLVM::CallOp, LLVM::InvokeOp>(call) || call->getNumResults() != 1 ||
      !memopt::detail::isPointer(call->getResult(0)) || isMustTail(call))
    return std::nullopt;
  if (const auto *model = findCallModel(call, symbols)) {
    // Any further argument is an alignment.
    if (!model->takesOnlySizes() ||
        getSizeFactors(call).size() !=
            cast<CallOpInterface>(call).getArgOperands().size())
      return std::nullopt;
    return Allocation{{{}, call}, model};
  }
  LLVM::LLVMFuncOp wrapper =
      depth < kMaxPathDepth ? findCopyableCallee(call) : nullptr;
  if (!wrapper)
    return std::nullopt;
  if (returned.try_emplace(wrapper).second) {
    std::optional<Allocation> found = findReturned(wrapper, depth + 1);
    returned[wrapper] = found;
  }
  std::optional<Allocation> found = returned.at(wrapper);
  if (!found || !llvm::all_of(found->path.steps, [&](CallPath::Step step) {
        return copyable.at(step.callee);
      }))
    return std::nullopt;
  found->path.steps.insert(found->path.steps.begin(), {call, wrapper});
  return found;
}

/// Whether the arguments or results of `function` may lead to one of `objects`,
/// unless a global does too. To mod/ref, an exposed object outlives each
/// function. But none is exposed once its allocator is left out.
static bool mayBeReachedFrom(FunctionOpInterface function,
                             const ObjectSet &objects,
                             const PointsToAnalysis &pointsTo) {
  llvm::SmallSetVector<ObjectId, 16> reached;
  for (ObjectId object : pointsTo.getInterface(function))
    reached.insert(object);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (next == kMaxSearched || objects.test(reached[next]))
      return true;
    if (!pointsTo.getObjects()[reached[next]].published)
      for (ObjectId object : pointsTo.getContents(reached[next]))
        reached.insert(object);
  }
  return false;
}

SmallVector<Allocation, 1> AllocationFinder::findAll(Operation *call) {
  const PointsToAnalysis &pointsTo = context.pointsTo;
  SmallVector<Allocation, 1> all;
  if (std::optional<Allocation> own = find(call)) {
    own->objects = pointsTo.getPointsTo(call->getResult(0));
    all.push_back(*own);
  }
  LLVM::LLVMFuncOp callee = findCopyableCallee(call);
  if (!callee)
    return all;
  Operation *returning = nullptr;
  if (!all.empty())
    returning = all[0].path.steps.size() > 1 ? all[0].path.steps[1].call
                                             : all[0].path.op;
  for (Operation &op : callee.getBody().getOps()) {
    std::optional<Allocation> inner =
        &op == returning ? std::nullopt : find(&op, /*depth=*/1);
    if (!inner)
      continue;
    inner->objects = pointsTo.getObjectsMadeFor(&op, call);
    inner->isReturned = false;
    inner->path.steps.insert(inner->path.steps.begin(), {call, callee});
    // Otherwise the callee can own it.
    if (mayBeReachedFrom(callee, inner->objects, pointsTo))
      all.push_back(std::move(*inner));
  }
  return all;
}

std::string
AllocationFinder::findOtherOwner(const Allocation &allocation) const {
  const PointsToAnalysis &pointsTo = context.pointsTo;
  const ObjectSet &objects = allocation.objects;
  for (ObjectId id : objects) {
    const Object &object = pointsTo.getObjects()[id];
    if (object.escaped)
      return "it escapes";
    if (object.published)
      return "it may outlive its function";
  }
  return objects.empty() ||
                 mayBeReachedFrom(allocation.getCall()
                                      ->getParentOfType<FunctionOpInterface>(),
                                  objects, pointsTo)
             ? "it may outlive its function"
             : "";
}

/// Whether `op` is a call of the library that may free or move one of
/// `objects`.
static bool mayRelease(Operation *op, const ObjectSet &objects,
                       const PointsToAnalysis &pointsTo) {
  const auto *model = findCallModel(op, pointsTo.getSymbols());
  return model && model->arguments.starts_with("x") &&
         pointsTo.getPointsTo(op->getOperand(0)).intersects(objects);
}

/// Whether `call`, or a call within its callees, may release one of `objects`.
/// No outside code has their addresses, and to free is to write.
bool AllocationFinder::mayFree(Operation *call, const ObjectSet &objects,
                               DenseSet<Operation *> &seen) const {
  const PointsToAnalysis &pointsTo = context.pointsTo;
  const Effects *effects =
      isAnyCall(call) ? context.modRef.getEffects(call) : nullptr;
  if (!effects || !pointsTo.mayOverlap(*effects->writes, objects))
    return false;
  if (mayRelease(call, objects, pointsTo))
    return true;
  return llvm::any_of(
      context.getTargets(call).functions, [&](FunctionOpInterface target) {
        return pointsTo.isExact(target) && seen.insert(target).second &&
               (seen.size() > kMaxSearched ||
                target.getFunctionBody()
                    .walk([&](Operation *op) {
                      return WalkResult(failure(mayFree(op, objects, seen)));
                    })
                    .wasInterrupted());
      });
}

std::string AllocationFinder::addFrees(Operation *function,
                                       const Allocation &allocation,
                                       CallPath &path,
                                       SmallVectorImpl<CallPath> &frees) {
  std::string obstacle;
  function->walk([&](Operation *op) {
    DenseSet<Operation *> seen;
    // The effects of a call leave out an object that it both makes and frees.
    bool allocates =
        llvm::any_of(allocation.path.steps,
                     [&](CallPath::Step step) { return step.call == op; });
    if (!allocates && !mayFree(op, allocation.objects, seen))
      return WalkResult::advance();
    LLVM::LLVMFuncOp callee =
        path.steps.size() < kMaxPathDepth ? findCopyableCallee(op) : nullptr;
    if (getFreed(op, symbols) && frees.size() < kMaxFrees) {
      frees.push_back({path.steps, op});
    } else if (callee) {
      path.steps.push_back({op, callee});
      obstacle = addFrees(callee, allocation, path, frees);
      path.steps.pop_back();
    } else {
      obstacle = describeOp(op) + " may release it";
    }
    return WalkResult(success(obstacle.empty()));
  });
  return obstacle;
}

std::string AllocationFinder::findAllFrees(const Allocation &allocation,
                                           SmallVectorImpl<CallPath> &frees) {
  CallPath path{{}, nullptr};
  Operation *owner = allocation.getCall()->getParentOfType<LLVM::LLVMFuncOp>();
  return addFrees(owner, allocation, path, frees);
}

/// The parameter of `callee` that receives `use`, or null.
static Value getParameter(OpOperand &use, LLVM::LLVMFuncOp callee) {
  unsigned index = use.getOperandNumber();
  return callee && index < callee.getNumArguments() &&
                 !callee.getArgAttr(index,
                                    LLVM::LLVMDialect::getByValAttrName())
             ? callee.getArgument(index)
             : Value();
}

SmallVector<CallPath> AllocationFinder::findFreesOf(Value pointer,
                                                    unsigned depth) {
  SmallVector<CallPath> frees;
  for (OpOperand &use : pointer.getUses()) {
    Operation *op = use.getOwner();
    if (!isa<LLVM::CallOp, LLVM::InvokeOp>(op))
      continue;
    if (getFreed(op, symbols) == pointer) {
      frees.push_back({{}, op});
      continue;
    }
    LLVM::LLVMFuncOp callee =
        depth < kMaxPathDepth ? findCopyableCallee(op) : nullptr;
    if (Value parameter = getParameter(use, callee))
      for (CallPath &inner : findFreesOf(parameter, depth + 1)) {
        inner.steps.insert(inner.steps.begin(), {op, callee});
        frees.push_back(std::move(inner));
      }
  }
  return frees;
}

bool AllocationFinder::isSureToFree(Operation *op, Value pointer,
                                    unsigned depth) {
  if (!isa<LLVM::CallOp, LLVM::InvokeOp>(op) ||
      !llvm::is_contained(op->getOperands(), pointer))
    return false;
  LLVM::LLVMFuncOp callee =
      depth < kMaxPathDepth ? findCopyableCallee(op) : nullptr;
  return getFreed(op, symbols) == pointer ||
         llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
           Value parameter =
               use.get() == pointer ? getParameter(use, callee) : Value();
           if (!parameter)
             return false;
           FlowGraph graph(callee.getBody());
           auto returnsUnfreed = [&](FlowNode *node) {
             return isa<LLVM::ReturnOp>(node->end) &&
                    llvm::none_of(node->getOps(), [&](Operation &inner) {
                      return isSureToFree(&inner, parameter, depth + 1);
                    });
           };
           return graph.isComplete() && !returnsUnfreed(&graph.front()) &&
                  !mayMissFree(
                      parameter, &graph.front(),
                      [&](FlowEdge edge) { return returnsUnfreed(edge.to); },
                      depth + 1);
         });
}

/// Whether a path on which `pointer` is not null leads from the node that
/// defines it to an edge that `isTooLate`, with no free of it.
bool AllocationFinder::mayMissFree(Value pointer, FlowNode *from,
                                   function_ref<bool(FlowEdge)> isTooLate,
                                   unsigned depth) {
  llvm::SmallSetVector<FlowNode *, 16> reached;
  reached.insert(from);
  for (size_t next = 0; next < reached.size(); ++next) {
    FlowNode *node = reached[next];
    // A use of the pointer in its own node comes after its definition.
    if (llvm::any_of(node->getOps(), [&](Operation &op) {
          return isSureToFree(&op, pointer, depth);
        }))
      continue;
    // An allocator that throws has made no object, but a wrapper may have.
    bool mayFail = node->end == pointer.getDefiningOp() &&
                   findCallModel(node->end, symbols);
    for (FlowEdge edge : node->outgoing) {
      if (edge.needsNull(pointer) || (edge.index == 1 && mayFail) ||
          (edge.index == 0 && isSureToFree(node->end, pointer, depth)))
        continue;
      if (isTooLate(edge))
        return true;
      reached.insert(edge.to);
    }
  }
  return false;
}

bool AllocationFinder::mayOverlapItself(Operation *call,
                                        const FlowGraph &graph) {
  Value pointer = call->getResult(0);
  FlowNode *home = graph.findNode(pointer);
  return !home || !graph.isComplete() ||
         mayMissFree(
             pointer, home, [&](FlowEdge edge) { return edge.to == home; },
             /*depth=*/0);
}

bool AllocationFinder::canBypass(const Allocation &allocation,
                                 ArrayRef<CallPath> frees) const {
  Operation *call = allocation.path.op;
  return (context.pointsTo.isWholeProgram() ||
          getTriple(call->getParentOfType<ModuleOp>()).isOSGlibc()) &&
         canVersionCall(call) && llvm::all_of(frees, [](const CallPath &free) {
           return canVersionCall(free.op);
         });
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

Value mem::detail::buildSize(OpBuilder &builder, Operation *call) {
  SmallVector<Value, 2> factors = getSizeFactors(call);
  if (factors.size() == 1)
    return factors[0];
  Location loc = call->getLoc();
  Type type = factors[0].getType();
  if (std::optional<uint64_t> size =
          memopt::detail::getConstantProduct(factors);
      size && llvm::isUInt<31>(*size))
    return LLVM::ConstantOp::create(builder, loc, type, int64_t(*size));
  Value product = LLVM::UMulWithOverflowOp::create(
      builder, loc,
      LLVM::LLVMStructType::getLiteral(builder.getContext(),
                                       {type, builder.getI1Type()}),
      factors[0], factors[1]);
  Value overflows = LLVM::ExtractValueOp::create(builder, loc, product, 1);
  Value most = LLVM::ConstantOp::create(builder, loc, type, -1);
  return LLVM::SelectOp::create(
      builder, loc, overflows, most,
      LLVM::ExtractValueOp::create(builder, loc, product, 0));
}

Value mem::detail::buildIsAtMost(OpBuilder &builder, Value size,
                                 uint64_t limit) {
  return LLVM::ICmpOp::create(
      builder, size.getLoc(), LLVM::ICmpPredicate::ule, size,
      LLVM::ConstantOp::create(builder, size.getLoc(), size.getType(),
                               int64_t(limit)));
}

Value mem::detail::buildBoth(OpBuilder &builder, Value first, Value second) {
  return first ? LLVM::AndOp::create(builder, second.getLoc(), first, second)
               : second;
}

/// The forms of `operator delete` that `frees` run on their way to `free`. In
/// the library, a form with a size calls the one without, and `delete[]` calls
/// `delete`.
static llvm::SmallSetVector<StringRef, 4>
findDeletes(ArrayRef<CallPath> frees) {
  llvm::SmallSetVector<StringRef, 4> names;
  for (const CallPath &free : frees)
    if (StringRef name = getCalleeName(free.op); name != "free")
      names.insert_range(ArrayRef<StringRef>{name, name.rtrim('m'), "_ZdlPv"});
  return names;
}

Value mem::detail::buildIsStock(OpBuilder &builder, Location loc,
                                const Allocation &allocation,
                                ArrayRef<CallPath> frees,
                                SymbolTable &symbols) {
  auto pointer = LLVM::LLVMPointerType::get(builder.getContext());
  StringRef allocator = getCalleeName(allocation.path.op);
  LLVM::LLVMFunctionType type =
      symbols.lookup<LLVM::LLVMFuncOp>(allocator).getFunctionType();
  auto getAddress = [&](StringRef name, LLVM::LLVMFunctionType own) -> Value {
    if (!symbols.lookup(name)) {
      OpBuilder detached(builder.getContext());
      symbols.insert(LLVM::LLVMFuncOp::create(detached, loc, name, own,
                                              LLVM::Linkage::ExternWeak));
    }
    return LLVM::AddressOfOp::create(builder, loc, pointer, name);
  };
  Value all;
  auto requireLibc = [&](StringRef name, LLVM::LLVMFunctionType own) {
    Value called = getAddress(name, own);
    all = buildBoth(
        builder, all,
        LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, called,
                             getAddress(("__libc_" + name).str(), own)));
  };
  if (!allocation.isOperatorNew()) {
    requireLibc(allocator, type);
    if (auto free = symbols.lookup<LLVM::LLVMFuncOp>("free"))
      requireLibc("free", free.getFunctionType());
    return all;
  }

  constexpr int64_t kNextBytes = 32, kAfterBytes = 4095, kNearBytes = 64 << 10;
  Type number = type.getParamType(0);
  auto getNumber = [&](StringRef name, LLVM::LLVMFunctionType own) -> Value {
    return LLVM::PtrToIntOp::create(builder, loc, number,
                                    getAddress(name, own));
  };
  auto requireWithin = [&](StringRef name, LLVM::LLVMFunctionType own,
                           Value start, uint64_t bytes) {
    Value distance =
        LLVM::SubOp::create(builder, loc, getNumber(name, own), start);
    all = buildBoth(builder, all, buildIsAtMost(builder, distance, bytes));
  };
  Value anchor = getNumber("_ZSt15get_new_handlerv",
                           LLVM::LLVMFunctionType::get(pointer, {}));
  // The library's `new[]` calls `new`, which calls `malloc`.
  requireWithin("_Znwm", type, anchor, kNextBytes);
  if (allocator != "_Znwm")
    requireWithin(allocator, type, anchor, kAfterBytes);
  requireLibc("malloc", type);

  auto release = LLVM::LLVMFunctionType::get(
      LLVM::LLVMVoidType::get(builder.getContext()), pointer);
  Value before = LLVM::SubOp::create(
      builder, loc, anchor,
      LLVM::ConstantOp::create(builder, loc, number, kNearBytes));
  for (StringRef name : findDeletes(frees))
    requireWithin(name, release, before, 2 * kNearBytes - 1);
  requireLibc("free", release);
  return all;
}

void mem::detail::buildInitialContents(OpBuilder &builder, Operation *call,
                                       Value block) {
  if (!memopt::detail::allocatesZeros(call))
    return;
  Location loc = call->getLoc();
  Value zero = LLVM::ConstantOp::create(builder, loc, builder.getI8Type(), 0);
  LLVM::MemsetOp::create(builder, loc, block, zero, buildSize(builder, call),
                         /*isVolatile=*/false);
}

void mem::detail::buildBarrier(OpBuilder &builder, Location loc) {
  LLVM::FenceOp::create(builder, loc, LLVM::AtomicOrdering::seq_cst,
                        "singlethread");
}

Value mem::detail::buildSlot(OpBuilder &builder, Operation *call, Type type,
                             unsigned alignment) {
  builder.setInsertionPointToStart(
      &call->getParentOfType<LLVM::LLVMFuncOp>().front());
  Location loc = call->getLoc();
  Value one = LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), 1);
  return LLVM::AllocaOp::create(
      builder, loc, LLVM::LLVMPointerType::get(builder.getContext()), type, one,
      alignment);
}
