memopt_tool(memopt-test-alias-analysis Inputs/AliasAnalysis.cpp LINK MemOptAnalysis)
