memopt_library(MemOptSupport
  ChildRunner.cpp
  CrashRecovery.cpp
  DeepStack.cpp
  Offsets.cpp
  OutputFiles.cpp
  Poly.cpp
  StronglyConnected.cpp)
