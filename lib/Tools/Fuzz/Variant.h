//===- Variant.h - A program that is being transformed ----------*- C++ -*-===//
//
// A part keeps its site for as long as it lives, so that a step still finds it
// when the shrinker has dropped earlier steps.
//
//   @f:3      the fourth instruction or op of f, in the original
//   @f:arg0   the first argument of f
//   @g        a global variable
//   #7:2      the third part that the step with id 7 made
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_VARIANT_H
#define MEMOPT_LIB_TOOLS_FUZZ_VARIANT_H

#include "memopt/Tools/Fuzz/Transformation.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace memopt::fuzz {

/// A valid module, in a form that is cheap to hand on and save.
struct Program {
  /// Whether `bytes` is MLIR bytecode, and not LLVM bitcode.
  bool isColl = false;
  std::string bytes;

  static Program of(const llvm::Module &module);
  static Program of(mlir::ModuleOp module);
};

class Variant {
public:
  Variant(const Program &original, mlir::MLIRContext &context);

  /// One of these two is null.
  llvm::Module *getLLVM() const { return llvmModule.get(); }
  mlir::ModuleOp getColl() const { return *collModule; }

  /// These return null if the site names no such thing.
  llvm::Value *findValue(const Site &site) const;
  mlir::Operation *findOp(const Site &site) const;
  template <typename T = llvm::Instruction>
  T *find(const Site &site) const {
    return llvm::dyn_cast_or_null<T>(findValue(site));
  }

  /// These return the site of a part that fits, or else an empty one.
  Site pickValue(Random &random,
                 llvm::function_ref<bool(llvm::Value &)> fits) const;
  Site pickOp(Random &random,
              llvm::function_ref<bool(mlir::Operation &)> fits) const;
  template <typename... T>
  Site pick(Random &random) const {
    return pickValue(random,
                     [](llvm::Value &value) { return llvm::isa<T...>(value); });
  }

  /// Applies a transformation whose precondition holds, as the step `id`.
  void apply(const Transformation &transformation, uint32_t id);

  /// The id of the step that is being applied.
  uint32_t getStep() const { return step; }

  /// Returns what is wrong with the module, which should be nothing.
  std::string verify() const;

  /// Whether an `Editor` has been made for this variant.
  bool hasForgottenPromises = false;

  Program getProgram() const;
  std::string getText() const;

private:
  struct Part {
    Site site;
    bool isOriginal;
    llvm::WeakVH value;
    /// No transformation erases an op.
    mlir::Operation *op = nullptr;
  };

  void nameParts(bool isOriginal);
  const Part *findPart(const Site &site) const;
  Site pickPart(Random &random,
                llvm::function_ref<bool(const Part &)> fits) const;

  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> llvmModule;
  mlir::OwningOpRef<mlir::ModuleOp> collModule;
  std::vector<Part> parts;
  llvm::StringMap<size_t> positions;
  uint32_t step = 0;
};

} // namespace memopt::fuzz

#endif // MEMOPT_LIB_TOOLS_FUZZ_VARIANT_H
