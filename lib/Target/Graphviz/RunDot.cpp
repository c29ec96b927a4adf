//===- RunDot.cpp - Have `dot` lay a graph out ----------------------------===//

#include "Graph.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;

namespace {

/// An empty file, which is removed with this object.
struct TemporaryFile {
  TemporaryFile()
      : error(llvm::sys::fs::createTemporaryFile("mem-view", "", path)) {
    remover.setFile(path, !error);
  }
  std::string read() const {
    auto buffer = llvm::MemoryBuffer::getFile(path);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

  SmallString<128> path;
  std::error_code error;
  llvm::FileRemover remover;
};

} // namespace

FailureOr<std::string> memopt::graphs::runGraphviz(StringRef dot,
                                                   Location loc) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program)
    return emitError(loc) << "HTML needs Graphviz, but 'dot' is not on the "
                             "PATH; install it, or use format=dot";

  TemporaryFile input, output, messages;
  std::error_code error = input.error    ? input.error
                          : output.error ? output.error
                                         : messages.error;
  // llvm::writeToOutput would take Ctrl-C away from a host such as Python.
  if (!error) {
    llvm::raw_fd_ostream stream(input.path, error);
    if (!error) {
      (stream << dot).flush();
      error = stream.error();
      stream.clear_error();
    }
  }
  if (error)
    return emitError(loc) << "cannot write a temporary file for Graphviz: "
                          << error.message();

  std::string failure;
  int status = llvm::sys::ExecuteAndWait(
      *program, {"dot", "-Tsvg"}, /*Env=*/std::nullopt,
      {input.path.str(), output.path.str(), messages.path.str()},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure);
  // It exits with 1 if it could not route an edge, but still draws the rest.
  std::string svg = output.read();
  size_t start = svg.find("<svg");
  if (status < 0 || start == std::string::npos ||
      !StringRef(svg).rtrim().ends_with("</svg>"))
    return emitError(loc) << "Graphviz failed to lay the graph out: "
                          << StringRef(messages.read() + failure).trim().str();
  return svg.substr(start);
}
