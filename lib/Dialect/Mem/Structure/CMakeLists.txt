memopt_library(MemOptMemStructure
  Branches.cpp
  CountedLoops.cpp
  Destructurize.cpp
  Edges.cpp
  Exits.cpp
  MarkParallelLoops.cpp
  Narrowing.cpp
  NaturalLoops.cpp
  Passes.cpp
  PrintLoops.cpp
  Structurize.cpp
  Threading.cpp
  LINK MemOptLoopAnalysis MemOptMemToLLVM MemOptTarget MemOptSupport)
