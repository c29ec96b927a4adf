//===- LargeData.h - Keep large initializers cheap --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_LARGEDATA_H
#define MEMOPT_LIB_TARGET_LLVMIR_LARGEDATA_H

#include "memopt/Target/LLVMIR/Obstacles.h"

namespace memopt::detail {

/// Adds to `setAside` the variables that would take long to translate, compared
/// with the module's code. They get no reason, so the view declares only those
/// that it uses.
void setAsideLargeData(llvm::Module &module, SetAside &setAside);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_LARGEDATA_H
