memopt_library(MemOptMemToLLVM
  MemToLLVM.cpp
  Patterns.cpp
  StaleTokens.cpp
  LINK MemOptAnalysis)
