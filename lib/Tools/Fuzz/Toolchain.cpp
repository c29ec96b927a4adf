//===- Toolchain.cpp - Link and run programs ------------------------------===//
//
// Whatever may crash or hang runs in a child process. Our passes and LLVM's
// code generator need no `exec` for that, which saves loading the libraries.
//
//===----------------------------------------------------------------------===//

#include "Toolchain.h"

#include "memopt/Support/OutputFiles.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

Expected<std::unique_ptr<Toolchain>>
Toolchain::create(Options options, mlir::MLIRContext &context) {
  Expected<std::string> folder = makeFolder("mem-fuzz");
  if (!folder)
    return folder.takeError();
  return std::unique_ptr<Toolchain>(
      new Toolchain(std::move(options), context, std::move(*folder)));
}

Toolchain::Toolchain(Options options, mlir::MLIRContext &context,
                     std::string folder)
    : ChildRunner(std::move(folder)), options(std::move(options)),
      context(context) {}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Expected<Ending> Toolchain::run() {
  // glibc then fills new and freed blocks, so that reading one shows.
  Command command = {"env", "MALLOC_PERTURB_=165", getPath("program")};
  append_range(command, options.arguments);
  return runCommand(std::move(command), options.timeout);
}

Expected<Ending> Toolchain::runOnFile(StringRef line, StringRef name,
                                      StringRef text) {
  if (Error error = memopt::detail::writeOutput(getPath(name), text))
    return error;
  return runCommand({"sh", "-c", (line + " \"$1\"").str(), "sh", getPath(name)},
                    kBuildTimeFactor * options.timeout);
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

Expected<Ending> Toolchain::link() {
  unsigned timeout = kBuildTimeFactor * options.timeout;
  if (!linkCommand.empty())
    return runCommand(linkCommand, timeout);

  LLVMContext llvmContext;
  SMDiagnostic error;
  Program support =
      Program::of(*parseAssemblyString(getOutsideCode(), error, llvmContext));
  Expected<Ending> ending = runChild(
      [&] {
        return buildObject(support, {}, /*useFastISel=*/false, context,
                           getPath("support.o"));
      },
      timeout);

  // Asking clang for the linker's command once saves starting it each time.
  // C++'s library, which is slow to link, comes in only if it is needed.
  for (const char *mode : {"--driver-mode=gcc", "--driver-mode=g++"}) {
    Command command = {options.clang,
                       mode,
                       "-###",
                       "-fuse-ld=lld",
                       "-o",
                       getPath("program"),
                       getPath("program.o"),
                       getPath("support.o")};
    append_range(command, outside);
    append_range(command, options.flags);
    append_range(command, Command{"-lm", "-pthread", "-Wl,--threads=1"});
    if (!ending || ending->code == kCannotWrite)
      return ending;
    ending = runCommand(std::move(command), timeout);
    if (!ending || !ending->isSuccess())
      return ending;
    BumpPtrAllocator memory;
    StringSaver saver(memory);
    SmallVector<const char *> words;
    cl::TokenizeGNUCommandLine(
        StringRef(ending->errors).rtrim().rsplit('\n').second, saver, words);
    if (words.empty())
      return createStringError("'" + options.clang + "' names no linker");
    linkCommand.assign(words.begin(), words.end());
    ending = runCommand(linkCommand, timeout);
    if (ending && ending->isSuccess())
      break;
  }
  return ending;
}

Expected<Ending> Toolchain::build(const Program &program, const Check &check,
                                  bool useFastISel) {
  Expected<Ending> ending = runChild(
      [&] {
        return buildObject(program, check, useFastISel, context,
                           getPath("program.o"));
      },
      kBuildTimeFactor * options.timeout);
  if (ending && ending->isSuccess())
    ending = link();
  if (!ending || ending->isSuccess())
    return ending;
  StringRef errors = ending->errors;
  if (ending->code == kCannotWrite)
    return createStringError(errors.rtrim());
  // The linker may write through a mapping, where a full disk is a signal.
  auto space = sys::fs::disk_space(folder);
  for (int number : {ENOSPC, EDQUOT})
    if (errors.contains(strerror(number)) || (space && !space->available))
      return createStringError("cannot write '" + getPath("program") +
                               "': " + strerror(number));
  return ending;
}
