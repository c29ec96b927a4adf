//===- Destructurize.cpp - From scf to branches ---------------------------===//
//
// Upstream's lowering makes `cf` branches, loses weights, and cuts a switch to
// 32 bits. This one makes the branches that the import and the encoding would,
// and passes tokens like any other value.
//
// Ops are lowered from the outside in, and from the last to the first, so that
// each op moves to a new block at most once.
//
//===----------------------------------------------------------------------===//

#include "Structurize.h"

#include "memopt/Conversion/Structurize/Passes.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem::detail;

namespace {

/// Lowers one op. No block argument that it makes is an `index`, since LLVM's
/// branches cannot carry one.
class Lowering {
public:
  Lowering(Operation *op, Type indexType)
      : op(op), hints(takeHints(op)), loc(op->getLoc()), indexType(indexType),
        rewriter(op) {}
  void run();

private:
  Value convert(Value value, Type type);
  Value toInteger(Value value) {
    return value.getType().isIndex() ? convert(value, indexType) : value;
  }
  Jump makeEdge(Block *target, ValueRange operands);
  void retypeArguments(Block *block);
  Block *inlineRegion(Region &region);
  Jump enterArm(Region &region);
  void annotate(Operation *branch, bool closesLoop, bool decides);
  void lower(scf::IfOp conditional);
  void lower(scf::IndexSwitchOp multiway);
  void lower(scf::WhileOp loop);
  void lower(scf::ForOp loop);

  Operation *op;
  NamedAttrList hints;
  Location loc;
  Type indexType;
  IRRewriter rewriter;
  /// Holds the ops after `op`, and takes its results as arguments.
  Block *rest = nullptr;
};

} // namespace

Value Lowering::convert(Value value, Type type) {
  return UnrealizedConversionCastOp::create(rewriter, loc, type, value)
      .getResult(0);
}

Jump Lowering::makeEdge(Block *target, ValueRange operands) {
  return {target, llvm::map_to_vector(
                      operands, [&](Value value) { return toInteger(value); })};
}

void Lowering::retypeArguments(Block *block) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointToStart(block);
  for (Value argument : block->getArguments())
    if (Type type = argument.getType(); type.isIndex()) {
      argument.setType(indexType);
      Value index = convert(argument, type);
      argument.replaceAllUsesExcept(index, index.getDefiningOp());
    }
}

Block *Lowering::inlineRegion(Region &region) {
  Block *first = &region.front();
  rewriter.inlineRegionBefore(region, rest);
  retypeArguments(first);
  return first;
}

/// Returns the edge that runs `region`, and then the ops after `op`.
Jump Lowering::enterArm(Region &region) {
  if (region.empty())
    return {rest};
  if (auto yield = dyn_cast<scf::YieldOp>(region.front().front()))
    return makeEdge(rest, yield.getOperands());
  OpBuilder::InsertionGuard guard(rewriter);
  for (Block &block : region)
    if (auto yield = dyn_cast<scf::YieldOp>(block.back())) {
      rewriter.setInsertionPoint(yield);
      createBranch(rewriter, yield.getLoc(),
                   makeEdge(rest, yield.getOperands()));
      yield.erase();
    }
  return {inlineRegion(region)};
}

/// The weights are for the branch that `decides`. All other hints of a loop are
/// for its back edge.
void Lowering::annotate(Operation *branch, bool closesLoop, bool decides) {
  for (NamedAttribute hint : hints) {
    auto weights = dyn_cast<DenseI32ArrayAttr>(hint.getValue());
    bool fits = closesLoop || !isa<LoopLikeOpInterface>(op);
    if (hint.getName() == kBranchWeights)
      fits = decides && weights && weights.size() == branch->getNumSuccessors();
    else if (hint.getName() == kLoopAnnotation)
      fits = closesLoop;
    if (fits)
      branch->setAttr(hint.getName(), hint.getValue());
  }
}

void Lowering::lower(scf::IfOp conditional) {
  Jump onTrue = enterArm(conditional.getThenRegion());
  Jump onFalse = enterArm(conditional.getElseRegion());
  annotate(
      createBranch(rewriter, loc, conditional.getCondition(), onTrue, onFalse),
      /*closesLoop=*/false, /*decides=*/true);
}

void Lowering::lower(scf::IndexSwitchOp multiway) {
  Value selector = multiway.getArg();
  auto widened = selector.getDefiningOp<arith::IndexCastUIOp>();
  unsigned width =
      widened ? widened.getIn().getType().getIntOrFloatBitWidth() : 0;
  if (widened && width <= indexType.getIntOrFloatBitWidth() &&
      llvm::all_of(multiway.getCases(),
                   [&](int64_t value) { return llvm::isUIntN(width, value); }))
    selector = widened.getIn();
  selector = toInteger(selector);

  SmallVector<APInt> values;
  SmallVector<Jump> edges;
  for (auto [value, region] :
       llvm::zip_equal(multiway.getCases(), multiway.getCaseRegions())) {
    values.push_back(APInt(64, value).zextOrTrunc(
        selector.getType().getIntOrFloatBitWidth()));
    edges.push_back(enterArm(region));
  }
  Jump otherwise = enterArm(multiway.getDefaultRegion());
  auto branch = LLVM::SwitchOp::create(
      rewriter, loc, selector, otherwise.target, otherwise.operands, values,
      llvm::map_to_vector(edges, [](Jump &edge) { return edge.target; }),
      llvm::map_to_vector(
          edges, [](Jump &edge) { return ValueRange(edge.operands); }));
  annotate(branch, /*closesLoop=*/false, /*decides=*/true);
}

void Lowering::lower(scf::WhileOp loop) {
  scf::ConditionOp condition = loop.getConditionOp();
  scf::YieldOp yield = loop.getYieldOp();
  Block *body = loop.getAfterBody();
  for (auto [argument, value] :
       llvm::zip_equal(body->getArguments(), condition.getArgs()))
    argument.replaceAllUsesWith(value);
  body->eraseArguments(0, body->getNumArguments());
  Block *header = inlineRegion(loop.getBefore());
  createBranch(rewriter, loc, makeEdge(header, loop.getInits()));

  bool testsLast = &body->front() == yield;
  rewriter.setInsertionPoint(testsLast ? condition.getOperation() : yield);
  Jump onward = makeEdge(header, yield.getOperands());
  if (!testsLast) {
    annotate(createBranch(rewriter, loc, onward), /*closesLoop=*/true,
             /*decides=*/false);
    onward = {inlineRegion(loop.getAfter())};
  }
  yield.erase();
  rewriter.setInsertionPoint(condition);
  annotate(createBranch(rewriter, testsLast ? loc : condition.getLoc(),
                        condition.getCondition(), onward,
                        makeEdge(rest, condition.getArgs())),
           testsLast, /*decides=*/true);
  condition.erase();
}

void Lowering::lower(scf::ForOp loop) {
  bool isUnsigned = loop.getUnsignedCmp();
  Value limit = toInteger(loop.getUpperBound());
  Value step = toInteger(loop.getStep());
  SmallVector<Value> initial{loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  Block *header = loop.getBody();
  Block *body = header->splitBlock(header->begin());
  createBranch(rewriter, loc, makeEdge(header, initial));
  inlineRegion(loop.getRegion());
  Value counter = header->getArgument(0);

  rewriter.setInsertionPointToEnd(header);
  Value goesOn = LLVM::ICmpOp::create(rewriter, loc,
                                      isUnsigned ? LLVM::ICmpPredicate::ult
                                                 : LLVM::ICmpPredicate::slt,
                                      counter, limit);
  annotate(createBranch(rewriter, loc, goesOn, {body},
                        makeEdge(rest, header->getArguments().drop_front())),
           /*closesLoop=*/false, /*decides=*/true);

  Operation *yield = &body->back();
  rewriter.setInsertionPoint(yield);
  SmallVector<Value> next{
      LLVM::AddOp::create(rewriter, loc, counter, step,
                          isUnsigned ? LLVM::IntegerOverflowFlags::nuw
                                     : LLVM::IntegerOverflowFlags::nsw)};
  llvm::append_range(next, yield->getOperands());
  annotate(createBranch(rewriter, loc, makeEdge(header, next)),
           /*closesLoop=*/true, /*decides=*/false);
  yield->erase();
}

void Lowering::run() {
  Block *first = op->getBlock();
  rest = first->splitBlock(op->getNextNode());
  for (Value result : op->getResults())
    result.replaceAllUsesWith(rest->addArgument(result.getType(), loc));
  retypeArguments(rest);
  rewriter.setInsertionPointToEnd(first);
  llvm::TypeSwitch<Operation *>(op)
      .Case<scf::IfOp, scf::IndexSwitchOp, scf::WhileOp, scf::ForOp>(
          [&](auto structured) { lower(structured); })
      .Case([&](scf::ExecuteRegionOp wrapper) {
        createBranch(rewriter, loc, enterArm(wrapper.getRegion()));
      });
  op->erase();
}

static void lowerStructuredOps(LLVM::LLVMFuncOp function, Type indexType) {
  SmallVector<Operation *> worklist;
  auto collect = [&](Region &region) {
    for (Operation &op : region.getOps())
      if (isStructuredSCF(&op))
        worklist.push_back(&op);
  };
  collect(function.getBody());
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    llvm::for_each(op->getRegions(), collect);
    Lowering(op, indexType).run();
  }
}

/// Undoes what stood in for `llvm.unreachable` and for `mem.spin`.
static void restoreAssumptions(LLVM::LLVMFuncOp function) {
  IRRewriter rewriter(function.getContext());
  for (auto assume : llvm::to_vector(function.getOps<LLVM::AssumeOp>())) {
    if (assume->hasAttr(kSpinAttr)) {
      assume.erase();
    } else if (getConstantInt(assume.getCond()) == 0) {
      Block *block = assume->getBlock();
      block->splitBlock(assume);
      rewriter.setInsertionPointToEnd(block);
      LLVM::UnreachableOp::create(rewriter, assume.getLoc());
    }
  }
  (void)eraseUnreachableBlocks(rewriter, function.getBody());
}

/// `--canonicalize` joins nested ifs by `arith.andi`, though the inner
/// condition may be poison where the outer one is false.
static void freezeOperands(arith::AndIOp both) {
  OpBuilder builder(both);
  for (OpOperand &use : both->getOpOperands())
    use.set(LLVM::FreezeOp::create(builder, both.getLoc(), use.get()));
}

static LogicalResult lowerArithmetic(LLVM::LLVMFuncOp function,
                                     const LLVMTypeConverter &converter) {
  SmallVector<Operation *> ops;
  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    if (!isa_and_present<arith::ArithDialect, ub::UBDialect>(op.getDialect()))
      continue;
    if (isOpTriviallyDead(&op)) {
      op.erase();
      continue;
    }
    if (auto both = dyn_cast<arith::AndIOp>(op);
        both && both.getType().isInteger(1))
      freezeOperands(both);
    if (llvm::none_of(op.getResults(), mem::isToken))
      ops.push_back(&op);
  }
  if (!ops.empty()) {
    RewritePatternSet patterns(function.getContext());
    arith::populateArithToLLVMConversionPatterns(converter, patterns);
    ub::populateUBToLLVMConversionPatterns(converter, patterns);
    // A fold could make an op of a dialect that has no pattern here.
    ConversionConfig config;
    config.foldingMode = DialectConversionFoldingMode::Never;
    if (failed(applyPartialConversion(
            ops, LLVMConversionTarget(*function.getContext()),
            std::move(patterns), config)))
      return failure();
  }
  reconcileUnrealizedCasts(
      llvm::to_vector(function.getOps<UnrealizedConversionCastOp>()));
  return success();
}

LogicalResult mem::destructurize(LLVM::LLVMFuncOp function) {
  if (llvm::none_of(function.getOps(), [](Operation &op) {
        return isStructuredSCF(&op) ||
               isa_and_present<arith::ArithDialect, ub::UBDialect>(
                   op.getDialect());
      }))
    return success();
  MLIRContext *context = function.getContext();
  LLVMTypeConverter converter(
      context, LowerToLLVMOptions(context, DataLayout::closest(function)));
  lowerStructuredOps(function, converter.getIndexType());
  restoreAssumptions(function);
  return lowerArithmetic(function, converter);
}
