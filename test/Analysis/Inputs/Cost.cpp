// Prints the cost of each op that has a `name` attribute, and the register
// pressure in each loop.

#include "memopt/Analysis/Cost.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static void print(const memopt::RegisterPressure &pressure,
                  MLIRContext *context) {
  llvm::outs() << "loop: across " << pressure.across.integer << '+'
               << pressure.across.floating << ", peak " << pressure.peak.integer
               << '+' << pressure.peak.floating << ", of "
               << pressure.available.integer << ", room for";
  for (Type type :
       {Type(IntegerType::get(context, 64)), Type(Float64Type::get(context))})
    if (pressure.hasRoomFor(type))
      llvm::outs() << ' ' << type;
  llvm::outs() << '\n';
}

int main(int argc, char **argv) {
  MLIRContext context;
  context.allowUnregisteredDialects();
  context.loadDialect<memopt::mem::MemDialect, arith::ArithDialect,
                      scf::SCFDialect>();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!module)
    return 1;
  module->walk([&](Operation *op) {
    if (auto name = op->getAttrOfType<StringAttr>("name"))
      llvm::outs() << name.getValue() << ": " << memopt::estimateCost(op)
                   << '\n';
    if (isa<scf::ForOp>(op))
      print(memopt::estimatePressure(op), &context);
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!function || function.getBody().getBlocks().size() < 2)
      return;
    DominanceInfo dominance(function);
    CFGLoopInfo loops(dominance.getDomTree(&function.getBody()));
    for (CFGLoop *loop : loops.getLoopsInPreorder())
      print(memopt::estimatePressure(loop->getBlocks()), &context);
  });
}
