memopt_library(MemOptMemUtils
  Accesses.cpp
  Clobber.cpp
  ConstantLoads.cpp
  FunctionCopies.cpp
  LoopHints.cpp
  OpNames.cpp
  StaleTokens.cpp
  TokenOrder.cpp
  LINK MemOptTransforms)
