//===- Threading.cpp - Take tokens off the edges, and put them back -------===//
//
// Restructuring adds paths that never run, on which upstream would pass poison
// or stale tokens. But once no token is stale, the order of the ops says all
// that the tokens do. So they are taken off the edges first, and threaded anew
// at the end. A region passes on those that it writes, and uses from above
// those that it only reads.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <array>

using namespace mlir;
using namespace memopt;
using mem::TokenMask;

bool mem::detail::isStructuredOp(Operation *op) {
  return isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp>(op);
}

static TokenMask getMask(ValueRange values) {
  TokenMask mask = 0;
  for (Value token : llvm::make_filter_range(values, mem::isToken))
    mask |= mem::bit(mem::getTokenIndex(token));
  return mask;
}

/// Rebuilds an op that only passes tokens on without them, or erases it.
static void removePassedTokens(Operation *op) {
  for (unsigned index : llvm::reverse(llvm::seq(op->getNumOperands())))
    if (mem::isToken(op->getOperand(index)))
      op->eraseOperand(index);
  if (!getMask(op->getResults()))
    return;
  if (op->getNumRegions()) {
    SmallVector<Value> kept(op->getResults());
    llvm::erase_if(kept, mem::isToken);
    OpBuilder builder(op);
    Operation *bare =
        mem::moveToNewOp(builder, op, ValueRange(kept).getTypes());
    for (auto [index, value] : llvm::enumerate(kept))
      value.replaceAllUsesWith(bare->getResult(index));
  }
  op->erase();
}

TokenMask mem::detail::detachTokens(LLVM::LLVMFuncOp function) {
  EntryOp entry = getEntry(function);
  entry->moveBefore(&function.front(), function.front().begin());
  auto reset = [&](ValueRange values) {
    for (Value token : llvm::make_filter_range(values, isToken))
      token.replaceAllUsesWith(entry.getResult(
          std::min(getTokenIndex(token), entry.getNumResults() - 1)));
  };
  function->walk([&](Block *block) {
    reset(block->getArguments());
    for (Operation &op : *block)
      if (&op != entry)
        reset(op.getResults());
  });
  eraseBlockArguments(function.getBody(), isToken);

  TokenMask returned = 0;
  function.getBody().walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      if (!region.empty())
        region.front().eraseArguments(isToken);
    if (auto exit = dyn_cast<ReturnOp>(op)) {
      returned |= getMask(exit.getAllTokens());
      OpBuilder builder(exit);
      LLVM::ReturnOp::create(builder, exit.getLoc(), exit.getValueOperands());
      exit.erase();
    } else if (!isa<TokenOpInterface, EntryOp>(op)) {
      removePassedTokens(op);
    }
  });
  return returned;
}

namespace {

/// Recurses as deep as regions nest, which the caller has bounded.
class Threader {
public:
  explicit Threader(LLVM::LLVMFuncOp function) {
    function.getBody().walk([&](Operation *op) {
      if (TokenMask mask = getMask(op->getResults()) | written.lookup(op))
        written[op->getParentOp()] |= mask;
    });
  }
  void thread(Block &block);
  void append(Operation *op, TokenMask mask);

private:
  void define(ValueRange values);
  void threadRegions(Operation *op, TokenMask mask);

  /// For each op with regions, the tokens that are written in them.
  DenseMap<Operation *, TokenMask> written;
  std::array<Value, mem::kIOIndex + 1> current;
};

} // namespace

void Threader::define(ValueRange values) {
  for (Value token : llvm::make_filter_range(values, mem::isToken))
    current[mem::getTokenIndex(token)] = token;
}

void Threader::append(Operation *op, TokenMask mask) {
  SmallVector<Value> operands(op->getOperands());
  for (unsigned index : mem::indicesOf(mask))
    operands.push_back(current[index]);
  op->setOperands(operands);
}

void Threader::threadRegions(Operation *op, TokenMask mask) {
  SmallVector<Type> tokenTypes;
  for (unsigned index : mem::indicesOf(mask))
    tokenTypes.push_back(current[index].getType());
  bool isLoop = isa<LoopLikeOpInterface>(op);
  if (isLoop)
    append(op, mask);

  OpBuilder builder(op);
  const auto outside = current;
  for (Region &region : op->getRegions()) {
    if (region.empty() && !mask)
      continue;
    if (region.empty())
      scf::IfOp::ensureTerminator(region, builder, op->getLoc());
    if (isLoop)
      for (Type type : tokenTypes)
        define(region.addArgument(type, op->getLoc()));
    thread(region.front());
    if (mask)
      append(region.front().getTerminator(), mask);
    current = outside;
  }
  if (!mask)
    return;
  SmallVector<Type> types(op->getResultTypes());
  types.append(tokenTypes);
  ResultRange results = mem::moveToNewOp(builder, op, types)->getResults();
  define(results);
  op->replaceAllUsesWith(results.take_front(op->getNumResults()));
  op->erase();
}

void Threader::thread(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (mem::detail::isStructuredOp(&op)) {
      threadRegions(&op, written.lookup(&op));
      continue;
    }
    for (OpOperand &use : op.getOpOperands())
      if (mem::isToken(use.get()))
        use.set(current[mem::getTokenIndex(use.get())]);
    define(op.getResults());
  }
}

void mem::detail::threadTokens(LLVM::LLVMFuncOp function, TokenMask returned) {
  getEntry(function)->moveBefore(&function.front(), function.front().begin());
  Threader threader(function);
  threader.thread(function.front());
  auto exit = dyn_cast<LLVM::ReturnOp>(function.front().back());
  if (!exit)
    return;
  OpBuilder builder(exit);
  threader.append(ReturnOp::create(builder, exit.getLoc(), exit.getOperands()),
                  returned);
  exit.erase();
}
