//===- Registration.cpp - Make mem-opt known to MLIR ----------------------===//

#include "memopt/Pipelines/Registration.h"

#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Conversion/Structurize/Passes.h"
#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Coll/Transforms/LoopPasses.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Dialect/Mem/IR/TokenNames.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Instrumentation/Instrument.h"
#include "memopt/Interfaces/MemoryModel.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "memopt/Target/Graphs.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"

#include <mutex>

void memopt::registerAll(mlir::DialectRegistry &registry) {
  registry
      .insert<coll::CollDialect, mem::MemDialect, mlir::LLVM::LLVMDialect>();
  mlir::func::registerInlinerExtension(registry);
  registerUpstreamMemoryModels(registry);
  mem::registerTokenNames(registry);

  static std::once_flag once;
  std::call_once(once, [] {
    mem::registerMemPasses();
    mem::registerMemStructurePasses();
    registerToMemPasses();
    registerFromMemPasses();
    registerMemPipelinePasses();
    registerMemPipelines();

    coll::registerCollPasses();
    coll::registerCollLoopPasses();
    coll::registerCollToLLVMPasses();
    coll::registerLLVMToCollPasses();
    coll::registerCollPipelines();

    registerGraphPasses();
    registerMemInstrumentPasses();
  });
}
