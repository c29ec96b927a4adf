//===- CollPipelines.cpp - The pipelines of the coll dialect --------------===//

#include "Halves.h"

void memopt::detail::registerCollDialects(mlir::DialectRegistry &registry) {}

void memopt::detail::registerCollPassesAndPipelines() {}
