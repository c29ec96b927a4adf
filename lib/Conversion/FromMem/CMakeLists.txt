memopt_library(MemOptFromMem
  FromMem.cpp
  Patterns.cpp
  LINK MemOptMemUtils)
