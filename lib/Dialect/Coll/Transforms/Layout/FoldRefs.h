//===- FoldRefs.h - Replace refs as keys with their positions ---*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FOLDREFS_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FOLDREFS_H

#include "memopt/Dialect/Coll/Transforms/LayoutEditor.h"
#include "memopt/Dialect/Coll/Transforms/LayoutRemarks.h"

namespace memopt::coll {

/// Keys each assoc whose keys are all refs out of one seq by their positions.
void foldRefKeys(LayoutEditor &editor, const PartReporter &report);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_FOLDREFS_H
