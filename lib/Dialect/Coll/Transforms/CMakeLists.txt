memopt_library(MemOptCollTransforms
  AssignOwnership.cpp
  Flatten.cpp
  HoistReads.cpp
  MoveParts.cpp
  PrepareCalls.cpp
  ShareProbes.cpp
  Simplify.cpp
  LINK MemOptCollAnalysis)
