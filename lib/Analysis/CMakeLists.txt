memopt_library(MemOptAnalysis
  Alias/Addresses.cpp
  Alias/AliasAnalysis.cpp
  Alias/AliasQueries.cpp
  Alias/LocationModRef.cpp
  Alias/Subscripts.cpp
  CallGraph/CallGraph.cpp
  ControlFlow/EndlessLoops.cpp
  ControlFlow/FlowGraph.cpp
  ControlFlow/Frequencies.cpp
  ControlFlow/Guards.cpp
  ControlFlow/InductionVariables.cpp
  ControlFlow/IntegerRanges.cpp
  ControlFlow/LoopInfo.cpp
  ControlFlow/Phis.cpp
  Cost/Cost.cpp
  Cost/RegisterPressure.cpp
  Library/Behavior.cpp
  Library/BufferBehavior.cpp
  Library/CallBehavior.cpp
  Library/LibraryModels.cpp
  Library/Symbols.cpp
  ModRef/AsyncAccesses.cpp
  ModRef/Fields.cpp
  ModRef/MemoryAnalysis.cpp
  ModRef/MergePartitions.cpp
  ModRef/ModRef.cpp
  ModRef/ModRefQueries.cpp
  ModRef/Partitions.cpp
  ModRef/ReachableFields.cpp
  PointsTo/Aggregates.cpp
  PointsTo/AllocatorWrappers.cpp
  PointsTo/EscapeRemarks.cpp
  PointsTo/ModuleConstraints.cpp
  PointsTo/NaiveSolver.cpp
  PointsTo/OpConstraints.cpp
  PointsTo/Origins.cpp
  PointsTo/PointsTo.cpp
  PointsTo/Solver.cpp
  PointsTo/SourceNames.cpp
  PointsTo/StoredPointers.cpp
  PointsTo/WidenCycles.cpp
  LINK MemOptMemDialect)

# Its table opens two enums whose names `Behavior` uses too.
set_source_files_properties(Library/LibraryModels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(Dependence)
