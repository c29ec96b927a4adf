memopt_library(MemOptMemTransforms
  Arguments.cpp
  AvailableValues.cpp
  ConstantLoads.cpp
  DeadAllocations.cpp
  DeadLoads.cpp
  DeadStores.cpp
  ForwardLoads.cpp
  Passes.cpp
  PrintAnalyses.cpp
  LINK MemOptAnalysis)
