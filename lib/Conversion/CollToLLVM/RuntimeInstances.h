//===- RuntimeInstances.h - Specialize the runtime for each type -*- C++
//-*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H

#include "Layouts.h"
#include "memopt/Conversion/CollToLLVM/CollToLLVM.h"
#include "memopt/RuntimeLibrary/Bitcode.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::coll {

/// Adds to a module the functions and strings that its lowered ops need.
class Runtime {
public:
  Runtime(mlir::ModuleOp module, Layouts &layouts,
          const ConvertCollToLLVMOptions &options);

  Layouts &getLayouts() { return layouts; }
  const ConvertCollToLLVMOptions &getOptions() const { return options; }

  /// Returns a function of runtime/Collections/Export*.cpp, specialized for
  /// `collection`; with a null type, one of Support.cpp.
  mlir::LLVM::LLVMFuncOp getFunction(mlir::Type collection,
                                     llvm::StringRef name);

  /// Returns the helper `name` for `type`. The first time, `buildBody` fills in
  /// its entry block.
  mlir::LLVM::LLVMFuncOp
  getHelper(mlir::Type type, llvm::StringRef name,
            mlir::LLVM::LLVMFunctionType signature,
            llvm::function_ref<void(mlir::LLVM::LLVMFuncOp)> buildBody);

  /// The alias scope of loads of nested headers. No store of a plain element
  /// changes one; told that, LLVM keeps a row's in registers while it is
  /// written.
  mlir::ArrayAttr getHeaderScopes();

  /// Returns a C string that holds the file, line and column of `loc`.
  mlir::LLVM::GlobalOp getSite(mlir::Location loc);

  mlir::LLVM::LLVMFuncOp lookup(mlir::FlatSymbolRefAttr name) {
    return symbols.lookup<mlir::LLVM::LLVMFuncOp>(name.getAttr());
  }

private:
  mlir::Operation *findOriginal(mlir::Type collection, llvm::StringRef name);
  mlir::Operation *resolve(mlir::Type collection, llvm::StringRef name);
  mlir::Operation *instantiate(mlir::Type collection,
                               mlir::Operation *original);
  mlir::Operation *declare(mlir::LLVM::LLVMFuncOp original);
  void bindCall(mlir::Type collection, mlir::LLVM::CallOp call);
  std::optional<uint64_t> getLayoutConstant(mlir::Type collection,
                                            llvm::StringRef name);
  void insert(mlir::Operation *symbol, mlir::Type type, llvm::StringRef name);
  void moveAside(llvm::StringRef libcName);

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  Layouts &layouts;
  const ConvertCollToLLVMOptions &options;

  llvm::StringMap<mlir::OwningOpRef<mlir::ModuleOp>> originals;
  llvm::DenseMap<mlir::Type, unsigned> typeNumbers;
  llvm::DenseMap<mlir::Type, llvm::StringMap<mlir::Operation *>> instances;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> tables;
  llvm::StringMap<mlir::LLVM::GlobalOp> sites;
  mlir::ArrayAttr headerScopes;
};

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H
