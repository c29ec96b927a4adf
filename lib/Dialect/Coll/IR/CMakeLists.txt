memopt_library(MemOptCollDialect
  Canonicalize.cpp
  CollDialect.cpp
  CollOps.cpp
  CollTypes.cpp
  LoopOps.cpp
  Path.cpp
  PathSyntax.cpp
  LINK MemOptUtils)
