//===- Analysis.cpp - The memory analyses as Python data ------------------===//

#include "memopt-c/Analysis.h"

#include "Module.h"
#include "memopt-c/Dialect/Mem.h"

namespace memopt::python {

static constexpr const char *kAnalyze = "analyze the module";

namespace {

/// The analyses of one version of a module. `memopt.Analysis` replaces it when
/// it is no longer current.
class Analysis {
public:
  Analysis(Module &module, bool wholeProgram)
      : owner(module.shared_from_this()), version(module.getVersion()),
        analysisVersion(module.getAnalysisVersion()) {
    module.requireValid(kAnalyze);
    MlirModule analyzed = module.get();
    ask([&] { analysis = memoptAnalysisCreate(analyzed, wholeProgram); });
  }
  Analysis(const Analysis &) = delete;
  ~Analysis() { memoptAnalysisDestroy(analysis); }

  /// With `exactly`, no change at all is allowed for.
  bool isCurrent(bool exactly) {
    auto lock = owner->lock();
    return exactly ? version == owner->getVersion()
                   : analysisVersion == owner->getAnalysisVersion();
  }

  nb::list getObjects();
  nb::list getFields();
  std::vector<intptr_t> getPointsTo(const ValueRef &value);
  std::vector<intptr_t> getContents(intptr_t object);
  bool mayAlias(const ValueRef &first, const ValueRef &second);
  int getModRef(const OpRef &op, const ValueRef &pointer);
  nb::object getClobber(const OpRef &reader);
  nb::object getEffects(const OpRef &op);
  nb::str getLoops(const OpRef &function);

private:
  /// The check fails only if another thread has just changed the module.
  std::unique_lock<std::recursive_mutex> lock(bool exactly = false) {
    auto held = owner->lock();
    if (!isCurrent(exactly))
      throw std::runtime_error("the module has changed during the query");
    return held;
  }
  void ask(llvm::function_ref<void()> question) {
    owner->attempt(kAnalyze, [&] {
      question();
      return true;
    });
  }
  void checkCovered(MlirOperation op) const;
  MlirOperation check(const OpRef &op) const;
  MlirValue check(const ValueRef &value) const;

  std::shared_ptr<Module> owner;
  uint64_t version, analysisVersion;
  MemOptAnalysis analysis = {nullptr};
};

} // namespace

/// For anything else the analyses have empty sets, which would mislead.
void Analysis::checkCovered(MlirOperation op) const {
  MlirOperation root = owner->getRoot();
  while (op.ptr && mlirOperationGetParentOperation(op).ptr != root.ptr)
    op = mlirOperationGetParentOperation(op);
  if (!op.ptr || !memoptOperationIsFunction(op) ||
      !mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)).ptr)
    throw nb::value_error("the analyses cover only the bodies of functions");
}

MlirOperation Analysis::check(const OpRef &op) const {
  MlirOperation item = owner->resolve(op);
  checkCovered(item);
  return item;
}

MlirValue Analysis::check(const ValueRef &value) const {
  MlirValue item = owner->resolve(value);
  checkCovered(mlirBlockGetParentOperation(getBlock(item)));
  return item;
}

static std::vector<intptr_t> toVector(MemOptSet set) {
  std::vector<intptr_t> members;
  memoptSetForEach(
      set,
      [](intptr_t member, void *data) {
        static_cast<std::vector<intptr_t> *>(data)->push_back(member);
      },
      &members);
  return members;
}

nb::list Analysis::getObjects() {
  auto held = lock();
  nb::list objects;
  for (const MemOptObject &object :
       listAll(analysis, memoptAnalysisGetNumObjects, memoptAnalysisGetObject))
    objects.append(nb::make_tuple(
        toPython(toView(object.kind)), toPython(toView(object.label)),
        object.isEscaped, object.isShared, owner->wrap(object.site)));
  return objects;
}

nb::list Analysis::getFields() {
  auto held = lock();
  nb::list fields;
  for (const MemOptField &field :
       listAll(analysis, memoptAnalysisGetNumFields, memoptAnalysisGetField))
    fields.append(nb::make_tuple(field.object, field.offset, field.stride));
  return fields;
}

std::vector<intptr_t> Analysis::getPointsTo(const ValueRef &value) {
  auto held = lock();
  return toVector(memoptAnalysisGetPointsTo(analysis, check(value)));
}

std::vector<intptr_t> Analysis::getContents(intptr_t object) {
  auto held = lock();
  if (object < 0 || object >= memoptAnalysisGetNumObjects(analysis))
    throw nb::index_error();
  return toVector(memoptAnalysisGetContents(analysis, object));
}

bool Analysis::mayAlias(const ValueRef &first, const ValueRef &second) {
  auto held = lock();
  MlirValue left = check(first), right = check(second);
  MemOptAliasResult result = MemOptMayAlias;
  ask([&] { result = memoptAnalysisAlias(analysis, left, right); });
  return result != MemOptNoAlias;
}

int Analysis::getModRef(const OpRef &op, const ValueRef &pointer) {
  auto held = lock();
  MlirOperation accessor = check(op);
  MlirValue location = check(pointer);
  MemOptModRef result = MemOptModAndRef;
  ask([&] { result = memoptAnalysisGetModRef(analysis, accessor, location); });
  return result;
}

nb::object Analysis::getClobber(const OpRef &reader) {
  auto held = lock();
  MlirOperation op = check(reader);
  MlirValue token = {nullptr};
  ask([&] { token = memoptAnalysisGetClobber(analysis, op); });
  return owner->wrap(token);
}

nb::object Analysis::getEffects(const OpRef &op) {
  auto held = lock();
  MlirOperation item = check(op);
  MemOptEffects effects;
  if (memoptAnalysisGetEffects(analysis, item, &effects))
    return nb::make_tuple(toVector(effects.readFields),
                          toVector(effects.writtenFields), effects.mayExit,
                          effects.isObservable, effects.returnsTwice);
  if (mlirOperationGetNumRegions(item))
    throw nb::value_error("ask about the ops in its regions");
  return nb::none();
}

nb::str Analysis::getLoops(const OpRef &function) {
  auto held = lock(/*exactly=*/true);
  MlirOperation op = check(function);
  if (!memoptOperationIsFunction(op))
    throw nb::value_error("this op is no function");
  return toPython(owner->capture(kAnalyze, [&](auto callback, void *data) {
    memoptAnalysisPrintLoops(analysis, op, callback, data);
    return true;
  }));
}

static nb::str getStatistics(Module &module) {
  module.requireValid(kAnalyze);
  MlirModule counted = module.get();
  return toPython(module.capture(kAnalyze, [&](auto callback, void *data) {
    memoptMemPrintStatistics(counted, callback, data);
    return true;
  }));
}

/// For each partition of each encoded function: the function, the partition's
/// number, and its objects.
static nb::list getPartitions(Module &module) {
  using Row = std::tuple<MlirStringRef, intptr_t, std::vector<MlirStringRef>>;
  module.requireValid(kAnalyze);
  std::vector<Row> rows;
  memoptMemForEachPartition(
      module.get(),
      [](MlirStringRef function, intptr_t index, intptr_t count,
         const MlirStringRef *labels, void *data) {
        static_cast<std::vector<Row> *>(data)->emplace_back(
            function, index, std::vector(labels, labels + count));
      },
      &rows);
  nb::list partitions;
  for (const auto &[function, index, objects] : rows) {
    nb::list labels;
    for (MlirStringRef label : objects)
      labels.append(toPython(toView(label)));
    partitions.append(
        nb::make_tuple(toPython(toView(function)), index, labels));
  }
  return partitions;
}

void bindAnalysis(nb::module_ &scope) {
  nb::class_<Analysis>(scope, "Analysis")
      .def("is_current", &Analysis::isCurrent)
      .def("objects", &Analysis::getObjects)
      .def("fields", &Analysis::getFields)
      .def("points_to", &Analysis::getPointsTo)
      .def("contents", &Analysis::getContents)
      .def("may_alias", &Analysis::mayAlias)
      .def("mod_ref", &Analysis::getModRef)
      .def("clobber", &Analysis::getClobber)
      .def("effects", &Analysis::getEffects)
      .def("loops", &Analysis::getLoops);
  scope.def("analyze", moduleMethod(+[](Module &module, bool wholeProgram) {
              return std::make_shared<Analysis>(module, wholeProgram);
            }));
  scope.def("get_statistics", moduleMethod(getStatistics));
  scope.def("get_partitions", moduleMethod(getPartitions));
}

} // namespace memopt::python
