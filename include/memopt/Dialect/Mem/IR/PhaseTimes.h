//===- PhaseTimes.h - How long each phase took ------------------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_MEM_IR_PHASETIMES_H
#define MEMOPT_DIALECT_MEM_IR_PHASETIMES_H

#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace memopt::mem {

/// Seconds of wall time by phase, for `--mem-stats`. MLIR's own timers cannot
/// be read from a pass, and know nothing finer than one.
class PhaseTimes {
public:
  void add(llvm::StringRef phase, double seconds);
  std::map<std::string, double> get() const;

private:
  mutable std::mutex mutex;
  std::map<std::string, double> times;
};

/// Adds its own lifetime to a phase, if the mem dialect is loaded.
class PhaseTimer {
public:
  PhaseTimer(mlir::MLIRContext *context, llvm::StringRef phase)
      : context(context), phase(phase) {}
  PhaseTimer(const PhaseTimer &) = delete;
  ~PhaseTimer();

private:
  using Clock = std::chrono::steady_clock;

  mlir::MLIRContext *context;
  llvm::StringRef phase;
  Clock::time_point start = Clock::now();
};

} // namespace memopt::mem

#endif // MEMOPT_DIALECT_MEM_IR_PHASETIMES_H
