//===- CallGraph.cpp - Which functions of a module call which -------------===//

#include "memopt/Analysis/CallGraph/CallGraph.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/StronglyConnected.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace memopt;

static FlatSymbolRefAttr getCalleeAttr(Operation *op) {
  return dyn_cast_if_present<FlatSymbolRefAttr>(
      op->getInherentAttr("callee").value_or(nullptr));
}

StringRef memopt::getCalleeName(Operation *op) {
  FlatSymbolRefAttr name = getCalleeAttr(op);
  return name ? name.getValue() : "";
}

bool memopt::namesNoSymbol(Operation *op) {
  if (isLLVMOp(op) || !op->getPropertiesStorageSize())
    return !isLLVMOp(op) && op->getRawDictionaryAttrs().empty();
  StringRef dialect = op->getName().getDialectNamespace();
  return op->getRawDictionaryAttrs().empty() &&
         llvm::is_contained(
             {"arith", "memref", "affine", "scf", "vector", "math"}, dialect) &&
         op->getName().getStringRef() != "memref.get_global";
}

/// What holds the references of `op` to symbols, or null. Making a dictionary
/// of every op's attributes would take too long, so the ops that we know are
/// asked for less.
static Attribute getReferences(Operation *op) {
  auto ifSymbols = [](Attribute value) {
    return isa_and_present<ArrayAttr, SymbolRefAttr>(value) ? value : nullptr;
  };
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return address.getGlobalNameAttr();
  if (auto global = dyn_cast<LLVM::GlobalOp>(op))
    return ifSymbols(global.getValueAttr());
  if (auto constant = dyn_cast<LLVM::ConstantOp>(op))
    return ifSymbols(constant.getValue());
  if (isa_and_present<LLVM::LLVMDialect, mem::MemDialect>(op->getDialect()) &&
      !isa<ModuleOp>(op->getParentOp()) &&
      !isa<LLVM::DSOLocalEquivalentOp, LLVM::BlockAddressOp, mem::OpaqueOp>(op))
    return getCalleeAttr(op);
  return namesNoSymbol(op) ? nullptr : op->getAttrDictionary();
}

CallGraph::CallGraph(ModuleOp module, bool (*isFollowed)(Operation *))
    : symbols(module), isFollowed(isFollowed) {
  AttrTypeWalker noteAddresses;
  noteAddresses.addWalk([&](SymbolRefAttr name) {
    addressTaken.insert(symbols.lookup(name.getRootReference()));
    return WalkResult::skip();
  });
  if (Attribute attributes = module->getAttrDictionary())
    noteAddresses.walk<WalkOrder::PreOrder>(attributes);
  for (Operation &top : module.getOps())
    top.walk([&](Operation *op) {
      if (FunctionOpInterface callee = getCallee(op)) {
        callers[callee].push_back(op);
        callees[&top].push_back(callee);
      } else if (Attribute references = getReferences(op)) {
        noteAddresses.walk<WalkOrder::PreOrder>(references);
      }
    });
}

FunctionOpInterface CallGraph::getCallee(Operation *op) const {
  if (isFollowed ? !isFollowed(op)
                 : !mem::isCall(op) && !isa<CallOpInterface>(op))
    return nullptr;
  FlatSymbolRefAttr name = getCalleeAttr(op);
  return name ? symbols.lookup<FunctionOpInterface>(name.getAttr()) : nullptr;
}

ArrayRef<Operation *> CallGraph::getCallers(Operation *function) const {
  auto found = callers.find(function);
  return found == callers.end() ? ArrayRef<Operation *>() : found->second;
}

void CallGraph::forEachComponent(VisitComponent visit,
                                 ListCallees listCallees) const {
  SmallVector<Operation *> functions(listCallees ? 1 : 0, nullptr);
  for (auto function :
       cast<ModuleOp>(symbols.getOp()).getOps<FunctionOpInterface>())
    if (!function.isExternal())
      functions.push_back(function);
  DenseMap<Operation *, unsigned> numbers;
  for (auto [number, function] : llvm::enumerate(functions))
    numbers[function] = number;

  std::vector<SmallVector<unsigned>> edges(functions.size());
  for (auto [function, own] : llvm::zip_equal(functions, edges)) {
    SmallVector<Operation *> called;
    if (listCallees)
      listCallees(function, called);
    else
      called = callees.lookup(function);
    for (Operation *callee : called)
      if (auto found = numbers.find(callee); found != numbers.end())
        own.push_back(found->second);
  }
  detail::forEachComponent(
      functions.size(),
      [&](unsigned number) -> ArrayRef<unsigned> { return edges[number]; },
      [&](ArrayRef<unsigned> members) {
        bool isRecursive = members.size() > 1 ||
                           llvm::is_contained(edges[members[0]], members[0]);
        LDBG("call-graph") << (isRecursive ? "recursive " : "")
                           << "component of " << members.size() << ", with "
                           << (functions[members[0]]
                                   ? SymbolTable::getSymbolName(
                                         functions[members[0]])
                                         .getValue()
                                   : "outside code");
        visit(llvm::map_to_vector(
                  members, [&](unsigned number) { return functions[number]; }),
              isRecursive);
      });
}
