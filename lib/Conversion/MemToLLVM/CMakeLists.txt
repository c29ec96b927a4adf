memopt_library(MemOptMemToLLVM
  Annotate.cpp
  ChooseLoops.cpp
  MemToLLVM.cpp
  NoAlias.cpp
  Patterns.cpp
  Scopes.cpp
  StaleTokens.cpp
  LINK MemOptAnalysis MemOptSupport)
