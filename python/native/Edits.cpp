//===- Edits.cpp - Changing a module --------------------------------------===//
//
// An edit may leave the IR invalid, as it is halfway through most rewrites. But
// it keeps these, so that the IR can always be walked, printed and destroyed:
//
// - Every op is in the module, and every operand is a live value of it.
// - An op branches only to blocks of its own region.
//
// An edit that would break one is refused before it has changed anything.
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "memopt-c/Analysis.h"
#include "memopt-c/Dialect/Mem.h"
#include "llvm/ADT/DenseSet.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

namespace memopt::python {

using Place = std::optional<std::tuple<std::string, unsigned, unsigned>>;

[[noreturn]] static void refuse(const std::string &reason) {
  PyErr_SetObject(PyExc_ValueError, toPython(reason).ptr());
  throw nb::python_error();
}

static std::string quoteName(MlirOperation op) {
  return "'" + std::string(getName(op)) + "'";
}

template <typename T>
static std::vector<T> resolveAll(Module &module,
                                 const std::vector<Ref<T>> &handles) {
  std::vector<T> items;
  items.reserve(handles.size());
  for (const Ref<T> &handle : handles)
    items.push_back(module.resolve(handle));
  return items;
}

static void checkIndex(intptr_t index, intptr_t size) {
  if (index < 0 || index >= size)
    throw nb::index_error("the index is out of range");
}

//===----------------------------------------------------------------------===//
// Types and attributes
//===----------------------------------------------------------------------===//

template <typename T>
static T parse(Module &module, T (*parser)(MlirContext, MlirStringRef),
               const char *action, const std::string &text) {
  T parsed = {nullptr};
  module.attempt(action, [&] {
    parsed = parser(module.getContext(), toRef(text));
    return parsed.ptr != nullptr;
  });
  return parsed;
}

static MlirType parseType(Module &module, const std::string &text) {
  return parse(module, mlirTypeParseGet, "parse the type", text);
}

static std::vector<MlirType> parseTypes(Module &module,
                                        const std::vector<std::string> &texts) {
  std::vector<MlirType> types;
  types.reserve(texts.size());
  for (const std::string &text : texts)
    types.push_back(parseType(module, text));
  return types;
}

static MlirLocation makeLocation(Module &module, const Place &place,
                                 MlirOperation neighbor) {
  if (!place)
    return mlirOperationGetLocation(neighbor);
  const auto &[file, line, column] = *place;
  return mlirLocationFileLineColGet(module.getContext(), toRef(file), line,
                                    column);
}

/// An op silently drops a value of the wrong kind for one of its own
/// attributes, so each is read back.
static bool hasAttribute(MlirOperation op, MlirStringRef name,
                         MlirAttribute value) {
  return mlirOperationGetAttributeByName(op, name).ptr == value.ptr;
}

[[noreturn]] static void refuseAttribute(std::string_view op,
                                         const std::string &name) {
  refuse("'" + std::string(op) +
         "' cannot have this value for its attribute '" + name + "'");
}

static void setAttribute(Module &module, MlirOperation op,
                         const std::string &name, const AttributeRef &handle) {
  MlirAttribute value = module.resolve(handle);
  MlirAttribute old = mlirOperationGetAttributeByName(op, toRef(name));
  if (old.ptr == value.ptr)
    return;
  mlirOperationSetAttributeByName(op, toRef(name), value);
  if (hasAttribute(op, toRef(name), value))
    return module.noteChange();
  if (old.ptr)
    mlirOperationSetAttributeByName(op, toRef(name), old);
  refuseAttribute(getName(op), name);
}

/// An attribute that has a default gets that, since neither the verifier nor
/// the accessors expect it to be missing.
static void removeAttribute(Module &module, MlirOperation op,
                            const std::string &name) {
  MlirOperationState state =
      mlirOperationStateGet(toRef(getName(op)), mlirOperationGetLocation(op));
  MlirOperation blank = mlirOperationCreate(&state);
  MlirAttribute initial = mlirOperationGetAttributeByName(blank, toRef(name));
  mlirOperationDestroy(blank);
  if (hasAttribute(op, toRef(name), initial))
    return;
  if (initial.ptr)
    mlirOperationSetAttributeByName(op, toRef(name), initial);
  else
    mlirOperationRemoveAttributeByName(op, toRef(name));
  module.noteChange();
}

//===----------------------------------------------------------------------===//
// Inserting ops
//===----------------------------------------------------------------------===//

namespace {
/// The place before an op, or the end of a block.
struct InsertionPoint {
  InsertionPoint(Module &module, MlirBlock block,
                 const std::optional<OpRef> &next)
      : block(block),
        next(next ? module.resolve(*next) : MlirOperation{nullptr}) {
    if (next && mlirOperationGetBlock(this->next).ptr != block.ptr)
      refuse("the op at the insertion point is in another block");
  }

  void checkSuccessor(MlirBlock successor) const {
    if (mlirBlockGetParentRegion(successor).ptr !=
        mlirBlockGetParentRegion(block).ptr)
      refuse("an op can branch only to blocks of its own region");
  }
  void checkSuccessorsOf(MlirOperation op) const {
    for (MlirBlock successor :
         listAll(op, mlirOperationGetNumSuccessors, mlirOperationGetSuccessor))
      checkSuccessor(successor);
  }

  nb::object insert(Module &module, MlirOperation op) const {
    mlirBlockInsertOwnedOperationBefore(block, next, op);
    module.noteChange();
    return module.wrap(op);
  }

  MlirBlock block;
  MlirOperation next;
};
} // namespace

/// Without `results`, the op infers them.
static nb::object createOp(
    Module &module, MlirBlock block, const std::optional<OpRef> &next,
    const std::string &name,
    const std::optional<std::vector<std::string>> &results,
    const std::vector<ValueRef> &operandHandles,
    const std::vector<std::pair<std::string, AttributeRef>> &attributeHandles,
    const std::vector<BlockRef> &successorHandles, uint16_t numRegions,
    const Place &place) {
  MlirContext context = module.getContext();
  InsertionPoint point(module, block, next);
  mlirContextGetOrLoadDialect(context, toRef(name.substr(0, name.find('.'))));
  if (!mlirContextIsRegisteredOperation(context, toRef(name)))
    refuse("no dialect has an op '" + name + "'");
  std::vector<MlirType> types =
      results ? parseTypes(module, *results) : std::vector<MlirType>();
  std::vector<MlirValue> operands = resolveAll(module, operandHandles);
  std::vector<MlirBlock> successors = resolveAll(module, successorHandles);
  for (MlirBlock successor : successors)
    point.checkSuccessor(successor);
  std::vector<MlirNamedAttribute> attributes;
  attributes.reserve(attributeHandles.size());
  for (const auto &[key, handle] : attributeHandles)
    attributes.push_back(
        {mlirIdentifierGet(context, toRef(key)), module.resolve(handle)});
  MlirLocation location = makeLocation(
      module, place, next ? point.next : mlirBlockGetParentOperation(block));

  MlirOperation op = {nullptr};
  module.attempt("create '" + name + "'", [&] {
    std::vector<MlirRegion> regions(numRegions);
    std::ranges::generate(regions, mlirRegionCreate);
    MlirOperationState state = mlirOperationStateGet(toRef(name), location);
    mlirOperationStateAddResults(&state, types.size(), types.data());
    mlirOperationStateAddOperands(&state, operands.size(), operands.data());
    mlirOperationStateAddOwnedRegions(&state, regions.size(), regions.data());
    mlirOperationStateAddSuccessors(&state, successors.size(),
                                    successors.data());
    mlirOperationStateAddAttributes(&state, attributes.size(),
                                    attributes.data());
    if (!results)
      mlirOperationStateEnableResultTypeInference(&state);
    op = mlirOperationCreate(&state);
    return op.ptr != nullptr;
  });
  for (const auto &[key, handle] : attributeHandles) {
    if (!hasAttribute(op, toRef(key), handle.item)) {
      mlirOperationDestroy(op);
      refuseAttribute(name, key);
    }
  }
  return point.insert(module, op);
}

static nb::object cloneOp(Module &module, MlirBlock block,
                          const std::optional<OpRef> &next,
                          const OpRef &handle) {
  InsertionPoint point(module, block, next);
  MlirOperation op = module.resolve(handle), copy = {nullptr};
  point.checkSuccessorsOf(op);
  module.attempt("clone " + quoteName(op), [&] {
    copy = mlirOperationClone(op);
    return true;
  });
  return point.insert(module, copy);
}

static void moveOp(Module &module, MlirBlock block,
                   const std::optional<OpRef> &next, const OpRef &handle) {
  InsertionPoint point(module, block, next);
  MlirOperation op = module.resolve(handle);
  for (MlirOperation holder = mlirBlockGetParentOperation(block); holder.ptr;
       holder = mlirOperationGetParentOperation(holder))
    if (holder.ptr == op.ptr)
      refuse("cannot move " + quoteName(op) + " into itself");
  point.checkSuccessorsOf(op);
  if (point.next.ptr == op.ptr ||
      (mlirOperationGetBlock(op).ptr == block.ptr &&
       mlirOperationGetNextInBlock(op).ptr == point.next.ptr))
    return;
  mlirOperationRemoveFromParent(op);
  point.insert(module, op);
}

//===----------------------------------------------------------------------===//
// Replacing and erasing ops
//===----------------------------------------------------------------------===//

namespace {
/// An op that is about to be erased, with all that it holds.
class Doomed {
public:
  explicit Doomed(MlirOperation root) : root(root), ops(listOps(root)) {
    for (MlirOperation op : ops)
      members.insert(op.ptr);
  }

  bool defines(MlirValue value) const {
    return members.contains(
        mlirValueIsAOpResult(value)
            ? mlirOpResultGetOwner(value).ptr
            : mlirBlockGetParentOperation(getBlock(value)).ptr);
  }

  void requireUnused(MlirValue value) const {
    for (MlirOpOperand use = mlirValueGetFirstUse(value); use.ptr;
         use = mlirOpOperandGetNextUse(use))
      if (MlirOperation user = mlirOpOperandGetOwner(use);
          !members.contains(user.ptr))
        refuse("cannot erase " + quoteName(root) + ": " + quoteName(user) +
               " still uses a value that it defines");
  }

  /// A value in a region has a use outside it only in invalid IR.
  void requireInnerValuesUnused() const {
    auto require = [&](MlirValue value) { requireUnused(value); };
    for (MlirOperation op : ops) {
      if (op.ptr != root.ptr)
        llvm::for_each(
            listAll(op, mlirOperationGetNumResults, mlirOperationGetResult),
            require);
      for (MlirRegion region :
           listAll(op, mlirOperationGetNumRegions, mlirOperationGetRegion))
        for (MlirBlock block : listBlocks(region))
          llvm::for_each(
              listAll(block, mlirBlockGetNumArguments, mlirBlockGetArgument),
              require);
    }
  }

  void destroy() const {
    // Upstream destroys one region after another, and in invalid IR a later one
    // may use the values of an earlier one.
    for (MlirOperation op : ops)
      if (mlirOperationGetNumOperands(op))
        mlirOperationSetOperands(op, 0, nullptr);
    mlirOperationDestroy(root);
  }

private:
  MlirOperation root;
  std::vector<MlirOperation> ops;
  llvm::DenseSet<void *> members;
};
} // namespace

/// Erases `op`. The uses of its first results go to `handles`, and those of
/// each further token to the token that it consumed.
static void replaceOp(Module &module, MlirOperation op,
                      const std::optional<std::vector<ValueRef>> &handles) {
  if (!mlirOperationGetBlock(op).ptr)
    refuse("cannot erase the module's own op");
  std::vector<MlirValue> results =
      listAll(op, mlirOperationGetNumResults, mlirOperationGetResult);
  std::vector<MlirValue> values =
      handles ? resolveAll(module, *handles) : std::vector<MlirValue>();
  size_t given = values.size();
  for (size_t position = given; position < results.size(); ++position)
    values.push_back(memoptMemGetTokenBefore(results[position]));
  if (handles &&
      (given > results.size() || llvm::any_of(values, mlirValueIsNull)))
    refuse(quoteName(op) + " has " + std::to_string(results.size()) +
           " results, and cannot be replaced with " + std::to_string(given) +
           " values");

  Doomed doomed(op);
  doomed.requireInnerValuesUnused();
  for (auto [result, value] : llvm::zip_equal(results, values))
    if (!value.ptr || doomed.defines(value))
      doomed.requireUnused(result);

  module.noteChange(/*keepsAnalyses=*/!given &&
                    memoptAnalysisSurvivesErasing(op));
  for (auto [result, value] : llvm::zip_equal(results, values))
    if (value.ptr && !doomed.defines(value))
      mlirValueReplaceAllUsesOfWith(result, value);
  module.forget(op);
  module.attemptChange("erase " + quoteName(op), [&] {
    doomed.destroy();
    return true;
  });
}

static void fold(Module &module, MlirOperation op) {
  if (!memoptOperationIsIsolatedFromAbove(op))
    refuse("cannot fold within " + quoteName(op) +
           ", which is not isolated from above; pass a function or a module");
  const std::string action = "fold the rewritten ops";
  module.requireValid(action);
  module.attemptChange(action, [&] {
    auto forget = [](auto part, void *data) {
      static_cast<Module *>(data)->forget(part);
    };
    if (memoptOperationFoldGreedily(op, forget, forget, &module))
      module.noteChange();
    return true;
  });
}

//===----------------------------------------------------------------------===//
// Operands, blocks and values
//===----------------------------------------------------------------------===//

static void setOperand(Module &module, MlirOperation op, intptr_t index,
                       const ValueRef &handle) {
  checkIndex(index, mlirOperationGetNumOperands(op));
  MlirValue value = module.resolve(handle);
  if (mlirOperationGetOperand(op, index).ptr == value.ptr)
    return;
  mlirOperationSetOperand(op, index, value);
  module.noteChange();
}

static void setSuccessor(Module &module, MlirOperation op, intptr_t index,
                         const BlockRef &handle) {
  checkIndex(index, mlirOperationGetNumSuccessors(op));
  MlirBlock successor = module.resolve(handle);
  InsertionPoint(module, mlirOperationGetBlock(op), std::nullopt)
      .checkSuccessor(successor);
  if (mlirOperationGetSuccessor(op, index).ptr == successor.ptr)
    return;
  mlirOperationSetSuccessor(op, index, successor);
  module.noteChange();
}

static void replaceUses(Module &module, MlirValue old, const ValueRef &handle,
                        const std::vector<OpRef> &exceptionHandles) {
  MlirValue value = module.resolve(handle);
  std::vector<MlirOperation> exceptions = resolveAll(module, exceptionHandles);
  if (value.ptr == old.ptr)
    return;
  MlirOpOperand firstUse = mlirValueGetFirstUse(value);
  mlirValueReplaceAllUsesExcept(old, value, exceptions.size(),
                                exceptions.data());
  // A new use goes to the front of the list.
  if (mlirValueGetFirstUse(value).ptr != firstUse.ptr)
    module.noteChange();
}

static void setType(Module &module, MlirValue value, const std::string &text) {
  MlirType type = parseType(module, text);
  if (mlirTypeEqual(mlirValueGetType(value), type))
    return;
  mlirValueSetType(value, type);
  module.noteChange();
}

static nb::object createBlock(Module &module, MlirRegion region,
                              intptr_t position,
                              const std::vector<std::string> &texts) {
  checkIndex(position, listBlocks(region).size() + 1);
  std::vector<MlirType> types = parseTypes(module, texts);
  std::vector<MlirLocation> locations(
      types.size(),
      mlirOperationGetLocation(memoptRegionGetParentOperation(region)));
  MlirBlock block =
      mlirBlockCreate(types.size(), types.data(), locations.data());
  mlirRegionInsertOwnedBlock(region, position, block);
  module.noteChange();
  return module.wrap(block);
}

static nb::object addArgument(Module &module, MlirBlock block,
                              const std::string &text, const Place &place) {
  MlirValue argument = mlirBlockAddArgument(
      block, parseType(module, text),
      makeLocation(module, place, mlirBlockGetParentOperation(block)));
  module.noteChange();
  return module.wrap(argument);
}

static void eraseArgument(Module &module, MlirBlock block, intptr_t index) {
  checkIndex(index, mlirBlockGetNumArguments(block));
  MlirValue argument = mlirBlockGetArgument(block, index);
  if (MlirOpOperand use = mlirValueGetFirstUse(argument); use.ptr)
    refuse("cannot erase the argument: " +
           quoteName(mlirOpOperandGetOwner(use)) + " still uses it");
  module.noteChange();
  module.forget(argument);
  mlirBlockEraseArgument(block, index);
}

void bindEdits(Classes &classes) {
  using namespace nb::literals;
  classes.module
      .def("parse_attribute",
           moduleMethod(+[](Module &self, const std::string &text) {
             return self.wrap(parse(self, mlirAttributeParseGet,
                                    "parse the attribute", text));
           }))
      .def("parse_type",
           moduleMethod(+[](Module &self, const std::string &text) {
             MlirType type = parseType(self, text);
             return toPython(
                 self.capture("print", [&](auto callback, void *data) {
                   mlirTypePrint(type, callback, data);
                   return true;
                 }));
           }));
  classes.operation.def("set_attribute", method(setAttribute))
      .def("remove_attribute", method(removeAttribute))
      .def("set_operand", method(setOperand))
      .def("set_successor", method(setSuccessor))
      .def("replace", method(replaceOp), "values"_a.none())
      .def("fold", method(fold));
  classes.region.def("create_block", method(createBlock));
  classes.block
      .def("create_op", method(createOp), "next"_a.none(), "name"_a,
           "results"_a.none(), "operands"_a, "attributes"_a, "successors"_a,
           "regions"_a, "place"_a.none())
      .def("clone_op", method(cloneOp), "next"_a.none(), "op"_a)
      .def("move_op", method(moveOp), "next"_a.none(), "op"_a)
      .def("add_argument", method(addArgument), "type"_a, "place"_a.none())
      .def("erase_argument", method(eraseArgument));
  classes.value.def("replace_uses", method(replaceUses))
      .def("set_type", method(setType));
}

} // namespace memopt::python
