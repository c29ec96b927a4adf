//===- Footprints.h - The bytes that a loop or a function touches -*- C++
//-*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_FOOTPRINTS_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_FOOTPRINTS_H

#include "Evaluator.h"

namespace memopt::loops {

/// What the evaluator's scope touches in all, or in one iteration.
Footprint findFootprint(Evaluator &evaluator, bool ofOneIteration);

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_FOOTPRINTS_H
