//===- Jit.cpp - Compiled modules, and calls into them --------------------===//

#include "JitValues.h"

#include "mlir/CAPI/IR.h"

using namespace memopt;
using namespace memopt::python;

namespace {
struct CompiledFunction {
  std::shared_ptr<jit::Engine> engine;
  const jit::Engine::Function *function;
};
} // namespace

static void raiseIfAny(const std::optional<jit::Fault> &fault,
                       const std::string &what) {
  if (!fault)
    return;
  if (fault->kind == jit::Fault::Interrupt && PyErr_CheckSignals())
    throw nb::python_error();
  nb::module_::import_("memopt._jit")
      .attr("raise_fault")(toPython(what), int(fault->kind),
                           toPython(fault->message), toPython(fault->location));
}

static std::shared_ptr<jit::Engine>
compile(Module &module, unsigned optLevel, std::vector<std::string> libraries) {
  auto lock = module.lock();
  std::shared_ptr<Module> copy = module.clone();
  lock.unlock();
  mlir::ModuleOp lowered = unwrap(copy->get());
  std::shared_ptr<jit::Engine> engine;
  copy->attempt("compile the module", [&] {
    engine = jit::Engine::create(lowered, {optLevel, std::move(libraries)});
    return bool(engine);
  });
  std::optional<jit::Fault> fault;
  {
    nb::gil_scoped_release release;
    fault = engine->initialize();
  }
  raiseIfAny(fault, "a constructor");
  return engine;
}

static nb::object call(const CompiledFunction &self, const nb::tuple &values,
                       bool arrays) {
  const jit::Engine::Function &function = *self.function;
  if (!function.entry)
    throw nb::type_error(function.obstacle.c_str());
  Arguments arguments(function, values);
  jit::Outcome outcome;
  {
    nb::gil_scoped_release release;
    outcome = self.engine->call(function, arguments.data());
  }
  if (outcome.fault)
    raiseIfAny(outcome.fault, jit::getSourceName(function.symbol) + "()");
  return ResultReader(function, arguments, outcome, self.engine, arrays)
      .readAll();
}

static void bindPointer(nb::module_ &scope) {
  auto getAddress = [](const Pointer &self) {
    return reinterpret_cast<uintptr_t>(self.address);
  };
  nb::class_<Pointer>(scope, "Pointer",
                      "An address that compiled code has returned. It can be "
                      "passed for a pointer, and keeps that code loaded.")
      .def_prop_ro("address", getAddress, "The address, as `ctypes` takes it.")
      .def("__hash__", getAddress)
      .def(
          "__eq__",
          [](const Pointer &self, nb::handle other) {
            return nb::isinstance<Pointer>(other) &&
                   nb::cast<Pointer &>(other).address == self.address;
          },
          nb::arg().none())
      .def("__repr__", [=](const Pointer &self) {
        return nb::str("<Pointer {:#x}>").format(getAddress(self));
      });
}

void memopt::python::bindJit(nb::module_ &scope) {
  jit::handleSignals();
  bindPointer(scope);
  nb::class_<CompiledFunction>(scope, "CompiledFunction")
      .def("call", call)
      .def_prop_ro("symbol",
                   [](const CompiledFunction &self) {
                     return toPython(self.function->symbol);
                   })
      .def_prop_ro("name",
                   [](const CompiledFunction &self) {
                     return toPython(jit::getSourceName(self.function->symbol));
                   })
      .def_prop_ro("obstacle",
                   [](const CompiledFunction &self) {
                     return toPython(self.function->obstacle);
                   })
      .def_prop_ro("signature", [](const CompiledFunction &self) {
        return toPython(spell(*self.function));
      });

  using Engine = std::shared_ptr<jit::Engine>;
  auto wrap = [](const Engine &engine, const auto &functions) {
    nb::list wrapped;
    for (const jit::Engine::Function *function : functions)
      wrapped.append(CompiledFunction{engine, function});
    return wrapped;
  };
  nb::class_<jit::Engine>(scope, "Engine")
      .def("find",
           [=](const Engine &self, const std::string &name) {
             return wrap(self, self->find(name));
           })
      .def("get_functions", [=](const Engine &self) {
        return wrap(self, llvm::make_pointer_range(self->getFunctions()));
      });
  scope.def("compile", compile);
}
