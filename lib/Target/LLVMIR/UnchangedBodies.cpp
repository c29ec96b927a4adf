//===- UnchangedBodies.cpp - The bodies that need not be exported ---------===//
//
// The conversions to `mem` and back replace most ops with equal ones, so a
// listener could not tell what has changed. Instead, a body is written out as a
// list of words, and a 128-bit digest of that is compared. Types, attributes
// and op names are uniqued by the context, so their addresses serve as words.
// Values and blocks are numbered in the order in which they are first met.
//
// A constant is written at each of its uses, and not where it is defined, since
// LLVM's constants have no place and the passes merge equal ones.
//
//===----------------------------------------------------------------------===//

#include "UnchangedBodies.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/DebugLog.h"

#include <cstring>

using namespace mlir;
using memopt::detail::UnchangedBodies;

namespace {

class BodyDigester {
public:
  /// Returns nothing for a body that must always be exported.
  std::optional<llvm::XXH128_hash_t> digest(LLVM::LLVMFuncOp function);

private:
  void addUniqued(const void *address) {
    words.push_back(reinterpret_cast<uintptr_t>(address));
  }
  void addNumbered(const void *address) {
    words.push_back(numbers.try_emplace(address, numbers.size()).first->second);
  }
  void addKind(Operation *op);
  void addOp(Operation *op);

  SmallVector<uint64_t, 0> words;
  DenseMap<const void *, unsigned> numbers;
};

} // namespace

static bool isPlacelessConstant(Operation *op) {
  return isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp,
                         LLVM::PoisonOp, LLVM::AddressOfOp>(op);
}

/// Adds all of `op` but for the values and blocks that it names.
void BodyDigester::addKind(Operation *op) {
  addUniqued(op->getName().getAsOpaquePointer());
  addUniqued(op->getRawDictionaryAttrs().getAsOpaquePointer());
  words.append(
      {op->getNumResults(), op->getNumOperands(), op->getNumSuccessors()});
  for (Value result : op->getResults())
    addUniqued(result.getType().getAsOpaquePointer());
  // Properties in the LLVM dialect are attributes and numbers. Padding can only
  // make equal ones seem to differ, which that of a conditional branch does.
  if (auto branch = dyn_cast<LLVM::CondBrOp>(op)) {
    addUniqued(branch.getBranchWeightsAttr().getAsOpaquePointer());
    addUniqued(branch.getLoopAnnotationAttr().getAsOpaquePointer());
    words.push_back(branch.getTrueDestOperands().size());
  } else if (size_t size = op->getPropertiesStorageSize()) {
    size_t start = words.size();
    words.resize(start + llvm::divideCeil(size, sizeof(uint64_t)));
    std::memcpy(&words[start], op->getPropertiesStorage().as<void *>(), size);
  }
}

void BodyDigester::addOp(Operation *op) {
  addKind(op);
  for (Value result : op->getResults())
    addNumbered(result.getAsOpaquePointer());
  for (Value operand : op->getOperands()) {
    if (Operation *source = operand.getDefiningOp();
        isPlacelessConstant(source))
      addKind(source);
    else
      addNumbered(operand.getAsOpaquePointer());
  }
  for (Block *successor : op->getSuccessors())
    addNumbered(successor);
}

std::optional<llvm::XXH128_hash_t>
BodyDigester::digest(LLVM::LLVMFuncOp function) {
  words.clear();
  numbers.clear();
  addUniqued(function.getFunctionType().getAsOpaquePointer());
  addUniqued(function.getPersonalityAttr().getAsOpaquePointer());
  for (Block &block : function.getBody()) {
    addNumbered(&block);
    words.push_back(block.getNumArguments());
    for (Value argument : block.getArguments()) {
      addNumbered(argument.getAsOpaquePointer());
      addUniqued(argument.getType().getAsOpaquePointer());
    }
    for (Operation &op : block) {
      // The address of a block is made anew wherever it is named.
      if (op.getNumRegions() || isa<LLVM::BlockTagOp, LLVM::BlockAddressOp>(op))
        return std::nullopt;
      if (!isPlacelessConstant(&op))
        addOp(&op);
    }
  }
  return llvm::xxh3_128bits(
      {reinterpret_cast<const uint8_t *>(words.data()), words.size_in_bytes()});
}

UnchangedBodies::UnchangedBodies(ModuleOp view, const llvm::Module &module) {
  BodyDigester digester;
  for (auto function : view.getOps<LLVM::LLVMFuncOp>()) {
    const llvm::Function *original = module.getFunction(function.getName());
    // The import drops blocks that cannot be reached. Those may name a symbol
    // that a pass then erases.
    if (function.isExternal() || !original ||
        original->size() != function.getBody().getBlocks().size())
      continue;
    if (std::optional<llvm::XXH128_hash_t> digest = digester.digest(function))
      digests[function.getSymNameAttr()] = *digest;
  }
}

void UnchangedBodies::leaveOut(ModuleOp view, Remainder &remainder) const {
  BodyDigester digester;
  for (auto function : view.getOps<LLVM::LLVMFuncOp>()) {
    auto before = digests.find(function.getSymNameAttr());
    if (before == digests.end() || digester.digest(function) != before->second)
      continue;
    LDBG("unchanged-bodies") << function.getName() << " keeps its body";
    Region &body = function.getBody();
    body.dropAllReferences();
    body.getBlocks().erase(std::next(body.begin()), body.end());
    body.front().clear();
    auto builder = OpBuilder::atBlockEnd(&body.front());
    LLVM::UnreachableOp::create(builder, function.getLoc());
    remainder.symbols[function.getName()].keepsBody = true;
  }
}
