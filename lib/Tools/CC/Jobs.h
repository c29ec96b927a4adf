//===- Jobs.h - What clang's driver would run -------------------*- C++ -*-===//
//
// A job is one of the commands that `clang -###` prints: a run of the compiler
// proper (`clang -cc1`), of an assembler or of a linker.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TOOLS_CC_JOBS_H
#define MEMOPT_LIB_TOOLS_CC_JOBS_H

#include "Processes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace memopt::detail {

/// Returns what clang prints for `command` with `-###`: its jobs and the
/// driver's diagnostics. This takes as long as compiling a small file.
std::string dryRun(Command command);

/// Whether `job` is a run of `clang -cc1`.
bool isCompile(const Command &job);

/// Whether `job` is a compile that runs LLVM's pipeline, at any level.
bool makesCode(const Command &job);

/// Whether it does so at `-O1` or above.
bool isOptimizingCompile(const Command &job);

/// Whether `job` is a compile of LLVM IR. Its last word is then the input.
bool readsIR(const Command &job);

/// Whether `job` compiles C++, or precompiles a header of it, at `-O1` or
/// above.
bool mayHaveContainers(const Command &job);

/// Whether `jobs` compile one file and link it into an executable, with no
/// other code than the system's libraries, and with no symbols exported.
bool isWholeProgram(llvm::ArrayRef<Command> jobs);

/// Whether `job` is a link with link-time optimization.
bool isLTOLink(const Command &job);

bool hasWordStarting(const Command &job, llvm::StringRef start);

/// Returns the path of the file that `job` makes, or the empty string.
llvm::StringRef getOutput(const Command &job);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_JOBS_H
