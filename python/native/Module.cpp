//===- Module.cpp - A module that Python owns -----------------------------===//

#include "Module.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/ExecutionEngine/ModuleBytes.h"
#include "memopt/Support/CrashRecovery.h"
#include "memopt/Support/DeepStack.h"
#include "memopt/Target/Graphs.h"
#include "memopt/Target/Input.h"

#include <nanobind/stl/optional.h>

using namespace mlir;
using namespace memopt::python;
namespace json = llvm::json;

nb::str memopt::python::toPython(StringRef text) {
  PyObject *string = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
  if (!string)
    throw nb::python_error();
  return nb::steal<nb::str>(string);
}

nb::object memopt::python::fromJSON(const json::Value &value) {
  if (const json::Array *array = value.getAsArray()) {
    nb::list list;
    for (const json::Value &element : *array)
      list.append(fromJSON(element));
    return std::move(list);
  }
  if (const json::Object *object = value.getAsObject()) {
    nb::dict dict;
    for (const auto *entry : json::sortedElements(*object))
      dict[toPython(entry->first)] = fromJSON(entry->second);
    return std::move(dict);
  }
  if (std::optional<StringRef> text = value.getAsString())
    return toPython(*text);
  if (std::optional<int64_t> integer = value.getAsInteger())
    return nb::int_(*integer);
  if (std::optional<double> number = value.getAsNumber())
    return nb::float_(*number);
  return nb::cast(value.getAsBoolean());
}

static std::string toUTF8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Value memopt::python::describe(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place || !place.getLine())
    return nullptr;
  return json::Array{toUTF8(place.getFilename()), place.getLine(),
                     place.getColumn()};
}

static json::Value describe(const Diagnostic &diag) {
  static constexpr const char *severities[] = {"note", "warning", "error",
                                               "remark"};
  json::Array notes;
  for (const Diagnostic &note : diag.getNotes())
    notes.push_back(describe(note));
  return json::Array{severities[static_cast<int>(diag.getSeverity())],
                     toUTF8(diag.str()), describe(diag.getLocation()),
                     std::move(notes)};
}

/// Returns the cause if `job` did not come to its end.
static std::optional<std::string> runSafely(function_ref<void()> job) {
  std::optional<std::string> cause;
  memopt::detail::runOnDeepStack([&] {
    // With `noexcept`, a std::bad_alloc ends the job as a crash would.
    cause = memopt::detail::runRecovering([&]() noexcept { job(); });
  });
  return cause;
}

json::Array Module::listenTo(StringRef action,
                             function_ref<LogicalResult()> job) {
  json::Array heard;
  {
    nb::gil_scoped_release release;
    std::scoped_lock lock(mutex);
    ScopedDiagnosticHandler listen(getContext(), [&](Diagnostic &diag) {
      heard.push_back(::describe(diag));
    });
    LogicalResult result = failure();
    std::optional<std::string> cause = runSafely([&] { result = job(); });
    if (cause) {
      hasCrashed = true;
      emitError(UnknownLoc::get(getContext()),
                cause->empty() ? "the compiler crashed on this input" : *cause);
    } else if (succeeded(result)) {
      return heard;
    }
  }
  nb::object error = nb::module_::import_("memopt._diagnostics")
                         .attr("make_error")(toPython("cannot " + action.str()),
                                             fromJSON(std::move(heard)));
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

void Module::attempt(StringRef action, function_ref<LogicalResult()> job) {
  listenTo(action, job);
}

std::string Module::capture(StringRef action,
                            function_ref<LogicalResult(raw_ostream &)> job) {
  std::string contents;
  llvm::raw_string_ostream stream(contents);
  attempt(action, [&] { return job(stream); });
  return contents;
}

std::shared_ptr<Module> Module::create(StringRef action, Reader read) {
  auto module = std::make_shared<Module>();
  // A crash on a thread of MLIR's could not be survived.
  module->context = std::make_unique<MLIRContext>(
      detail::getFullRegistry(), MLIRContext::Threading::DISABLED);
  // The analyses take these for granted.
  module->context->loadDialect<LLVM::LLVMDialect, mem::MemDialect>();
  module->context->printOpOnDiagnostic(false);
  module->diagnostics = module->listenTo(action, [&] {
    module->op = read(module->getContext());
    return success(bool(module->op));
  });
  return module;
}

Module::~Module() {
  if (!hasCrashed)
    runSafely([&] {
      names.reset();
      op = nullptr;
      context.reset();
    });
  // What a crash leaves is not safe to destroy.
  std::ignore = names.release();
  op.release();
  std::ignore = context.release();
}

std::shared_ptr<Module> Module::clone() {
  std::string bytecode = capture("copy the module", [&](raw_ostream &stream) {
    return detail::writeBytecode(get(), stream);
  });
  return create("copy the module", [&](MLIRContext *context) {
    return detail::readOwnBytecode(bytecode, context);
  });
}

std::shared_ptr<Module> Module::run(StringRef pipeline) {
  std::shared_ptr<Module> copy = clone();
  copy->diagnostics = copy->listenTo(("run '" + pipeline + "'").str(), [&] {
    return detail::runPipeline(copy->get(), pipeline, copy->remarks);
  });
  return copy;
}

AsmState &Module::getNames() {
  if (!names) {
    names =
        std::make_unique<AsmState>(get(), OpPrintingFlags().assumeVerified());
    // Only this gives attributes their aliases. Without them, the text of debug
    // info grows exponentially.
    llvm::raw_null_ostream nowhere;
    get()->print(nowhere, *names);
  }
  return *names;
}

static nb::bytes toBytes(const std::string &contents) {
  return nb::bytes(contents.data(), contents.size());
}

static nb::list getRemarks(const Module &module) {
  nb::list remarks;
  for (const memopt::detail::Remark &each : module.getRemarks())
    remarks.append(nb::make_tuple(toPython(each.kind), toPython(each.category),
                                  toPython(each.name), toPython(each.function),
                                  toPython(each.message),
                                  fromJSON(describe(each.loc))));
  return remarks;
}

static nb::bytes writeLLVM(Module &module, const std::string &suffix,
                           bool optimize) {
  using memopt::detail::LLVMFormat;
  LLVMFormat format = suffix == ".ll"   ? LLVMFormat::Text
                      : suffix == ".bc" ? LLVMFormat::Bitcode
                                        : LLVMFormat::Object;
  std::shared_ptr<Module> copy = module.clone();
  return toBytes(copy->capture("export the module", [&](raw_ostream &stream) {
    return memopt::detail::writeLLVM(copy->get(), stream, format, optimize);
  }));
}

static nb::str draw(Module &module, const std::string &format, bool isPointsTo,
                    const std::string &function, std::optional<unsigned> loop,
                    std::optional<unsigned> partition, bool wholeProgram,
                    unsigned maxNodes) {
  using memopt::GraphFormat;
  memopt::GraphOptions options{format == "dot"    ? GraphFormat::Dot
                               : format == "html" ? GraphFormat::Html
                                                  : GraphFormat::HtmlFragment,
                               function,
                               loop,
                               partition,
                               wholeProgram,
                               maxNodes};
  return toPython(module.capture("draw the graph", [&](raw_ostream &stream) {
    return isPointsTo ? writePointsToGraph(module.get(), stream, options)
                      : writeFunctionGraph(module.get(), stream, options);
  }));
}

void memopt::python::bindModule(nb::module_ &scope) {
  scope.attr("IO_PARTITION") = mem::kIOIndex;
  nb::class_<Module>(scope, "Module")
      .def("operation",
           [](Module &self) {
             return OpRef{self.shared_from_this(), self.get()};
           })
      .def("run",
           [](Module &self, const std::string &pipeline) {
             return self.run(pipeline);
           })
      .def("diagnostics",
           [](Module &self) {
             return fromJSON(json::Array(self.getDiagnostics()));
           })
      .def("remarks", getRemarks)
      .def("write_bytecode",
           [](Module &self) {
             return toBytes(
                 self.capture("write bytecode", [&](raw_ostream &stream) {
                   return detail::writeBytecode(self.get(), stream);
                 }));
           })
      .def("print_portable",
           [](Module &self) {
             return toPython(self.capture("print", [&](raw_ostream &stream) {
               detail::printPortable(self.get(), stream);
               return success();
             }));
           })
      .def("write_llvm", writeLLVM)
      .def("draw", draw, nb::arg("format"), nb::arg("points_to"),
           nb::arg("function"), nb::arg("loop").none(),
           nb::arg("partition").none(), nb::arg("whole_program"),
           nb::arg("max_nodes"));
  scope.def("read", [](const nb::bytes &contents, const std::string &name,
                       bool isFromClang) {
    StringRef bytes(contents.c_str(), contents.size());
    return Module::create("read " + name, [&](MLIRContext *context) {
      return isFromClang ? detail::readFrontEndIR(bytes, name, context)
                         : readModule({bytes, name}, context);
    });
  });
}
