//===- Functions.cpp - Copies of functions, and their calls ---------------===//
//
// A function that is passed a container gets a private copy for each of its
// instances, in which the container is a value:
//
//     llvm.func @push(%v: !llvm.ptr, %x: i32)
//     func.func @push.lifted(%x: i32, %v: !coll.seq<i32>) -> !coll.seq<i32>
//
// A copy takes the function's arguments, with positions and cursors in place of
// each pointer to an element, and then the roots that it uses. After the
// function's result it returns the roots that it may change. It hands those
// back when it unwinds too, so every way to unwind needs a landing pad.
//
//===----------------------------------------------------------------------===//

#include "memopt/Conversion/LLVMToColl/Rewrite/Functions.h"
#include "Rewriter.h"
#include "Variables.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "memopt/Dialect/Mem/Utils/FunctionCopies.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

namespace {
struct Copy {
  func::FuncOp function;
  IRMapping mapping;
  DenseMap<Value, Places> arguments;
  /// For each root that is passed, its value at the start, if it is used.
  SmallVector<Value> roots;
  /// Empty unless it may unwind.
  SmallVector<Type> unwindTypes;
};

class ModuleRewriter {
public:
  ModuleRewriter(const Plan &plan, const FieldLayouts &layouts, bool withFolds)
      : plan(plan), program(plan.program), layouts(layouts),
        withFolds(withFolds), rewriter(program.module.getContext()) {}

  void run();

private:
  void copyAttributes(LLVM::LLVMFuncOp from, Copy &to);
  void createCopy(const Instance &instance);
  void copyByValue(LLVM::LLVMFuncOp original, const Copy &copy);
  FlatSymbolRefAttr getPersonality();
  void catchAllUnwinding(Region &body, MutableArrayRef<PlacedCall> calls);
  void rewriteCall(const PlacedCall &call, ArrayRef<Value> variables);
  void rewriteExits(const Instance &instance, Region &body,
                    ArrayRef<Value> variables);
  void rewrite(const Instance &instance);

  const Plan &plan;
  Program &program;
  const FieldLayouts &layouts;
  bool withFolds;
  IRRewriter rewriter;
  std::map<const Instance *, Copy> copies;
  FlatSymbolRefAttr personality;
};
} // namespace

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

/// Any personality runs cleanups. That of C needs no C++ runtime.
FlatSymbolRefAttr ModuleRewriter::getPersonality() {
  for (auto function : program.module.getOps<LLVM::LLVMFuncOp>())
    personality = personality ? personality : function.getPersonalityAttr();
  if (personality)
    return personality;
  StringRef name = "__gcc_personality_v0";
  OpBuilder builder(rewriter.getContext());
  if (!program.symbols.lookup(name))
    program.symbols.insert(LLVM::LLVMFuncOp::create(
        builder, program.module.getLoc(), name,
        LLVM::LLVMFunctionType::get(builder.getI32Type(), {}, true)));
  return personality = FlatSymbolRefAttr::get(builder.getContext(), name);
}

/// Keeps how the code is to be compiled, and drops what is promised of it.
void ModuleRewriter::copyAttributes(LLVM::LLVMFuncOp from, Copy &to) {
  static constexpr StringLiteral kDropped[] = {
      "CConv",         "arg_attrs",      "comdat",         "dso_local",
      "function_type", "linkage",        "memory_effects", "res_attrs",
      "sym_name",      "sym_visibility", "unnamed_addr",   "visibility_",
      "will_return",   "passthrough"};
  for (NamedAttribute attribute : from->getAttrs())
    if (!llvm::is_contained(kDropped, attribute.getName()))
      to.function->setAttr(attribute.getName(), attribute.getValue());

  mem::detail::markAsCopy(to.function, from, /*keepsPromises=*/false);
  if (!to.unwindTypes.empty() && !from.getPersonality())
    to.function->setAttr("personality", getPersonality());
}

/// A copy has no attributes on its arguments, so it does the work of `byval`.
void ModuleRewriter::copyByValue(LLVM::LLVMFuncOp original, const Copy &copy) {
  for (BlockArgument each : original.getArguments()) {
    auto type = original.getArgAttrOfType<TypeAttr>(
        each.getArgNumber(), LLVM::LLVMDialect::getByValAttrName());
    if (!type)
      continue;
    auto alignment = original.getArgAttrOfType<IntegerAttr>(
        each.getArgNumber(), LLVM::LLVMDialect::getAlignAttrName());
    Value argument = copy.mapping.lookup(each);
    auto builder = ImplicitLocOpBuilder::atBlockBegin(
        original.getLoc(), argument.getParentBlock());
    auto word = [&](int64_t number) {
      return LLVM::ConstantOp::create(builder, builder.getI64Type(), number);
    };
    Value slot =
        LLVM::AllocaOp::create(builder, argument.getType(), type.getValue(),
                               word(1), alignment ? alignment.getInt() : 0);
    argument.replaceAllUsesWith(slot);
    Value end =
        LLVM::GEPOp::create(builder, slot.getType(), type.getValue(),
                            LLVM::ZeroOp::create(builder, slot.getType()),
                            ArrayRef<LLVM::GEPArg>(1));
    LLVM::MemcpyOp::create(
        builder, slot, argument,
        LLVM::PtrToIntOp::create(builder, builder.getI64Type(), end),
        /*isVolatile=*/false);
  }
}

void ModuleRewriter::createCopy(const Instance &instance) {
  LLVM::LLVMFuncOp original = instance.function;
  Location loc = original.getLoc();
  Copy &copy = copies[&instance];
  copy.function =
      func::FuncOp::create(loc, (original.getName() + ".lifted").str(),
                           rewriter.getFunctionType({}, {}));
  copy.function.setPrivate();
  program.symbols.insert(copy.function, Block::iterator(original));

  // The new first block, and the values that stand for the old one's arguments.
  Block *entry = rewriter.createBlock(&copy.function.getBody());
  for (auto [argument, shape] :
       llvm::zip_equal(original.getArguments(), instance.arguments)) {
    Place place = {shape, {}, {}};
    for (Type type : getPartTypes(instance, shape, layouts))
      place.parts.push_back(entry->addArgument(type, loc));
    Value pointer =
        shape.isInEntry()
            ? Value(LLVM::PoisonOp::create(rewriter, loc, argument.getType()))
            : Value(entry->addArgument(argument.getType(), loc));
    copy.mapping.map(argument, pointer);
    if (!shape.isOrdinary())
      copy.arguments[pointer] = {place};
  }
  SmallVector<Type> changed;
  for (const Root &root :
       ArrayRef(instance.roots).take_front(instance.numPassed)) {
    Type type = layouts.getCollectionType(root.type);
    copy.roots.push_back(root.isUsed ? entry->addArgument(type, loc) : Value());
    if (root.isChanged)
      changed.push_back(type);
  }
  original.getBody().cloneInto(&copy.function.getBody(), copy.mapping);
  rewriter.mergeBlocks(entry->getNextNode(), entry);
  copyByValue(original, copy);

  SmallVector<Type> results(original.getResultTypes());
  results.append(changed);
  copy.function.setFunctionType(
      rewriter.getFunctionType(entry->getArgumentTypes(), results));
  if (!original.getNoUnwind() &&
      llvm::any_of(original.getOps(), [&](Operation &op) {
        return isa<LLVM::InvokeOp>(op) || program.mayUnwind(&op);
      }))
    copy.unwindTypes = changed;
  copyAttributes(original, copy);
}

//===----------------------------------------------------------------------===//
// Calls and exits
//===----------------------------------------------------------------------===//

void ModuleRewriter::catchAllUnwinding(Region &body,
                                       MutableArrayRef<PlacedCall> calls) {
  DenseMap<Operation *, Operation *> invokes;
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(body.getOps()))) {
    if (auto pad = dyn_cast<LLVM::LandingpadOp>(op))
      pad.setCleanup(true);
    else if (program.mayUnwind(op))
      invokes[op] = replaceWithInvoke(rewriter, cast<LLVM::CallOp>(op));
  }
  for (PlacedCall &call : calls)
    call.op = invokes.lookup_or(call.op, call.op);
}

void ModuleRewriter::rewriteCall(const PlacedCall &call,
                                 ArrayRef<Value> variables) {
  Operation *op = call.op;
  Location loc = op->getLoc();
  const Instance &callee = *call.call->callee;
  Copy &copy = copies.at(&callee);
  rewriter.setInsertionPoint(op);
  SmallVector<Value> arguments = call.arguments->getOperands(), changed;
  call.arguments->erase();
  for (auto [root, number] : llvm::zip(callee.roots, call.call->roots)) {
    if (root.isUsed)
      arguments.push_back(readVariable(rewriter, loc, variables[number]));
    if (root.isChanged)
      changed.push_back(variables[number]);
  }
  auto takeBack = [&](ValueRange values) {
    for (auto [variable, value] :
         llvm::zip(changed,
                   values.drop_front(values.size() -
                                     std::min(values.size(), changed.size()))))
      writeVariable(rewriter, loc, variable, value);
  };

  auto invoke = dyn_cast<LLVM::InvokeOp>(op);
  if (!invoke) {
    ValueRange results =
        func::CallOp::create(rewriter, loc, copy.function, arguments)
            .getResults();
    takeBack(results);
    return rewriter.replaceOp(op, results.take_front(op->getNumResults()));
  }
  Block *normal = invoke.getNormalDest(), *unwind = invoke.getUnwindDest();
  FunctionType type = copy.function.getFunctionType();
  // Even if the callee cannot unwind: were the old values live on that edge,
  // each call would copy them.
  TypeRange unwound = type.getResults().take_back(changed.size());
  InvokeOp::create(rewriter, loc, copy.function.getName(), arguments,
                   ValueRange(), ValueRange(), type,
                   rewriter.getTypeArrayAttr(unwound), normal, unwind);
  normal->addArguments(type.getResults(),
                       SmallVector<Location>(type.getNumResults(), loc));
  unwind->addArguments(unwound, SmallVector<Location>(unwound.size(), loc));
  rewriter.setInsertionPointToStart(normal);
  takeBack(normal->getArguments());
  rewriter.setInsertionPointAfter(&unwind->front());
  takeBack(unwind->getArguments());
  rewriter.replaceOp(op,
                     normal->getArguments().take_front(op->getNumResults()));
}

void ModuleRewriter::rewriteExits(const Instance &instance, Region &body,
                                  ArrayRef<Value> variables) {
  for (Block &block : body) {
    Operation *exit = block.getTerminator();
    bool returns = isa<LLVM::ReturnOp>(exit);
    if (!returns && (!isa<LLVM::ResumeOp>(exit) ||
                     copies.at(&instance).unwindTypes.empty()))
      continue;
    rewriter.setInsertionPoint(exit);
    SmallVector<Value> values = exit->getOperands();
    for (unsigned root = 0; root < instance.numPassed; ++root)
      if (instance.roots[root].isChanged)
        values.push_back(
            readVariable(rewriter, exit->getLoc(), variables[root]));
    if (returns)
      rewriter.replaceOpWithNewOp<func::ReturnOp>(exit, values);
    else
      rewriter.replaceOpWithNewOp<ResumeOp>(exit, values.front(),
                                            ArrayRef(values).drop_front());
  }
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

/// `llvm.br` takes no collections.
static void generalizeBranches(Region &body, IRRewriter &rewriter) {
  for (Block &block : body) {
    auto branch = dyn_cast<LLVM::BrOp>(block.getTerminator());
    if (!branch)
      continue;
    rewriter.setInsertionPoint(branch);
    cf::BranchOp::create(rewriter, branch.getLoc(), branch.getDest(),
                         branch.getDestOperands())
        ->setAttrs(branch->getAttrs());
    branch.erase();
  }
}

/// Turns the test of a lookup's cursor into `has`.
static void findPresenceTests(Region &body, IRRewriter &rewriter) {
  for (auto find : llvm::to_vector(body.getOps<CursorFindOp>())) {
    for (Operation *user : llvm::to_vector(find->getUsers())) {
      auto test = dyn_cast<LLVM::ICmpOp>(user);
      APInt bits;
      if (!test || !matchPattern(test.getRhs(), m_ConstantInt(&bits)) ||
          !bits.isAllOnes() ||
          !llvm::is_contained(
              {LLVM::ICmpPredicate::eq, LLVM::ICmpPredicate::ne},
              test.getPredicate()))
        continue;
      rewriter.setInsertionPoint(find);
      Value result = HasOp::create(rewriter, find.getLoc(), find.getBase(),
                                   find.getPath());
      if (test.getPredicate() == LLVM::ICmpPredicate::eq)
        result = LLVM::XOrOp::create(
            rewriter, test.getLoc(), result,
            LLVM::ConstantOp::create(rewriter, test.getLoc(), result.getType(),
                                     1));
      rewriter.replaceOp(test, result);
    }
  }
}

/// Erases the slots that are only written, as those of keys and of containers
/// now are, and the ops that nothing uses.
static void eraseLeftovers(Region &body) {
  auto eraseUnused = [&] {
    body.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (op->getNumResults() && !op->getNumRegions() && isOpTriviallyDead(op))
        op->erase();
    });
  };
  eraseUnused();
  for (auto slot : llvm::to_vector(body.front().getOps<LLVM::AllocaOp>())) {
    if (llvm::all_of(slot->getUsers(), [&](Operation *user) {
          auto store = dyn_cast<LLVM::StoreOp>(user);
          auto memset = dyn_cast<LLVM::MemsetOp>(user);
          return (store && store.getValue() != slot && !store.getVolatile_()) ||
                 (memset && !memset.getIsVolatile()) ||
                 isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp,
                     LLVM::DbgValueOp, LLVM::DbgDeclareOp>(user);
        }))
      while (!slot->use_empty())
        slot->user_begin()->erase();
  }
  eraseUnused();
}

/// Gives an insertion of a zero the value that is written next.
static void joinInsertions(Region &body, IRRewriter &rewriter) {
  body.walk([&](WriteOp write) {
    auto insert = write.getBase().getDefiningOp<InsertOp>();
    if (!insert || insert.getValue() || !insert->hasOneUse() ||
        insert->getBlock() != write->getBlock())
      return;
    Path path = insert.getPath(), target = write.getPath();
    if (path.back().kind == Step::kEnd && path.size() == target.size()) {
      auto size = target.back().value
                      ? target.back().value.getDefiningOp<SizeOp>()
                      : nullptr;
      if (size && size.getBase() == insert.getBase() &&
          isSamePath(size.getPath(), PathRef(path).drop_back()))
        path.back() = target.back();
    }
    if (!isSamePath(path, target))
      return;
    rewriter.setInsertionPoint(write);
    rewriter.replaceOp(write,
                       InsertOp::create(rewriter, insert.getLoc(),
                                        insert.getBase(), insert.getPath(),
                                        ArrayRef<Value>(write.getValue())));
    insert.erase();
  });
}

void ModuleRewriter::rewrite(const Instance &instance) {
  Copy original;
  Copy &copy = instance.isCopy() ? copies.at(&instance) : original;
  auto function = cast<FunctionOpInterface>(
      instance.isCopy() ? copy.function.getOperation()
                        : instance.function.operator->());
  Region &body = function.getFunctionBody();

  ElementBuilder builder(instance, layouts, program);
  builder.setInsertionPointToStart(&body.front());
  for (const Root &root : instance.roots)
    builder.variables.push_back(
        createVariable(body, layouts.getCollectionType(root.type),
                       root.site ? root.site->getLoc() : function.getLoc()));
  for (auto [variable, value] : llvm::zip(builder.variables, copy.roots))
    if (value)
      writeVariable(builder, function.getLoc(), variable, value);

  SmallVector<PlacedCall> calls = rewriteUses(
      builder, instance, layouts, program, body, copy.mapping, copy.arguments);
  if (!copy.unwindTypes.empty())
    catchAllUnwinding(body, calls);
  generalizeBranches(body, rewriter);
  [[maybe_unused]] LogicalResult status = splitEdges(function);
  assert(succeeded(status) && "the plan refuses other branches");
  for (const PlacedCall &call : calls)
    rewriteCall(call, builder.variables);
  if (instance.isCopy())
    rewriteExits(instance, body, builder.variables);

  findPresenceTests(body, rewriter);
  eraseLeftovers(body);
  if (withFolds)
    raiseLoops(body);
  promoteVariables(body);
  joinBlocks(body);
  eraseLeftovers(body);
  joinInsertions(body, rewriter);
  eraseLeftovers(body);
}

void ModuleRewriter::run() {
  for (const Instance *instance : plan.live)
    if (instance->isCopy())
      createCopy(*instance);
  // The plan of a copy refers to the original's ops.
  for (bool isCopy : {true, false})
    for (const Instance *instance : plan.live)
      if (!instance->roots.empty() && instance->isCopy() == isCopy)
        rewrite(*instance);
  for (LLVM::LLVMFuncOp function : plan.dead)
    program.symbols.erase(function);
}

void rewriteFunctions(const Plan &plan, const FieldLayouts &layouts,
                      bool withFolds) {
  ModuleRewriter(plan, layouts, withFolds).run();
}

} // namespace memopt::coll::lift
