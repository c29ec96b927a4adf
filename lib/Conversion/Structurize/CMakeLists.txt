memopt_library(MemOptStructurize
  Branches.cpp
  CountedLoops.cpp
  Destructurize.cpp
  DetachTokens.cpp
  Edges.cpp
  Exits.cpp
  Narrowing.cpp
  NaturalLoops.cpp
  Passes.cpp
  Structurize.cpp
  LINK MemOptMemUtils)
