//===- Branches.cpp - Drive upstream's transformCFGToSCF ------------------===//
//
// Upstream does the restructuring of Bahmann et al., "Perfect
// Reconstructability of Control Flow from Demand Dependence Graphs", which
// adds flags and copies no code. This file tells it which ops to make.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

/// Stock passes lower `scf.index_switch` to a switch of this width.
static constexpr unsigned kSwitchWidth = 32;

namespace {

class OpMaker : public ControlFlowToSCFTransformation {
public:
  OpMaker(HintsByHeader &loopHints, Constants &constants)
      : loopHints(loopHints), constants(constants) {}

  FailureOr<Operation *>
  createStructuredBranchRegionOp(OpBuilder &builder, Operation *branch,
                                 TypeRange types,
                                 MutableArrayRef<Region> regions) override;
  FailureOr<Operation *>
  createStructuredDoWhileLoopOp(OpBuilder &builder, Operation *replaced,
                                ValueRange initial, Value condition,
                                ValueRange next, Region &&body) override;
  FailureOr<Operation *> createUnreachableTerminator(Location loc,
                                                     OpBuilder &builder,
                                                     Region &region) override;
  Value getCFGSwitchValue(Location, OpBuilder &, unsigned value) override {
    return constants.get(APInt(kSwitchWidth, value));
  }
  Value getUndefValue(Location, OpBuilder &, Type type) override {
    return constants.getPoison(type);
  }

private:
  Value createEqual(OpBuilder &builder, Location loc, Value value,
                    const APInt &constant) {
    return LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq, value,
                                constants.get(constant));
  }
  Value narrow(OpBuilder &builder, Location loc, Value selector,
               MutableArrayRef<APInt> cases);

  HintsByHeader &loopHints;
  Constants &constants;
};

} // namespace

/// Returns a selector whose high bits are zero, and changes `cases` to match.
Value OpMaker::narrow(OpBuilder &builder, Location loc, Value selector,
                      MutableArrayRef<APInt> cases) {
  APInt largest = *llvm::max_element(
      cases, [](const APInt &a, const APInt &b) { return a.ult(b); });
  if (largest.getBitWidth() <= kSwitchWidth)
    return selector;
  if (largest.isIntN(kSwitchWidth - 1))
    return LLVM::UMinOp::create(builder, loc, selector,
                                constants.get(largest + 1));
  Value number = getCFGSwitchValue(loc, builder, cases.size());
  for (auto [index, value] : llvm::enumerate(cases)) {
    number = LLVM::SelectOp::create(
        builder, loc, createEqual(builder, loc, selector, value),
        getCFGSwitchValue(loc, builder, index), number);
    value = index;
  }
  return number;
}

FailureOr<Operation *>
OpMaker::createStructuredBranchRegionOp(OpBuilder &builder, Operation *branch,
                                        TypeRange types,
                                        MutableArrayRef<Region> regions) {
  Location loc = branch->getLoc();
  Value selector = branch->getOperand(0);
  SmallVector<APInt> cases;
  if (auto values = branch->getAttrOfType<DenseIntElementsAttr>("case_values"))
    llvm::append_range(cases, values.getValues<APInt>());
  NamedAttrList hints(branch->getDiscardableAttrDictionary());
  if (Attribute weights = branch->getAttr(kBranchWeights))
    hints.set(kBranchWeights, weights);

  // In each of these ops, the regions are in the order of the edges.
  Operation *made;
  if (regions.size() == 2) {
    if (!cases.empty())
      selector = LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::ne,
                                      selector, constants.get(cases[0]));
    made = scf::IfOp::create(builder, loc, types, selector);
  } else {
    selector =
        arith::IndexCastUIOp::create(builder, loc, builder.getIndexType(),
                                     narrow(builder, loc, selector, cases));
    made = scf::IndexSwitchOp::create(
        builder, loc, types, selector,
        llvm::map_to_vector(
            cases,
            [](const APInt &value) -> int64_t { return value.getZExtValue(); }),
        cases.size());
  }
  for (auto [to, from] : llvm::zip_equal(made->getRegions(), regions))
    to.takeBody(from);
  attachHints(made, hints);
  return made;
}

FailureOr<Operation *>
OpMaker::createStructuredDoWhileLoopOp(OpBuilder &builder, Operation *replaced,
                                       ValueRange initial, Value condition,
                                       ValueRange next, Region &&body) {
  // A natural loop has one way in, so upstream keeps its header.
  auto hints = loopHints.find(&body.front());
  FailureOr<Operation *> loop =
      ControlFlowToSCFTransformation::createStructuredDoWhileLoopOp(
          builder, replaced, initial, condition, next, std::move(body));
  if (succeeded(loop) && hints != loopHints.end()) {
    (*loop)->setLoc(hints->second.loc);
    attachHints(*loop, hints->second.attributes);
    loopHints.erase(hints);
  }
  return loop;
}

/// What follows an endless loop must be like the function's exit, or upstream
/// leaves a branch between the two.
FailureOr<Operation *> OpMaker::createUnreachableTerminator(Location loc,
                                                            OpBuilder &builder,
                                                            Region &region) {
  for (Block &block : region) {
    if (block.empty() || !isa<LLVM::ReturnOp>(block.back()))
      continue;
    LLVM::AssumeOp::create(builder, loc, constants.getBool(false));
    Operation *exit = builder.clone(block.back());
    for (OpOperand &use : exit->getOpOperands())
      use.set(constants.getPoison(use.get().getType()));
    return exit;
  }
  return LLVM::UnreachableOp::create(builder, loc).getOperation();
}

LogicalResult mem::detail::structurizeBranches(Region &region,
                                               HintsByHeader &hints,
                                               Constants &constants) {
  OpMaker maker(hints, constants);
  DominanceInfo dominance;
  return transformCFGToSCF(region, maker, dominance);
}
