//===- Arguments.h - From mem-cc's command line to clang's ------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_CC_ARGUMENTS_H
#define MEMOPT_LIB_TOOLS_CC_ARGUMENTS_H

#include "Processes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace memopt::detail {

inline constexpr llvm::StringLiteral kRequireLift = "-fcoll-require-lift";

/// A command line of mem-cc, split into clang's part and our own flags.
struct Arguments {
  /// This may be run more than once, even if a response file was a pipe.
  Command command;
  /// The command is a job, such as `clang -cc1`, and does not run the driver.
  bool isJob = false;
  /// A word is spelled like a flag that asks for a compilation database.
  bool namesDatabase = false;
  /// A word is spelled like the flag of a back end of distributed ThinLTO.
  bool namesThinLTOIndex = false;
  /// A word is spelled like a flag that has the driver print its jobs.
  bool printsJobs = false;
  /// `-fcoll-require-lift` is in effect.
  bool mustLift = false;
  /// `-fcoll-any-order` is in effect.
  bool allowsAnyOrder = false;
  /// `-fmem-instrument` is in effect.
  bool instruments = false;
};

/// Splits `argv`, which starts with the name that this program was run by.
/// `clang` is the program of the resulting command.
Arguments parseArguments(llvm::ArrayRef<const char *> argv,
                         llvm::StringRef clang);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_CC_ARGUMENTS_H
