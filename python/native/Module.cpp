//===- Module.cpp - A module that Python owns -----------------------------===//

#include "Module.h"

#include "Embedding/Files.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace memopt::python;

nb::str memopt::python::toPython(StringRef text) {
  PyObject *string = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
  if (!string)
    throw nb::python_error();
  return nb::steal<nb::str>(string);
}

static nb::object getDiagnosticsModule() {
  return nb::module_::import_("memopt._diagnostics");
}

static nb::object convert(const Diagnostic &diag) {
  static constexpr const char *severities[] = {"note", "warning", "error",
                                               "remark"};
  nb::object location = nb::none();
  auto place = diag.getLocation()->findInstanceOf<FileLineColLoc>();
  if (place && place.getLine())
    location = getDiagnosticsModule().attr("Location")(
        toPython(place.getFilename()), place.getLine(), place.getColumn());
  nb::list notes;
  for (const Diagnostic &note : diag.getNotes())
    notes.append(convert(note));
  return getDiagnosticsModule().attr("Diagnostic")(
      severities[static_cast<int>(diag.getSeverity())], toPython(diag.str()),
      location, nb::tuple(notes));
}

void Module::attempt(StringRef action, function_ref<LogicalResult()> job) {
  std::vector<Diagnostic> diagnostics;
  {
    nb::gil_scoped_release release;
    std::scoped_lock lock(mutex);
    ScopedDiagnosticHandler collect(getContext(), [&](Diagnostic &diag) {
      diagnostics.push_back(std::move(diag));
    });
    if (succeeded(job()))
      return;
  }
  nb::list converted;
  for (const Diagnostic &diag : diagnostics)
    converted.append(convert(diag));
  nb::object type = getDiagnosticsModule().attr("MLIRError");
  nb::object error = type(toPython("cannot " + action.str()), converted);
  PyErr_SetObject(type.ptr(), error.ptr());
  throw nb::python_error();
}

std::shared_ptr<Module> Module::create(StringRef action, Reader read) {
  auto module = std::make_shared<Module>();
  module->context = std::make_unique<MLIRContext>(
      memopt::detail::getFullRegistry(), MLIRContext::Threading::DISABLED);
  module->context->printOpOnDiagnostic(false);
  module->attempt(action, [&] {
    module->op = read(module->getContext());
    return success(bool(module->op));
  });
  return module;
}

std::shared_ptr<Module> Module::clone() {
  std::string bytecode;
  attempt("copy the module", [&] {
    llvm::raw_string_ostream stream(bytecode);
    return writeBytecodeToFile(get(), stream);
  });
  return create("copy the module", [&](MLIRContext *context) {
    return memopt::detail::readModule(bytecode, "", context);
  });
}

void memopt::python::bindModule(nb::module_ &scope) {
  nb::class_<Module>(scope, "Module")
      .def("run",
           [](Module &self, const std::string &pipeline) {
             std::shared_ptr<Module> copy = self.clone();
             copy->attempt("run the pipeline", [&] {
               return detail::runPipeline(copy->get(), pipeline);
             });
             return copy;
           })
      .def("get_asm", [](Module &self) {
        std::string text;
        self.attempt("print the module", [&] {
          llvm::raw_string_ostream stream(text);
          self.get().print(stream);
          return success();
        });
        return toPython(text);
      });
  scope.def("read", [](const nb::bytes &contents, const std::string &name,
                       bool isFromClang) {
    StringRef bytes(contents.c_str(), contents.size());
    return Module::create("read the module", [&](MLIRContext *context) {
      return isFromClang ? detail::readFrontEndIR(bytes, name, context)
                         : detail::readModule(bytes, name, context);
    });
  });
}
