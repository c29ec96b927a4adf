// A libFuzzer target for the syntax of our ops, types and attributes. No text
// may crash a parser or a verifier, and what they accept must print as text
// that reads back the same.

#include "memopt/Pipelines/Registration.h"
#include "memopt/Target/Input.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

/// Returns what `parse` makes of `text`, printed, or nothing after an error.
using Parser = std::optional<std::string> (*)(const std::string &text,
                                              MLIRContext *context);

template <typename T>
static std::optional<std::string> print(T parsed) {
  if (!parsed)
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream(text) << parsed;
  return text;
}

static Parser chooseParser(StringRef text) {
  if (text.starts_with("!"))
    return [](const std::string &text, MLIRContext *context) {
      return print(parseType(text, context));
    };
  if (text.starts_with("#"))
    return [](const std::string &text, MLIRContext *context) {
      return print(parseAttribute(text, context));
    };
  return [](const std::string &text, MLIRContext *context) {
    return print(parseSourceString<ModuleOp>(text, context).get());
  };
}

/// A context never frees a type, so a new one is made now and then.
static MLIRContext *getContext() {
  static std::unique_ptr<MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % 2000 == 0) {
    DialectRegistry registry;
    memopt::registerAll(registry);
    context = std::make_unique<MLIRContext>(registry,
                                            MLIRContext::Threading::DISABLED);
    context->loadAllAvailableDialects();
    context->printOpOnDiagnostic(false);
    context->getDiagEngine().registerHandler(
        [](Diagnostic &diagnostic) { (void)diagnostic.str(); });
  }
  return context.get();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string text(data, size);
  MLIRContext *context = getContext();
  if (failed(memopt::detail::screenInput({text, "input"}, context)))
    return -1;
  Parser parse = chooseParser(text);
  std::optional<std::string> printed = parse(text, context);
  if (printed && chooseParser(*printed)(*printed, context) != printed)
    llvm::reportFatalInternalError("this does not read back:\n" +
                                   Twine(*printed));
  return 0;
}
