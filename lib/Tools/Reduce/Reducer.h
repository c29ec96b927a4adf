//===- Reducer.h - Search for the cuts that a test accepts ------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_REDUCE_REDUCER_H
#define MEMOPT_LIB_TOOLS_REDUCE_REDUCER_H

#include "Cuts.h"
#include "memopt/Support/ChildRunner.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/DenseSet.h"

namespace memopt::reduce {

struct ReducerOptions {
  /// It gets a file as its last word, and exits with 0 if that is interesting.
  detail::ChildRunner::Command test;
  /// The seconds after which a test is stopped, and has failed.
  unsigned timeout;
  /// A file that holds the smallest module so far, or `-` for the last only.
  std::string output;
};

class Reducer {
public:
  Reducer(ReducerOptions options, detail::ChildRunner &runner)
      : options(std::move(options)), runner(runner) {}

  /// Cuts `module` until the test accepts no cut, and writes the output. It is
  /// an error if the test does not accept `module` itself.
  llvm::Error run(mlir::OwningOpRef<mlir::ModuleOp> module);

private:
  /// A module, as the test sees it.
  struct Candidate {
    /// Each step lowers this, so the search ends.
    auto getSize() const { return std::pair(numOps, text.size()); }

    mlir::OwningOpRef<mlir::ModuleOp> module;
    size_t numOps = 0;
    std::string text;
  };

  Candidate makeCandidate(mlir::OwningOpRef<mlir::ModuleOp> module) const;
  llvm::Expected<detail::Ending> runTest(llvm::StringRef text);
  llvm::Error checkInput();
  llvm::Expected<bool> tryCut(const Cut &cut, Chunk chunk);
  llvm::Error tryAllChunks(const Cut &cut);

  ReducerOptions options;
  detail::ChildRunner &runner;
  mlir::OpPrintingFlags flags;
  Candidate best;
  /// The hashes of the texts that the test has seen.
  llvm::DenseSet<uint64_t> tested;
};

} // namespace memopt::reduce

#endif // MEMOPT_LIB_TOOLS_REDUCE_REDUCER_H
