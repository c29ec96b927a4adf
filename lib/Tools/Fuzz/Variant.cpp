//===- Variant.cpp - A program that is being transformed ------------------===//

#include "Variant.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace memopt::fuzz;

Program Program::of(const Module &module) {
  Program program;
  raw_string_ostream stream(program.bytes);
  WriteBitcodeToFile(module, stream);
  return program;
}

Program Program::of(mlir::ModuleOp module) {
  Program program{.isColl = true};
  raw_string_ostream stream(program.bytes);
  // Only a request for an older format can fail.
  std::ignore = mlir::writeBytecodeToFile(module, stream);
  return program;
}

Variant::Variant(const Program &original, mlir::MLIRContext &context) {
  if (original.isColl)
    collModule =
        mlir::parseSourceString<mlir::ModuleOp>(original.bytes, &context);
  else
    llvmModule =
        cantFail(parseBitcodeFile({original.bytes, "variant"}, llvmContext));
  assert((collModule || llvmModule) && "a program is valid");
  nameParts(/*isOriginal=*/true);
}

void Variant::nameParts(bool isOriginal) {
  DenseSet<const void *> named;
  for (const Part &part : parts)
    named.insert(part.op ? static_cast<void *>(part.op) : part.value);
  unsigned made = 0;
  auto add = [&](Value *value, mlir::Operation *op, const Twine &original) {
    if (named.contains(op ? static_cast<void *>(op) : value))
      return;
    Site site = isOriginal ? original.str()
                           : ("#" + Twine(step) + ":" + Twine(made++)).str();
    if (!json::isUTF8(site))
      site = json::fixUTF8(site);
    // Functions without names share sites. The first one gets them.
    if (positions.try_emplace(site, parts.size()).second)
      parts.push_back({std::move(site), isOriginal, value, op});
  };

  if (collModule) {
    for (auto function : getColl().getOps<mlir::FunctionOpInterface>()) {
      unsigned index = 0;
      function.getFunctionBody().walk<mlir::WalkOrder::PreOrder>(
          [&](mlir::Operation *op) {
            add(nullptr, op, "@" + function.getName() + ":" + Twine(index++));
          });
    }
    return;
  }
  for (Function &function : *llvmModule) {
    if (function.empty())
      continue;
    StringRef name = function.getName();
    unsigned index = 0;
    for (Instruction &instruction : instructions(function))
      add(&instruction, nullptr, "@" + name + ":" + Twine(index++));
    for (Argument &argument : function.args())
      add(&argument, nullptr, "@" + name + ":arg" + Twine(argument.getArgNo()));
  }
  if (isOriginal)
    for (GlobalVariable &global : llvmModule->globals())
      add(&global, nullptr, "@" + global.getName());
}

const Variant::Part *Variant::findPart(const Site &site) const {
  auto found = positions.find(site);
  return found == positions.end() ? nullptr : &parts[found->second];
}

Value *Variant::findValue(const Site &site) const {
  const Part *part = findPart(site);
  return part ? static_cast<Value *>(part->value) : nullptr;
}

mlir::Operation *Variant::findOp(const Site &site) const {
  const Part *part = findPart(site);
  return part ? part->op : nullptr;
}

Site Variant::pickPart(Random &random,
                       function_ref<bool(const Part &)> fits) const {
  // Steps that build on each other make the strangest code. Most of a C++
  // module is from headers, and much of that never runs.
  SmallVector<const Part *> all, made, own;
  for (const Part &part : parts) {
    if (!fits(part))
      continue;
    all.push_back(&part);
    auto *instruction = dyn_cast_or_null<Instruction>(part.value);
    if (!part.isOriginal)
      made.push_back(&part);
    else if (!instruction || !instruction->getFunction()->hasLinkOnceLinkage())
      own.push_back(&part);
  }
  unsigned roll = random.below(4);
  const auto &favored = roll == 0 ? made : roll == 1 ? all : own;
  if (all.empty())
    return {};
  return random.pick(favored.empty() ? all : favored)->site;
}

Site Variant::pickValue(Random &random,
                        function_ref<bool(Value &)> fits) const {
  return pickPart(random, [&](const Part &part) {
    return part.value && fits(*part.value);
  });
}

Site Variant::pickOp(Random &random,
                     function_ref<bool(mlir::Operation &)> fits) const {
  return pickPart(random,
                  [&](const Part &part) { return part.op && fits(*part.op); });
}

void Variant::apply(const Transformation &transformation, uint32_t id) {
  step = id;
  transformation.apply(*this);
  nameParts(/*isOriginal=*/false);
}

std::string Variant::verify() const {
  std::string faults;
  raw_string_ostream stream(faults);
  if (llvmModule) {
    verifyModule(*llvmModule, &stream);
    return faults;
  }
  mlir::ScopedDiagnosticHandler collect(
      getColl().getContext(), [&](mlir::Diagnostic &diag) {
        stream << diag.getLocation() << ": " << diag << '\n';
      });
  // The handler has recorded any failure.
  std::ignore = mlir::verify(getColl());
  return faults;
}

Program Variant::getProgram() const {
  return llvmModule ? Program::of(*llvmModule) : Program::of(getColl());
}

std::string Variant::getText() const {
  std::string text;
  raw_string_ostream stream(text);
  if (llvmModule)
    llvmModule->print(stream, nullptr);
  else
    getColl().print(stream);
  return text;
}
