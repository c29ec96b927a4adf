memopt_library(MemOptToMem
  Patterns.cpp
  ToMem.cpp
  LINK MemOptMemUtils)
