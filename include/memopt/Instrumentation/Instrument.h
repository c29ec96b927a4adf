//===- Instrument.h - The run-time check of the analyses --------*- C++ -*-===//

#ifndef MEMOPT_INSTRUMENTATION_INSTRUMENT_H
#define MEMOPT_INSTRUMENTATION_INSTRUMENT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Instrumentation/Instrument.h.inc"

} // namespace memopt

#endif // MEMOPT_INSTRUMENTATION_INSTRUMENT_H
