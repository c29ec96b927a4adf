//===- EditableFlowGraph.cpp - Change a function along with its flow graph
//-===//

#include "memopt/Transforms/EditableFlowGraph.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Transforms/BlockArguments.h"
#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using mem::BrOp;
using mem::CondBrOp;
using mem::InvokeBrOp;

/// How many ops may move out of a loop for one question.
static constexpr unsigned kMaxHoistedOps = 24;

EditableFlowGraph::~EditableFlowGraph() {
  for (Operation *op : llvm::make_first_range(replaced))
    op->destroy();
}

bool EditableFlowGraph::canSplit(FlowEdge edge) {
  Operation *end = edge.from->end;
  return isa<BrOp, CondBrOp, LLVM::BrOp, LLVM::CondBrOp, LLVM::SwitchOp,
             cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(end) ||
         (isa<InvokeBrOp>(end) && edge.index == 0);
}

FlowNode *EditableFlowGraph::split(ArrayRef<FlowEdge> edges) {
  FlowNode *to = edges.front().to;
  OpBuilder builder(getBody().getContext());
  Block *block = builder.createBlock(to->block);
  SmallVector<Value> operands;
  if (edges.size() == 1) {
    SuccessorOperands passed = cast<BranchOpInterface>(edges[0].from->end)
                                   .getSuccessorOperands(edges[0].index);
    llvm::append_range(operands, passed.getForwardedOperands());
    unsigned index = 0;
    editSuccessorOperands(cast<BranchOpInterface>(edges[0].from->end),
                          [&](Block *, SmallVectorImpl<Value> &values) {
                            if (index++ == edges[0].index)
                              values.clear();
                          });
  } else {
    for (BlockArgument argument : to->block->getArguments())
      operands.push_back(
          block->addArgument(argument.getType(), argument.getLoc()));
  }
  Operation *first = edges[0].from->end;
  Operation *branch =
      isa<cf::ControlFlowDialect>(first->getDialect())
          ? cf::BranchOp::create(builder, first->getLoc(), to->block, operands)
                .getOperation()
      : isLLVMOp(first) &&
              !mem::getEntry(first->getParentOfType<FunctionOpInterface>())
          ? LLVM::BrOp::create(builder, first->getLoc(), operands, to->block)
                .getOperation()
          : BrOp::create(builder, first->getLoc(), operands,
                         LLVM::LoopAnnotationAttr(), to->block);
  // An edge that closes a loop says what holds for the loop.
  if (Attribute hints = first->getAttr("loop_annotation");
      hints && edges[0].goesBack() && edges.size() == 1)
    branch->setAttr("loop_annotation", hints);

  FlowNode *node = createNode(block, nullptr, branch);
  node->order = to->order;
  nodes.push_back(node);
  byBlock[block] = {node};
  node->outgoing.push_back({node, to, 0});
  for (FlowEdge edge : SmallVector<FlowEdge>(edges)) {
    // The new edge takes the place of the first.
    auto *place = llvm::find(to->incoming, edge);
    if (node->incoming.empty())
      *place = node->outgoing.front();
    else
      to->incoming.erase(place);
    edge.from->end->setSuccessor(block, edge.index);
    edge.to = node;
    edge.from->outgoing[edge.index] = edge;
    node->incoming.push_back(edge);
  }
  return node;
}

bool EditableFlowGraph::canInsertOn(FlowEdge edge) {
  return edge.from->outgoing.size() == 1 || canSplit(edge);
}

FlowNode *EditableFlowGraph::getNodeBefore(FlowEdge edge) {
  return edge.from->outgoing.size() == 1 ? edge.from : split(edge);
}

Value EditableFlowGraph::addResult(Operation *op, Type type) {
  SmallVector<Type> types(op->getResultTypes());
  types.push_back(type);
  OpBuilder builder(op);
  Operation *wider = moveToNewOp(builder, op, types);
  op->replaceAllUsesWith(wider->getResults().drop_back());
  op->dropAllReferences();
  op->remove();
  replaced[op] = wider;
  auto [before, next] = around.at(op);
  before->end = next->after = wider;
  around[wider] = {before, next};
  return wider->getResults().back();
}

std::pair<Value, Value> EditableFlowGraph::addInput(FlowNode *node,
                                                    Value filler) {
  Operation *owner = node->after ? node->after : node->block->getParentOp();
  auto pass = [&](Operation *sender) {
    if (auto loop = dyn_cast<affine::AffineForOp>(sender))
      loop.getInitsMutable().append(filler);
    else
      sender->insertOperands(sender->getNumOperands(), filler);
  };
  auto receive = [&](Block *block) -> Value {
    return block->addArgument(filler.getType(), owner->getLoc());
  };
  Value argument;
  if (auto loop = dyn_cast<scf::WhileOp>(owner)) {
    if (!node->after && node->block == loop.getBeforeBody()) {
      pass(loop);
      pass(loop.getYieldOp());
      return {receive(node->block), nullptr};
    }
    pass(loop.getConditionOp());
    argument = receive(loop.getAfterBody());
  } else {
    if (isIfElse(owner) && owner->getRegion(1).empty()) {
      OpBuilder builder(owner);
      builder.createBlock(&owner->getRegion(1));
      builder.create(OperationState(
          owner->getLoc(), owner->getRegion(0).front().back().getName()));
    }
    for (Region &region : owner->getRegions())
      for (Block &block : region)
        if (isYield(&block.back()))
          pass(&block.back());
    if (isCountedLoop(owner)) {
      pass(owner);
      argument = receive(&owner->getRegion(0).front());
    }
  }
  Value result = addResult(owner, filler.getType());
  return node->after ? std::pair(result, argument)
                     : std::pair(argument, result);
}

void EditableFlowGraph::allowTokens(Block *block) {
  Operation *branch = &block->back();
  if (!isa<LLVM::BrOp, LLVM::CondBrOp>(branch))
    return;
  OperationState state(branch->getLoc(),
                       isa<LLVM::BrOp>(branch) ? BrOp::getOperationName()
                                               : CondBrOp::getOperationName(),
                       branch->getOperands(), {}, branch->getAttrs(),
                       branch->getSuccessors());
  byBlock.at(block).back()->end = OpBuilder(branch).create(state);
  branch->erase();
}

Value EditableFlowGraph::getCurrent(Value value) const {
  while (Operation *op = replaced.lookup(value.getDefiningOp()))
    value = op->getResult(cast<OpResult>(value).getResultNumber());
  return value;
}

bool EditableFlowGraph::canHavePreheader(const Loop &loop) {
  SmallVector<FlowEdge, 1> entries = loop.getEntryEdges();
  return entries.size() == 1 ? canInsertOn(entries[0])
                             : llvm::all_of(entries, canSplit);
}

FlowNode *EditableFlowGraph::getPreheader(const Loop &loop) {
  SmallVector<FlowEdge, 1> entries = loop.getEntryEdges();
  return entries.size() == 1 ? getNodeBefore(entries[0]) : split(entries);
}

bool EditableFlowGraph::canHoist(ValueRange values, const Loop &loop) const {
  SmallVector<Value> worklist(values);
  for (unsigned budget = kMaxHoistedOps; !worklist.empty();) {
    Value value = worklist.pop_back_val();
    if (!loop.contains(findNode(value)))
      continue;
    Operation *op = value.getDefiningOp();
    if (!op || !budget-- || !canSpeculate(op) || isa<mem::TokenOpInterface>(op))
      return false;
    llvm::append_range(worklist, op->getOperands());
  }
  return true;
}

void EditableFlowGraph::hoist(ValueRange values, const Loop &loop,
                              FlowNode *preheader) const {
  for (Value value : values)
    if (loop.contains(findNode(value))) {
      hoist(value.getDefiningOp()->getOperands(), loop, preheader);
      value.getDefiningOp()->moveBefore(preheader->end);
    }
}
