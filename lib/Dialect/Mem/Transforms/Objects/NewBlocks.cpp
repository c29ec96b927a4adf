//===- NewBlocks.cpp - Whether a field of a new block is set first --------===//
//
// A replaced allocator may fill its blocks with zeros, and a program may count
// on that. So a field of a new block is only undefined to us if each path from
// the allocation writes it before anything may read it:
//
//     p = malloc(sizeof *p);
//     if (!p) abort();
//     p->channels = 3;
//
// The search follows the pointer out of a wrapper, and into a constructor.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "memopt/Analysis/ControlFlow/FlowGraph.h"
#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Analysis/LocationModRef.h"
#include "memopt/Utils/Speculation.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// The ops of one search, and the calls that it enters or returns to.
static constexpr unsigned kMaxSearchedOps = 400, kMaxSearchedCalls = 16;

namespace {
class StoreSearch {
public:
  StoreSearch(const ObjectContext &context, FieldId field, uint64_t offset,
              uint64_t size)
      : context(context), field(field),
        object(context.modRef.getFields()[field].object), offset(offset),
        size(size) {}

  /// Searches from just after `call`, whose result is the block.
  bool runAfter(Operation *call);

private:
  bool sets(Operation *op, Value block) const;
  bool runInCallee(Operation *call, Value block);
  bool visit(FlowNode *node, Operation *first, Value block, bool isCallee);
  bool runInCallers(Operation *function);

  const ObjectContext &context;
  const FieldId field;
  const ObjectId object;
  const uint64_t offset, size;
  unsigned ops = 0, calls = 0;
};
} // namespace

bool StoreSearch::sets(Operation *op, Value block) const {
  std::optional<Access> written =
      getPlainAccess(op, /*writes=*/true, context.queries, /*mustCover=*/true);
  return written && written->size && written->address.base == block &&
         written->address.terms.empty() && size <= *written->size &&
         offset - written->address.offset <= *written->size - size;
}

bool StoreSearch::runAfter(Operation *call) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(call->getParentOp());
  if (!function || ++calls > kMaxSearchedCalls)
    return false;
  FlowGraph graph(function.getBody());
  Value block = call->getResult(0);
  FlowNode *node = graph.findNode(block);
  if (!node || !isa<LLVM::InvokeOp>(call))
    return !node || visit(node, call->getNextNode(), block, false);
  return visit(node->outgoing.front().to, nullptr, block, false);
}

bool StoreSearch::runInCallee(Operation *call, Value block) {
  FunctionOpInterface callee =
      memopt::detail::findPlainCallee(call, context.pointsTo.getSymbols());
  if (!callee || ++calls > kMaxSearchedCalls)
    return false;
  OperandRange arguments = cast<CallOpInterface>(call).getArgOperands();
  auto passed = llvm::find(arguments, block);
  unsigned index = passed - arguments.begin();
  if (passed == arguments.end() ||
      memopt::detail::hasArgumentAttr(call, index,
                                      LLVM::LLVMDialect::getByValAttrName(),
                                      context.pointsTo.getSymbols()))
    return false;
  FlowGraph graph(callee.getFunctionBody());
  return visit(&graph.front(), nullptr, callee.getArgument(index), true);
}

bool StoreSearch::runInCallers(Operation *function) {
  const CallGraph &graph = context.pointsTo.getSymbols().getCallGraph();
  return !graph.isAddressTaken(function) &&
         llvm::all_of(graph.getCallers(function), [&](Operation *call) {
           return call->getNumResults() == 1 &&
                  (!context.pointsTo.getPointsTo(call->getResult(0))
                        .test(object) ||
                   runAfter(call));
         });
}

bool StoreSearch::visit(FlowNode *node, Operation *first, Value block,
                        bool isCallee) {
  for (Operation *op = first ? first : &*node->getOps().begin();;
       op = op->getNextNode()) {
    if ((!isDebugOp(op) && ++ops > kMaxSearchedOps) || op->getNumRegions())
      return false;
    if (sets(op, block))
      return true;
    if (const Effects *effects = context.modRef.getEffects(op)) {
      if (isCall(op) && effects->writtenFields->test(field) &&
          runInCallee(op, block))
        return true;
      // Whatever catches it could read the block.
      if (effects->mayExit && !endsProcess(getCalleeName(op)))
        return false;
      if (effects->readFields->test(field) ||
          (effects->readFields->test(kAllShared) &&
           context.pointsTo.getObjects()[object].shared))
        return false;
    }
    if (op == node->end)
      break;
  }
  if (isa<LLVM::ReturnOp, LLVM::ResumeOp>(node->end))
    return !isCallee && llvm::is_contained(node->end->getOperands(), block) &&
           runInCallers(node->end->getParentOp());
  return llvm::all_of(node->outgoing, [&](FlowEdge edge) {
    if (edge.needsNull(block))
      return true;
    // A wrapper that may fail merges the block with null before it returns.
    Value renamed = block;
    for (Value input : edge.to->getInputs())
      if (edge.getPassed(input) == block)
        renamed = input;
    return !edge.goesBack() && visit(edge.to, nullptr, renamed, isCallee);
  });
}

bool memopt::mem::detail::isSetBeforeRead(Operation *allocation, FieldId field,
                                          uint64_t offset, uint64_t size,
                                          const ObjectContext &context) {
  return StoreSearch(context, field, offset, size).runAfter(allocation);
}
