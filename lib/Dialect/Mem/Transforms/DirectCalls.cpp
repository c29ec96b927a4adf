//===- DirectCalls.cpp - Make indirect calls direct -----------------------===//
//
// A call that can only run one function names it. One that can run two compares
// its pointer with the first. Each target must have just the type and calling
// convention of the call.
//
//===----------------------------------------------------------------------===//

#include "Objects.h"

#include "FlowGraph.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

template <typename CallT>
static bool canCall(CallT call, LLVM::LLVMFuncOp target) {
  // The call alone says how each argument is passed, until it has a callee.
  auto passesAlike = [&](unsigned index) {
    ArrayAttr attributes = call.getArgAttrsAttr();
    auto own = attributes && index < attributes.size()
                   ? cast<DictionaryAttr>(attributes[index])
                   : DictionaryAttr::get(call.getContext());
    return llvm::all_of(ArrayRef<StringRef>{"llvm.byval", "llvm.sret",
                                            "llvm.inreg", "llvm.nest"},
                        [&](StringRef name) {
                          return own.get(name) ==
                                 target.getArgAttr(index, name);
                        });
  };
  return !call.getVarCalleeType() && call.getOpBundleOperands().empty() &&
         call.getCalleeFunctionType() == target.getFunctionType() &&
         call.getCConv() == target.getCConv() && !target.getConvergent() &&
         !hasLLVMAttribute(target, "returns_twice") &&
         llvm::all_of(llvm::seq(target.getNumArguments()), passesAlike);
}

void memopt::mem::detail::planDirectCalls(const ObjectContext &context) {
  for (Operation *op : context.calls) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (!getCalleeName(op).empty() ||
        cast<LLVM::LLVMPointerType>(op->getOperand(0).getType())
            .getAddressSpace() ||
        (call && (call.getTailCallKind() == LLVM::TailCallKind::MustTail ||
                  call.getConvergent())))
      continue;
    CallTargets targets = context.pointsTo.getCallTargets(op->getOperand(0));
    if (!targets.isComplete || targets.functions.empty() ||
        targets.functions.size() > 2 ||
        !llvm::all_of(targets.functions, [&](LLVM::LLVMFuncOp target) {
          return call ? canCall(call, target)
                      : canCall(cast<LLVM::InvokeOp>(op), target);
        }))
      continue;
    SmallVector<Attribute> names;
    for (LLVM::LLVMFuncOp target : targets.functions)
      names.push_back(FlatSymbolRefAttr::get(target.getSymNameAttr()));
    op->setDiscardableAttr(kCalleesAttr,
                           ArrayAttr::get(op->getContext(), names));
  }
}

static void setCallee(Operation *op, Attribute name) {
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    call.getCalleeOperandsMutable().erase(0);
  else
    cast<LLVM::InvokeOp>(op).getCalleeOperandsMutable().erase(0);
  op->setAttr("callee", name);
}

/// Puts a copy of `call` on each side of a branch, and returns the copies.
static std::array<Operation *, 2> duplicateInBlocks(Operation *call,
                                                    Value test) {
  OpBuilder builder(call);
  Location loc = call->getLoc();
  Block *head = call->getBlock(), *rest = head->splitBlock(call);
  for (Value result : call->getResults())
    result.replaceAllUsesWith(rest->addArgument(result.getType(), loc));
  auto invoke = dyn_cast<LLVM::InvokeOp>(call);
  if (invoke) {
    builder.setInsertionPointToEnd(rest);
    LLVM::BrOp::create(builder, loc, invoke.getNormalDestOperands(),
                       invoke.getNormalDest());
    invoke.getNormalDestOperandsMutable().clear();
  }
  std::array<Operation *, 2> copies;
  for (Operation *&copy : copies) {
    builder.createBlock(rest);
    copy = builder.clone(*call);
    if (invoke)
      copy->setSuccessor(builder.createBlock(rest), 0);
    LLVM::BrOp::create(builder, loc, copy->getResults(), rest);
  }
  builder.setInsertionPointToEnd(head);
  LLVM::CondBrOp::create(builder, loc, test, copies[0]->getBlock(),
                         copies[1]->getBlock());
  return copies;
}

static std::array<Operation *, 2> duplicateInRegions(Operation *call,
                                                     Value test) {
  OpBuilder builder(call);
  auto choice =
      scf::IfOp::create(builder, call->getLoc(), call->getResultTypes(), test,
                        /*addThenBlock=*/true,
                        /*addElseBlock=*/true);
  std::array<Operation *, 2> copies;
  for (auto [copy, region] : llvm::zip(copies, choice->getRegions())) {
    builder.setInsertionPointToEnd(&region.front());
    copy = builder.clone(*call);
    scf::YieldOp::create(builder, call->getLoc(), copy->getResults());
  }
  call->replaceAllUsesWith(choice);
  return copies;
}

void memopt::mem::detail::makeDirect(Operation *call) {
  auto names = cast<ArrayAttr>(call->removeDiscardableAttr(kCalleesAttr));
  auto first = cast<FlatSymbolRefAttr>(names[0]);
  bool isInFunction = isa<LLVM::LLVMFuncOp>(call->getParentOp());
  if (names.size() == 2 && !isInFunction &&
      (!isStructured(call->getParentOp()) || isa<LLVM::InvokeOp>(call)))
    return;
  if (!kObjectReporter.mayRewrite(call))
    return;
  kObjectReporter.passed(call, "Direct", [&] {
    std::string text = ("call made direct: it runs '" + first.getValue()).str();
    if (names.size() == 2)
      text += ("' or '" + cast<FlatSymbolRefAttr>(names[1]).getValue()).str();
    return text + "'";
  });
  if (names.size() == 1)
    return setCallee(call, first);

  OpBuilder builder(call);
  Value pointer = call->getOperand(0);
  Value test = LLVM::ICmpOp::create(
      builder, call->getLoc(), LLVM::ICmpPredicate::eq, pointer,
      LLVM::AddressOfOp::create(builder, call->getLoc(), pointer.getType(),
                                first));
  auto copies = isInFunction ? duplicateInBlocks(call, test)
                             : duplicateInRegions(call, test);
  for (auto [copy, name] : llvm::zip(copies, names))
    setCallee(copy, name);
  call->erase();
}
