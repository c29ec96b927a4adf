//===- Options.td - Pass options that steer the analyses ---*- tablegen -*-===//

#ifndef MEMOPT_ANALYSIS_OPTIONS_TD
#define MEMOPT_ANALYSIS_OPTIONS_TD

include "mlir/Pass/PassBase.td"

def WholeProgramOption : Option<"wholeProgram", "whole-program", "bool", "false",
    "Assume that outside code names nothing but main">;

def EntryPointsOption : ListOption<"entryPoints", "entry-points", "std::string",
    "Assume that outside code names no other symbols than these">;

#endif // MEMOPT_ANALYSIS_OPTIONS_TD
