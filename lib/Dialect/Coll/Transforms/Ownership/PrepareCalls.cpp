//===- PrepareCalls.cpp - Entry points and unwinding edges ----------------===//
//
// Outside code and indirect calls hand over every collection that they pass.
// Direct calls can do better, and lend those that the callee only reads. So a
// function with both kinds of caller becomes a private body and an entry point
// that calls it.
//
// A call that unwinds leaves its function on an edge that no block shows. Such
// calls become invokes with a landing pad that only resumes, where ownership
// then puts its frees as on any other edge. LLVM removes pads that stay empty.
//
// Once all exits are explicit, local objects get a free at each.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace memopt::coll {

constexpr StringLiteral kDefaultPersonality = "__gxx_personality_v0";

constexpr StringLiteral kPersonalityName = "personality";

static Block *addEntryBlock(func::FuncOp function, OpBuilder &builder) {
  Block *entry = function.addEntryBlock();
  builder.setInsertionPointToEnd(entry);
  return entry;
}

static void splitEntryPoint(func::FuncOp function,
                            ArrayRef<Operation *> callers,
                            SymbolTable &symbols) {
  Location loc = function.getLoc();
  auto body = func::FuncOp::create(loc, (function.getName() + ".direct").str(),
                                   function.getFunctionType());
  body.setPrivate();
  body.setArgAttrsAttr(function.getArgAttrsAttr());
  body.setResAttrsAttr(function.getResAttrsAttr());
  for (NamedAttribute attribute : function->getDiscardableAttrs())
    if (attribute.getName() != "llvm.linkage" &&
        attribute.getName() != "llvm.emit_c_interface")
      body->setAttr(attribute.getName(), attribute.getValue());
  body.getBody().takeBody(function.getBody());
  symbols.insert(body, Block::iterator(function));
  for (Operation *call : callers)
    call->setAttr("callee", SymbolRefAttr::get(body));

  OpBuilder builder(function.getContext());
  Block *entry = addEntryBlock(function, builder);
  auto call = func::CallOp::create(builder, loc, body, entry->getArguments());
  func::ReturnOp::create(builder, loc, call.getResults());
}

static LogicalResult splitEntryPoints(ModuleOp module, SymbolTable &symbols) {
  Calls calls(module);
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    for (unsigned number = 0; number < function.getNumArguments(); ++number)
      if (function.getArgAttr(number, kBorrowedAttrName) &&
          calls.isAddressTaken(function) &&
          !function->hasAttr(kOutlinedAttrName))
        return function.emitOpError("borrows argument ")
               << number << ", so its address cannot be taken";
    if (function.isExternal() || calls.areAllCallersKnown(function))
      continue;
    // The values of a resume need a hidden argument.
    bool resumesWithValues = !getUnwindTypes(function).empty();
    if (isInterposable(function)) {
      if (resumesWithValues)
        return function.emitOpError("resumes with values, so the linker must "
                                    "not be free to replace it");
      continue;
    }
    ArrayRef<Operation *> callers = calls.getCallers(function);
    if (resumesWithValues ||
        (!callers.empty() &&
         llvm::any_of(function.getArgumentTypes(), hasStorage)))
      splitEntryPoint(function, callers, symbols);
  }
  return success();
}

static SmallVector<RefNewOp> getLocalObjects(FunctionOpInterface function) {
  return llvm::filter_to_vector(function.getFunctionBody().getOps<RefNewOp>(),
                                [](RefNewOp op) { return op.getLocal(); });
}

static void freeLocalObjects(ModuleOp module) {
  DominanceInfo dominance;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    for (RefNewOp object : getLocalObjects(function)) {
      object.setLocal(false);
      for (Block &block : function.getFunctionBody()) {
        Operation *exit = &block.back();
        OpBuilder builder(exit);
        if (isa<func::ReturnOp, LLVM::ReturnOp, LLVM::ResumeOp, ResumeOp>(
                exit) &&
            dominance.properlyDominates(object.getOperation(), exit))
          RefFreeOp::create(builder, object.getLoc(), object);
      }
    }
  }
}

namespace {
class UnwindingEdges {
public:
  UnwindingEdges(ModuleOp module, SymbolTable &symbols)
      : module(module), symbols(symbols), rewriter(module.getContext()) {
    findUnwinders();
  }

  LogicalResult addTo(FunctionOpInterface function);

private:
  void findUnwinders();
  bool mayUnwind(LLVM::CallOp call);
  func::CallOp makeDirect(func::CallIndirectOp call);
  LogicalResult makeInvoke(Operation *call);
  FlatSymbolRefAttr getPersonality();

  ModuleOp module;
  SymbolTable &symbols;
  IRRewriter rewriter;
  FlatSymbolRefAttr personality;
  /// The functions that an exception may leave.
  SetVector<Operation *> unwinders;
};
} // namespace

bool UnwindingEdges::mayUnwind(LLVM::CallOp call) {
  auto callee = call.getCallee()
                    ? symbols.lookup<LLVM::LLVMFuncOp>(*call.getCallee())
                    : nullptr;
  // Nothing is alive across a call that must be the last.
  return !call.getNoUnwind() && !(callee && callee.getNoUnwind()) &&
         call.getTailCallKind() != LLVM::TailCallKind::MustTail;
}

void UnwindingEdges::findUnwinders() {
  auto startsUnwinding = [&](Operation &op) {
    if (auto native = dyn_cast<LLVM::CallOp>(op))
      return mayUnwind(native) ||
             native.getTailCallKind() == LLVM::TailCallKind::MustTail;
    return isa<ResumeOp, LLVM::ResumeOp>(op) ||
           (isa<CallOpInterface>(op) && !isa<func::CallOp>(op));
  };
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isExternal() || isInterposable(function) ||
        llvm::any_of(function.getFunctionBody().getOps(), startsUnwinding))
      unwinders.insert(function);
  Calls calls(module);
  for (size_t next = 0; next < unwinders.size(); ++next)
    for (Operation *call : calls.getCallers(unwinders[next]))
      unwinders.insert(call->getParentOfType<FunctionOpInterface>());
}

/// Moves an indirect call into a function of its own, which can be invoked.
func::CallOp UnwindingEdges::makeDirect(func::CallIndirectOp call) {
  Location loc = call.getLoc();
  auto helper = func::FuncOp::create(
      loc, "coll.indirect",
      rewriter.getFunctionType(call->getOperandTypes(), call.getResultTypes()));
  helper.setPrivate();
  symbols.insert(helper);
  unwinders.insert(helper);
  Block *entry = addEntryBlock(helper, rewriter);
  auto inner = func::CallIndirectOp::create(
      rewriter, loc, entry->getArgument(0), entry->getArguments().drop_front());
  func::ReturnOp::create(rewriter, loc, inner.getResults());
  rewriter.setInsertionPoint(call);
  return rewriter.replaceOpWithNewOp<func::CallOp>(call, helper,
                                                   call->getOperands());
}

/// Ends the block after `call`. Returns the next, and a pad that only resumes.
static std::pair<Block *, Block *> createTargets(RewriterBase &rewriter,
                                                 Operation *call) {
  Location loc = call->getLoc();
  Block *block = call->getBlock();
  Block *next = block->splitBlock(call->getNextNode());
  Block *pad =
      rewriter.createBlock(block->getParent(), block->getParent()->end());
  auto exceptionType = LLVM::LLVMStructType::getLiteral(
      rewriter.getContext(),
      {rewriter.getType<LLVM::LLVMPointerType>(), rewriter.getI32Type()});
  LLVM::ResumeOp::create(rewriter, loc,
                         LLVM::LandingpadOp::create(rewriter, loc,
                                                    exceptionType,
                                                    /*cleanup=*/true, {}));
  rewriter.setInsertionPoint(call);
  return {next, pad};
}

Operation *replaceWithInvoke(RewriterBase &rewriter, LLVM::CallOp call) {
  auto [next, pad] = createTargets(rewriter, call);
  return rewriter.replaceOpWithNewOp<LLVM::InvokeOp>(
      call, call.getResultTypes(), call.getVarCalleeTypeAttr(),
      call.getCalleeAttr(), call.getCalleeOperands(), call.getArgAttrsAttr(),
      call.getResAttrsAttr(), ValueRange(), ValueRange(), nullptr,
      call.getCConvAttr(),
      llvm::to_vector_of<ValueRange>(call.getOpBundleOperands()),
      call.getOpBundleTagsAttr(), next, pad);
}

LogicalResult UnwindingEdges::makeInvoke(Operation *call) {
  if (auto native = dyn_cast<LLVM::CallOp>(call))
    return success(replaceWithInvoke(rewriter, native) != nullptr);

  Location loc = call->getLoc();
  auto [next, pad] = createTargets(rewriter, call);
  auto direct = cast<func::CallOp>(call);
  SmallVector<Type> unwindTypes =
      getUnwindTypes(symbols.lookup(direct.getCallee()));
  for (Type type : unwindTypes)
    pad->addArgument(type, loc);
  for (Type type : direct.getResultTypes())
    next->addArgument(type, loc);
  auto invoke =
      InvokeOp::create(rewriter, loc, direct.getCallee(), direct.getOperands(),
                       ValueRange(), ValueRange(), direct.getCalleeType(),
                       rewriter.getTypeArrayAttr(unwindTypes), next, pad);
  rewriter.replaceOp(call, next->getArguments());
  return invoke.verify();
}

/// Returns the module's first personality, or else that of C++.
FlatSymbolRefAttr UnwindingEdges::getPersonality() {
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (personality)
      return personality;
    personality = function->getAttrOfType<FlatSymbolRefAttr>(kPersonalityName);
  }
  if (personality)
    return personality;
  personality =
      FlatSymbolRefAttr::get(module.getContext(), kDefaultPersonality);
  if (!symbols.lookup(personality.getAttr())) {
    rewriter.clearInsertionPoint();
    symbols.insert(LLVM::LLVMFuncOp::create(
        rewriter, module.getLoc(), personality.getValue(),
        LLVM::LLVMFunctionType::get(rewriter.getI32Type(), {}, true)));
  }
  return personality;
}

static bool canBeInvoked(Operation *call) {
  return llvm::all_of(call->getOperandTypes(), canPassThroughInvoke) &&
         llvm::all_of(call->getResultTypes(), canPassThroughInvoke);
}

LogicalResult UnwindingEdges::addTo(FunctionOpInterface function) {
  Region &body = function.getFunctionBody();
  bool owns =
      !getStorageValues(function).empty() || !getLocalObjects(function).empty();
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(body.getOps()))) {
    if (auto indirect = dyn_cast<func::CallIndirectOp>(op);
        indirect && owns && canBeInvoked(op))
      op = makeDirect(indirect);
    bool needsEdge = false;
    if (auto direct = dyn_cast<func::CallOp>(op))
      needsEdge = (owns && canBeInvoked(direct) &&
                   unwinders.contains(symbols.lookup(direct.getCallee()))) ||
                  !getUnwindTypes(symbols.lookup(direct.getCallee())).empty();
    else if (auto native = dyn_cast<LLVM::CallOp>(op))
      needsEdge = owns && mayUnwind(native);
    if (needsEdge && failed(makeInvoke(op)))
      return failure();
  }
  if (!function->hasAttr(kPersonalityName) &&
      llvm::any_of(body.getOps(),
                   llvm::IsaPred<LLVM::LandingpadOp, LLVM::ResumeOp, ResumeOp>))
    function->setAttr(kPersonalityName, getPersonality());
  return success();
}

/// Lets a module that only cleans up link without the C++ runtime. Whatever can
/// throw through it brings that runtime along.
static void makeRuntimeOptional(ModuleOp module, LLVM::LLVMFuncOp personality) {
  personality.setLinkage(LLVM::Linkage::ExternWeak);
  // Code generation adds the calls of this function, so it has no declaration.
  StringRef name = LLVM::LLVMDialect::getModuleLevelAsmAttrName();
  SmallVector<Attribute> lines;
  if (auto existing = module->getAttrOfType<ArrayAttr>(name))
    llvm::append_range(lines, existing);
  lines.push_back(StringAttr::get(module.getContext(), ".weak _Unwind_Resume"));
  module->setAttr(name, ArrayAttr::get(module.getContext(), lines));
}

LogicalResult prepareCalls(ModuleOp module, bool cleanups) {
  SymbolTable symbols(module);
  if (failed(splitEntryPoints(module, symbols)))
    return failure();
  bool needsRuntime = symbols.lookup(kDefaultPersonality), unwinds = false;
  module.walk([&](Operation *op) {
    unwinds |= isa<LLVM::LandingpadOp, LLVM::ResumeOp, ResumeOp>(op);
  });
  if (!cleanups && !unwinds) {
    freeLocalObjects(module);
    return success();
  }
  UnwindingEdges edges(module, symbols);
  for (auto function : llvm::to_vector(module.getOps<FunctionOpInterface>()))
    if (failed(edges.addTo(function)))
      return failure();
  freeLocalObjects(module);
  auto personality = symbols.lookup<LLVM::LLVMFuncOp>(kDefaultPersonality);
  if (personality && !needsRuntime && !unwinds)
    makeRuntimeOptional(module, personality);
  return success();
}

} // namespace memopt::coll
