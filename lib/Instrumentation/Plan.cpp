//===- Plan.cpp - What to check at each op --------------------------------===//
//
// Decides what `--mem-instrument` checks at each op, and records what the
// analyses predict for it. It changes nothing but to decode the module.
//
// What a load, a store or a memory intrinsic touches is taken from the op, not
// from the analysis under test. Only for the library do we rely on its models,
// and check the first byte of each argument.
//
//===----------------------------------------------------------------------===//

#include "Plan.h"

#include "Predictions.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using LLVM::LLVMFuncOp;
using memopt::detail::Behavior;

namespace memopt::check {

/// Carries the tokens of an encoded op through decoding, as a `TokenUse`.
static constexpr StringLiteral kTokensAttr = "memopt.tokens";
/// An indirect call with more possible targets is not checked.
static constexpr size_t kMaxTargets = 64;

namespace {

class Planner {
public:
  explicit Planner(const ModRefAnalysis &modRef)
      : modRef(modRef), pointsTo(modRef.getPointsTo()), predictions(modRef) {}

  /// `encoded` is what the `mem.entry` of `function` listed, or null.
  void addFunction(LLVMFuncOp function, ArrayAttr encoded);
  Plan finish();

private:
  void addAccess(PlannedOp &planned, Value pointer, Mode mode, Size size,
                 bool mayBeEmpty = false);
  bool addExactAccesses(PlannedOp &planned);
  void addModelledAccesses(PlannedOp &planned, const Behavior &behavior);
  PlannedOp planOp(Operation *op, TokenUse tokens);

  const ModRefAnalysis &modRef;
  const PointsToAnalysis &pointsTo;
  Predictions predictions;
  Plan plan;
};

} // namespace

static bool isPlainPointer(Value value) {
  auto type = dyn_cast<LLVM::LLVMPointerType>(value.getType());
  return type && !type.getAddressSpace();
}

void Planner::addAccess(PlannedOp &planned, Value pointer, Mode mode, Size size,
                        bool mayBeEmpty) {
  if (isPlainPointer(pointer))
    planned.accesses.push_back(
        {predictions.addAccess(planned.record, pointer, mode, mayBeEmpty),
         pointer, std::move(size)});
}

/// Returns false if the op does not say which bytes it touches.
bool Planner::addExactAccesses(PlannedOp &planned) {
  auto add = [&](Value pointer, Mode mode, Size size) {
    addAccess(planned, pointer, mode, std::move(size));
    return true;
  };
  auto sizeOf = [&](Value value) -> Size {
    const TypeLayout *layout = pointsTo.getLayout().get(value.getType());
    return layout ? Size{layout->storeSize} : Size{};
  };
  auto lengthOf = [](auto op) -> Size {
    if constexpr (std::is_same_v<decltype(op.getLen()), APInt>)
      return {op.getLen().getZExtValue()};
    else
      return {1, {op.getLen()}};
  };
  return llvm::TypeSwitch<Operation *, bool>(planned.op)
      .Case(
          [&](LLVM::LoadOp op) { return add(op.getAddr(), Read, sizeOf(op)); })
      .Case([&](LLVM::StoreOp op) {
        return add(op.getAddr(), Write, sizeOf(op.getValue()));
      })
      .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>([&](auto op) {
        add(op.getPtr(), Read, sizeOf(op.getVal()));
        return add(op.getPtr(), Write, sizeOf(op.getVal()));
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemcpyInlineOp>(
          [&](auto op) {
            add(op.getSrc(), Read, lengthOf(op));
            return add(op.getDst(), Write, lengthOf(op));
          })
      .Case<LLVM::MemsetOp, LLVM::MemsetInlineOp>(
          [&](auto op) { return add(op.getDst(), Write, lengthOf(op)); })
      // The slot's own write is checked.
      .Case<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(
          [](auto) { return true; })
      .Default(false);
}

void Planner::addModelledAccesses(PlannedOp &planned,
                                  const Behavior &behavior) {
  for (auto [pointer, extent] : behavior.reads)
    addAccess(planned, pointer, Read, {}, /*mayBeEmpty=*/true);
  for (auto [pointer, extent] : behavior.writes) {
    if (pointer.getDefiningOp() == planned.op)
      continue;
    bool frees = mem::isCall(planned.op) && extent == Extent::anywhere();
    addAccess(planned, pointer, Write, {frees ? UINT64_MAX : 1},
              /*mayBeEmpty=*/true);
    if (frees && isPlainPointer(pointer))
      planned.freed = pointer;
  }
}

static std::optional<Size> getSizeOfAllocation(Operation *op) {
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    return Size{1, {alloca.getArraySize()}, alloca.getElemType()};
  SmallVector<Value, 2> factors = detail::getSizeFactors(op);
  if (factors.empty())
    return std::nullopt;
  return Size{1, {factors.begin(), factors.end()}};
}

PlannedOp Planner::planOp(Operation *op, TokenUse tokens) {
  Behavior behavior = detail::describe(op, pointsTo.getSymbols());
  CallTargets targets{{}, behavior.function != nullptr};
  if (behavior.functionPointer)
    targets = pointsTo.getCallTargets(behavior.functionPointer);
  bool staysInside =
      targets.isComplete &&
      llvm::all_of(targets.functions, [&](FunctionOpInterface target) {
        return pointsTo.isExact(target);
      });

  PlannedOp planned{op, predictions.addOp(op, tokens, !staysInside)};
  if (!addExactAccesses(planned))
    addModelledAccesses(planned, behavior);
  if (targets.isComplete && targets.functions.size() <= kMaxTargets &&
      llvm::all_of(targets.functions, llvm::IsaPred<LLVMFuncOp>))
    for (Operation *target : targets.functions)
      planned.targets.push_back(cast<LLVMFuncOp>(target));
  planned.restoresStack =
      behavior.traits & (Behavior::RestoresStack | Behavior::ReturnsTwice);
  if (behavior.allocates && isPlainPointer(op->getResult(0))) {
    Value result = op->getResult(0);
    planned.allocation = predictions.addAllocation(
        result, predictions.addAccess(planned.record, result, Write));
    planned.size = getSizeOfAllocation(op);
  }
  return planned;
}

void Planner::addFunction(LLVMFuncOp function, ArrayAttr encoded) {
  Partitions partitions =
      findPartitions(function, modRef, ConvertLLVMToMemOptions().maxPartitions);
  if (encoded && !encoded.empty() && encoded != partitions.objects)
    if (Partitions fewer = findPartitions(function, modRef, encoded.size());
        fewer.objects == encoded)
      partitions = std::move(fewer);
  bool keepsTokens = encoded == partitions.objects;
  if (encoded && !keepsTokens)
    emitWarning(function.getLoc())
        << "the partitions of '" << function.getName()
        << "' are not those that the analyses find now, so fresh tokens are "
           "checked instead of its own";
  predictions.setPartitions(function, partitions);

  PlannedFunction &planned = plan.functions.emplace_back(
      PlannedFunction{function, predictions.getFunction(function)});
  for (BlockArgument argument : function.getArguments()) {
    auto copied = function.getArgAttrOfType<TypeAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getByValAttrName());
    if (!copied || !isPlainPointer(argument))
      continue;
    auto alignment = function.getArgAttrOfType<IntegerAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getAlignAttrName());
    planned.copies.push_back(
        {argument, copied.getValue(), predictions.addAllocation(argument, {}),

         std::max<uint64_t>(alignment ? alignment.getInt() : 0, 16)});
  }
  function.getBody().walk([&](Operation *op) {
    auto own = op->getAttrOfType<DenseI64ArrayAttr>(kTokensAttr);
    if (!modRef.getEffects(op))
      return;
    TokenUse tokens = partitions.uses.lookup(op);
    if (own && keepsTokens)
      tokens = {uint64_t(own[0]), uint64_t(own[1]), uint64_t(own[2])};
    planned.ops.push_back(planOp(op, tokens));
  });
}

Plan Planner::finish() {
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects()))
    if (auto global = dyn_cast_if_present<LLVM::GlobalOp>(object.site);
        global && isTracked(global, pointsTo))
      plan.globals.push_back({global, predictions.getObject(id)});
  plan.tables = predictions.takeBytes();
  return std::move(plan);
}

static void noteTokens(mem::TokenOpInterface op) {
  TokenUse use;
  for (Value token : op.getReadTokens())
    use.reads |= mem::bit(mem::getTokenIndex(token));
  for (Value token : op.getConsumedTokens())
    use.writes |= mem::bit(mem::getTokenIndex(token));
  if (auto writeOnly = op->getAttrOfType<DenseI32ArrayAttr>("write_only"))
    for (int32_t index : writeOnly.asArrayRef())
      use.writeOnly |= mem::bit(index & mem::kMaxPartitions);
  op->setDiscardableAttr(
      kTokensAttr,
      DenseI64ArrayAttr::get(
          op.getContext(),
          {int64_t(use.reads), int64_t(use.writes), int64_t(use.writeOnly)}));
}

/// Whether calls may be put into `function`, and would run.
static bool canInstrument(LLVMFuncOp function) {
  return !function.isExternal() &&
         function.getLinkage() != LLVM::Linkage::AvailableExternally &&
         !mem::hasLLVMAttribute(function, "naked");
}

FailureOr<Plan> makePlan(ModuleOp module, bool wholeProgram) {
  DenseMap<Operation *, ArrayAttr> encoded;
  for (FunctionOpInterface function : mem::getEncodedFunctions(module)) {
    encoded[function] = mem::getEntry(function).getPartitions();
    function.walk(noteTokens);
  }
  llvm::scope_exit removeNotes([&] {
    for (Operation *function : llvm::make_first_range(encoded))
      function->walk(
          [](Operation *op) { op->removeDiscardableAttr(kTokensAttr); });
  });
  if (failed(convertMemToLLVM(module)))
    return failure();

  // The functions have just been decoded, so no cached analysis would do.
  MemoryAnalysis memory(module);
  Planner planner(memory.getModRef({.wholeProgram = wholeProgram}));
  for (auto function : module.getOps<LLVMFuncOp>())
    if (canInstrument(function))
      planner.addFunction(function, encoded.lookup(function));
  return planner.finish();
}

} // namespace memopt::check
