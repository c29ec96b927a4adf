memopt_library(MemOptLoopAnalysis
  Counters.cpp
  Dependences.cpp
  Evaluator.cpp
  Facts.cpp
  Invariants.cpp
  Loops.cpp
  Nest.cpp
  ParallelLoops.cpp
  Poly.cpp
  Ranges.cpp
  Reductions.cpp
  System.cpp
  Touches.cpp
  LINK MemOptAnalysis)
