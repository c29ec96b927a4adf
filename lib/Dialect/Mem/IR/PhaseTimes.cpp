//===- PhaseTimes.cpp - How long each phase took --------------------------===//

#include "memopt/Dialect/Mem/IR/Mem.h"

using namespace memopt::mem;

void PhaseTimes::add(llvm::StringRef phase, double seconds) {
  std::scoped_lock lock(mutex);
  times[phase.str()] += seconds;
}

std::map<std::string, double> PhaseTimes::get() const {
  std::scoped_lock lock(mutex);
  return times;
}

PhaseTimer::~PhaseTimer() {
  std::chrono::duration<double> elapsed = Clock::now() - start;
  if (auto *dialect = context->getLoadedDialect<MemDialect>())
    dialect->phaseTimes.add(phase, elapsed.count());
}
