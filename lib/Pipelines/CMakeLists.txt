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
  UnswitchSlots.cpp
  LINK ${libraries})
# These name all dialects and passes. They stay apart, so that the plugin for clang links neither.
set_source_files_properties(PipelineText.cpp Registration.cpp PROPERTIES UNITY_GROUP registration)
