//===- Registration.cpp - Make mem-opt known to MLIR ----------------------===//

#include "memopt/Pipelines/Registration.h"

#include "Halves.h"
#include "memopt/Instrument/Instrument.h"
#include "memopt/Target/Graphs.h"

#include <mutex>

void memopt::registerAll(mlir::DialectRegistry &registry) {
  detail::registerMemDialects(registry);
  detail::registerCollDialects(registry);

  static std::once_flag once;
  std::call_once(once, [] {
    detail::registerMemPassesAndPipelines();
    detail::registerCollPassesAndPipelines();
    registerGraphPasses();
    registerMemInstrumentPasses();
  });
}
