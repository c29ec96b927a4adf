//===- FuzzMain.cpp - The body of mem-fuzz --------------------------------===//

#include "memopt/Tools/Fuzz/FuzzMain.h"

#include "Oracle.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Target/LLVMIR.h"
#include "memopt/Tools/Fuzz/Sequence.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

#include <csignal>
#include <map>

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;
using memopt::detail::writeOutput;

constexpr int kFoundFailure = 2;

namespace {

struct Flags {
  cl::OptionCategory category{"mem-fuzz options"};
  cl::cat ours{category};

  cl::list<std::string> files{cl::Positional, cl::OneOrMore, ours,
                              cl::desc("FILE... [-- CLANG FLAG...]")};
  cl::list<std::string> outside{
      "outside", cl::value_desc("file"), ours,
      cl::desc("A source, object or library that is linked in unchanged")};
  cl::list<std::string> arguments{"arg", cl::value_desc("word"), ours,
                                  cl::desc("An argument for the program")};
  cl::opt<uint64_t> firstSeed{"first-seed", cl::init(1), ours,
                              cl::desc("The seed of the first variant (1)")};
  cl::opt<unsigned> count{"count", cl::init(100), ours,
                          cl::desc("The number of variants (100)")};
  cl::opt<unsigned> maxSteps{"max-steps", cl::init(40), ours,
                             cl::desc("The most steps in one variant (40)")};
  cl::list<std::string> kinds{
      "kinds", cl::CommaSeparated, cl::value_desc("kind,..."), ours,
      cl::desc("Choose only these kinds of transformation")};
  cl::opt<std::string> replay{
      "replay", cl::value_desc("file"), ours,
      cl::desc("Make one variant, from a saved sequence")};
  cl::list<std::string> checks{
      "checks", cl::CommaSeparated, cl::value_desc("check,..."), ours,
      cl::desc("Run just these checks, on every variant")};
  cl::opt<std::string> pipeline{
      "pipeline", cl::value_desc("passes"), ours,
      cl::desc("Check these MLIR passes, which must leave the LLVM dialect")};
  cl::opt<std::string> interesting{
      "interesting", cl::value_desc("command"), ours,
      cl::desc("Check nothing, but count a variant as failing if this "
               "command exits with 0 on its file")};
  cl::opt<unsigned> timeout{"timeout", cl::init(10), cl::value_desc("seconds"),
                            ours, cl::desc("The limit for one run (10)")};
  cl::opt<bool> shrink{"shrink", cl::init(true), ours,
                       cl::desc("Shrink each failing sequence (true)")};
  cl::opt<std::string> failures{
      "failures", cl::init("mem-fuzz-failures"), cl::value_desc("folder"), ours,
      cl::desc("Where failures are saved (mem-fuzz-failures)")};
  cl::opt<std::string> emitVariant{
      "emit-variant", cl::value_desc("file"), ours,
      cl::desc("Write the first variant as text, and run nothing")};
  cl::opt<std::string> emitSequence{
      "emit-sequence", cl::value_desc("file"), ours,
      cl::desc("Write the first variant's sequence, and run nothing")};
};

class Campaign {
public:
  Campaign(const Flags &flags, Toolchain &toolchain, mlir::MLIRContext &context)
      : flags(flags), toolchain(toolchain), context(context) {}

  /// Returns the exit status.
  Expected<int> run();

private:
  Error readFlags();
  Error prepareChecks();
  Sequence makeVariant(Variant &variant, uint64_t seed) const;
  Error emit() const;
  SmallVector<const Check *> getChecks(uint64_t seed) const;
  Expected<Finding> judge(const Variant &variant, const Check &check);
  void announce(uint64_t seed, const Check &check,
                const Finding &finding) const;
  Error tryVariant(uint64_t seed);
  Error report(uint64_t seed, Sequence sequence, const Check &check,
               Finding finding);
  Error save(StringRef folder, const Sequence &sequence, const Check &check,
             const Finding &finding);
  void printSummary(unsigned numVariants) const;

  StringRef getTextName() const {
    return original.isColl ? "variant.mlir" : "variant.ll";
  }

  const Flags &flags;
  Toolchain &toolchain;
  mlir::MLIRContext &context;
  Program original;
  std::optional<Sequence> saved;
  SmallVector<const Kind *> kinds;
  std::optional<Oracle> oracle;
  /// Those that the command line asks for.
  std::vector<Check> chosen;

  uint64_t numSteps = 0, numFailures = 0;
  std::map<std::string, uint64_t> runs, undecided;
};

} // namespace

Error Campaign::readFlags() {
  for (const std::string &name : flags.kinds)
    if (!kinds.emplace_back(findKind(name)))
      return createStringError("there is no kind of transformation '" + name +
                               "'");
  if (flags.timeout == 0)
    return createStringError("--timeout must be at least 1");
  if (!flags.interesting.empty() &&
      !(flags.checks.empty() && flags.pipeline.empty()))
    return createStringError("--interesting excludes --checks and --pipeline");
  std::string message;
  raw_string_ostream stream(message);
  mlir::OpPassManager passes(mlir::ModuleOp::getOperationName());
  if (!flags.pipeline.empty() &&
      failed(mlir::parsePassPipeline(flags.pipeline, passes, stream)))
    return createStringError("invalid --pipeline: " +
                             StringRef(message).rtrim());
  if (flags.replay.empty())
    return Error::success();

  auto file = MemoryBuffer::getFileOrSTDIN(flags.replay);
  Expected<Sequence> sequence = file ? readSequence((*file)->getBuffer())
                                     : errorCodeToError(file.getError());
  if (!sequence)
    return createStringError("cannot read '" + Twine(flags.replay) +
                             "': " + toString(sequence.takeError()));
  saved = std::move(*sequence);
  return Error::success();
}

Error Campaign::prepareChecks() {
  if (!flags.interesting.empty()) {
    chosen.push_back({"command"});
    return Error::success();
  }
  for (const std::string &path : flags.outside)
    if (Error error = toolchain.addOutside(path))
      return error;
  Expected<Oracle> created =
      Oracle::create(toolchain, original, flags.files.front(), context);
  if (!created)
    return created.takeError();
  oracle.emplace(std::move(*created));

  std::vector<Check> all = oracle->getChecks();
  all.push_back(oracle->getPlain());
  auto names = map_to_vector(all, [](const Check &each) { return each.name; });
  for (const std::string &name : flags.checks) {
    size_t index = find(names, name) - names.begin();
    if (index == names.size())
      return createStringError("there is no check '" + name + "' for '" +
                               flags.files.front() + "', only " +
                               join(names, ", "));
    chosen.push_back(all[index]);
  }
  if (!flags.pipeline.empty())
    chosen.push_back({"pipeline", flags.pipeline});
  return Error::success();
}

Sequence Campaign::makeVariant(Variant &variant, uint64_t seed) const {
  if (!saved)
    return applyRandomSteps(variant, seed, flags.maxSteps, kinds);
  return applySteps(variant, *saved, [](const Step &step, Refusal refusal) {
    WithColor::warning(errs(), "mem-fuzz")
        << "step " << step.id << " (" << step.kind->name
        << ") is skipped: " << refusal << '\n';
  });
}

/// Replaces all of the files, or none.
static Error writeOutputs(ArrayRef<std::pair<std::string, std::string>> files) {
  memopt::detail::holdOutputs();
  for (const auto &[path, contents] : files)
    if (Error error =
            path.empty() ? Error::success() : writeOutput(path, contents)) {
      memopt::detail::discardOutputs();
      return error;
    }
  return memopt::detail::commitOutputs();
}

Error Campaign::emit() const {
  Variant variant(original, context);
  Sequence sequence = makeVariant(variant, flags.firstSeed);
  if (std::string faults = variant.verify(); !faults.empty())
    return createStringError("the variant is invalid: " + faults);
  return writeOutputs({{flags.emitSequence, writeSequence(sequence)},
                       {flags.emitVariant, variant.getText()}});
}

SmallVector<const Check *> Campaign::getChecks(uint64_t seed) const {
  if (!chosen.empty())
    return to_vector(make_pointer_range(chosen));
  ArrayRef<Check> all = oracle->getChecks();
  if (saved)
    return to_vector(make_pointer_range(all));
  size_t numBasic = oracle->getNumBasic();
  SmallVector<const Check *> checks =
      to_vector(make_pointer_range(all.take_front(numBasic)));
  checks.push_back(&all[numBasic + seed % (all.size() - numBasic)]);
  return checks;
}

Expected<Finding> Campaign::judge(const Variant &variant, const Check &check) {
  if (std::string faults = variant.verify(); !faults.empty())
    return Finding{Finding::BadVariant, "it is invalid\n" + faults};
  if (oracle)
    return oracle->judge(variant.getProgram(), check);
  Expected<Ending> ending =
      toolchain.runOnFile(flags.interesting, getTextName(), variant.getText());
  if (!ending)
    return ending.takeError();
  // These are the shell's statuses for a command that it cannot run.
  if (ending->code == 126 || ending->code == 127)
    return createStringError("cannot run '" + Twine(flags.interesting) +
                             "': " + StringRef(ending->errors).rtrim());
  if (!ending->isSuccess())
    return Finding();
  return Finding{Finding::Interesting, "the command " + ending->describe()};
}

void Campaign::announce(uint64_t seed, const Check &check,
                        const Finding &finding) const {
  outs() << (saved ? "replay" : "seed " + std::to_string(seed)) << ": "
         << finding.getLabel() << " in " << check.name << ": "
         << StringRef(finding.details).split('\n').first << '\n';
}

Error Campaign::tryVariant(uint64_t seed) {
  Variant variant(original, context);
  Sequence sequence = makeVariant(variant, seed);
  numSteps += sequence.size();
  for (const Check *check : getChecks(seed)) {
    Expected<Finding> finding = judge(variant, *check);
    if (!finding)
      return finding.takeError();
    ++runs[check->name];
    if (finding->isFailure())
      return report(seed, std::move(sequence), *check, std::move(*finding));
    if (finding->kind != Finding::Agrees) {
      ++undecided[finding->getLabel().str()];
      announce(seed, *check, *finding);
    }
    if (finding->kind == Finding::TooSlow)
      break;
  }
  return Error::success();
}

Error Campaign::report(uint64_t seed, Sequence sequence, const Check &check,
                       Finding finding) {
  ++numFailures;
  std::string name =
      saved ? formatv("replay-{0:x-8}",
                      uint32_t(xxh3_64bits(writeSequence(sequence))))
                  .str()
            : std::to_string(seed);
  announce(seed, check, finding);

  // Shrinking may be interrupted, so the long sequence is saved first.
  SmallString<128> folder(flags.failures.getValue());
  sys::path::append(folder, sys::path::stem(flags.files.front()) + "-" + name);
  if (Error error = save(folder, sequence, check, finding))
    return error;
  size_t before = sequence.size();
  if (flags.shrink) {
    Error error = Error::success();
    sequence = shrink(std::move(sequence), [&](const Sequence &shorter) {
      if (error)
        return false;
      Variant variant(original, context);
      applySteps(variant, shorter);
      Expected<Finding> other = judge(variant, check);
      if (!other)
        error = other.takeError();
      else if (other->kind == finding.kind)
        finding = *other;
      return other && other->kind == finding.kind;
    });
    if (!error)
      error = save(folder, sequence, check, finding);
    if (error)
      return error;
  }
  outs() << "  " << sequence.size() << " of " << before
         << " steps are saved in " << folder << '\n';
  return Error::success();
}

/// The commands that do to a saved variant what `check` does.
static std::string getCommands(const Check &check, std::string input) {
  std::string text;
  if (!check.pipeline.empty()) {
    text = formatv("mem-opt {0} --pass-pipeline='builtin.module({1})' "
                   "--emit-llvm -o optimized.bc\n",
                   input, check.pipeline);
    input = "optimized.bc";
  }
  StringRef compiler = check.llvmPasses == Check::O2WithOurs ? "mem-c++ -O2"
                       : check.llvmPasses == Check::O2After
                           ? "clang++ -O2"
                           : "clang++ -O0 -mllvm -fast-isel=0";
  return formatv("{0}{1} {2} outside.ll -o program\n", text, compiler, input);
}

Error Campaign::save(StringRef folder, const Sequence &sequence,
                     const Check &check, const Finding &finding) {
  if (std::error_code code = sys::fs::create_directories(folder))
    return createStringError("cannot make '" + folder + "': " + code.message());
  Variant variant(original, context);
  applySteps(variant, sequence);
  std::string suffix = original.isColl ? ".mlirbc" : ".bc";
  std::string text = formatv("{0} in {1}: {2}\n", finding.getLabel(),
                             check.name, StringRef(finding.details).rtrim());
  if (oracle)
    text += "\nWith the program's outside files and flags added to the last "
            "command, this builds it:\n\n" +
            getCommands(check, "variant" + suffix);
  auto getPath = [&](const Twine &name) { return (folder + "/" + name).str(); };
  bool isValid = variant.verify().empty();
  return writeOutputs({
      {getPath("report.txt"), text},
      {getPath("sequence.json"), writeSequence(sequence)},
      {getPath("original" + suffix), original.bytes},
      {getPath("variant" + suffix), isValid ? variant.getProgram().bytes : ""},
      {getPath(getTextName()), variant.getText()},
      {getPath("outside.ll"), getOutsideCode().str()},
  });
}

void Campaign::printSummary(unsigned numVariants) const {
  auto printCounts = [](StringRef title, const auto &counts) {
    ListSeparator comma;
    outs() << (counts.empty() ? "" : title);
    for (const auto &[name, count] : counts)
      outs() << comma << name << ' ' << count;
    outs() << (counts.empty() ? "" : "\n");
  };
  outs() << "variants: " << numVariants << ", steps: " << numSteps
         << ", failures: " << numFailures << '\n';
  printCounts("checks: ", runs);
  printCounts("undecided: ", undecided);
}

Expected<int> Campaign::run() {
  if (Error error = readFlags())
    return error;
  Expected<Program> loaded = toolchain.load(flags.files);
  if (!loaded)
    return loaded.takeError();
  original = std::move(*loaded);
  if (!kinds.empty() && getKindsFor(original.isColl, kinds).empty())
    return createStringError("none of --kinds is for '" +
                             Twine(flags.files.front()) + "', which is " +
                             (original.isColl ? "on coll" : "LLVM IR"));
  if (!flags.emitVariant.empty() || !flags.emitSequence.empty()) {
    if (Error error = emit())
      return error;
    return EXIT_SUCCESS;
  }

  if (Error error = prepareChecks())
    return error;
  unsigned numVariants = saved ? 1 : flags.count;
  for (unsigned i = 0; i < numVariants; ++i)
    if (Error error = tryVariant(flags.firstSeed + i))
      return error;
  printSummary(numVariants);
  return numFailures ? kFoundFailure : EXIT_SUCCESS;
}

static Expected<int> runCampaign(const Flags &flags, Toolchain::Options options,
                                 mlir::DialectRegistry &registry) {
  registerLLVMIRTranslations(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler print(sources, &context, errs());
  mlir::ScopedDiagnosticHandler onlyErrors(
      &context, [](mlir::Diagnostic &diag) {
        return success(diag.getSeverity() != mlir::DiagnosticSeverity::Error);
      });
  auto toolchain = Toolchain::create(std::move(options), context);
  if (!toolchain)
    return toolchain.takeError();
  Expected<int> status = Campaign(flags, **toolchain, context).run();
  outs().flush();
  std::error_code code = outs().error();
  outs().clear_error();
  if (status && code)
    return createStringError("cannot write the standard output: " +
                             code.message());
  return status;
}

int memopt::fuzzMain(int argc, char **argv, mlir::DialectRegistry &registry,
                     StringRef clang) {
  InitLLVM initLLVM(argc, argv);
  // Past `ulimit -f`, a write is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  Flags flags;
  ArrayRef<char *> words(argv, argc);
  size_t numOurs = find(words, StringRef("--")) - words.begin();
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(
      numOurs, argv,
      "mem-fuzz: changes a program without changing its meaning, and checks "
      "that it\nbehaves the same after mem-opt's pipelines\n");

  static int anchor;
  std::string self = sys::fs::getMainExecutable(argv[0], &anchor);
  words = words.drop_front(std::min(numOurs + 1, words.size()));
  Toolchain::Options options{
      .clang = sys::fs::can_execute(clang) ? clang.str() : "clang-22",
      .libraries = (sys::path::parent_path(self) + "/../lib").str(),
      .flags = {words.begin(), words.end()},
      .arguments = {flags.arguments.begin(), flags.arguments.end()},
      .timeout = std::min(flags.timeout.getValue(), 1u << 24)};
  int status = EXIT_FAILURE;
  memopt::detail::runOnDeepStack([&] {
    if (Error error = runCampaign(flags, options, registry).moveInto(status))
      WithColor::error(errs(), "mem-fuzz")
          << toString(std::move(error)) << '\n';
  });
  return status;
}
