memopt_library(MemOptCollAnalysis
  Calls.cpp
  KnownFacts.cpp
  LayoutAnalysis.cpp
  LiveRange.cpp
  OpFrequencies.cpp
  Ownership.cpp
  LINK MemOptAnalysis MemOptCollDialect)
