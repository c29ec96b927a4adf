//===- Parallelize.cpp - Turn independent loops into scf.parallel ---------===//
//
// The dependence analysis decides. A reduction then starts each iteration from
// its operator's identity, whatever way the body takes to accumulate:
//
//     scf.for ... iter_args(%s = %a) {     scf.parallel ... init(%a) {
//       %t = arith.subi %s, %x               %t = arith.subi %zero, %x
//       scf.yield %t                         scf.reduce(%t) { arith.addi }
//     }                                    }
//
// Only outermost loops are replaced, since threads that start threads gain
// nothing.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/Loops.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Dialect/Mem/Utils/OpNames.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Transforms/DialectConversion.h"

namespace memopt::mem {
#define GEN_PASS_DEF_PARALLELIZEPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;

static constexpr Reporter kParallelize{"mem-parallelize"};

/// Whether upstream's lowering to OpenMP can combine values of `type`.
static bool isMachineNumber(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (type.isSignlessInteger() &&
          llvm::is_contained({8U, 16U, 32U, 64U},
                             type.getIntOrFloatBitWidth()));
}

/// Why `reduction`, of a value of `type`, cannot be an `scf.reduce`, or
/// nothing.
static StringRef findReductionObstacle(const Reduction &reduction, Type type) {
  if (!type.isSignlessIntOrIndexOrFloat())
    return "it accumulates into a value that is no scalar";
  // Any other integer is combined as an `i64`, whose low bits are the same.
  bool isExtreme = reduction.kind >= Reduction::Kind::Minimum;
  if (!isMachineNumber(type) &&
      (isExtreme || reduction.isFloat ||
       (!type.isIndex() && type.getIntOrFloatBitWidth() > 64)))
    return "threads cannot combine values of its type in that way";
  for (Operation *update : reduction.updates) {
    if (!isa<arith::ArithDialect>(update->getDialect()) ||
        update->getOperand(0).getType() != type)
      return "it accumulates with an op that is not of 'arith'";
    auto flags = dyn_cast<arith::ArithFastMathInterface>(update);
    if (flags && !bitEnumContainsAll(flags.getFastMathFlagsAttr().getValue(),
                                     arith::FastMathFlags::reassoc))
      return "it accumulates floats without the flag 'reassoc'";
    // OpenMP compares, and starts from the largest finite number.
    if (flags && isExtreme &&
        !bitEnumContainsAll(flags.getFastMathFlagsAttr().getValue(),
                            arith::FastMathFlags::nnan |
                                arith::FastMathFlags::ninf |
                                arith::FastMathFlags::nsz))
      return "it takes a minimum or maximum of floats without the flags "
             "'nnan', 'ninf' and 'nsz'";
  }
  return "";
}

/// Upstream does not lower such a map, even where it never runs.
static bool hasBadDivisor(Operation *loop) {
  bool isFound = false;
  auto check = [&](AffineExpr whole) {
    whole.walk([&](AffineExpr expr) {
      auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
      auto divisor = binary ? dyn_cast<AffineConstantExpr>(binary.getRHS())
                            : AffineConstantExpr();
      isFound |= divisor && divisor.getValue() <= 0 &&
                 expr.getKind() != AffineExprKind::Add &&
                 expr.getKind() != AffineExprKind::Mul;
    });
  };
  loop->walk([&](Operation *op) {
    op->getAttrDictionary().walk(
        [&](AffineMapAttr map) {
          llvm::for_each(map.getValue().getResults(), check);
        },
        [&](IntegerSetAttr set) {
          llvm::for_each(set.getValue().getConstraints(), check);
        });
  });
  return isFound;
}

static StringRef findLoopObstacle(const IndependentLoop &loop) {
  if (auto counted = dyn_cast<scf::ForOp>(loop.op)) {
    Type type = counted.getInductionVar().getType();
    if (counted.getUnsignedCmp() ||
        (!type.isIndex() && type.getIntOrFloatBitWidth() > 64))
      return "its bounds may not fit an index";
  }
  for (auto [reduction, type] :
       llvm::zip_equal(loop.reductions, loop.op->getResultTypes()))
    if (StringRef obstacle = findReductionObstacle(reduction, type);
        !obstacle.empty())
      return obstacle;
  if (isa<affine::AffineForOp>(loop.op) && hasBadDivisor(loop.op))
    return "an affine map in it divides by a constant that is not positive";
  return "";
}

static arith::AtomicRMWKind getCombiner(const Reduction &reduction) {
  using enum arith::AtomicRMWKind;
  switch (reduction.kind) {
  case Reduction::Kind::Add:
    return reduction.isFloat ? addf : addi;
  case Reduction::Kind::Multiply:
    return reduction.isFloat ? mulf : muli;
  case Reduction::Kind::And:
    return andi;
  case Reduction::Kind::Or:
    return ori;
  case Reduction::Kind::Xor:
    return xori;
  case Reduction::Kind::Minimum:
    return reduction.isFloat ? minimumf : reduction.isUnsigned ? minu : mins;
  case Reduction::Kind::Maximum:
    return reduction.isFloat ? maximumf : reduction.isUnsigned ? maxu : maxs;
  }
  llvm_unreachable("every kind has a case");
}

static Value buildIdentity(OpBuilder &builder, Location loc,
                           const Reduction &reduction, Type type) {
  // A positive zero would turn a sum of negative zeros into one.
  if (reduction.isFloat && reduction.kind == Reduction::Kind::Add)
    return arith::ConstantOp::create(builder, loc,
                                     builder.getFloatAttr(type, -0.0));
  if (type.isIndex())
    return arith::ConstantIndexOp::create(builder, loc,
                                          reduction.kind == Reduction::Kind::And
                                              ? -1
                                              : reduction.kind ==
                                                    Reduction::Kind::Multiply);
  return arith::getIdentityValue(getCombiner(reduction), type, builder, loc);
}

/// Upstream maps a minimum or a maximum to OpenMP only as a comparison and a
/// select.
static Value buildCombination(OpBuilder &builder, Location loc,
                              const Reduction &reduction, Block &block) {
  Value left = block.getArgument(0), right = block.getArgument(1);
  if (reduction.kind < Reduction::Kind::Minimum)
    return arith::getReductionOp(getCombiner(reduction), builder, loc, left,
                                 right);
  using enum arith::CmpIPredicate;
  bool isMinimum = reduction.kind == Reduction::Kind::Minimum;
  Value keepsLeft =
      reduction.isFloat
          ? Value(arith::CmpFOp::create(builder, loc,
                                        isMinimum ? arith::CmpFPredicate::OLT
                                                  : arith::CmpFPredicate::OGT,
                                        left, right))
          : arith::CmpIOp::create(builder, loc,
                                  reduction.isUnsigned
                                      ? (isMinimum ? ult : ugt)
                                      : (isMinimum ? slt : sgt),
                                  left, right);
  return arith::SelectOp::create(builder, loc, keepsLeft, left, right);
}

/// Lowers `loop`, an `affine.for`, and the affine ops in it.
static FailureOr<scf::ForOp> lowerAffineLoop(Operation *loop) {
  MLIRContext *context = loop->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, memref::MemRefDialect,
                         scf::SCFDialect, vector::VectorDialect>();
  // The terminator of the block comes later, so there is such an op.
  Operation *next = loop->getNextNode();
  // A loop that never runs would be folded away.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  target.addIllegalOp<affine::AffineForOp>();
  if (failed(applyPartialConversion(loop, target, std::move(patterns), config)))
    return failure();
  return cast<scf::ForOp>(next->getPrevNode());
}

static void replaceWithParallel(scf::ForOp loop,
                                ArrayRef<Reduction> reductions) {
  IRRewriter rewriter(loop);
  Location loc = loop.getLoc();
  auto convert = [&](Value value, Type type) -> Value {
    Type from = value.getType();
    if (from == type)
      return value;
    if (from.isIndex() || type.isIndex())
      return rewriter.createOrFold<arith::IndexCastOp>(loc, type, value);
    if (from.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
      return rewriter.createOrFold<arith::ExtUIOp>(loc, type, value);
    return rewriter.createOrFold<arith::TruncIOp>(loc, type, value);
  };
  auto widen = [&](ValueRange values) {
    return llvm::map_to_vector(values, [&](Value value) {
      return isMachineNumber(value.getType())
                 ? value
                 : convert(value, rewriter.getI64Type());
    });
  };
  Type index = rewriter.getIndexType();
  Value lower = convert(loop.getLowerBound(), index),
        upper = convert(loop.getUpperBound(), index),
        step = convert(loop.getStep(), index);
  SmallVector<Value> arguments(1);
  for (auto [reduction, type] :
       llvm::zip_equal(reductions, loop.getResultTypes()))
    arguments.push_back(buildIdentity(rewriter, loc, reduction, type));

  auto parallel = scf::ParallelOp::create(rewriter, loc, lower, upper, step,
                                          widen(loop.getInitArgs()));
  Block *body = parallel.getBody();
  body->clear();
  rewriter.setInsertionPointToEnd(body);
  arguments[0] =
      convert(body->getArgument(0), loop.getInductionVar().getType());
  rewriter.mergeBlocks(loop.getBody(), body, arguments);

  Operation *yield = &body->back();
  rewriter.setInsertionPoint(yield);
  auto reduce = scf::ReduceOp::create(rewriter, yield->getLoc(),
                                      widen(yield->getOperands()));
  rewriter.eraseOp(yield);
  for (auto [reduction, region] :
       llvm::zip_equal(reductions, reduce.getReductions())) {
    rewriter.setInsertionPointToEnd(&region.front());
    scf::ReduceReturnOp::create(
        rewriter, loc,
        buildCombination(rewriter, loc, reduction, region.front()));
  }
  rewriter.setInsertionPointAfter(parallel);
  SmallVector<Value> results;
  for (auto [result, type] :
       llvm::zip_equal(parallel.getResults(), loop.getResultTypes()))
    results.push_back(convert(result, type));
  rewriter.replaceOp(loop, results);
}

static LogicalResult parallelize(const IndependentLoop &loop) {
  // A partial result may overflow where the running one did not.
  for (const Reduction &reduction : loop.reductions)
    for (Operation *update : reduction.updates) {
      MLIRContext *context = update->getContext();
      if (auto flags =
              dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(update))
        update->setAttr(flags.getIntegerOverflowAttrName(),
                        arith::IntegerOverflowFlagsAttr::get(
                            context, arith::IntegerOverflowFlags::none));
      // The identity of a minimum is infinite.
      if (auto flags = dyn_cast<arith::ArithFastMathInterface>(update))
        update->setAttr(
            flags.getFastMathAttrName(),
            arith::FastMathFlagsAttr::get(
                context, bitEnumClear(flags.getFastMathFlagsAttr().getValue(),
                                      arith::FastMathFlags::ninf)));
    }
  FailureOr<scf::ForOp> counted = isa<scf::ForOp>(loop.op)
                                      ? cast<scf::ForOp>(loop.op)
                                      : lowerAffineLoop(loop.op);
  if (succeeded(counted))
    replaceWithParallel(*counted, loop.reductions);
  return counted;
}

static std::string describeDependence(const Dependence &dependence) {
  using mem::detail::describeOp;
  if (dependence.kind == Dependence::Kind::Effect)
    return describeOp(dependence.source) + " must run in order";
  if (dependence.kind == Dependence::Kind::Value ||
      dependence.kind == Dependence::Kind::Control)
    return "an iteration needs a value from the one before it";
  return describeOp(dependence.sink) + " may touch what " +
         describeOp(dependence.source) + " does in an earlier iteration";
}

namespace {
struct ParallelizePass
    : ModulePass<mem::impl::ParallelizePassBase<ParallelizePass>> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<memref::MemRefDialect, vector::VectorDialect>();
  }

  void runOnModule(ModuleOp module) override {
    LoopAnalysis analysis(getModuleAnalysis<AliasQueries>(),
                          &getModuleAnalysis<MemoryAnalysis>().getModRef(
                              getLinkOptions<PointsToOptions>()));
    SmallVector<IndependentLoop, 0> loops;
    auto accept = [&](IndependentLoop loop) {
      if (StringRef obstacle = findLoopObstacle(loop); !obstacle.empty()) {
        kParallelize.missed(loop.op, "Sequential",
                            "loop stays sequential: " + obstacle);
        return false;
      }
      if (!kParallelize.mayRewrite(loop.op))
        return false;
      kParallelize.passed(loop.op, "Parallel", "loop made parallel");
      loops.push_back(std::move(loop));
      return true;
    };
    auto reject = [](Operation *loop, const Dependence &dependence) {
      kParallelize.missed(loop, "Sequential", [&] {
        return "loop stays sequential: " + describeDependence(dependence);
      });
    };
    for (auto function : module.getOps<FunctionOpInterface>())
      if (!function.isExternal() && !mem::getEntry(function) &&
          mem::mayOptimize(function))
        analysis.findIndependentLoops(function, accept, reject);

    for (const IndependentLoop &loop : loops)
      if (failed(parallelize(loop)))
        return signalPassFailure();
  }
};
} // namespace
