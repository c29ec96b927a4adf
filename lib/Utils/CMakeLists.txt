memopt_library(MemOptUtils
  Buffers.cpp
  Constants.cpp
  CrashGuard.cpp
  GEPOffset.cpp
  ModulePass.cpp
  NestingLimits.cpp
  Remarks.cpp
  Tbaa.cpp
  TypeLayout.cpp
  LINK MemOptInterfaces MemOptSupport)
