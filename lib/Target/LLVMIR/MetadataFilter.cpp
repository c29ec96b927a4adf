//===- MetadataFilter.cpp - Which attachments upstream may see ------------===//

#include "Notes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using memopt::detail::MetadataFilter;

/// Whether upstream exports the very node that it imported. Types that only
/// look alike would be taken for distinct, and so never to alias.
bool MetadataFilter::isPlainType(const Metadata *type) {
  if (auto found = plainTypes.find(type); found != plainTypes.end())
    return found->second;
  auto *node = dyn_cast_if_present<MDTuple>(type);
  bool isPlain = node && node->isUniqued() && node->getNumOperands() % 2 &&
                 isa_and_present<MDString>(node->getOperand(0).get());
  plainTypes[type] = false;
  for (unsigned i = 1; isPlain && i < node->getNumOperands(); i += 2) {
    auto *offset =
        mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(i + 1));
    isPlain = offset && offset->getBitWidth() == 64 &&
              isPlainType(node->getOperand(i));
  }
  return plainTypes[type] = isPlain;
}

bool MetadataFilter::passes(const Instruction &instruction, unsigned kind,
                            MDNode *node) {
  switch (kind) {
  // Scopes are made anew, so the old ones would mean nothing in a note.
  case LLVMContext::MD_alias_scope:
  case LLVMContext::MD_noalias:
    return true;
  case LLVMContext::MD_tbaa:
    return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst,
               MemIntrinsic>(instruction) &&
           node->getNumOperands() >= 3 && isPlainType(node->getOperand(0)) &&
           isPlainType(node->getOperand(1));
  case LLVMContext::MD_nontemporal:
  case LLVMContext::MD_invariant_group:
    return isa<LoadInst, StoreInst>(instruction);
  case LLVMContext::MD_invariant_load:
    return isa<LoadInst>(instruction);
  case LLVMContext::MD_prof:
    return isa<BranchInst, SwitchInst>(instruction) && isBranchWeightMD(node) &&
           !hasBranchWeightOrigin(node);
  default:
    return false;
  }
}

/// The properties of `loop` that refer to no other node, or null.
static MDNode *getFlatProperties(MDNode *loop) {
  SmallVector<Metadata *> operands = {nullptr};
  for (const MDOperand &operand : drop_begin(loop->operands()))
    if (auto *property = dyn_cast_if_present<MDTuple>(operand.get()))
      if (none_of(property->operands(), [](const MDOperand &part) {
            return isa_and_present<MDNode>(part.get());
          }))
        operands.push_back(property);
  if (operands.size() == 1)
    return nullptr;
  MDNode *result = MDNode::getDistinct(loop->getContext(), operands);
  result->replaceOperandWith(0, result);
  return result;
}

MDNode *MetadataFilter::getVisible(const Instruction &instruction,
                                   unsigned kind, MDNode *node) {
  if (passes(instruction, kind, node))
    return node;
  if (kind == LLVMContext::MD_loop && isa<BranchInst>(instruction))
    return getFlatProperties(node);
  SmallVector<uint32_t> weights;
  if (kind == LLVMContext::MD_prof &&
      isa<BranchInst, SwitchInst>(instruction) &&
      extractBranchWeights(node, weights))
    return MDBuilder(node->getContext()).createBranchWeights(weights);
  return nullptr;
}
