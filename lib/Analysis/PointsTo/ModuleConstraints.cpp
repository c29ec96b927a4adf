//===- ModuleConstraints.cpp - From a module to its points-to problem -----===//
//
// Walks a module and generates its points-to constraints. This file handles
// globals, functions and calls; OpConstraints.cpp handles the other ops.
//
// Allocator wrappers, such as `xmalloc`, are analysed with context sensitivity:
// each call visits the wrapper's body again, with nodes and objects of its own.
// An indirect call gets a copy of each wrapper that it is likely to run, which
// the solver binds to the call if it does.
//
//===----------------------------------------------------------------------===//

#include "ConstraintBuilder.h"
#include "memopt/Analysis/ControlFlow/IntegerRanges.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using mem::ObjectKind;

/// In an initializer, the elements of a longer array are not told apart.
static constexpr unsigned kMaxElements = 32;

ObjectId ConstraintBuilder::makeObject(ObjectKind kind, std::string label,
                                       Operation *site) {
  problem.objects.push_back({kind, std::move(label), site});
  problem.contextOfObject.push_back(current.context);
  constraints.cells.push_back({{makeNode(), makeNode(), makeNode()}});
  return problem.objects.size() - 1;
}

ObjectId ConstraintBuilder::makeLocalObject(ObjectKind kind, Operation *site) {
  return makeObject(kind,
                    (current.function.getName() + "." +
                     Twine(current.numObjects++) + current.suffix)
                        .str(),
                    site);
}

Signature ConstraintBuilder::makeSignature(FunctionOpInterface function) {
  auto typed = dyn_cast<LLVM::LLVMFuncOp>(*function);
  Signature signature{{}, makeNode(), typed && typed.isVarArg()};
  for (Type type : function.getArgumentTypes())
    signature.parameters.push_back(type.isInteger(1) ? kNoNode : makeNode());
  SmallVector<Node> &interface = problem.interfaces[function];
  interface.append(signature.parameters);
  interface.push_back(signature.result);
  addResultMembers(function, signature.result);
  return signature;
}

void ConstraintBuilder::declare(Operation *symbol) {
  origin = symbol;
  std::string name = SymbolTable::getSymbolName(symbol).str();
  ObjectId object = kErrno;
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol)) {
    if (!isImport(global) || name != "errno")
      object =
          makeObject(isImport(global) ? ObjectKind::Import : ObjectKind::Global,
                     name, symbol);
    if (symbols.mayHaveAnotherName(global)) {
      Node start = makeNode();
      addAddress(start, object);
      copy(boundByLinker, {start, Offsets::anywhere()});
    }
  } else if (isGlobalVariable(symbol)) {
    object = makeObject(isImportedBuffer(symbol) ? ObjectKind::Import
                                                 : ObjectKind::Global,
                        name, symbol);
  } else {
    auto function = cast<FunctionOpInterface>(symbol);
    object = makeObject(ObjectKind::Function, name, symbol);
    Cell &cell = constraints.cells[object];
    cell.runsOutside = !symbols.isExact(function);
    if (!function.isExternal())
      cell.bodies.push_back(makeSignature(function));
  }
  symbolObjects[symbol] = object;
  if (symbols.isVisibleOutside(symbol))
    addAddress(kOutside, object);
}

/// Where `insert` puts its value within its result.
static Offsets getPosition(LLVM::InsertValueOp insert, const Layout &layout) {
  Offsets sum;
  Type type = insert.getType();
  for (int64_t index : insert.getPosition()) {
    auto array = dyn_cast<LLVM::LLVMArrayType>(type);
    const TypeLayout *known = layout.get(array ? array.getElementType() : type);
    if (!known)
      return Offsets::onward();
    if (!array) {
      sum = sum + Offsets::exactly(int64_t(known->fieldOffsets[index]));
      type = cast<LLVM::LLVMStructType>(type).getBody()[index];
      continue;
    }
    auto count = int64_t(array.getNumElements());
    sum = sum + (count > kMaxElements ? Offsets::get(0, count - 1)
                                      : Offsets::exactly(index)) *
                    int64_t(known->stride);
    type = array.getElementType();
  }
  return sum;
}

void ConstraintBuilder::visitInitializer(LLVM::GlobalOp global) {
  Block *block = global.getInitializerBlock();
  // `Symbols` has let the symbols in these escape.
  bool namesSymbols =
      isa_and_present<ArrayAttr, SymbolRefAttr>(global.getValueAttr());
  // A number may be read as a pointer, through a union.
  Attribute number = global.getValueOrNull();
  if (!block && (!number || matchPattern(number, m_Zero())))
    return;
  origin = global;
  current = {};
  terms.clear();
  calleeResults.clear();
  Node start = makeNode();
  addAddress(start, symbolObjects.at(global));
  if (!block)
    return transfer(constraints.stores, {start}, kOutside, Extent::anywhere(),
                    namesSymbols ? Values : Numbers);

  block->walk([&](Operation *op) {
    if (!isa<LLVM::InsertValueOp, LLVM::ReturnOp>(op))
      visitPureOp(op);
  });
  // An aggregate that is not only inserted has a node for all that is in it.
  for (auto insert : llvm::reverse(block->getOps<LLVM::InsertValueOp>()))
    if (terms.contains(insert))
      for (Value part : insert->getOperands())
        copy(getOwnNode(insert), getTerm(part));

  SmallVector<std::pair<Value, Offsets>> worklist;
  DenseSet<std::pair<Value, decltype(Offsets().getKey())>> seen;
  for (Value value : block->back().getOperands())
    worklist.emplace_back(value, Offsets());
  while (!worklist.empty()) {
    auto [value, offsets] = worklist.pop_back_val();
    if (!seen.insert({value, offsets.getKey()}).second)
      continue;
    if (auto insert = value.getDefiningOp<LLVM::InsertValueOp>()) {
      worklist.emplace_back(insert.getContainer(), offsets);
      worklist.emplace_back(insert.getValue(),
                            offsets + getPosition(insert, symbols.getLayout()));
    } else {
      Extent extent = getExtentOfType(value.getType(), symbols.getLayout());
      Term term = getTerm(value);
      // A write of whole words may split a misaligned pointer.
      if ((offsets.stride | offsets.residue) % kWordSize)
        term.offsets = Offsets::anywhere();
      transfer(constraints.stores, {start, offsets}, getNode(term), extent,
               Values);
      if (!isPointer(value) && !isZeroOrUndefined(value))
        transfer(constraints.stores, {start, offsets}, kOutside, extent,
                 Numbers);
    }
  }
}

void ConstraintBuilder::visitInstance(Instance instance) {
  current = std::move(instance);
  FunctionOpInterface function = current.function;
  origin = function;
  terms.clear();
  calleeResults.clear();
  for (auto [argument, passed] :
       llvm::zip(function.getArguments(), current.signature.parameters)) {
    auto copied = function.getArgAttrOfType<TypeAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getByValAttrName());
    if (!copied) {
      terms[argument] = {passed};
      continue;
    }
    // A `byval` copy is another object that holds the same pointers.
    Node own = getOwnNode(argument), from = passed;
    addAddress(own, makeLocalObject(ObjectKind::Stack, function));
    forEachPiece(getExtentOfType(copied.getValue(), symbols.getLayout()), 0,
                 [&](Extent piece) {
                   for (View view : {Values, Untyped, Numbers}) {
                     Node moved = makeNode();
                     transfer(constraints.loads, {from}, moved, piece, view);
                     transfer(constraints.stores, {own}, moved, piece, view);
                   }
                 });
  }
  // A GPU kernel has further arguments, for the memory of its threads.
  for (Value argument : function.getArguments().drop_front(
           std::min(current.signature.parameters.size(),
                    function.getArguments().size())))
    copy(getOwnNode(argument), {kOutside});

  function.getFunctionBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { visitOp(op); });

  // All copies of a body give a value the same offsets.
  for (auto [value, term] : terms)
    if (term.node != kNoNode && !problem.terms.try_emplace(value, term).second)
      problem.copiedNodes[value].push_back(term.node);
}

void ConstraintBuilder::visitBody(FunctionOpInterface function) {
  if (visited.insert(function).second)
    pending.push_back(
        {function, constraints.cells[symbolObjects.at(function)].bodies[0]});
}

void ConstraintBuilder::visitPending() {
  for (; !pending.empty(); pending.pop_front())
    visitInstance(std::move(pending.front()));
}

std::optional<Signature>
ConstraintBuilder::copyForCall(FunctionOpInterface callee) {
  unsigned size = wrappers.getSize(callee);
  if (!size || current.nest.size() == AllocatorWrappers::kDepth ||
      callee == current.function || llvm::is_contained(current.nest, callee))
    return std::nullopt;
  if (copiedOps + size > wrappers.getBudget()) {
    problem.callsOverBudget.push_back(origin);
    return std::nullopt;
  }
  copiedOps += size;
  Instance &instance = pending.emplace_back(
      Instance{callee, makeSignature(callee),
               ("@" + current.function.getName() + "." +
                Twine(current.numCopies++) + current.suffix)
                   .str(),
               current.nest});
  instance.nest.push_back(callee);
  instance.context = problem.contexts.size();
  problem.contexts.push_back({current.context, origin, callee});
  return instance.signature;
}

void ConstraintBuilder::addCall(const Behavior &behavior) {
  Signature operands;
  for (Value argument : behavior.arguments)
    operands.parameters.push_back(getNode(getTerm(argument)));
  if (behavior.result)
    operands.result = getOwnNode(behavior.result);

  if (FunctionOpInterface callee = behavior.function) {
    std::optional<Signature> body = copyForCall(callee);
    if (!body && wrappers.getSize(callee))
      visitBody(callee);
    const Signature *bound =
        body ? &*body
             : constraints.cells[symbolObjects.at(callee)].bodies.data();
    if (behavior.result && isLLVMOp(callee) &&
        llvm::equal(callee.getResultTypes(),
                    ArrayRef(behavior.result.getType())))
      calleeResults[behavior.result] = bound->result;
    if (callee.getNumResults() > 1) {
      operands.result = kNoNode;
      for (auto [result, member] : llvm::zip_equal(
               origin->getResults(), resultMembers.at(bound->result)))
        copy(getOwnNode(result), {member.node});
    }
    return bindCall(operands, bound,
                    [&](Node to, Node from) { copy(to, {from}); });
  }
  // A pointer that leads nowhere, such as a constant, runs outside code.
  Node pointer = getTerm(behavior.functionPointer).node;
  IndirectCall call{
      pointer == kNoNode ? kOutside : pointer, operands, {}, origin};
  for (FunctionOpInterface callee : wrappers.getCandidates(behavior))
    if (std::optional<Signature> body = copyForCall(callee)) {
      ObjectId object = symbolObjects.at(callee);
      call.copies.emplace_back(object, constraints.cells[object].bodies.size());
      constraints.cells[object].bodies.push_back(*body);
    }
  constraints.calls.push_back(std::move(call));
}

ModuleConstraints ConstraintBuilder::build(ModuleOp module) {
  for (const char *label : {"*", "shared", "errno"})
    addAddress(kOutside, makeObject(ObjectKind::External, label, nullptr));
  constraints.cells[kAllEscaped].runsOutside = true;

  for (Operation &op : module.getOps())
    if (isGlobalVariable(&op) || isa<FunctionOpInterface>(op))
      declare(&op);
  SmallVector<FunctionOpInterface> onlyCopied;
  for (Operation &op : module.getOps()) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op))
      visitInitializer(global);
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || function.isExternal())
      continue;
    if (wrappers.getSize(function) &&
        !symbols.getCallGraph().isAddressTaken(function) &&
        !symbols.isVisibleOutside(function))
      onlyCopied.push_back(function);
    else
      visitBody(function);
    visitPending();
  }
  // A wrapper that nothing calls still needs sets for its values.
  for (FunctionOpInterface function : onlyCopied)
    if (problem.interfaces.at(function).size() ==
        function.getNumArguments() + 1) {
      visitBody(function);
      visitPending();
    }
  widenCycles(constraints);
  return std::move(problem);
}

ModuleConstraints memopt::detail::buildConstraints(ModuleOp module,
                                                   const Symbols &symbols,
                                                   bool copyWrappers) {
  return ConstraintBuilder(symbols, copyWrappers
                                        ? AllocatorWrappers(module, symbols)
                                        : AllocatorWrappers())
      .build(module);
}
