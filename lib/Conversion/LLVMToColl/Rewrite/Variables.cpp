//===- Variables.cpp - Values that are assigned, until SSA ----------------===//

#include "Variables.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Transforms/SSABuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace memopt::coll::lift {

constexpr StringLiteral kMark = "coll.variable";

static UnrealizedConversionCastOp createPlaceholder(OpBuilder &builder,
                                                    Location loc,
                                                    TypeRange results,
                                                    ValueRange operands) {
  auto op = UnrealizedConversionCastOp::create(builder, loc, results, operands);
  op->setDiscardableAttr(kMark, builder.getUnitAttr());
  return op;
}

static bool isPlaceholder(Operation *op, unsigned operands) {
  return isa_and_present<UnrealizedConversionCastOp>(op) &&
         op->getNumOperands() == operands && op->hasAttr(kMark);
}

Value createVariable(Region &region, Type type, Location loc) {
  OpBuilder builder(type.getContext());
  builder.setInsertionPointToStart(&region.front());
  return createPlaceholder(builder, loc, type, {}).getResult(0);
}

Value readVariable(OpBuilder &builder, Location loc, Value variable) {
  return createPlaceholder(builder, loc, variable.getType(), variable)
      .getResult(0);
}

void writeVariable(OpBuilder &builder, Location loc, Value variable,
                   Value value) {
  createPlaceholder(builder, loc, {}, {variable, value});
}

Value getReadVariable(Operation *op) {
  return isPlaceholder(op, 1) ? op->getOperand(0) : Value();
}

Value getWrittenVariable(Operation *op) {
  return isPlaceholder(op, 2) ? op->getOperand(0) : Value();
}

static Value createZero(Value variable) {
  OpBuilder builder(variable.getDefiningOp());
  Type type = variable.getType();
  if (isa<CollDialect>(type.getDialect()))
    return NewOp::create(builder, variable.getLoc(), type, ValueRange());
  if (type.isIndex())
    return arith::ConstantIndexOp::create(builder, variable.getLoc(), 0);
  return LLVM::ZeroOp::create(builder, variable.getLoc(), type);
}

void promoteVariables(Region &region) {
  EditableFlowGraph graph(region);
  SSABuilder ssa(graph);
  llvm::MapVector<Value, SSABuilder::Variable> variables;
  for (Operation &op : llvm::reverse(region.front()))
    if (isPlaceholder(&op, 0))
      variables[op.getResult(0)] = {};
  SmallVector<Value> zeros;
  for (auto &[value, variable] : variables)
    variable = ssa.addVariable(value.getType(), value.getLoc(),
                               zeros.emplace_back(createZero(value)));

  SmallVector<std::pair<Value, SSABuilder::Id>> reads;
  for (FlowNode *node : graph.getNodes())
    for (Operation &op : node->getOps()) {
      auto *found = op.getNumOperands() ? variables.find(op.getOperand(0))
                                        : variables.end();
      if (found == variables.end())
        continue;
      if (getWrittenVariable(&op))
        ssa.assign(found->second, node, op.getOperand(1));
      else
        reads.emplace_back(op.getResult(0), ssa.read(found->second, node));
    }
  ssa.build();

  // A written value may itself be a read, which then comes earlier in the list.
  DenseMap<Value, Value> replacements;
  for (auto [read, id] : reads) {
    Value value = replacements.lookup_or(ssa.getValue(id), ssa.getValue(id));
    read.replaceAllUsesWith(replacements[read] = value);
  }
  for (auto [value, zero] : llvm::zip_equal(variables.keys(), zeros)) {
    for (Operation *op : llvm::make_early_inc_range(value.getUsers())) {
      // Only a read that cannot be reached still has uses.
      if (getReadVariable(op))
        op->getResult(0).replaceAllUsesWith(zero);
      op->erase();
    }
    value.getDefiningOp()->erase();
  }
  for (Value zero : zeros)
    if (zero.use_empty())
      zero.getDefiningOp()->erase();
}

void joinBlocks(Region &region) {
  IRRewriter rewriter(region.getContext());
  for (Block &block : region) {
    while (auto branch = dyn_cast<cf::BranchOp>(block.back())) {
      Block *next = branch.getDest();
      if (next == &block || !next->hasOneUse())
        break;
      SmallVector<Value> operands = branch.getDestOperands();
      branch.erase();
      rewriter.mergeBlocks(next, &block, operands);
    }
  }
}

} // namespace memopt::coll::lift
