//===- OpEditing.cpp - What the transformations of MLIR share -------------===//

#include "OpEditing.h"

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::fuzz;

Refusal fuzz::checkModule(const Variant &variant) {
  if (!variant.getColl())
    return "the program is not on coll";
  if (variant.getColl()->hasAttr(coll::kOwnershipAttrName))
    return "the module's copies and frees are explicit";
  return nullptr;
}

Refusal fuzz::checkOp(const Variant &variant, const Site &site) {
  if (Refusal refusal = checkModule(variant))
    return refusal;
  return variant.findOp(site) ? nullptr : "there is no such op";
}

OpEditor::OpEditor(Operation *at)
    : ImplicitLocOpBuilder(at->getLoc(), at),
      module(at->getParentOfType<ModuleOp>()) {
  getContext()
      ->loadDialect<arith::ArithDialect, coll::CollDialect, func::FuncDialect,
                    LLVM::LLVMDialect, scf::SCFDialect>();
}

Value OpEditor::getNumber(int64_t value) {
  return arith::ConstantIntOp::create(*this, value, 64);
}

Value OpEditor::getPosition(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value OpEditor::callOutside(StringRef name, ValueRange arguments) {
  auto callee = module.lookupSymbol<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder top = OpBuilder::atBlockEnd(module.getBody());
    callee = LLVM::LLVMFuncOp::create(
        top, module.getLoc(), name,
        LLVM::LLVMFunctionType::get(getI64Type(),
                                    llvm::to_vector(arguments.getTypes())));
    callee.setNoUnwind(true);
  }
  return LLVM::CallOp::create(*this, callee, arguments).getResult();
}

func::FuncOp OpEditor::createHelper(const Twine &name, TypeRange inputs,
                                    TypeRange results) {
  auto helper = func::FuncOp::create(getLoc(), ("memfuzz." + name).str(),
                                     getFunctionType(inputs, results));
  helper.setPrivate();
  helper.addEntryBlock();
  SymbolTable(module).insert(helper);
  return helper;
}
