//===- Remarks.cpp - Say what a pass did, or why not ----------------------===//

#include "memopt/Utils/Remarks.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace memopt;
using llvm::DebugCounter;

static DebugCounter::CounterInfo
    rewriteCounter("memopt-rewrite", "Controls which rewrites mem-opt makes");

/// LLVM has `--debug-only` only if it was built with assertions, and the
/// packages of a distribution are not.
[[maybe_unused]] static const bool hasDebugOption = [] {
  namespace cl = llvm::cl;
  if (cl::getRegisteredOptions().contains("debug-only"))
    return true;
  static cl::list<std::string> names(
      "debug-only", cl::CommaSeparated, cl::value_desc("name"),
      cl::desc("Trace these passes and analyses of mem-opt"));
  names.setCallback([](const std::string &) {
    auto all = llvm::map_to_vector(
        names, [](const std::string &name) { return name.c_str(); });
    llvm::setCurrentDebugTypes(all.data(), all.size());
    llvm::DebugFlag = true;
  });
  return true;
}();

bool memopt::wantsRemarks(MLIRContext *context) {
  return context->getRemarkEngine() || llvm::DebugFlag;
}

bool memopt::mustRunInOrder(MLIRContext *context) {
  return wantsRemarks(context) || DebugCounter::isCounterSet(rewriteCounter);
}

std::string memopt::getSourcePosition(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place || !place.getLine())
    return "";
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn());
}

/// The name of the function that `op` is, or is in. It is empty if none.
static StringRef getFunctionName(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    function = op->getParentOfType<FunctionOpInterface>();
  return function ? function.getName() : "";
}

/// Returns `mem.load in 'f' at x.c:3:5`.
static std::string describeSite(Reporter::Site site) {
  std::string text = site.op->getName().getStringRef().str();
  if (StringRef function = getFunctionName(site.op); !function.empty())
    text += (" in '" + function + "'").str();
  if (std::string position = getSourcePosition(site.loc); !position.empty())
    text += " at " + position;
  return text;
}

bool Reporter::mayRewrite(Operation *op) const {
  if (!DebugCounter::isCounterSet(rewriteCounter))
    return true;
  int64_t number = DebugCounter::getCounterState(rewriteCounter).Count;
  if (!DebugCounter::shouldExecute(rewriteCounter))
    return false;
  llvm::errs() << "memopt-rewrite " << number << ": " << category << " on "
               << describeSite(op) << '\n';
  return true;
}

static void report(decltype(remark::passed) start, StringRef category,
                   Reporter::Site site, StringRef name,
                   Reporter::Message message) {
  LDBG(category.data()) << describeSite(site) << ": " << message.str();
  if (!site.op->getContext()->getRemarkEngine())
    return;
  // The remark is false if its category is turned off.
  if (auto remark = start(
          site.loc, remark::RemarkOpts::name(name).category(category).function(
                        getFunctionName(site.op))))
    remark << StringRef(message.str());
}

void Reporter::passed(Site site, StringRef name, Message message) const {
  report(remark::passed, category, site, name, message);
}

void Reporter::missed(Site site, StringRef name, Message message) const {
  report(remark::missed, category, site, name, message);
}

void Reporter::analysis(Site site, StringRef name, Message message) const {
  report(remark::analysis, category, site, name, message);
}
