//===- IR.cpp - Walking and printing a module -----------------------------===//
//
// The IR need not be valid. Following links takes nothing for granted, and all
// that does, as an op's own printer, is a job of the module.
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "memopt-c/Dialect/Mem.h"
#include "mlir-c/BuiltinAttributes.h"
#include "llvm/ADT/MapVector.h"

namespace memopt::python {

std::vector<MlirBlock> listBlocks(MlirRegion region) {
  std::vector<MlirBlock> blocks;
  for (MlirBlock block = mlirRegionGetFirstBlock(region); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    blocks.push_back(block);
  return blocks;
}

std::vector<MlirOperation> listOps(MlirBlock block) {
  std::vector<MlirOperation> ops;
  for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    ops.push_back(op);
  return ops;
}

std::vector<MlirOperation> listOps(MlirOperation root) {
  // Upstream's walk recurses, and this may run on a small stack.
  std::vector<MlirOperation> all, worklist{root};
  while (!worklist.empty()) {
    MlirOperation op = all.emplace_back(worklist.back());
    worklist.pop_back();
    size_t first = worklist.size();
    for (MlirRegion region :
         listAll(op, mlirOperationGetNumRegions, mlirOperationGetRegion))
      for (MlirBlock block : listBlocks(region))
        llvm::append_range(worklist, listOps(block));
    std::reverse(worklist.begin() + first, worklist.end());
  }
  return all;
}

template <typename T>
static nb::list wrapAll(Module &module, const std::vector<T> &items) {
  nb::list list;
  for (T item : items)
    list.append(module.wrap(item));
  return list;
}

/// The method that returns `Get(item)`.
template <auto Get, typename T>
static nb::object getOne(Module &module, T item) {
  return module.wrap(Get(item));
}

/// The method that returns `Get(item, i)` for each `i` below `Count(item)`.
template <auto Count, auto Get, typename T>
static nb::list getAll(Module &module, T item) {
  return wrapAll(module, listAll(item, Count, Get));
}

/// Calls `printer(arguments..., callback, data)` as a job.
template <typename Printer, typename... Arguments>
static nb::str print(Module &module, Printer printer, Arguments... arguments) {
  return toPython(module.capture("print", [&](auto callback, void *data) {
    printer(arguments..., callback, data);
    return true;
  }));
}

/// The methods that work on a stale handle too.
template <typename T>
static nb::class_<Ref<T>> &bindHandle(nb::class_<Ref<T>> &handles) {
  return handles.def("key", [](const Ref<T> &self) { return self.serial; })
      .def("module", [](const Ref<T> &self) { return self.owner; })
      .def("is_live", [](const Ref<T> &self) {
        auto lock = self.owner->lock();
        return self.owner->isLive(self);
      });
}

//===----------------------------------------------------------------------===//
// Operations
//===----------------------------------------------------------------------===//

static nb::list find(Module &module, MlirOperation root, const nb::set &names) {
  llvm::DenseMap<const void *, bool> isWanted;
  std::vector<MlirOperation> all = listOps(root);
  nb::list found;
  for (MlirOperation op : llvm::drop_begin(all)) {
    auto [entry, isNew] = isWanted.try_emplace(mlirOperationGetName(op).ptr);
    if (isNew)
      entry->second = names.empty() || names.contains(toPython(getName(op)));
    if (entry->second)
      found.append(module.wrap(op));
  }
  return found;
}

static nb::dict countOps(Module &, MlirOperation root) {
  llvm::MapVector<const void *, size_t> counts;
  std::vector<MlirOperation> all = listOps(root);
  for (MlirOperation op : llvm::drop_begin(all))
    ++counts[mlirOperationGetName(op).ptr];
  nb::dict result;
  for (auto [name, count] : counts)
    result[toPython(toView(mlirIdentifierStr({name})))] = count;
  return result;
}

static nb::dict wrapNamed(Module &module,
                          const std::vector<MlirNamedAttribute> &attributes) {
  nb::dict result;
  for (MlirNamedAttribute each : attributes)
    result[toPython(toView(mlirIdentifierStr(each.name)))] =
        module.wrap(each.attribute);
  return result;
}

static nb::dict getAttributes(Module &module, MlirOperation op) {
  return wrapNamed(module, listAll(op, mlirOperationGetNumAttributes,
                                   mlirOperationGetAttribute));
}

static nb::str getAsm(Module &module, MlirOperation op, bool isGeneric,
                      bool withLocations, bool isLocal,
                      std::optional<int64_t> elementsLimit,
                      std::optional<int64_t> resourceLimit) {
  if (mlirOperationGetBlock(op).ptr && !isGeneric && !withLocations &&
      !isLocal && !elementsLimit)
    return print(module, mlirOperationPrintWithState, op, module.getNames());
  MlirOpPrintingFlags flags = module.createPrintingFlags();
  if (isGeneric)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOpPrintingFlagsEnableDebugInfo(flags, withLocations, false);
  if (isLocal)
    mlirOpPrintingFlagsUseLocalScope(flags);
  if (elementsLimit)
    mlirOpPrintingFlagsElideLargeElementsAttrs(flags, *elementsLimit);
  if (resourceLimit)
    mlirOpPrintingFlagsElideLargeResourceString(flags, *resourceLimit);
  nb::str text = print(module, mlirOperationPrintWithFlags, op, flags);
  mlirOpPrintingFlagsDestroy(flags);
  return text;
}

static void bindOperation(nb::class_<OpRef> &operations) {
  using Op = MlirOperation;
  bindHandle(operations)
      .def("name",
           method(+[](Module &, Op op) { return toPython(getName(op)); }))
      .def("is_function", method(+[](Module &, Op op) {
             return memoptOperationIsFunction(op);
           }))
      .def("location", method(+[](Module &, Op op) {
             return describe(mlirOperationGetLocation(op));
           }))
      .def(
          "operands",
          method(
              getAll<mlirOperationGetNumOperands, mlirOperationGetOperand, Op>))
      .def("results",
           method(
               getAll<mlirOperationGetNumResults, mlirOperationGetResult, Op>))
      .def("regions",
           method(
               getAll<mlirOperationGetNumRegions, mlirOperationGetRegion, Op>))
      .def("successors", method(getAll<mlirOperationGetNumSuccessors,
                                       mlirOperationGetSuccessor, Op>))
      .def("block", method(getOne<mlirOperationGetBlock, Op>))
      .def("next", method(+[](Module &module, Op op) {
             return mlirOperationGetBlock(op).ptr
                        ? module.wrap(mlirOperationGetNextInBlock(op))
                        : nb::none();
           }))
      .def("attributes", method(getAttributes))
      .def("find", method(find))
      .def("count_ops", method(countOps))
      .def("verify", method(+[](Module &module, Op op) {
             module.attempt("verify '" + std::string(getName(op)) + "'",
                            [&] { return memoptOperationVerify(op); });
           }))
      .def("get_asm", method(getAsm), nb::arg("generic"), nb::arg("locations"),
           nb::arg("local"), nb::arg("elements_limit").none(),
           nb::arg("resource_limit").none());
}

//===----------------------------------------------------------------------===//
// Blocks, regions and values
//===----------------------------------------------------------------------===//

static nb::list getSuccessors(Module &module, MlirBlock block) {
  std::vector<MlirOperation> ops = listOps(block);
  return ops.empty()
             ? nb::list()
             : getAll<mlirOperationGetNumSuccessors, mlirOperationGetSuccessor>(
                   module, ops.back());
}

static void bindBlockAndRegion(Classes &classes) {
  bindHandle(classes.block)
      .def("name", method(+[](Module &module, MlirBlock block) {
             return print(module, memoptBlockPrintAsOperand, block,
                          module.getNames());
           }))
      .def("get_asm", method(+[](Module &module, MlirBlock block) {
             return print(module, memoptBlockPrintWithState, block,
                          module.getNames());
           }))
      .def("arguments", method(getAll<mlirBlockGetNumArguments,
                                      mlirBlockGetArgument, MlirBlock>))
      .def("operations", method(+[](Module &module, MlirBlock block) {
             return wrapAll(module, listOps(block));
           }))
      .def("predecessors", method(getAll<mlirBlockGetNumPredecessors,
                                         mlirBlockGetPredecessor, MlirBlock>))
      .def("successors", method(getSuccessors))
      .def("region", method(getOne<mlirBlockGetParentRegion, MlirBlock>));
  bindHandle(classes.region)
      .def("blocks", method(+[](Module &module, MlirRegion region) {
             return wrapAll(module, listBlocks(region));
           }))
      .def("owner", method(getOne<memoptRegionGetParentOperation, MlirRegion>));
}

static nb::list getUses(Module &module, MlirValue value) {
  nb::list uses;
  for (MlirOpOperand use = mlirValueGetFirstUse(value); use.ptr;
       use = mlirOpOperandGetNextUse(use))
    uses.append(nb::make_tuple(module.wrap(mlirOpOperandGetOwner(use)),
                               mlirOpOperandGetOperandNumber(use)));
  return uses;
}

MlirBlock getBlock(MlirValue value) {
  return mlirValueIsAOpResult(value)
             ? mlirOperationGetBlock(mlirOpResultGetOwner(value))
             : mlirBlockArgumentGetOwner(value);
}

static void bindValue(nb::class_<ValueRef> &values) {
  bindHandle(values)
      .def("name", method(+[](Module &module, MlirValue value) {
             return print(module, mlirValuePrintAsOperand, value,
                          module.getNames());
           }))
      .def("variable", method(+[](Module &module, MlirValue value) {
             module.requireValid("read debug info");
             return print(module, [&](MlirStringCallback callback, void *data) {
               memoptValuePrintVariableName(value, callback, data);
             });
           }))
      .def("type", method(+[](Module &module, MlirValue value) {
             return print(module, mlirTypePrint, mlirValueGetType(value));
           }))
      .def("is_token", method(+[](Module &, MlirValue value) {
             MlirType type = mlirValueGetType(value);
             return memoptTypeIsAMemState(type) || memoptTypeIsAMemIO(type);
           }))
      .def("location", method(+[](Module &, MlirValue value) {
             return describe(mlirValueGetLocation(value));
           }))
      .def("definition", method(+[](Module &module, MlirValue value) {
             return mlirValueIsAOpResult(value)
                        ? module.wrap(mlirOpResultGetOwner(value))
                        : nb::none();
           }))
      .def("block", method(getOne<getBlock, MlirValue>))
      .def("number", method(+[](Module &, MlirValue value) {
             return mlirValueIsAOpResult(value)
                        ? mlirOpResultGetResultNumber(value)
                        : mlirBlockArgumentGetArgNumber(value);
           }))
      .def("uses", method(getUses));
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

/// The name of upstream's Python class for a builtin attribute.
static const char *getKind(Module &, MlirAttribute attribute) {
  static constexpr std::pair<bool (*)(MlirAttribute), const char *> kinds[] = {
      {mlirAttributeIsAUnit, "UnitAttr"},
      {mlirAttributeIsABool, "BoolAttr"},
      {mlirAttributeIsAInteger, "IntegerAttr"},
      {mlirAttributeIsAFloat, "FloatAttr"},
      {mlirAttributeIsAString, "StringAttr"},
      {mlirAttributeIsAFlatSymbolRef, "FlatSymbolRefAttr"},
      {mlirAttributeIsAType, "TypeAttr"},
      {mlirAttributeIsAArray, "ArrayAttr"},
      {mlirAttributeIsADictionary, "DictAttr"}};
  for (auto [isKind, name] : kinds)
    if (isKind(attribute))
      return name;
  return "Attribute";
}

/// What a builtin attribute holds, one level deep, where its text does not say
/// so simply. None for any other.
static nb::object getValue(Module &module, MlirAttribute attribute) {
  if (mlirAttributeIsAFloat(attribute))
    return nb::float_(mlirFloatAttrGetValueDouble(attribute));
  if (mlirAttributeIsAString(attribute))
    return toPython(toView(mlirStringAttrGetValue(attribute)));
  if (mlirAttributeIsAFlatSymbolRef(attribute))
    return toPython(toView(mlirFlatSymbolRefAttrGetValue(attribute)));
  if (mlirAttributeIsAArray(attribute))
    return getAll<mlirArrayAttrGetNumElements, mlirArrayAttrGetElement>(
        module, attribute);
  if (mlirAttributeIsADictionary(attribute))
    return wrapNamed(module,
                     listAll(attribute, mlirDictionaryAttrGetNumElements,
                             mlirDictionaryAttrGetElement));
  return nb::none();
}

static nb::str printAttribute(Module &module, MlirAttribute attribute) {
  bool needsAliases = false;
  module.attempt("print", [&] {
    needsAliases = memoptAttributeHasDebugInfo(attribute);
    return true;
  });
  return needsAliases ? print(module, memoptAttributePrintWithState, attribute,
                              module.getNames())
                      : print(module, mlirAttributePrint, attribute);
}

void bindIR(Classes &classes) {
  bindOperation(classes.operation);
  bindBlockAndRegion(classes);
  bindValue(classes.value);
  classes.attribute
      .def("module", [](const AttributeRef &self) { return self.owner; })
      .def("kind", method(getKind))
      .def("value", method(getValue))
      .def("get_asm", method(printAttribute));
}

} // namespace memopt::python
