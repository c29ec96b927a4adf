//===- Module.cpp - The C interface to whole modules ----------------------===//

#include "memopt-c/Module.h"

#include "memopt/ExecutionEngine/ModuleBytes.h"
#include "memopt/Pipelines/PipelineText.h"
#include "memopt/Target/Graphs.h"
#include "memopt/Target/Input.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"

using namespace mlir;
using namespace memopt;

MlirModule memoptModuleRead(MlirContext context, MlirStringRef contents,
                            MlirStringRef name) {
  return wrap(
      readModule({unwrap(contents), unwrap(name)}, unwrap(context)).release());
}

MlirModule memoptModuleReadFromClang(MlirContext context, MlirStringRef bitcode,
                                     MlirStringRef name) {
  return wrap(memopt::detail::readFrontEndIR(unwrap(bitcode), unwrap(name),
                                             unwrap(context))
                  .release());
}

MlirModule memoptModuleReadOwnBytecode(MlirContext context,
                                       MlirStringRef bytecode) {
  return wrap(memopt::detail::readOwnBytecode(unwrap(bytecode), unwrap(context))
                  .release());
}

MlirLogicalResult memoptModuleWrite(MlirModule module, MemOptFormat format,
                                    bool optimize, MlirStringCallback callback,
                                    void *userData) {
  using memopt::detail::LLVMFormat;
  mlir::detail::CallbackOstream stream(callback, userData);
  if (format == MemOptFormatBytecode)
    return wrap(memopt::detail::writeBytecode(unwrap(module), stream));
  if (format == MemOptFormatPortableText) {
    memopt::detail::printPortable(unwrap(module), stream);
    return mlirLogicalResultSuccess();
  }
  LLVMFormat exported = format == MemOptFormatLLVMText ? LLVMFormat::Text
                        : format == MemOptFormatLLVMBitcode
                            ? LLVMFormat::Bitcode
                            : LLVMFormat::Object;
  return wrap(
      memopt::detail::writeLLVM(unwrap(module), stream, exported, optimize));
}

MlirLogicalResult memoptModuleRunPipeline(MlirModule module,
                                          MlirStringRef pipeline,
                                          MemOptRemarkCallback callback,
                                          void *userData) {
  std::vector<memopt::detail::Remark> remarks;
  LogicalResult result =
      memopt::detail::runPipeline(unwrap(module), unwrap(pipeline), remarks);
  if (!callback)
    return wrap(result);
  auto refer = [](StringRef text) { return wrap(text); };
  for (const memopt::detail::Remark &each : remarks) {
    MemOptRemark remark = {refer(each.kind),    refer(each.category),
                           refer(each.name),    refer(each.function),
                           refer(each.message), wrap(each.loc)};
    callback(&remark, userData);
  }
  return wrap(result);
}

MlirLogicalResult memoptModuleDraw(MlirModule module,
                                   const MemOptGraphOptions *options,
                                   MlirStringCallback callback,
                                   void *userData) {
  GraphOptions own;
  own.format = options->format == MemOptGraphDot    ? GraphFormat::Dot
               : options->format == MemOptGraphHtml ? GraphFormat::Html
                                                    : GraphFormat::HtmlFragment;
  own.function = unwrap(options->function);
  if (options->loop >= 0)
    own.loop = options->loop;
  if (options->partition >= 0)
    own.partition = options->partition;
  own.wholeProgram = options->wholeProgram;
  own.maxNodes = options->maxNodes;
  mlir::detail::CallbackOstream stream(callback, userData);
  return wrap(options->isPointsTo
                  ? writePointsToGraph(unwrap(module), stream, own)
                  : writeFunctionGraph(unwrap(module), stream, own));
}
