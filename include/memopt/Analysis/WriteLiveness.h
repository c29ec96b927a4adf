//===- WriteLiveness.h - Whether anything reads what an op writes -*- C++ -*-=//
//
// For functions without tokens. Unlike a walk along a token chain, it counts
// bytes, so many stores, a loop or a callee may overwrite one fill together.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_WRITELIVENESS_H
#define MEMOPT_ANALYSIS_WRITELIVENESS_H

#include "memopt/Analysis/ControlFlow/LoopInfo.h"
#include "memopt/Analysis/LocationModRef.h"

namespace memopt {

/// No function may change while this is in use.
class WriteLiveness {
public:
  WriteLiveness(const ModRefAnalysis &modRef, const AliasQueries &queries);
  ~WriteLiveness();

  /// The loops and the flow graph of `function`, in whose terms it is asked.
  const LoopInfo &getLoops(mlir::FunctionOpInterface function);

  /// An op that may read some of `written`, which is what `write` in `node`
  /// writes. It is null if there is none, and `write` if a limit ended the
  /// search.
  mlir::Operation *findReader(const LocationModRef &written,
                              mlir::Operation *write, FlowNode *node);
  /// The same, if `write` ran on `edge`, which it dominates.
  mlir::Operation *findReader(const LocationModRef &written,
                              mlir::Operation *write, FlowEdge edge);

  /// Says that `function` will not be asked about again.
  void release(mlir::FunctionOpInterface function);

  /// Whether `node` ends an iteration of a loop that may never end.
  bool maySpin(FlowNode *node);

private:
  struct FunctionInfo;
  class Search;
  FunctionInfo &getInfo(mlir::FunctionOpInterface function);

  const ModRefAnalysis &modRef;
  const AliasQueries &queries;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<FunctionInfo>> functions;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_WRITELIVENESS_H
