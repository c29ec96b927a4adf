//===- Reducer.cpp - Search for the cuts that a test accepts --------------===//
//
// This is delta debugging, as in llvm-reduce. A cut is tried on a clone at all
// its places at once, then at each half of them, and so on down to one place.
// Each success is kept at once, so the later tests are on a smaller module. A
// fault that needs K of N places takes O(K log N) tests.
//
//===----------------------------------------------------------------------===//

#include "Reducer.h"

#include "memopt/Support/OutputFiles.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace memopt::reduce;
using llvm::Error;
using llvm::Expected;
using memopt::detail::Ending;
using memopt::detail::writeOutput;

Reducer::Candidate Reducer::makeCandidate(OwningOpRef<ModuleOp> module) const {
  Candidate candidate{std::move(module)};
  candidate.module->walk([&](Operation *) { ++candidate.numOps; });
  llvm::raw_string_ostream stream(candidate.text);
  candidate.module->print(stream, OpPrintingFlags(flags).assumeVerified());
  return candidate;
}

Expected<Ending> Reducer::runTest(StringRef text) {
  std::vector<std::string> command = options.test;
  command.push_back(runner.getPath("candidate.mlir"));
  if (Error error = writeOutput(command.back(), text))
    return error;
  return runner.runCommand(std::move(command), options.timeout);
}

/// Locations make the text longer, so they stay only if the test needs them.
Error Reducer::checkInput() {
  Expected<Ending> ending = runTest(best.text);
  if (ending && !ending->isSuccess() && ending->kind != Ending::TimedOut) {
    flags.enableDebugInfo();
    best = makeCandidate(std::move(best.module));
    ending = runTest(best.text);
  }
  if (!ending)
    return ending.takeError();
  if (ending->isSuccess())
    return Error::success();
  StringRef errors = StringRef(ending->errors).take_front(2000).rtrim();
  return llvm::createStringError(
      "the input is not interesting: the test must exit with 0, but " +
      ending->describe() + (errors.empty() ? "" : "\n") + errors);
}

Expected<bool> Reducer::tryCut(const Cut &cut, Chunk chunk) {
  OwningOpRef<ModuleOp> clone = best.module->clone();
  cut.apply(*clone, chunk);
  ScopedDiagnosticHandler ignore(clone->getContext(), [](Diagnostic &) {});
  if (failed(verify(*clone)))
    return false;
  Candidate candidate = makeCandidate(std::move(clone));
  // The set reserves the two highest keys.
  if (candidate.getSize() >= best.getSize() ||
      !tested.insert(llvm::xxh3_64bits(candidate.text) >> 1).second)
    return false;
  Expected<Ending> ending = runTest(candidate.text);
  if (!ending)
    return ending.takeError();
  if (!ending->isSuccess())
    return false;
  best = std::move(candidate);
  if (options.output != "-")
    if (Error error = writeOutput(options.output, best.text))
      return error;
  return true;
}

Error Reducer::tryAllChunks(const Cut &cut) {
  auto countPlaces = [&] {
    // A cut may drop unreachable blocks even where it picks nothing.
    OwningOpRef<ModuleOp> clone = best.module->clone();
    Chunk none;
    cut.apply(*clone, none);
    return none.getCount();
  };
  size_t count = countPlaces();
  for (size_t size = count; size; size = size > 1 ? (size + 1) / 2 : 0)
    for (size_t first = 0; first < count;) {
      Expected<bool> isKept = tryCut(cut, Chunk(first, size));
      if (!isKept)
        return isKept.takeError();
      // The places after those that are gone have moved up.
      if (*isKept)
        count = countPlaces();
      else
        first += size;
    }
  return Error::success();
}

Error Reducer::run(OwningOpRef<ModuleOp> module) {
  best = makeCandidate(std::move(module));
  if (Error error = checkInput())
    return error;
  size_t numOpsAtStart = best.numOps;
  for (decltype(best.getSize()) last;
       std::exchange(last, best.getSize()) != best.getSize();)
    for (const Cut &cut : getCuts()) {
      size_t numOps = best.numOps;
      if (Error error = tryAllChunks(cut))
        return error;
      if (best.numOps < numOps)
        llvm::errs() << "mem-reduce: " << best.numOps << " ops after cutting "
                     << cut.name << '\n';
    }
  llvm::errs() << "mem-reduce: from " << numOpsAtStart << " ops to "
               << best.numOps << ", in " << tested.size() << " tests\n";
  return writeOutput(options.output, best.text);
}
