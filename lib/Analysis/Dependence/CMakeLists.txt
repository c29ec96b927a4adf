memopt_library(MemOptDependence
  AtomSystem.cpp
  ConstraintSystem.cpp
  Dependences.cpp
  Evaluator.cpp
  Footprints.cpp
  Inequalities.cpp
  Invariants.cpp
  LoopReport.cpp
  Loops.cpp
  MemoryAccesses.cpp
  ParallelLoops.cpp
  Ranges.cpp
  Reductions.cpp
  WriteLiveness.cpp
  LINK MemOptAnalysis)
