memopt_library(MemOptSupport
  CrashRecovery.cpp
  DeepStack.cpp
  Offsets.cpp
  OutputFiles.cpp
  Poly.cpp
  StronglyConnected.cpp)
