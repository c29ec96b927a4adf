memopt_tool(memopt-test-alias-analysis Inputs/AliasAnalysis.cpp LINK MemOptAnalysis)
memopt_tool(memopt-test-cost Inputs/Cost.cpp LINK MemOptAnalysis)
