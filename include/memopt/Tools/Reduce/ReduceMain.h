//===- ReduceMain.h - The body of mem-reduce --------------------*- C++ -*-===//

#ifndef MEMOPT_TOOLS_REDUCE_REDUCEMAIN_H
#define MEMOPT_TOOLS_REDUCE_REDUCEMAIN_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt {

/// Does what docs/mem-reduce.md describes, and returns the exit status. It
/// forks, so the process must have one thread.
int reduceMain(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace memopt

#endif // MEMOPT_TOOLS_REDUCE_REDUCEMAIN_H
