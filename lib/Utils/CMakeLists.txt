memopt_library(MemOptUtils
  Constants.cpp
  CrashGuard.cpp
  GEPOffset.cpp
  ModulePass.cpp
  NestingLimits.cpp
  Remarks.cpp
  Tbaa.cpp
  TypeLayout.cpp
  LINK MemOptSupport)
