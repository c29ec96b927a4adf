memopt_library(MemOptCollAnalysis
  Calls.cpp
  LiveRange.cpp
  Ownership.cpp
  LINK MemOptCollDialect)
