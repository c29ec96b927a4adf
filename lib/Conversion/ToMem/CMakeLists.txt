memopt_library(MemOptToMem
  ForeignOps.cpp
  Patterns.cpp
  ToMem.cpp
  LINK MemOptMemUtils)
