//===- Functions.h - Rewrite the functions that hold containers -*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_REWRITE_FUNCTIONS_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_REWRITE_FUNCTIONS_H

#include "memopt/Conversion/LLVMToColl/Analysis/FieldLayouts.h"

namespace memopt::coll::lift {

/// Carries out `plan`.
void rewriteFunctions(const Plan &plan, const FieldLayouts &layouts,
                      bool withFolds);

} // namespace memopt::coll::lift

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_REWRITE_FUNCTIONS_H
