memopt_library(MemOptLLVMToMem
  LLVMToMem.cpp
  Patterns.cpp
  TokenArguments.cpp
  LINK MemOptAnalysis MemOptSupport)
