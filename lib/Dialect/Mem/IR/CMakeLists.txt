memopt_library(MemOptMemDialect
  MemCanonicalize.cpp
  MemDialect.cpp
  MemOps.cpp
  MemSyntax.cpp
  MemVerifiers.cpp
  PhaseTimes.cpp
  TokenNames.cpp
  LINK MemOptUtils)
