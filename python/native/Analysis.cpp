//===- Analysis.cpp - The memory analyses as Python data ------------------===//

#include "Module.h"
#include "memopt/Analysis/AliasAnalysis.h"
#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/Dependence/LoopReport.h"
#include "memopt/Pipelines/MemPipelines.h"

#include <nanobind/stl/vector.h>

using namespace mlir;
using namespace memopt;
using namespace memopt::python;
namespace json = llvm::json;

namespace {

/// Each question is a job of the module, since even `ObjectSet::test` writes.
class Analysis {
public:
  Analysis(Module &module, bool wholeProgram)
      : owner(module.shared_from_this()) {
    owner->attempt("analyze the module", [&] {
      alias = std::make_unique<PointsToAliasAnalysis>(
          owner->get(), PointsToOptions{.wholeProgram = wholeProgram});
      return success();
    });
  }

  nb::list getObjects();
  nb::list getFields();
  std::vector<unsigned> getPointsTo(const ValueRef &value);
  std::vector<unsigned> getContents(ObjectId object);
  bool mayAlias(const ValueRef &first, const ValueRef &second);
  nb::tuple getModRef(const OpRef &op, const ValueRef &pointer);
  nb::object getEffects(const OpRef &op);
  nb::object getLoops(const OpRef &function);

private:
  const ModRefAnalysis &modRef() const { return alias->getModRefAnalysis(); }
  const PointsToAnalysis &pointsTo() const { return modRef().getPointsTo(); }
  void ask(function_ref<void()> question) {
    owner->attempt("analyze the module", [&] {
      question();
      return success();
    });
  }
  Operation *check(const OpRef &op) const;
  Value check(const ValueRef &value) const;

  std::shared_ptr<Module> owner;
  std::unique_ptr<PointsToAliasAnalysis> alias;
  std::unique_ptr<AliasQueries> queries;
  std::unique_ptr<LoopAnalysis> loops;
};

} // namespace

/// For anything else the analyses have empty sets, which would mislead.
Operation *Analysis::check(const OpRef &op) const {
  if (op.owner != owner)
    throw nb::value_error("this belongs to another module than the analysis");
  auto function = dyn_cast_or_null<FunctionOpInterface>(
      owner->get().getBody()->findAncestorOpInBlock(*op.item));
  if (!function || function.isExternal())
    throw nb::value_error("the analyses cover only the bodies of functions");
  return op.item;
}

Value Analysis::check(const ValueRef &value) const {
  Value item = value.item;
  check(OpRef{value.owner, item.getParentBlock()->getParentOp()});
  return item;
}

static std::vector<unsigned> toVector(const llvm::SparseBitVector<> &set) {
  std::vector<unsigned> members;
  for (unsigned member : set)
    members.push_back(member);
  return members;
}

nb::list Analysis::getObjects() {
  nb::list objects;
  for (const Object &object : pointsTo().getObjects())
    objects.append(nb::make_tuple(
        toPython(mem::stringifyObjectKind(object.kind)), toPython(object.label),
        object.escaped, object.shared,
        object.site ? nb::cast(OpRef{owner, object.site}) : nb::none()));
  return objects;
}

nb::list Analysis::getFields() {
  nb::list fields;
  for (const Field &field : modRef().getFields())
    fields.append(nb::make_tuple(field.object, field.offset, field.stride));
  return fields;
}

std::vector<unsigned> Analysis::getPointsTo(const ValueRef &value) {
  Value pointer = check(value);
  std::vector<unsigned> objects;
  ask([&] { objects = toVector(pointsTo().getPointsTo(pointer)); });
  return objects;
}

std::vector<unsigned> Analysis::getContents(ObjectId object) {
  if (object >= pointsTo().getObjects().size())
    throw nb::index_error();
  std::vector<unsigned> objects;
  ask([&] { objects = toVector(pointsTo().getContents(object)); });
  return objects;
}

bool Analysis::mayAlias(const ValueRef &first, const ValueRef &second) {
  Value left = check(first), right = check(second);
  bool result = true;
  ask([&] { result = !alias->alias(left, right).isNo(); });
  return result;
}

nb::tuple Analysis::getModRef(const OpRef &op, const ValueRef &pointer) {
  Operation *accessor = check(op);
  Value location = check(pointer);
  ModRefResult result = ModRefResult::getNoModRef();
  ask([&] {
    if (modRef().getEffects(accessor) || accessor->getNumRegions())
      result = alias->getModRef(accessor, location);
  });
  return nb::make_tuple(result.isMod(), result.isRef());
}

nb::object Analysis::getEffects(const OpRef &op) {
  const Effects *effects = modRef().getEffects(check(op));
  if (!effects && op.item->getNumRegions())
    throw nb::value_error("ask about the ops in its regions");
  if (!effects)
    return nb::none();
  return nb::make_tuple(toVector(*effects->readFields),
                        toVector(*effects->writtenFields), effects->mayExit,
                        effects->observable, effects->returnsTwice);
}

nb::object Analysis::getLoops(const OpRef &function) {
  auto defined = dyn_cast<FunctionOpInterface>(check(function));
  if (!defined)
    throw nb::value_error("this op is no function");
  json::Value report = nullptr;
  ask([&] {
    if (!loops) {
      queries = std::make_unique<AliasQueries>(owner->get());
      loops = std::make_unique<LoopAnalysis>(*queries, &modRef());
    }
    report = describeLoops(defined, *loops, pointsTo());
  });
  return fromJSON(report);
}

static nb::object getStatistics(Module &module) {
  json::Value statistics = nullptr;
  module.attempt("count the tokens", [&] {
    statistics = getMemStats(module.get());
    return success();
  });
  return fromJSON(statistics);
}

/// For each partition of each encoded function: the function, the partition's
/// number, and its objects.
static nb::list getPartitions(Module &module) {
  nb::list partitions;
  for (FunctionOpInterface function : mem::getEncodedFunctions(module.get()))
    for (auto [index, objects] : llvm::enumerate(
             mem::getEntry(function).getPartitions().getAsRange<ArrayAttr>())) {
      nb::list labels;
      for (auto object : objects.getAsRange<mem::ObjectAttr>())
        labels.append(toPython(object.getLabel()));
      partitions.append(
          nb::make_tuple(toPython(function.getName()), index, labels));
    }
  return partitions;
}

void memopt::python::bindAnalysis(nb::module_ &scope) {
  nb::class_<Analysis>(scope, "Analysis")
      .def("objects", &Analysis::getObjects)
      .def("fields", &Analysis::getFields)
      .def("points_to", &Analysis::getPointsTo)
      .def("contents", &Analysis::getContents)
      .def("may_alias", &Analysis::mayAlias)
      .def("mod_ref", &Analysis::getModRef)
      .def("effects", &Analysis::getEffects)
      .def("loops", &Analysis::getLoops);
  scope.def("analyze", [](Module &module, bool wholeProgram) {
    return Analysis(module, wholeProgram);
  });
  scope.def("get_statistics", getStatistics);
  scope.def("get_partitions", getPartitions);
}
