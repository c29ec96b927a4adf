//===- RepeatedEdges.cpp - Give repeated edges blocks of their own --------===//
//
// A phi has one value for each predecessor, so export splits the edges that go
// from one block to the same merge. Upstream does so in the order of the
// blocks' addresses, which differs from run to run. Done here first, it finds
// none.
//
//===----------------------------------------------------------------------===//

#include "Translations.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

void memopt::detail::splitRepeatedEdges(ModuleOp module) {
  OpBuilder builder(module.getContext());
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (Block &block : function.getBody()) {
      if (block.getNumSuccessors() < 2)
        continue;
      SmallPtrSet<Block *, 4> seen;
      for (BlockOperand &edge : block.back().getBlockOperands()) {
        Block *target = edge.get();
        if (!target->getNumArguments() || seen.insert(target).second)
          continue;
        Location loc = block.back().getLoc();
        Block *between =
            builder.createBlock(&function.getBody(), function.end());
        for (BlockArgument argument : target->getArguments())
          between->addArgument(argument.getType(), argument.getLoc());
        LLVM::BrOp::create(builder, loc, between->getArguments(), target);
        edge.set(between);
      }
    }
}
