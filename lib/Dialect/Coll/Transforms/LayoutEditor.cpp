//===- LayoutEditor.cpp - Change the types of collections -----------------===//

#include "memopt/Dialect/Coll/Transforms/LayoutEditor.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace memopt::coll {

/// Whether `zero` has one use, and only other zeros stand between the two.
static bool isSeparate(Operation *zero) {
  Operation *next = zero;
  while (isZero(next))
    next = next->getNextNode();
  return zero->hasOneUse() && *zero->user_begin() == next;
}

/// CSE makes one op of the zeros of unrelated collections, which would then
/// share a layout. Returns whether it changed anything.
static bool separateZeros(ModuleOp module) {
  SmallVector<Operation *> zeros;
  for (auto function : module.getOps<FunctionOpInterface>())
    function->walk([&](Operation *op) {
      if (isZero(op) && !isSeparate(op))
        zeros.push_back(op);
    });
  for (Operation *zero : zeros) {
    for (OpOperand &use : llvm::make_early_inc_range(zero->getUses()))
      use.set(OpBuilder(use.getOwner()).clone(*zero)->getResult(0));
    zero->erase();
  }
  return !zeros.empty();
}

LayoutEditor::LayoutEditor(ModuleOp module, AnalysisManager analyses)
    : module(module), analyses(analyses), changed(separateZeros(module)) {
  if (changed)
    analyses.invalidate({});
}

void LayoutEditor::reanalyze() {
  changed = true;
  separateZeros(module);
  analyses.invalidate({});
}

void LayoutEditor::retype(const LayoutAnalysis &layouts,
                          function_ref<Type(Part *, Type)> choose) {
  DenseMap<Part *, Type> types;
  auto compute = [&](auto &self, Part *part) -> Type {
    if (Type known = types.lookup(part))
      return known;
    if (isNamedTuple(part->type))
      return part->type;
    auto children = llvm::map_to_vector(
        part->children, [&](Part *child) { return self(self, child); });
    Type type =
        choose(part, children.empty() ? part->type
                                      : withChildTypes(part->type, children));
    assert((!part->pinnedBy || type == part->type) && "the type is pinned");
    return types[part] = type;
  };
  for (auto [value, part] : layouts.getValues())
    value.setType(compute(compute, part));
  updateSignatures();
}

void LayoutEditor::updateSignatures() {
  for (Operation *op : getLayouts().getOpenFunctions()) {
    auto function = cast<func::FuncOp>(op);
    Builder builder(function.getContext());
    ArrayRef<Operation *> callers =
        getLayouts().getCalls().getCallers(function);
    TypeRange results = function.getResultTypes();
    for (Operation *call : callers) {
      auto invoke = dyn_cast<InvokeOp>(call);
      results = invoke ? ValueRange(invoke.getNormalDest()->getArguments())
                             .take_front(results.size())
                       : ValueRange(call->getResults());
    }
    for (auto exit : function.getOps<func::ReturnOp>())
      results = exit.getOperandTypes();
    FunctionType type =
        builder.getFunctionType(function.front().getArgumentTypes(), results);

    // What an attribute says of a scalar does not hold of its replacement.
    auto isReplaced = [](auto pair) {
      auto [before, after] = pair;
      return before != after && !isCollType(before);
    };
    for (auto [number, pair] : llvm::enumerate(
             llvm::zip(function.getArgumentTypes(), type.getInputs())))
      if (isReplaced(pair))
        function.setArgAttrs(number, DictionaryAttr());
    if (llvm::any_of(llvm::zip(function.getResultTypes(), results), isReplaced))
      function.removeResAttrsAttr();
    function.setType(type);

    for (Operation *call : callers) {
      auto invoke = dyn_cast<InvokeOp>(call);
      if (!invoke) {
        cast<func::CallOp>(call).removeArgAttrsAttr();
        cast<func::CallOp>(call).removeResAttrsAttr();
        continue;
      }
      invoke.setCalleeType(type);
      invoke.setUnwindTypesAttr(builder.getTypeArrayAttr(
          ValueRange(invoke.getUnwindDest()->getArguments())
              .take_front(invoke.getUnwindTypes().size())));
    }
  }
}

} // namespace memopt::coll
