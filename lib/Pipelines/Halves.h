//===- Halves.h - What each dialect adds to the registration ----*- C++ -*-===//

#ifndef MEMOPT_LIB_PIPELINES_HALVES_H
#define MEMOPT_LIB_PIPELINES_HALVES_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt::detail {

void registerMemDialects(mlir::DialectRegistry &registry);
void registerMemPassesAndPipelines();

void registerCollDialects(mlir::DialectRegistry &registry);
void registerCollPassesAndPipelines();

} // namespace memopt::detail

#endif // MEMOPT_LIB_PIPELINES_HALVES_H
