//===- Constraints.cpp - From a module to its points-to problem -----------===//
//
// Every value has a node, numbers included, since a pointer may travel as one.
// An op that only derives its result from one operand shares that operand's
// node. The result of a GEP points where its base does, as LLVM requires.
//
//===----------------------------------------------------------------------===//

#include "Constraints.h"

#include "Behavior.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using mem::ObjectKind;

namespace {

class ProblemBuilder {
public:
  explicit ProblemBuilder(const Symbols &symbols) : symbols(symbols) {}
  Problem build(ModuleOp module);

private:
  Node makeNode() { return constraints.numNodes++; }
  ObjectId makeObject(ObjectKind kind, std::string label, Operation *site);
  ObjectId makeLocalObject(ObjectKind kind, Operation *site);
  /// A null value is outside code.
  Node getNode(Value value);
  void add(std::vector<Constraints::Pair> &list, Node to, Node from,
           View view = Values);
  void copy(Node to, Node from) { add(constraints.copies, to, from); }
  void derive(Value result, ValueRange sources);
  void takeAddress(Node node, LLVM::AddressOfOp address);

  void declare(Operation *symbol);
  void visitInitializer(LLVM::GlobalOp global);
  void visitFunction(LLVM::LLVMFuncOp function);
  void visitOp(Operation *op);
  void visitPureOp(Operation *op);
  void visitRegionOp(Operation *op);
  void visitBranch(Operation *op);
  void apply(Operation *op, const Behavior &behavior);

  const Signature &getBody(Operation *function) {
    return *constraints.cells[problem.symbolObjects.at(function)].body;
  }

  const Symbols &symbols;
  Problem problem;
  Constraints &constraints = problem.constraints;
  /// The globals that the linker may put behind the name of an import.
  Node boundByLinker = makeNode();
  LLVM::LLVMFuncOp currentFunction;
  unsigned numLocalObjects = 0;
};

} // namespace

ObjectId ProblemBuilder::makeObject(ObjectKind kind, std::string label,
                                    Operation *site) {
  problem.objects.push_back({kind, std::move(label), site});
  constraints.cells.push_back({{makeNode(), makeNode(), makeNode()}});
  return problem.objects.size() - 1;
}

ObjectId ProblemBuilder::makeLocalObject(ObjectKind kind, Operation *site) {
  return makeObject(
      kind, (currentFunction.getName() + "." + Twine(numLocalObjects++)).str(),
      site);
}

Node ProblemBuilder::getNode(Value value) {
  if (!value)
    return kOutside;
  if (mem::isToken(value) || value.getType().isInteger(1))
    return kNoNode;
  auto [entry, isNew] = problem.nodes.try_emplace(value);
  if (isNew)
    entry->second = makeNode();
  return entry->second;
}

void ProblemBuilder::add(std::vector<Constraints::Pair> &list, Node to,
                         Node from, View view) {
  if (to != kNoNode && from != kNoNode)
    list.push_back({to, from, view});
}

void ProblemBuilder::derive(Value result, ValueRange sources) {
  if (result.getType().isInteger(1))
    return;
  SmallVector<Node> nodes;
  for (Value source : sources)
    if (Node node = getNode(source); node != kNoNode)
      nodes.push_back(node);
  if (nodes.size() <= 1 &&
      problem.nodes.try_emplace(result, nodes.empty() ? kNoNode : nodes[0])
          .second)
    return;
  for (Node node : nodes)
    copy(getNode(result), node);
}

void ProblemBuilder::takeAddress(Node node, LLVM::AddressOfOp address) {
  // What an alias or an ifunc leads to has escaped.
  Operation *symbol = symbols.lookup(address.getGlobalNameAttr().getAttr());
  add(constraints.addresses, node,
      problem.symbolObjects.lookup_or(symbol, kAllEscaped));
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  if (global && symbols.mayBeAnotherName(global))
    copy(node, boundByLinker);
}

void ProblemBuilder::declare(Operation *symbol) {
  std::string name = SymbolTable::getSymbolName(symbol).str();
  ObjectId object = kErrno;
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol)) {
    if (!isImport(global) || name != "errno")
      object =
          makeObject(isImport(global) ? ObjectKind::Import : ObjectKind::Global,
                     name, symbol);
    if (symbols.mayHaveAnotherName(global))
      add(constraints.addresses, boundByLinker, object);
  } else {
    auto function = cast<LLVM::LLVMFuncOp>(symbol);
    object = makeObject(ObjectKind::Function, name, symbol);
    Cell &cell = constraints.cells[object];
    cell.runsOutside = !symbols.isExact(function);
    if (!function.isExternal()) {
      cell.body = {{}, makeNode(), function.isVarArg()};
      for (BlockArgument argument : function.getArguments()) {
        bool isCopy = function.getArgAttr(
                          argument.getArgNumber(),
                          LLVM::LLVMDialect::getByValAttrName()) != nullptr;
        cell.body->parameters.push_back(isCopy ? makeNode()
                                               : getNode(argument));
      }
    }
  }
  problem.symbolObjects[symbol] = object;
  if (symbols.isVisibleOutside(symbol))
    add(constraints.addresses, kOutside, object);
}

void ProblemBuilder::visitInitializer(LLVM::GlobalOp global) {
  Node contents =
      constraints.cells[problem.symbolObjects.at(global)].contents[Values];
  // `Symbols` has let the symbols in these escape.
  if (isa_and_present<ArrayAttr, SymbolRefAttr>(global.getValueAttr()))
    copy(contents, kOutside);
  global.getInitializerRegion().walk([&](Operation *op) {
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      takeAddress(contents, address);
    else if (isa<LLVM::PtrToIntOp>(op))
      copy(kOutside, contents);
    else if (isa<LLVM::IntToPtrOp, LLVM::DSOLocalEquivalentOp>(op))
      copy(contents, kOutside);
  });
}

void ProblemBuilder::visitFunction(LLVM::LLVMFuncOp function) {
  currentFunction = function;
  numLocalObjects = 0;
  for (BlockArgument argument : function.getArguments()) {
    Node passed = getBody(function).parameters[argument.getArgNumber()];
    if (passed == getNode(argument))
      continue;
    // A `byval` copy is another object that holds the same pointers.
    ObjectId object = makeLocalObject(ObjectKind::Stack, function);
    add(constraints.addresses, getNode(argument), object);
    for (View view : {Values, Untyped, Numbers})
      add(constraints.loads, constraints.cells[object].contents[view], passed,
          view);
  }
  function.getBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { visitOp(op); });
}

/// The pointer that `number` is the address of, without offsets. Null for any
/// other number.
static Value getMeasuredBase(Value number) {
  auto cast = number.getDefiningOp<LLVM::PtrToIntOp>();
  Value pointer = cast ? cast.getArg() : Value();
  for (unsigned depth = 0; pointer && depth < 8; ++depth)
    if (auto gep = pointer.getDefiningOp<LLVM::GEPOp>())
      pointer = gep.getBase();
  return pointer;
}

/// Whether the number that `cast` makes only gives distances within its object,
/// which say nothing of where that is.
static bool isOnlyMeasured(LLVM::PtrToIntOp cast) {
  return llvm::all_of(cast->getUsers(), [](Operation *user) {
    return isa<LLVM::SubOp>(user) && getMeasuredBase(user->getOperand(0)) ==
                                         getMeasuredBase(user->getOperand(1));
  });
}

/// Whether `op` is a null pointer that can be dereferenced.
static bool isValidNull(Operation *op, LLVM::LLVMFuncOp function) {
  auto type = isa<LLVM::ZeroOp>(op)
                  ? dyn_cast<LLVM::LLVMPointerType>(op->getResultTypes()[0])
                  : nullptr;
  return type && (type.getAddressSpace() ||
                  mem::hasLLVMAttribute(function, "null_pointer_is_valid"));
}

void ProblemBuilder::visitPureOp(Operation *op) {
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return takeAddress(getNode(address), address);
  auto gep = dyn_cast<LLVM::GEPOp>(op);
  if (gep && !gep.getBase().getDefiningOp<LLVM::ZeroOp>())
    return derive(gep, gep.getBase());
  if (auto cast = dyn_cast<LLVM::PtrToIntOp>(op); cast && !isOnlyMeasured(cast))
    copy(kOutside, getNode(cast.getArg()));

  // Another dialect may do anything with a pointer.
  StringRef dialect = op->getName().getDialectNamespace();
  bool isForeign = dialect != "llvm" && dialect != "arith" && dialect != "mem";
  if (isForeign)
    for (Value operand : op->getOperands())
      copy(kOutside, getNode(operand));

  auto constant = dyn_cast<LLVM::ConstantOp>(op);
  bool isUnknown =
      gep || isForeign || isValidNull(op, currentFunction) ||
      (constant && isa<ArrayAttr, SymbolRefAttr>(constant.getValue())) ||
      isa<LLVM::IntToPtrOp, LLVM::LandingpadOp, LLVM::DSOLocalEquivalentOp>(op);
  for (Value result : op->getResults()) {
    if (mem::isToken(result))
      continue;
    if (isUnknown)
      copy(getNode(result), kOutside);
    derive(result, op->getOperands());
  }
}

void ProblemBuilder::visitRegionOp(Operation *op) {
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
    RegionBranchSuccessorMapping mapping;
    branch.getSuccessorOperandInputMapping(mapping);
    for (auto &[operand, inputs] : mapping)
      for (Value input : inputs)
        copy(getNode(input), getNode(operand->get()));
    if (op->getName().getDialectNamespace() == "scf")
      return;
  }
  auto exchange = [&](Operation *op) {
    for (Value operand : op->getOperands())
      copy(kOutside, getNode(operand));
    for (Value result : op->getResults())
      copy(getNode(result), kOutside);
  };
  exchange(op);
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      for (Value argument : block.getArguments())
        copy(getNode(argument), kOutside);
      if (!block.empty())
        exchange(&block.back());
    }
}

void ProblemBuilder::visitBranch(Operation *op) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    if (!successor->getNumArguments())
      continue;
    std::optional<SuccessorOperands> operands;
    if (branch)
      operands = branch.getSuccessorOperands(index);
    for (BlockArgument argument : successor->getArguments())
      copy(getNode(argument),
           getNode(operands ? (*operands)[argument.getArgNumber()] : Value()));
  }
}

void ProblemBuilder::apply(Operation *op, const Behavior &behavior) {
  for (auto [kind, to, from, view] : behavior.flows) {
    if (kind == Flow::Copy) {
      // A number from outside becomes a pointer only by `inttoptr` or through
      // memory, and both of those give an unknown one.
      if (from || !to.getType().isIntOrFloat())
        copy(getNode(to), getNode(from));
    } else if (kind == Flow::CopyMemory) {
      Node moved = makeNode();
      add(constraints.loads, moved, getNode(from));
      add(constraints.loads, moved, getNode(from), Numbers);
      add(constraints.stores, getNode(to), moved);
      add(constraints.stores, getNode(to), moved, Untyped);
    } else {
      add(kind == Flow::Load ? constraints.loads : constraints.stores,
          getNode(to), getNode(from), view);
    }
  }
  if (behavior.allocates)
    add(constraints.addresses, getNode(op->getResult(0)),
        makeLocalObject(*behavior.allocates, op));
  if (behavior.traits & Behavior::YieldsErrno)
    add(constraints.addresses, getNode(behavior.result), kErrno);
  if (!behavior.function && !behavior.functionPointer)
    return;

  Signature operands;
  for (Value argument : behavior.arguments)
    operands.parameters.push_back(getNode(argument));
  if (behavior.result)
    operands.result = getNode(behavior.result);
  if (behavior.function)
    return bindCall(operands, &getBody(behavior.function),
                    [&](Node to, Node from) { copy(to, from); });
  // A pointer that leads nowhere, such as a constant, runs outside code.
  Node callee = getNode(behavior.functionPointer);
  constraints.calls.push_back(
      {callee == kNoNode ? kOutside : callee, operands});
}

void ProblemBuilder::visitOp(Operation *op) {
  if (isa<LLVM::ReturnOp, mem::ReturnOp>(op)) {
    for (Value operand : op->getOperands())
      copy(getBody(currentFunction).result, getNode(operand));
    return;
  }
  if (op->getNumSuccessors())
    visitBranch(op);
  if (op->getNumRegions())
    visitRegionOp(op);
  if (hasBehavior(op))
    apply(op, describe(op, symbols));
  else if (!op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>())
    visitPureOp(op);
}

Problem ProblemBuilder::build(ModuleOp module) {
  for (const char *label : {"*", "shared", "errno"})
    add(constraints.addresses, kOutside,
        makeObject(ObjectKind::External, label, nullptr));
  constraints.cells[kAllEscaped].runsOutside = true;

  for (Operation &op : module.getOps())
    if (isa<LLVM::GlobalOp, LLVM::LLVMFuncOp>(op))
      declare(&op);
  for (Operation &op : module.getOps()) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op))
      visitInitializer(global);
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (function && !function.isExternal())
      visitFunction(function);
  }
  return std::move(problem);
}

Problem memopt::detail::buildProblem(ModuleOp module, const Symbols &symbols) {
  return ProblemBuilder(symbols).build(module);
}
