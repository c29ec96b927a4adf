//===- RemarkOptions.cpp - What mem-opt's remark flags do -----------------===//
//
// Left to itself, MlirOptMain makes a remark engine even if no remark is asked
// for, which passes take as a reason to explain themselves. Its files give no
// line for a location that came from debug info, keep only the last part of a
// split input, and fail without a message.
//
//===----------------------------------------------------------------------===//

#include "RemarkOptions.h"

#include "memopt/Support/OutputFiles.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Remarks.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>

using namespace mlir;
using memopt::detail::RemarkOutput;

namespace {

class Streamer : public remark::detail::MLIRRemarkStreamerBase {
public:
  explicit Streamer(llvm::remarks::RemarkSerializer &serializer)
      : serializer(serializer) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    llvm::remarks::Remark record = remark.generateRemark();
    record.Loc.reset();
    auto place = remark.getLocation()->findInstanceOf<FileLineColLoc>();
    if (place && place.getLine())
      record.Loc = {place.getFilename().getValue(), place.getLine(),
                    place.getColumn()};
    std::lock_guard lock(mutex);
    serializer.emit(record);
  }

private:
  llvm::remarks::RemarkSerializer &serializer;
  std::mutex mutex;
};

/// The format has no setter.
struct WithTextRemarks : MlirOptMainConfig {
  explicit WithTextRemarks(const MlirOptMainConfig &flags)
      : MlirOptMainConfig(flags) {
    remarkFormatFlag = RemarkFormat::REMARK_FORMAT_STDOUT;
  }
};

} // namespace

static remark::RemarkCategories getFilters(const MlirOptMainConfig &flags) {
  return {flags.getRemarksAllFilter(), flags.getRemarksPassedFilter(),
          flags.getRemarksMissedFilter(), flags.getRemarksAnalyseFilter(),
          flags.getRemarksFailedFilter()};
}

static bool isBitstream(const MlirOptMainConfig &flags) {
  return flags.getRemarkFormat() == RemarkFormat::REMARK_FORMAT_BITSTREAM;
}

RemarkOutput::RemarkOutput(const MlirOptMainConfig &flags) : flags(flags) {
  using llvm::remarks::Format;
  if (flags.getRemarkFormat() != RemarkFormat::REMARK_FORMAT_STDOUT ||
      !flags.getRemarksOutputFile().empty())
    serializer = llvm::cantFail(llvm::remarks::createRemarkSerializer(
        isBitstream(flags) ? Format::Bitstream : Format::YAML, stream));
}

llvm::Error RemarkOutput::checkFilters() const {
  auto [all, passed, missed, analysis, failed] = getFilters(flags);
  for (const std::string &filter : {*all, *passed, *missed, *analysis, *failed})
    if (std::string why; !filter.empty() && !llvm::Regex(filter).isValid(why))
      return llvm::createStringError(Twine("invalid remark filter '") + filter +
                                     "': " + why);
  return llvm::Error::success();
}

MlirOptMainConfig RemarkOutput::getOtherFlags() const {
  return WithTextRemarks(flags);
}

void RemarkOutput::attach(MLIRContext &context) {
  if (!flags.shouldEmitRemarks()) {
    context.setRemarkEngine(nullptr);
    return;
  }
  if (!serializer)
    return;
  std::unique_ptr<remark::detail::RemarkEmittingPolicyBase> policy;
  if (flags.getRemarkPolicy() == RemarkPolicy::REMARK_POLICY_FINAL)
    policy = std::make_unique<remark::RemarkEmittingPolicyFinal>();
  else
    policy = std::make_unique<remark::RemarkEmittingPolicyAll>();
  [[maybe_unused]] LogicalResult status = remark::enableOptimizationRemarks(
      context, std::make_unique<Streamer>(*serializer), std::move(policy),
      getFilters(flags));
  assert(succeeded(status) && "the streamer needs no set-up");
}

llvm::Error RemarkOutput::finish(bool mayReplace) {
  if (!serializer)
    return llvm::Error::success();
  serializer->finalize();
  std::string path = flags.getRemarksOutputFile();
  if (path.empty())
    path = isBitstream(flags) ? "mlir-remarks.bitstream" : "mlir-remarks.yaml";
  if (!mayReplace && llvm::sys::fs::is_regular_file(path))
    return llvm::Error::success();
  return writeOutput(path, contents);
}
