//===- ModulePass.cpp - Run a pass on nested modules too ------------------===//
//
// Idea: no analysis needs to know of nesting if each module is made to look
// like a file of its own while it is visited. What it inherits and which of its
// symbols are used from elsewhere are found before any module is changed.
//
// Complexity: one walk of the IR, and one of its attributes if modules nest.
//
//===----------------------------------------------------------------------===//

#include "memopt/Utils/ModulePass.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using memopt::ModuleVisit;

namespace {

/// How a module relates to the others.
struct Surroundings {
  std::string path;
  /// The symbol tables whose nearest enclosing module it is.
  SmallVector<Operation *> nested;
  SmallVector<NamedAttribute> inherited;
  /// Its symbols that ops of other symbol tables refer to.
  SetVector<Attribute> exported;
};

using ModuleMap = llvm::MapVector<Operation *, Surroundings>;

} // namespace

bool ModuleVisit::isWholeProgram(bool option) const {
  if (option && !isAlone)
    emitRemark(module->getLoc())
        << "'whole-program' is ignored, since other modules may use the "
           "symbols of this one";
  return option && isAlone;
}

FailureOr<std::vector<std::string>>
ModuleVisit::getEntryPoints(ArrayRef<std::string> option) const {
  std::vector<std::string> names(option);
  if (names.empty())
    return names;
  for (const std::string &name : names)
    if (symbolCounts ? !symbolCounts->contains(name)
                     : !SymbolTable::lookupSymbolIn(module, name))
      return emitError(module->getLoc())
             << "'entry-points' names '" << name << "', which no module has";
  // Passes that take no options trust a private function to have no other
  // callers.
  for (const std::string &name : names)
    if (auto function = dyn_cast_if_present<FunctionOpInterface>(
            SymbolTable::lookupSymbolIn(module, name));
        function && !isa<LLVM::LLVMFuncOp>(*function) && function.isPrivate() &&
        !function.isExternal())
      return function.emitError()
             << "'entry-points' names '" << name << "', which is private";
  if (isDevice)
    return std::vector<std::string>();
  if (symbolCounts)
    for (auto symbol : ModuleOp(module).getOps<SymbolOpInterface>())
      if (!symbol.isOptionalSymbol() &&
          symbolCounts->lookup(symbol.getName()) > 1)
        names.push_back(symbol.getName().str());
  return names;
}

static bool isDeviceModule(Operation *op) {
  return op->getName().getStringRef() == "gpu.module" && op->isRegistered();
}

/// The attributes that describe the target, which `module` lacks and a module
/// around it has. The two forms of a data layout are taken from one module.
static SmallVector<NamedAttribute> findInherited(ModuleOp module) {
  SmallVector<NamedAttribute> inherited;
  auto inherit = [&](ArrayRef<StringRef> names) {
    for (ModuleOp owner = module; owner;
         owner = dyn_cast_if_present<ModuleOp>(owner->getParentOp())) {
      auto found = llvm::filter_to_vector(
          owner->getAttrs(), [&](NamedAttribute attribute) {
            return llvm::is_contained(names, attribute.getName().getValue());
          });
      if (owner != module)
        llvm::append_range(inherited, found);
      if (!found.empty())
        return;
    }
  };
  inherit({LLVM::LLVMDialect::getDataLayoutAttrName(),
           DLTIDialect::kDataLayoutAttrName});
  inherit({LLVM::LLVMDialect::getTargetTripleAttrName()});
  return inherited;
}

/// Fills in `exported`. Dialects differ in which table they resolve a reference
/// from, so each enclosing one is tried until the symbol is found.
static void findExported(ModuleOp root, ModuleMap &modules) {
  SymbolTableCollection tables;
  root.walk([&](Operation *user) {
    user->getAttrDictionary().walk<WalkOrder::PreOrder>(
        [&](SymbolRefAttr reference) {
          Operation *symbol = nullptr;
          for (Operation *table = user; !symbol && table != root->getParentOp();
               table = table->getParentOp())
            if (table->hasTrait<OpTrait::SymbolTable>())
              symbol = tables.lookupSymbolIn(table, reference);
          Operation *owner = symbol ? symbol->getParentOp() : nullptr;
          if (modules.contains(owner) &&
              owner != user->getParentWithTrait<OpTrait::SymbolTable>())
            modules[owner].exported.insert(FlatSymbolRefAttr::get(symbol));
          return WalkResult::skip();
        });
  });
}

/// Calls `visit` while `module` looks as if it stood alone.
static LogicalResult isolate(ModuleOp module, const Surroundings &around,
                             function_ref<void()> visit) {
  std::vector<Region> hidden(around.nested.size());
  for (auto [table, body] : llvm::zip_equal(around.nested, hidden)) {
    body.takeBody(table->getRegion(0));
    table->getRegion(0).emplaceBlock();
  }
  for (NamedAttribute attribute : around.inherited)
    module->setAttr(attribute.getName(), attribute.getValue());
  OwningOpRef<ModuleOp> user;
  if (!around.exported.empty()) {
    auto builder = OpBuilder::atBlockEnd(module.getBody());
    user = ModuleOp::create(builder, module.getLoc());
    user.get()->setAttr("memopt.exported",
                        builder.getArrayAttr(around.exported.getArrayRef()));
  }

  visit();

  for (NamedAttribute attribute : around.inherited)
    if (module->getAttr(attribute.getName()) == attribute.getValue())
      module->removeAttr(attribute.getName());
  for (auto [table, body] : llvm::zip_equal(around.nested, hidden))
    table->getRegion(0).takeBody(body);
  if (!user)
    return success();
  // A local symbol is renamed if it would hide a function that a runtime calls.
  auto names = user.get()->getAttrOfType<ArrayAttr>("memopt.exported");
  for (auto [before, after] : llvm::zip_equal(around.exported, names))
    if (before != after)
      return emitError(module.getLoc())
             << "cannot rename " << before << ": another module refers to it";
  return success();
}

/// Whether a pass may copy or erase `table` along with the code around it.
static bool isInCode(Operation *table) {
  Operation *parent = table->getParentOp();
  return table->getParentOfType<FunctionOpInterface>() ||
         (parent->isRegistered() && !parent->hasTrait<OpTrait::SymbolTable>());
}

LogicalResult
memopt::forEachModule(ModuleOp root, StringRef pass,
                      function_ref<void(const ModuleVisit &)> visit,
                      bool visitsDevices, ModuleNesting *nesting) {
  // The ops that hold functions, and all modules. Each follows its ancestors.
  SetVector<Operation *> holders;
  holders.insert(root);
  if (!nesting || !nesting->isFlat)
    root.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<ModuleOp>(op))
        holders.insert(op);
      else if (op->getNumRegions() && isa<FunctionOpInterface>(op))
        holders.insert(op->getParentOp());
    });
  if (nesting)
    nesting->isFlat = holders.size() == 1;

  ModuleMap modules;
  modules[root].inherited = findInherited(root);
  for (Operation *holder : llvm::drop_begin(holders)) {
    Surroundings &outer = modules[holder->getParentOfType<ModuleOp>()];
    if (holder->hasTrait<OpTrait::SymbolTable>()) {
      if (isInCode(holder))
        return emitError(holder->getLoc())
               << pass << " cannot process a '" << holder->getName()
               << "' inside a '" << holder->getParentOp()->getName()
               << "'; move it into a module";
      outer.nested.push_back(holder);
    }
    auto module = dyn_cast<ModuleOp>(holder);
    if (visitsDevices && isDeviceModule(holder)) {
      std::string path = outer.path + (outer.path.empty() ? "@" : "::@") +
                         SymbolTable::getSymbolName(holder).str();
      modules[holder].path = path;
      continue;
    }
    if (!module) {
      emitWarning(holder->getLoc()) << pass << " skips the functions in this '"
                                    << holder->getName() << "'";
      continue;
    }
    std::string path = outer.path + (outer.path.empty() ? "" : "::") +
                       (module.getName() ? "@" + module.getName()->str()
                                         : "#" + Twine(modules.size()).str());
    modules[module] = {path, {}, findInherited(module), {}};
  }
  llvm::StringMap<unsigned> symbolCounts;
  if (holders.size() > 1) {
    findExported(root, modules);
    for (Operation *holder : holders)
      for (Region &region : holder->getRegions())
        for (Operation &op : region.getOps())
          if (auto name = op.getAttrOfType<StringAttr>(
                  SymbolTable::getSymbolAttrName()))
            ++symbolCounts[name];
  }

  size_t others = holders.size() - modules.size();
  modules.remove_if([](const auto &entry) {
    Block *body = &entry.first->getRegion(0).front();
    return !body->empty() && llvm::all_of(*body, llvm::IsaPred<ModuleOp>);
  });
  bool isAlone = modules.size() + others == 1, hasFailed = false;
  for (const auto &[op, around] : modules) {
    OwningOpRef<ModuleOp> standIn;
    if (isDeviceModule(op)) {
      standIn = ModuleOp::create(op->getLoc());
      standIn->getBodyRegion().takeBody(op->getRegion(0));
    }
    ModuleVisit current{standIn ? *standIn : cast<ModuleOp>(op), around.path,
                        isAlone && !standIn, bool(standIn),
                        holders.size() > 1 ? &symbolCounts : nullptr};
    hasFailed |=
        failed(isolate(current.module, around, [&] { visit(current); }));
    if (standIn)
      op->getRegion(0).takeBody(standIn->getBodyRegion());
  }
  return failure(hasFailed);
}
