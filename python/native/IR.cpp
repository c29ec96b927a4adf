//===- IR.cpp - Walking a module ------------------------------------------===//
//
// Following links only reads, so it needs no lock. Whatever may intern an
// attribute, as printing does, is a job of the module.
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"

#include <nanobind/stl/optional.h>

using namespace mlir;
using namespace memopt::python;

using BlockRef = Ref<Block *>;
using RegionRef = Ref<Region *>;
using AttributeRef = Ref<Attribute>;

/// `item`, which is in the same module as `peer`, or None if it is null.
template <typename T, typename Peer>
static nb::object wrap(const Ref<Peer> &peer, T item) {
  return item ? nb::cast(Ref<T>{peer.owner, item}) : nb::none();
}

template <typename T, typename Peer, typename Range>
static nb::list wrapAll(const Ref<Peer> &peer, Range &&items) {
  nb::list list;
  for (T item : items)
    list.append(wrap(peer, item));
  return list;
}

template <typename T>
static nb::str print(const Ref<T> &self,
                     function_ref<void(raw_ostream &)> job) {
  return toPython(self.owner->capture("print", [&](raw_ostream &stream) {
    job(stream);
    return success();
  }));
}

/// Binds `Ref<T>` with its `key`, which is equal for equal items.
template <typename T>
static nb::class_<Ref<T>> bindRef(nb::module_ &scope, const char *name) {
  return nb::class_<Ref<T>>(scope, name).def("key", [](const Ref<T> &self) {
    return reinterpret_cast<uintptr_t>(
        llvm::PointerLikeTypeTraits<T>::getAsVoidPointer(self.item));
  });
}

/// Visits `root` and the ops in it, each before those that it holds, and with
/// no recursion.
static void walk(Operation *root, function_ref<void(Operation *)> visit) {
  SmallVector<Operation *> worklist{root};
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    visit(op);
    for (Region &region : llvm::reverse(op->getRegions()))
      for (Block &block : llvm::reverse(region))
        for (Operation &inner : llvm::reverse(block))
          worklist.push_back(&inner);
  }
}

static nb::list find(const OpRef &self, const nb::set &names) {
  DenseMap<OperationName, bool> isWanted;
  std::vector<Operation *> all;
  walk(self.item, [&](Operation *op) { all.push_back(op); });
  nb::list found;
  for (Operation *op : llvm::drop_begin(all)) {
    auto [entry, isNew] = isWanted.try_emplace(op->getName());
    if (isNew)
      entry->second = names.empty() ||
                      names.contains(toPython(op->getName().getStringRef()));
    if (entry->second)
      found.append(wrap(self, op));
  }
  return found;
}

static nb::dict countOps(const OpRef &self) {
  llvm::MapVector<OperationName, size_t> counts;
  walk(self.item,
       [&](Operation *op) { counts[op->getName()] += op != self.item; });
  nb::dict result;
  for (auto [name, count] : counts)
    if (count)
      result[toPython(name.getStringRef())] = count;
  return result;
}

static nb::dict getAttributes(const OpRef &self) {
  DictionaryAttr all;
  self.owner->attempt("list the attributes", [&] {
    all = self.item->getAttrDictionary();
    return success();
  });
  nb::dict result;
  for (NamedAttribute each : all)
    result[toPython(each.getName())] = wrap(self, each.getValue());
  return result;
}

static nb::str getAsm(const OpRef &self, bool isGeneric, bool withLocations,
                      bool isLocal, std::optional<int64_t> elementsLimit,
                      std::optional<int64_t> resourceLimit) {
  return print(self, [&](raw_ostream &stream) {
    if (self.item->getParentOp() && !isGeneric && !withLocations && !isLocal &&
        !elementsLimit)
      return self.item->print(stream, self.owner->getNames());
    OpPrintingFlags flags;
    flags.assumeVerified().printGenericOpForm(isGeneric).enableDebugInfo(
        withLocations);
    flags.useLocalScope(isLocal);
    if (elementsLimit)
      flags.elideLargeElementsAttrs(*elementsLimit);
    if (resourceLimit)
      flags.elideLargeResourceString(*resourceLimit);
    self.item->print(stream, flags);
  });
}

static nb::object toInt(const APInt &value, bool isSigned) {
  return nb::int_(toPython(llvm::toString(value, 10, isSigned)));
}

/// What a builtin attribute holds, one level deep. None for any other.
static nb::object getValue(const AttributeRef &self) {
  Attribute attribute = self.item;
  if (isa<UnitAttr>(attribute))
    return nb::bool_(true);
  if (auto flag = dyn_cast<BoolAttr>(attribute))
    return nb::bool_(flag.getValue());
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return toInt(integer.getValue(), !integer.getType().isUnsignedInteger());
  if (auto number = dyn_cast<FloatAttr>(attribute))
    return nb::float_(number.getValueAsDouble());
  if (auto text = dyn_cast<StringAttr>(attribute))
    return toPython(text);
  if (auto symbol = dyn_cast<FlatSymbolRefAttr>(attribute))
    return toPython(symbol.getValue());
  if (auto array = dyn_cast<ArrayAttr>(attribute))
    return wrapAll<Attribute>(self, array);
  auto dictionary = dyn_cast<DictionaryAttr>(attribute);
  if (!dictionary)
    return nb::none();
  nb::dict result;
  for (NamedAttribute each : dictionary)
    result[toPython(each.getName())] = wrap(self, each.getValue());
  return std::move(result);
}

static nb::str printAttribute(const AttributeRef &self) {
  return print(self, [&](raw_ostream &stream) {
    Attribute attribute = self.item;
    if (attribute.walk([](LLVM::DINodeAttr) { return WalkResult::interrupt(); })
            .wasInterrupted())
      attribute.print(stream, self.owner->getNames());
    else
      attribute.print(stream);
  });
}

static void bindOperation(nb::module_ &scope) {
  bindRef<Operation *>(scope, "Operation")
      .def("name",
           [](const OpRef &self) {
             return toPython(self.item->getName().getStringRef());
           })
      .def(
          "is_function",
          [](const OpRef &self) { return isa<FunctionOpInterface>(self.item); })
      .def("location",
           [](const OpRef &self) {
             return fromJSON(describe(self.item->getLoc()));
           })
      .def("operands",
           [](const OpRef &self) {
             return wrapAll<Value>(self, self.item->getOperands());
           })
      .def("results",
           [](const OpRef &self) {
             return wrapAll<Value>(self, self.item->getResults());
           })
      .def("regions",
           [](const OpRef &self) {
             return wrapAll<Region *>(
                 self, llvm::make_pointer_range(self.item->getRegions()));
           })
      .def("successors",
           [](const OpRef &self) {
             return wrapAll<Block *>(self, self.item->getSuccessors());
           })
      .def("block",
           [](const OpRef &self) { return wrap(self, self.item->getBlock()); })
      .def("attributes", getAttributes)
      .def("find", find)
      .def("count_ops", countOps)
      .def("get_asm", getAsm, nb::arg("generic"), nb::arg("locations"),
           nb::arg("local"), nb::arg("elements_limit").none(),
           nb::arg("resource_limit").none());
}

static void bindBlockAndRegion(nb::module_ &scope) {
  bindRef<Block *>(scope, "Block")
      .def("name",
           [](const BlockRef &self) {
             return print(self, [&](raw_ostream &stream) {
               self.item->printAsOperand(stream, self.owner->getNames());
             });
           })
      .def("get_asm",
           [](const BlockRef &self) {
             return print(self, [&](raw_ostream &stream) {
               self.item->print(stream, self.owner->getNames());
             });
           })
      .def("arguments",
           [](const BlockRef &self) {
             return wrapAll<Value>(self, self.item->getArguments());
           })
      .def("operations",
           [](const BlockRef &self) {
             return wrapAll<Operation *>(self,
                                         llvm::make_pointer_range(*self.item));
           })
      .def("predecessors",
           [](const BlockRef &self) {
             return wrapAll<Block *>(self, self.item->getPredecessors());
           })
      .def("successors",
           [](const BlockRef &self) {
             return wrapAll<Block *>(self, self.item->getSuccessors());
           })
      .def("region", [](const BlockRef &self) {
        return wrap(self, self.item->getParent());
      });
  bindRef<Region *>(scope, "Region")
      .def("blocks",
           [](const RegionRef &self) {
             return wrapAll<Block *>(self,
                                     llvm::make_pointer_range(*self.item));
           })
      .def("owner", [](const RegionRef &self) {
        return wrap(self, self.item->getParentOp());
      });
}

static void bindValue(nb::module_ &scope) {
  bindRef<Value>(scope, "Value")
      .def("name",
           [](const ValueRef &self) {
             return print(self, [&](raw_ostream &stream) {
               self.item.printAsOperand(stream, self.owner->getNames());
             });
           })
      .def("variable",
           [](const ValueRef &self) {
             return print(self, [&](raw_ostream &stream) {
               stream << memopt::getVariableName(self.item);
             });
           })
      .def("type",
           [](const ValueRef &self) {
             return print(self, [&](raw_ostream &stream) {
               stream << self.item.getType();
             });
           })
      .def("location",
           [](const ValueRef &self) {
             return fromJSON(describe(self.item.getLoc()));
           })
      .def("definition",
           [](const ValueRef &self) {
             return wrap(self, self.item.getDefiningOp());
           })
      .def("block",
           [](const ValueRef &self) {
             return wrap(self, Value(self.item).getParentBlock());
           })
      .def("number",
           [](const ValueRef &self) {
             auto result = dyn_cast<OpResult>(self.item);
             return result ? result.getResultNumber()
                           : cast<BlockArgument>(self.item).getArgNumber();
           })
      .def("uses", [](const ValueRef &self) {
        nb::list uses;
        for (OpOperand &use : self.item.getUses())
          uses.append(nb::make_tuple(wrap(self, use.getOwner()),
                                     use.getOperandNumber()));
        return uses;
      });
}

void memopt::python::bindIR(nb::module_ &scope) {
  bindOperation(scope);
  bindBlockAndRegion(scope);
  bindValue(scope);
  nb::class_<AttributeRef>(scope, "Attribute")
      .def("value", getValue)
      .def("get_asm", printAttribute);
}
