//===- DistinctBuffers.cpp - Tell LLVM which memrefs are apart ------------===//
//
// The lowering of a `memref` argument drops its attributes, and that of an
// access drops its scopes. What does reach LLVM is a `memref.distinct_objects`,
// as an assumption of `separate_storage` for each pair. That spares the
// vectorizer its checks at run time.
//
// The promise is about whole allocations, so two disjoint views of one buffer
// do not get it.
//
//===----------------------------------------------------------------------===//

#include "Annotations.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace memopt;

/// The lowering makes an assumption for each pair.
static constexpr unsigned kMaxDistinctBuffers = 8;

static SmallVector<Value> getBufferArguments(FunctionOpInterface function) {
  return llvm::filter_to_vector(
      ValueRange(function.getArguments()), [](Value argument) {
        return isa<MemRefType>(argument.getType()) && !argument.use_empty();
      });
}

bool memopt::detail::mayGainFromDistinctBuffers(FunctionOpInterface function) {
  if (!isa<func::FuncOp>(function) || function.isExternal() ||
      mem::getEntry(function) ||
      !function.getContext()->getLoadedDialect<memref::MemRefDialect>() ||
      getBufferArguments(function).size() < 2 ||
      !function.front().getOps<memref::DistinctObjectsOp>().empty())
    return false;
  return function
      .walk([](Operation *op) {
        bool loops = isa<LoopLikeOpInterface>(op) ||
                     (op->getNumRegions() &&
                      getMemoryModel(op).kind == MemoryModel::Kind::Compute);
        return loops ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool memopt::detail::markDistinctBuffers(FunctionOpInterface function,
                                         const PointsToAnalysis &pointsTo,
                                         const AliasQueries &queries,
                                         MemoryAnalysis &memory,
                                         Reporter reporter) {
  SmallVector<Value> distinct;
  for (Value argument : getBufferArguments(function)) {
    const ObjectSet &own = pointsTo.getPointsTo(argument);
    if (!own.empty() && distinct.size() < kMaxDistinctBuffers &&
        llvm::none_of(distinct, [&](Value other) {
          return pointsTo.mayOverlap(own, pointsTo.getPointsTo(other)) &&
                 !queries.areInDistinctObjects(argument, other);
        }))
      distinct.push_back(argument);
  }
  if (distinct.size() < 2 || !reporter.mayRewrite(function))
    return false;
  OpBuilder builder = OpBuilder::atBlockBegin(&function.front());
  auto promise =
      memref::DistinctObjectsOp::create(builder, function.getLoc(), distinct);
  for (auto [argument, result] :
       llvm::zip_equal(distinct, promise.getResults())) {
    memory.notifyReplaced(argument, result);
    argument.replaceAllUsesExcept(result, promise);
  }
  reporter.passed(function, "Distinct",
                  "distinct memref arguments: " + Twine(distinct.size()));
  return true;
}
