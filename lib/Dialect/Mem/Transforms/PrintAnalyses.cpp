//===- PrintAnalyses.cpp - Show the results of the analyses ---------------===//

#include "memopt/Analysis/ModRef.h"
#include "memopt/Analysis/ModRef/MemoryAnalysis.h"
#include "memopt/Dialect/Mem/Transforms/Passes.h"
#include "memopt/Utils/ModulePass.h"
#include "mlir/IR/AsmState.h"

namespace memopt::mem {
#define GEN_PASS_DEF_PRINTPOINTSTOPASS
#define GEN_PASS_DEF_PRINTMODREFPASS
#include "memopt/Dialect/Mem/Transforms/Passes.h.inc"
} // namespace memopt::mem

using namespace mlir;
using namespace memopt;

static void printPlaces(raw_ostream &out, Value pointer,
                        const PointsToAnalysis &pointsTo) {
  SmallVector<Place> places = pointsTo.getPlaces(pointer);
  llvm::sort(places, [](const Place &a, const Place &b) {
    return std::pair(a.object, a.offsets.getKey()) <
           std::pair(b.object, b.offsets.getKey());
  });
  llvm::ListSeparator comma;
  out << '{';
  for (auto [object, offsets] : places) {
    pointsTo.print(out << comma, object);
    if (!offsets.isZero() && object > kErrno)
      out << '+' << offsets;
  }
  out << '}';
}

static void printFields(raw_ostream &out, const FieldSet &set,
                        const ModRefAnalysis &modRef) {
  llvm::MapVector<ObjectId, SmallVector<int64_t>> offsets;
  for (FieldId id : set)
    offsets[modRef.getFields()[id].object].push_back(
        modRef.getFields()[id].offset);
  llvm::ListSeparator comma;
  out << '{';
  for (auto &[object, list] : offsets) {
    modRef.getPointsTo().print(out << comma, object);
    if (list.size() != modRef.getFieldsOf(object).size())
      for (int64_t offset : list)
        out << '+' << offset;
  }
  out << '}';
}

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

  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    out << "function @" << function.getName() << '\n';
    AsmState names(function,
                   OpPrintingFlags().useLocalScope().assumeVerified());
    auto printPointers = [&](ValueRange values) {
      for (Value value : values) {
        if (!isa<LLVM::LLVMPointerType, BaseMemRefType, FunctionType>(
                value.getType()))
          continue;
        value.printAsOperand(out << "  ", names);
        if (Operation *op = value.getDefiningOp())
          out << " (" << op->getName() << ')';
        printPlaces(out << " -> ", value, pointsTo);
        out << '\n';
      }
    };
    function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Block *block) {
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
    printFields(out << ": reads ", *effects.readFields, modRef);
    printFields(out << " writes ", *effects.writtenFields, modRef);
    out << (effects.mayExit ? " may-exit" : "")
        << (effects.observable ? " observable" : "")
        << (effects.returnsTwice ? " returns-twice" : "") << '\n';
  };
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    out << "function @" << function.getName();
    printEffects(function);
    function.walk([&](Operation *op) {
      if (!mem::isAnyCall(op) || !modRef.getEffects(op))
        return;
      Attribute callee = op->getAttr("callee");
      callee ? out << "  call " << callee : out << "  indirect call";
      printEffects(op);
    });
  }
}

namespace {

struct PrintPointsToPass
    : memopt::HostOrDevicePass<
          mem::impl::PrintPointsToPassBase<PrintPointsToPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    getVisit().printHeading(llvm::outs());
    auto options = getLinkOptions<PointsToOptions>();
    options.crossCheck = crossCheck;
    options.budget = budget;
    options.explain = true;
    printPointsTo(llvm::outs(), module,
                  getModuleAnalysis<MemoryAnalysis>().getPointsTo(options));
    llvm::outs().flush();
    preserveAnalyses();
  }
};

struct PrintModRefPass : memopt::HostOrDevicePass<
                             mem::impl::PrintModRefPassBase<PrintModRefPass>> {
  using Base::Base;
  void runOnModule(ModuleOp module) override {
    getVisit().printHeading(llvm::outs());
    printModRef(llvm::outs(), module,
                getModuleAnalysis<MemoryAnalysis>().getModRef(
                    getLinkOptions<PointsToOptions>()));
    llvm::outs().flush();
    preserveAnalyses();
  }
};

} // namespace
