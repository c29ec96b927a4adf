memopt_library(MemOptMemStructure
  Branches.cpp
  CountedLoops.cpp
  Destructurize.cpp
  Edges.cpp
  Exits.cpp
  Narrowing.cpp
  NaturalLoops.cpp
  Passes.cpp
  Structurize.cpp
  Threading.cpp
  LINK MemOptMemToLLVM)
