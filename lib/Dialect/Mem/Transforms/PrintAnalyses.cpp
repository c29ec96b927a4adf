//===- PrintAnalyses.cpp - Show the results of the analyses ---------------===//

#include "memopt/Analysis/ModRef.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "mlir/IR/AsmState.h"

namespace memopt::mem {
#define GEN_PASS_DEF_PRINTPOINTSTOPASS
#define GEN_PASS_DEF_PRINTMODREFPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;

static void printPointsTo(raw_ostream &out, ModuleOp module,
                          const PointsToAnalysis &pointsTo) {
  out << "objects\n";
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects())) {
    if (object.kind == mem::ObjectKind::External)
      continue;
    out << "  ";
    pointsTo.print(out, id);
    if (object.kind != mem::ObjectKind::Function)
      pointsTo.print(out << " -> ", pointsTo.getContents(id));
    out << '\n';
  }

  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    out << "function @" << function.getName() << '\n';
    AsmState names(function,
                   OpPrintingFlags().useLocalScope().assumeVerified());
    auto printPointers = [&](ValueRange values) {
      for (Value value : values) {
        if (!isa<LLVM::LLVMPointerType>(value.getType()))
          continue;
        value.printAsOperand(out << "  ", names);
        if (Operation *op = value.getDefiningOp())
          out << " (" << op->getName() << ')';
        pointsTo.print(out << " -> ", pointsTo.getPointsTo(value));
        out << '\n';
      }
    };
    function.getBody().walk<WalkOrder::PreOrder>([&](Block *block) {
      printPointers(block->getArguments());
      for (Operation &op : *block)
        printPointers(op.getResults());
    });
  }
}

static void printModRef(raw_ostream &out, ModuleOp module,
                        const ModRefAnalysis &modRef) {
  auto printEffects = [&](Operation *op) {
    const Effects &effects = *modRef.getEffects(op);
    modRef.getPointsTo().print(out << ": reads ", *effects.reads);
    modRef.getPointsTo().print(out << " writes ", *effects.writes);
    out << (effects.mayExit ? " may-exit" : "")
        << (effects.observable ? " observable" : "")
        << (effects.returnsTwice ? " returns-twice" : "") << '\n';
  };
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    out << "function @" << function.getName();
    printEffects(function);
    function.walk([&](Operation *op) {
      if (!mem::isCall(op))
        return;
      Attribute callee = op->getAttr("callee");
      callee ? out << "  call " << callee : out << "  indirect call";
      printEffects(op);
    });
  }
}

namespace {

struct PrintPointsToPass : mem::impl::PrintPointsToPassBase<PrintPointsToPass> {
  using Base::Base;
  void runOnOperation() override {
    printPointsTo(llvm::outs(), getOperation(),
                  PointsToAnalysis(getOperation(), {wholeProgram, crossCheck}));
    llvm::outs().flush();
    markAllAnalysesPreserved();
  }
};

struct PrintModRefPass : mem::impl::PrintModRefPassBase<PrintModRefPass> {
  using Base::Base;
  void runOnOperation() override {
    PointsToAnalysis pointsTo(getOperation(), {wholeProgram});
    printModRef(llvm::outs(), getOperation(),
                ModRefAnalysis(getOperation(), pointsTo));
    llvm::outs().flush();
    markAllAnalysesPreserved();
  }
};

} // namespace
