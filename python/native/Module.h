//===- Module.h - A module that Python owns ---------------------*- C++ -*-===//
//
// A context never frees an attribute, so each module has a context of its own,
// which dies with it. All that refers into a module shares its ownership.
//
// A handle on an op, a region, a block or a value holds a serial number beside
// the address. The module knows the serial of each live part that Python has
// seen, and forgets it before the part is erased. So a stale handle is
// recognized, also once a new part has taken its address.
//
// Each call from Python holds the module's lock from before it checks a handle
// until it returns. No Python code runs within MLIR's frames, which are built
// without exceptions.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_PYTHON_NATIVE_MODULE_H
#define MEMOPT_PYTHON_NATIVE_MODULE_H

#include "memopt-c/IR.h"
#include "memopt-c/Module.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <mutex>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace memopt::python {

namespace nb = nanobind;

class Module;

/// A part of a module, which keeps the module alive.
template <typename T>
struct Ref {
  std::shared_ptr<Module> owner;
  T item;
  /// Zero for an attribute, which lives as long as the context.
  uint64_t serial = 0;
};
using OpRef = Ref<MlirOperation>;
using RegionRef = Ref<MlirRegion>;
using BlockRef = Ref<MlirBlock>;
using ValueRef = Ref<MlirValue>;
using AttributeRef = Ref<MlirAttribute>;

class Module : public std::enable_shared_from_this<Module> {
public:
  using Job = llvm::function_ref<bool()>;
  /// Passes its two arguments to a function that prints.
  using Printer = llvm::function_ref<bool(MlirStringCallback, void *)>;

  /// Makes a context, and has `read` fill it, as a job of `attempt`.
  static std::shared_ptr<Module>
  create(const std::string &action,
         llvm::function_ref<MlirModule(MlirContext)> read);

  ~Module();

  /// Waits without the GIL. All other members need the lock.
  std::unique_lock<std::recursive_mutex> lock();

  MlirContext getContext() const { return context; }
  MlirModule get() const;
  MlirOperation getRoot() const { return mlirModuleGetOperation(get()); }

  /// Runs `job` without the GIL. It must neither throw, touch Python nor change
  /// the IR. If it fails, crashes or meets a fatal error of LLVM's, this throws
  /// a `memopt.MLIRError` that says "cannot <action>", with the diagnostics
  /// that it emitted. Otherwise it returns them.
  nb::list attempt(const std::string &action, Job job);
  /// The same for a job that changes the IR, and calls `noteChange` if it does.
  /// If it crashes, the module cannot be used until `restore`.
  nb::list attemptChange(const std::string &action, Job job);
  /// The same for a job that prints, and returns what it printed.
  std::string capture(const std::string &action, Printer printer);

  /// Throws as `attempt` does unless the module verifies.
  void requireValid(const std::string &action);
  /// Flags that are safe for the module as it is, valid or not.
  MlirOpPrintingFlags createPrintingFlags();
  /// The names of values and the aliases in the module's text.
  MlirAsmState getNames();

  /// A copy in a new context.
  std::shared_ptr<Module> clone();
  /// Puts `saved`, an op of this context, in the place of the module's.
  void restore(MlirOperation saved);

  void noteChange(bool keepsAnalyses = false);
  void noteVerified() { isVerified = true; }
  /// These count all changes, and those that an analysis does not survive.
  uint64_t getVersion() const { return version; }
  uint64_t getAnalysisVersion() const { return analysisVersion; }

  /// A handle on `item`, or None if that is null.
  template <typename T>
  nb::object wrap(T item) {
    if (!item.ptr)
      return nb::none();
    uint64_t serial = std::is_same_v<T, MlirAttribute> ? 0 : enroll(item.ptr);
    return nb::cast(Ref<T>{shared_from_this(), item, serial});
  }

  template <typename T>
  bool isLive(const Ref<T> &ref) const {
    return !ref.serial || ref.serial == rootSerial ||
           serials.lookup(ref.item.ptr) == ref.serial;
  }

  /// Throws unless `ref` is a live part of this module.
  template <typename T>
  T resolve(const Ref<T> &ref) const {
    if (ref.owner.get() != this)
      throw nb::value_error("this belongs to another module");
    MlirOperation root = getRoot();
    if (!isLive(ref))
      raiseErased();
    return ref.serial == rootSerial ? T{root.ptr} : ref.item;
  }

  /// Ends the handles on `op` and on all that it holds.
  void forget(MlirOperation op);
  /// Ends those on `block` and its arguments, but not on its ops.
  void forget(MlirBlock block);
  void forget(MlirValue value) { serials.erase(value.ptr); }
  /// Ends all handles but those on the module's own op.
  void forgetAll() { serials.clear(); }

  /// What was said while the module was made, or last transformed.
  nb::list diagnostics, remarks;

private:
  uint64_t enroll(const void *address);
  [[noreturn]] static void raiseErased();
  void dropNames();
  void destroy(MlirModule old);

  std::recursive_mutex mutex;
  MlirContext context = {nullptr};
  MlirModule module = {nullptr};
  MlirAsmState names = {nullptr};
  llvm::DenseMap<const void *, uint64_t> serials;
  uint64_t rootSerial = 0, version = 0, analysisVersion = 0;
  bool isVerified = true;
  /// What a crash leaves is not safe to destroy, and after one in a change the
  /// IR is not safe to use.
  bool hasCrashed = false, isChanging = false, isBroken = false;
};

/// Turns `function(module, item, arguments...)` into a method of `Ref<T>`,
/// which takes the lock and checks the handle.
template <typename Result, typename T, typename... Arguments>
auto method(Result (*function)(Module &, T, Arguments...)) {
  return [function](const Ref<T> &self, Arguments... arguments) {
    auto lock = self.owner->lock();
    return function(*self.owner, self.owner->resolve(self), arguments...);
  };
}

/// The same for a method of `Module`.
template <typename Result, typename... Arguments>
auto moduleMethod(Result (*function)(Module &, Arguments...)) {
  return [function](Module &self, Arguments... arguments) {
    auto lock = self.lock();
    return function(self, arguments...);
  };
}

inline MlirStringRef toRef(std::string_view text) {
  return {text.data(), text.size()};
}
inline std::string_view toView(MlirStringRef text) {
  return {text.data, text.length};
}
inline std::string_view getName(MlirOperation op) {
  return toView(mlirIdentifierStr(mlirOperationGetName(op)));
}

/// A `str`, with U+FFFD for what is not UTF-8.
nb::str toPython(std::string_view text);
/// `(file, line, column)`, or None.
nb::object describe(MlirLocation location);

/// `root` and the ops in it, each before those that it holds.
std::vector<MlirOperation> listOps(MlirOperation root);
std::vector<MlirBlock> listBlocks(MlirRegion region);
std::vector<MlirOperation> listOps(MlirBlock block);
/// The block that defines `value`, or holds the op that does.
MlirBlock getBlock(MlirValue value);

/// `get(holder, i)` for each `i` below `count(holder)`.
template <typename Holder, typename T>
std::vector<T> listAll(Holder holder, intptr_t (*count)(Holder),
                       T (*get)(Holder, intptr_t)) {
  std::vector<T> items;
  for (intptr_t i = 0, end = count(holder); i < end; ++i)
    items.push_back(get(holder, i));
  return items;
}

/// The classes to which more than one file adds methods.
struct Classes {
  nb::class_<Module> module;
  nb::class_<OpRef> operation;
  nb::class_<RegionRef> region;
  nb::class_<BlockRef> block;
  nb::class_<ValueRef> value;
  nb::class_<AttributeRef> attribute;
};

// Each file adds its own part of `memopt._native`.
void bindModule(nb::module_ &scope, Classes &classes);
void bindIR(Classes &classes);
void bindEdits(Classes &classes);
void bindAnalysis(nb::module_ &scope);
void bindJit(nb::module_ &scope);

} // namespace memopt::python

#endif // MEMOPT_PYTHON_NATIVE_MODULE_H
