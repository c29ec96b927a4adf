//===- TokenNames.cpp - The names under which tokens print ----------------===//
//
// The printer asks the op that defines a value for its name. It asks the type
// only for the arguments of an entry block, and for an op whose results all
// have such a type. So the upstream ops that merge tokens get a model of
// `OpAsmOpInterface`, which leaves the names of all other values as they are.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Mem/IR/TokenNames.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt::mem;

static std::string getTokenName(Type type) {
  auto state = dyn_cast<StateType>(type);
  return state ? "s" + std::to_string(state.getPartition()) : "io";
}

void memopt::mem::detail::nameTokensOf(Operation *op,
                                       OpAsmSetValueNameFn setName) {
  bool followsToken = false;
  for (Value result : op->getResults()) {
    // A name stands for all results up to the next. An empty one is a number.
    if (isToken(result))
      setName(result, getTokenName(result.getType()));
    else if (followsToken)
      setName(result, "");
    followsToken = isToken(result);
  }
}

/// The printer names these before any result, and `%s0` should be left for the
/// state at entry. So an argument of `^bb3` is `%s0_bb3`.
static void nameTokenArguments(Region &region, OpAsmSetValueNameFn setName) {
  for (auto [number, block] : llvm::enumerate(region))
    for (Value token : llvm::make_filter_range(block.getArguments(), isToken))
      setName(token, getTokenName(token.getType()) +
                         (number ? "_bb" + std::to_string(number) : ""));
}

namespace {

template <typename OpT>
struct NamesMergedTokens
    : OpAsmOpInterface::ExternalModel<NamesMergedTokens<OpT>, OpT> {
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    memopt::mem::detail::nameTokensOf(op, setName);
  }
  void getAsmBlockArgumentNames(Operation *, Region &region,
                                OpAsmSetValueNameFn setName) const {
    nameTokenArguments(region, setName);
  }
};

/// For any other op, such as a `select` of tokens.
template <typename TypeT>
struct NamesByType
    : OpAsmTypeInterface::ExternalModel<NamesByType<TypeT>, TypeT> {
  void getAsmName(Type type, OpAsmSetNameFn setName) const {
    setName(getTokenName(type));
  }
};

} // namespace

template <typename... OpTs>
static void attachTokenNames(MLIRContext *context) {
  (OpTs::template attachInterface<NamesMergedTokens<OpTs>>(*context), ...);
}

void memopt::mem::registerTokenNames(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, MemDialect *) {
    StateType::attachInterface<NamesByType<StateType>>(*context);
    IOType::attachInterface<NamesByType<IOType>>(*context);
    attachTokenNames<LLVM::LLVMFuncOp>(context);
  });
  registry.addExtension(
      +[](MLIRContext *context, MemDialect *, scf::SCFDialect *) {
        attachTokenNames<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp,
                         scf::IndexSwitchOp, scf::WhileOp>(context);
      });
  registry.addExtension(
      +[](MLIRContext *context, MemDialect *, affine::AffineDialect *) {
        attachTokenNames<affine::AffineForOp, affine::AffineIfOp>(context);
      });
  // `func.func` has the interface for its default dialect, and cannot be given
  // a second model. It names no arguments, so we fill in that one method, in
  // the table that this context owns.
  registry.addExtension(
      +[](MLIRContext *context, MemDialect *, func::FuncDialect *) {
        OperationName(func::FuncOp::getOperationName(), context)
            .getInterface<OpAsmOpInterface>()
            ->getAsmBlockArgumentNames = [](const OpAsmOpInterface::Concept *,
                                            Operation *, Region &region,
                                            OpAsmSetValueNameFn setName) {
          nameTokenArguments(region, setName);
        };
      });
}
