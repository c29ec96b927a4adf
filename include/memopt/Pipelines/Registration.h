//===- Registration.h - Make mem-opt known to MLIR --------------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_REGISTRATION_H
#define MEMOPT_PIPELINES_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt {

/// Adds our dialects, and those that they build on, to `registry`. The first
/// call also registers every pass and pipeline.
void registerAll(mlir::DialectRegistry &registry);

} // namespace memopt

#endif // MEMOPT_PIPELINES_REGISTRATION_H
