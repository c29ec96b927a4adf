get_property(libraries GLOBAL PROPERTY MEMOPT_LIBRARIES)
memopt_library(MemOptPipelines
  CollPipelines.cpp
  LLVMPasses.cpp
  LLVMRemarks.cpp
  LiftPass.cpp
  MemPipelines.cpp
  MemStats.cpp
  PipelineText.cpp
  Registration.cpp
  LINK ${libraries})
