//===- Module.cpp - A module that Python owns -----------------------------===//

#include "Module.h"

#include "memopt-c/Dialect/Mem.h"
#include "memopt-c/Registration.h"
#include "mlir-c/Diagnostics.h"

#include <atomic>

namespace memopt::python {

nb::str toPython(std::string_view text) {
  PyObject *string = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
  if (!string)
    throw nb::python_error();
  return nb::steal<nb::str>(string);
}

nb::object describe(MlirLocation location) {
  MlirLocation place = memoptLocationFindFile(location);
  if (mlirLocationIsNull(place) ||
      !mlirLocationFileLineColRangeGetStartLine(place))
    return nb::none();
  return nb::make_tuple(
      toPython(toView(
          mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(place)))),
      unsigned(mlirLocationFileLineColRangeGetStartLine(place)),
      unsigned(mlirLocationFileLineColRangeGetStartColumn(place)));
}

static void append(MlirStringRef part, void *text) {
  static_cast<std::string *>(text)->append(part.data, part.length);
}

//===----------------------------------------------------------------------===//
// Jobs
//===----------------------------------------------------------------------===//

namespace {
/// A diagnostic, as it is kept until the GIL is back.
struct Message {
  explicit Message(MlirDiagnostic diagnostic)
      : severity(mlirDiagnosticGetSeverity(diagnostic)),
        location(mlirDiagnosticGetLocation(diagnostic)) {
    mlirDiagnosticPrint(diagnostic, append, &text);
    for (MlirDiagnostic note :
         listAll(diagnostic, mlirDiagnosticGetNumNotes, mlirDiagnosticGetNote))
      notes.emplace_back(note);
  }

  MlirDiagnosticSeverity severity;
  MlirLocation location;
  std::string text;
  std::vector<Message> notes;
};
} // namespace

static nb::list describe(const std::vector<Message> &messages) {
  static constexpr const char *severities[] = {"error", "warning", "note",
                                               "remark"};
  nb::list described;
  for (const Message &each : messages)
    described.append(
        nb::make_tuple(severities[each.severity], toPython(each.text),
                       describe(each.location), describe(each.notes)));
  return described;
}

/// Raises what a function of `memopt._diagnostics` returns.
template <typename... Arguments>
[[noreturn]] static void raiseFrom(const char *maker,
                                   const Arguments &...arguments) {
  nb::object error =
      nb::module_::import_("memopt._diagnostics").attr(maker)(arguments...);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

/// With `noexcept`, a std::bad_alloc ends the job as a crash would.
static bool runGuarded(MlirContext context, llvm::function_ref<void()> job) {
  return memoptRunGuarded(
      context,
      [](void *data) noexcept { (*static_cast<decltype(job) *>(data))(); },
      &job);
}

std::unique_lock<std::recursive_mutex> Module::lock() {
  std::unique_lock held(mutex, std::try_to_lock);
  if (!held) {
    nb::gil_scoped_release release;
    held.lock();
  }
  return held;
}

nb::list Module::attempt(const std::string &action, Job job) {
  std::vector<Message> heard;
  bool hasSucceeded = false;
  {
    nb::gil_scoped_release release;
    MlirDiagnosticHandlerID handler = mlirContextAttachDiagnosticHandler(
        context,
        [](MlirDiagnostic diagnostic, void *data) {
          static_cast<std::vector<Message> *>(data)->emplace_back(diagnostic);
          return mlirLogicalResultSuccess();
        },
        &heard, nullptr);
    if (!runGuarded(context, [&] { hasSucceeded = job(); })) {
      hasCrashed = true;
      isBroken |= isChanging;
    }
    isChanging = false;
    mlirContextDetachDiagnosticHandler(context, handler);
  }
  if (!hasSucceeded)
    raiseFrom("make_error", toPython("cannot " + action), describe(heard));
  return describe(heard);
}

nb::list Module::attemptChange(const std::string &action, Job job) {
  isChanging = true;
  return attempt(action, job);
}

std::string Module::capture(const std::string &action, Printer printer) {
  std::string text;
  attempt(action, [&] { return printer(append, &text); });
  return text;
}

//===----------------------------------------------------------------------===//
// Lifetime
//===----------------------------------------------------------------------===//

static uint64_t makeSerial() {
  static std::atomic<uint64_t> last;
  return ++last;
}

std::shared_ptr<Module>
Module::create(const std::string &action,
               llvm::function_ref<MlirModule(MlirContext)> read) {
  static const MlirDialectRegistry registry = [] {
    MlirDialectRegistry all = mlirDialectRegistryCreate();
    memoptRegisterAllDialects(all);
    memoptRegisterAllPasses();
    return all;
  }();
  auto made = std::make_shared<Module>();
  made->rootSerial = makeSerial();
  // A crash on a thread of MLIR's could not be survived.
  made->context = mlirContextCreateWithRegistry(registry, false);
  // It loads the LLVM dialect too. The analyses take both for granted.
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__mem__(), made->context);
  memoptContextOmitOpsInDiagnostics(made->context);
  made->diagnostics = made->attempt(action, [&] {
    made->module = read(made->context);
    return !mlirModuleIsNull(made->module);
  });
  return made;
}

void Module::dropNames() {
  if (names.ptr)
    mlirAsmStateDestroy(std::exchange(names, {nullptr}));
}

void Module::destroy(MlirModule old) {
  if (!hasCrashed && !mlirModuleIsNull(old))
    hasCrashed = !runGuarded(context, [&] { mlirModuleDestroy(old); });
}

Module::~Module() {
  dropNames();
  destroy(module);
  if (!hasCrashed)
    mlirContextDestroy(context);
}

MlirModule Module::get() const {
  if (isBroken)
    raiseFrom("make_error", "cannot use a module that a crash has damaged",
              nb::list());
  return module;
}

std::shared_ptr<Module> Module::clone() {
  requireValid("use an invalid module");
  const std::string action = "copy the module";
  std::string bytecode = capture(action, [&](auto callback, void *data) {
    return mlirLogicalResultIsSuccess(memoptModuleWrite(
        module, MemOptFormatBytecode, /*optimize=*/false, callback, data));
  });
  return create(action, [&](MlirContext fresh) {
    return memoptModuleReadOwnBytecode(fresh, toRef(bytecode));
  });
}

void Module::restore(MlirOperation saved) {
  noteChange();
  forgetAll();
  destroy(std::exchange(module, mlirModuleFromOperation(saved)));
  isBroken = false;
}

//===----------------------------------------------------------------------===//
// Changes and handles
//===----------------------------------------------------------------------===//

void Module::noteChange(bool keepsAnalyses) {
  dropNames();
  isVerified = false;
  ++version;
  analysisVersion += !keepsAnalyses;
}

void Module::requireValid(const std::string &action) {
  MlirOperation root = getRoot();
  if (!isVerified)
    attempt(action, [&] { return memoptOperationVerify(root); });
  isVerified = true;
}

MlirOpPrintingFlags Module::createPrintingFlags() {
  MlirOperation root = getRoot();
  if (!isVerified)
    attempt("print", [&] {
      // IR on which a verifier crashes can still be printed.
      runGuarded(context, [&] { isVerified = memoptOperationVerify(root); });
      return true;
    });
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsAssumeVerified(flags);
  // An op's own printer takes its verifier for granted.
  if (!isVerified)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  return flags;
}

MlirAsmState Module::getNames() {
  MlirOperation root = getRoot();
  if (names.ptr)
    return names;
  MlirOpPrintingFlags flags = createPrintingFlags();
  attempt("print", [&] {
    MlirAsmState state = mlirAsmStateCreateForOperation(root, flags);
    mlirOpPrintingFlagsDestroy(flags);
    // Only this gives attributes their aliases. Without them, the text of debug
    // info grows exponentially.
    mlirOperationPrintWithState(
        root, state, [](MlirStringRef, void *) {}, nullptr);
    names = state;
    return true;
  });
  return names;
}

uint64_t Module::enroll(const void *address) {
  if (address == getRoot().ptr)
    return rootSerial;
  uint64_t &serial = serials[address];
  return serial ? serial : serial = makeSerial();
}

void Module::raiseErased() { raiseFrom("make_erased_error"); }

void Module::forget(MlirOperation op) {
  for (MlirOperation each : listOps(op)) {
    serials.erase(each.ptr);
    for (MlirValue result :
         listAll(each, mlirOperationGetNumResults, mlirOperationGetResult))
      forget(result);
    for (MlirRegion region :
         listAll(each, mlirOperationGetNumRegions, mlirOperationGetRegion)) {
      serials.erase(region.ptr);
      for (MlirBlock block : listBlocks(region))
        forget(block);
    }
  }
}

void Module::forget(MlirBlock block) {
  serials.erase(block.ptr);
  for (MlirValue argument :
       listAll(block, mlirBlockGetNumArguments, mlirBlockGetArgument))
    forget(argument);
}

//===----------------------------------------------------------------------===//
// Methods
//===----------------------------------------------------------------------===//

namespace {
/// A copy of a module's IR in the module's own context.
struct Checkpoint {
  explicit Checkpoint(Module &module) : owner(module.shared_from_this()) {
    MlirOperation root = module.getRoot();
    module.attempt("copy the module", [&] {
      saved = mlirOperationClone(root);
      return true;
    });
  }
  Checkpoint(const Checkpoint &) = delete;
  ~Checkpoint() {
    auto lock = owner->lock();
    if (saved.ptr)
      runGuarded(owner->getContext(), [&] { mlirOperationDestroy(saved); });
  }

  void restore() {
    auto lock = owner->lock();
    if (saved.ptr)
      owner->restore(std::exchange(saved, {nullptr}));
  }

  std::shared_ptr<Module> owner;
  MlirOperation saved = {nullptr};
};

struct Remark {
  std::string kind, category, name, function, message;
  MlirLocation location;
};
} // namespace

/// Adds to the module's remarks and diagnostics.
static void runPipeline(Module &self, const std::string &pipeline) {
  std::string action = "run '" + pipeline + "'";
  self.requireValid(action);
  MlirModule module = self.get();
  // A pass tells nobody what it erases.
  self.forgetAll();
  self.noteChange();
  std::vector<Remark> remarks;
  auto keep = [](const MemOptRemark *remark, void *data) {
    auto copy = [](MlirStringRef text) { return std::string(toView(text)); };
    static_cast<std::vector<Remark> *>(data)->push_back(
        {copy(remark->kind), copy(remark->category), copy(remark->name),
         copy(remark->function), copy(remark->message), remark->location});
  };
  self.diagnostics.extend(self.attemptChange(action, [&] {
    return mlirLogicalResultIsSuccess(
        memoptModuleRunPipeline(module, toRef(pipeline), keep, &remarks));
  }));
  self.noteVerified();
  for (const Remark &each : remarks)
    self.remarks.append(
        nb::make_tuple(toPython(each.kind), toPython(each.category),
                       toPython(each.name), toPython(each.function),
                       toPython(each.message), describe(each.location)));
}

static nb::bytes write(Module &self, MemOptFormat format, bool optimize) {
  bool isExport = format >= MemOptFormatLLVMText;
  std::string action = isExport ? "export the module" : "write the module";
  self.requireValid(action);
  std::shared_ptr<Module> written =
      isExport ? self.clone() : self.shared_from_this();
  MlirModule module = written->get();
  std::string bytes = written->capture(action, [&](auto callback, void *data) {
    return mlirLogicalResultIsSuccess(
        memoptModuleWrite(module, format, optimize, callback, data));
  });
  return nb::bytes(bytes.data(), bytes.size());
}

static nb::bytes writeLLVM(Module &self, const std::string &suffix,
                           bool optimize) {
  return write(self,
               suffix == ".ll"   ? MemOptFormatLLVMText
               : suffix == ".bc" ? MemOptFormatLLVMBitcode
                                 : MemOptFormatObject,
               optimize);
}

static nb::str draw(Module &self, const std::string &format, bool isPointsTo,
                    const std::string &function, std::optional<unsigned> loop,
                    std::optional<unsigned> partition, bool wholeProgram,
                    unsigned maxNodes) {
  MemOptGraphOptions options = {format == "dot"    ? MemOptGraphDot
                                : format == "html" ? MemOptGraphHtml
                                                   : MemOptGraphHtmlFragment,
                                isPointsTo,
                                toRef(function),
                                loop ? int64_t(*loop) : -1,
                                partition ? int64_t(*partition) : -1,
                                wholeProgram,
                                maxNodes};
  const std::string action = "draw the graph";
  self.requireValid(action);
  MlirModule module = self.get();
  return toPython(self.capture(action, [&](auto callback, void *data) {
    return mlirLogicalResultIsSuccess(
        memoptModuleDraw(module, &options, callback, data));
  }));
}

void bindModule(nb::module_ &scope, Classes &classes) {
  scope.attr("IO_PARTITION") = int(MemOptIOPartition);
  nb::class_<Checkpoint>(scope, "Checkpoint")
      .def("restore", &Checkpoint::restore);
  classes.module
      .def("operation", moduleMethod(+[](Module &self) {
             return self.wrap(self.getRoot());
           }))
      .def("version",
           moduleMethod(+[](Module &self) { return self.getVersion(); }))
      .def("verify", moduleMethod(+[](Module &self, const std::string &action) {
             self.requireValid(action);
           }))
      .def("clone", moduleMethod(+[](Module &self) { return self.clone(); }))
      .def("save", moduleMethod(+[](Module &self) {
             return std::make_shared<Checkpoint>(self);
           }))
      .def("run", moduleMethod(runPipeline))
      .def("diagnostics",
           moduleMethod(+[](Module &self) { return self.diagnostics; }))
      .def("remarks", moduleMethod(+[](Module &self) { return self.remarks; }))
      .def("write_bytecode", moduleMethod(+[](Module &self) {
             return write(self, MemOptFormatBytecode, false);
           }))
      .def("print_portable", moduleMethod(+[](Module &self) {
             nb::bytes text = write(self, MemOptFormatPortableText, false);
             return toPython({text.c_str(), text.size()});
           }))
      .def("write_llvm", moduleMethod(writeLLVM))
      .def("draw", moduleMethod(draw), nb::arg("format"), nb::arg("points_to"),
           nb::arg("function"), nb::arg("loop").none(),
           nb::arg("partition").none(), nb::arg("whole_program"),
           nb::arg("max_nodes"));
  scope.def("read", [](const nb::bytes &contents, const std::string &name,
                       bool isFromClang) {
    MlirStringRef bytes = {contents.c_str(), contents.size()};
    return Module::create("read " + name, [&](MlirContext context) {
      return (isFromClang ? memoptModuleReadFromClang
                          : memoptModuleRead)(context, bytes, toRef(name));
    });
  });
}

} // namespace memopt::python
