get_property(libraries GLOBAL PROPERTY MEMOPT_LIBRARIES)
memopt_library(MemOptPipelines
  CollPipelines.cpp
  ContainerPasses.cpp
  LLVMPasses.cpp
  LLVMRemarks.cpp
  LiftPass.cpp
  MemPipelines.cpp
  MemStats.cpp
  PipelineText.cpp
  Registration.cpp
  RunInMLIR.cpp
  LINK ${libraries})
