//===- Oracle.cpp - Whether a variant still behaves, and who is to blame --===//
//
// Nearly every variant agrees, so that case costs one fast build. Only a
// difference is looked into, by building the variant in simpler ways.
//
//===----------------------------------------------------------------------===//

#include "Oracle.h"

#include "memopt/Containers/ModuleSummary.h"
#include "memopt/Conversion/LLVMToColl/LLVMToColl.h"
#include "memopt/Interfaces/MemoryModel.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

StringRef Finding::getLabel() const {
  static constexpr StringLiteral labels[] = {
      "agrees",       "too slow",   "LLVM differs",  "bad variant",
      "pass failure", "miscompile", "analysis miss", "interesting"};
  return labels[kind];
}

static bool usesBuffers(mlir::ModuleOp module) {
  return module
      .walk([](mlir::Operation *op) {
        return any_of(op->getOperands(), isBuffer)
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// Lowers the ops on buffers that `coll-lower` does not.
static constexpr StringLiteral kLowerBuffers =
    "convert-linalg-to-loops,expand-realloc,convert-vector-to-scf,"
    "expand-strided-metadata,lower-affine,convert-vector-to-llvm,";

Oracle::Oracle(Toolchain &toolchain, const Program &original)
    : toolchain(toolchain), original(original),
      plain{"none", original.isColl ? "coll-lower{remarks=false}" : ""} {}

void Oracle::addChecks(const Variant &variant, bool isWhole) {
  std::string lower, optimize;
  if (variant.getColl()) {
    lower = plain.pipeline + ",";
    optimize = "coll-optimize," + lower;
    checks.push_back({"coll", "coll-optimize," + plain.pipeline});
    if (usesBuffers(variant.getColl()))
      checks.push_back({"memref", "mem-optimize," + plain.pipeline});
  } else if (coll::detail::usesContainers(*variant.getLLVM()) ||
             containers::hasSummary(*variant.getLLVM())) {
    checks.push_back({"coll", "convert-llvm-to-coll,coll-optimize,coll-lower{"
                              "checks=false cleanups=false remarks=false}"});
  }
  std::string options = isWhole ? "{whole-program=true}" : "";
  checks.push_back({"per-file", lower + "mem-optimize"});
  if (isWhole)
    checks.push_back({"whole-program", lower + "mem-optimize" + options});
  // The transformations for coll are aimed at its own passes.
  numBasic =
      variant.getColl() ? 1 + usesBuffers(variant.getColl()) : checks.size();

  checks.push_back(
      {"structurize", optimize + "convert-llvm-to-mem,mem-structurize,cse,"
                                 "canonicalize,mem-destructurize,"
                                 "convert-mem-to-llvm"});
  checks.push_back(
      {"then-O2", optimize + "mem-optimize" + options, Check::O2After});
  checks.push_back(
      {"mem-cc", StringRef(optimize).rtrim(',').str(), Check::O2WithOurs});
  if (variant.getColl())
    return;
  checks.push_back({"instrument", "mem-instrument"});
  if (isWhole)
    checks.push_back({"instrument-whole-program", "mem-instrument" + options});
}

Expected<Oracle> Oracle::create(Toolchain &toolchain, const Program &original,
                                StringRef name, mlir::MLIRContext &context) {
  auto refuse = [&](const Twine &cause) {
    return createStringError("cannot check '" + name + "': " + cause);
  };
  Variant variant(original, context);
  if (Module *module = variant.getLLVM();
      module && module->getTargetTriple().getArch() !=
                    Triple(sys::getDefaultTargetTriple()).getArch())
    return refuse("it is for another machine, " +
                  module->getTargetTriple().str());

  Oracle oracle(toolchain, original);
  if (variant.getColl() && usesBuffers(variant.getColl()))
    oracle.plain.pipeline.insert(0, kLowerBuffers);
  Expected<Outcome> first = oracle.observe(original, oracle.plain);
  if (!first)
    return first.takeError();
  oracle.expected = first->ending;
  if (!first->isBuilt)
    return refuse(oracle.explain(*first));
  if (first->ending.kind != Ending::Exited)
    return refuse("the program itself " + first->ending.describe());
  Expected<Ending> second = toolchain.run();
  if (!second)
    return second.takeError();
  if (!second->agreesWith(oracle.expected))
    return refuse("two runs of the program differ");

  oracle.addChecks(variant, toolchain.isWhole(original));
  if (orderAssocs(variant)) {
    Expected<Outcome> sorted =
        oracle.observe(variant.getProgram(), oracle.plain);
    if (!sorted)
      return sorted.takeError();
    if (sorted->isBuilt && sorted->ending.kind == Ending::Exited &&
        !oracle.isExpected(*sorted))
      return refuse("its output depends on the unspecified order of an assoc");
  }
  return oracle;
}

Expected<Oracle::Outcome>
Oracle::observe(const Program &program, const Check &check, bool useFastISel) {
  Expected<Ending> ending = toolchain.build(program, check, useFastISel);
  bool isBuilt = ending && ending->isSuccess();
  if (isBuilt)
    ending = toolchain.run();
  if (!ending)
    return ending.takeError();
  return Outcome{isBuilt, std::move(*ending)};
}

/// A miss in a child process need not change the output or the exit status.
static bool hasMiss(const Ending &ending) {
  return StringRef(ending.errors).contains("error: mem-instrument:");
}

bool Oracle::isExpected(const Outcome &outcome) const {
  return outcome.isBuilt && outcome.ending.agreesWith(expected) &&
         hasMiss(outcome.ending) == hasMiss(expected);
}

std::string Oracle::explain(const Outcome &outcome) const {
  const Ending &ending = outcome.ending;
  std::string text =
      (outcome.isBuilt ? "the program " : "the build ") + ending.describe();
  if (outcome.isBuilt && ending.output != expected.output) {
    StringRef wanted = expected.output, got = ending.output;
    unsigned line = 1;
    for (; !wanted.empty() && !got.empty() &&
           wanted.split('\n').first == got.split('\n').first;
         ++line) {
      wanted = wanted.split('\n').second;
      got = got.split('\n').second;
    }
    text += formatv(", and line {0} of its output is '{1}', not '{2}'", line,
                    got.split('\n').first.take_front(200),
                    wanted.split('\n').first.take_front(200));
  } else if (outcome.isBuilt && ending.agreesWith(expected)) {
    text += ", but one of its processes reports a miss";
  } else if (outcome.isBuilt) {
    text += ", but the original " + expected.describe();
  }
  if (StringRef errors = StringRef(ending.errors).rtrim(); !errors.empty())
    text += ("\n" + errors.take_front(8000)).str();
  return text;
}

Expected<Finding> Oracle::judge(const Program &variant, const Check &check) {
  // FastISel miscompiles some casts that forwarding between types can make, so
  // it is believed only if all is well.
  Expected<Outcome> outcome =
      observe(variant, check, /*useFastISel=*/check.llvmPasses == Check::None);
  if (outcome && !isExpected(*outcome) && check.llvmPasses == Check::None &&
      outcome->ending.kind != Ending::TimedOut)
    outcome = observe(variant, check);
  if (!outcome)
    return outcome.takeError();
  if (isExpected(*outcome))
    return Finding();

  Expected<Outcome> before = observe(variant, plain);
  if (!before)
    return before.takeError();
  unsigned slowdown =
      StringRef(check.pipeline).contains("mem-instrument") ? 500 : 4;
  if (before->isBuilt && outcome->isBuilt &&
      outcome->ending.kind == Ending::TimedOut &&
      slowdown * before->ending.seconds > outcome->ending.seconds)
    return Finding{Finding::TooSlow, explain(*outcome)};
  // The variant is valid, so the lowering must take it.
  if (!before->isBuilt && variant.isColl)
    return Finding{Finding::PassFailure, explain(*before)};
  if (!isExpected(*before) && before->ending.kind != Ending::TimedOut)
    return Finding{Finding::BadVariant, explain(*before)};

  // LLVM takes liberties that we do not, such as assuming that malloc leaves
  // errno alone. A step may hide one that our passes then bring out again, so
  // the original counts too.
  for (const Program *program : {&variant, &original}) {
    if (check.llvmPasses == Check::None ||
        (program == &original && !outcome->isBuilt))
      break;
    Expected<Outcome> alone =
        observe(*program, {"", plain.pipeline, Check::O2After});
    if (!alone)
      return alone.takeError();
    // Another behavior is no excuse for a failed build.
    if (outcome->isBuilt ? !isExpected(*alone) : !alone->isBuilt)
      return Finding{Finding::LLVMDiffers, explain(*alone)};
  }
  if (!outcome->isBuilt)
    return Finding{Finding::PassFailure, explain(*outcome)};
  return Finding{hasMiss(outcome->ending) ? Finding::AnalysisMiss
                                          : Finding::Miscompile,
                 explain(*outcome)};
}
