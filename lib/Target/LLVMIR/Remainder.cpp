//===- Remainder.cpp - What MLIR does not hold of a module ----------------===//

#include "Remainder.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using memopt::detail::Remainder;

static constexpr StringLiteral kNotes = "memopt.notes";
static constexpr StringLiteral kSymbols = "memopt.symbols";
static constexpr StringLiteral kUnnamed = "memopt.unnamed.";

unsigned Remainder::addNote(MDNode *note) {
  auto [entry, isNew] = numbers.try_emplace(note, notes.size());
  if (isNew)
    notes.emplace_back(note);
  return entry->second;
}

MDNode *Remainder::getNote(mlir::Attribute number) const {
  auto integer = dyn_cast_if_present<mlir::IntegerAttr>(number);
  if (!integer || integer.getValue().uge(notes.size()))
    return nullptr;
  return notes[integer.getValue().getZExtValue()];
}

void Remainder::saveTo(mlir::ModuleOp view) {
  LLVMContext &context = module.getContext();
  NamedMDNode *savedNotes = module.getOrInsertNamedMetadata(kNotes);
  for (MDNode *note : notes)
    savedNotes->addOperand(note);

  NamedMDNode *savedSymbols = module.getOrInsertNamedMetadata(kSymbols);
  for (GlobalValue &value : module.global_values()) {
    auto found = symbols.find(value.getName());
    if (found == symbols.end())
      continue;
    const Symbol &symbol = found->second;
    savedSymbols->addOperand(MDTuple::get(
        context, {MDString::get(context, value.getName()),
                  toMetadata(context, symbol.isSetAside),
                  toMetadata(context, symbol.fingerprint.properties),
                  toMetadata(context, symbol.fingerprint.initializer),
                  toMetadata(context, symbol.writes), symbol.lostAttributes}));
    // A declaration could not keep its linkage and debug info.
    auto *function = dyn_cast<Function>(&value);
    if (function && !function->empty() && !symbol.isSetAside) {
      eraseBlocks(*function);
      new UnreachableInst(context, BasicBlock::Create(context, "", function));
    }
  }

  SmallVector<char, 0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  auto type = mlir::RankedTensorType::get(
      bitcode.size(), mlir::IntegerType::get(view.getContext(), 8));
  view->setAttr(kRemainderAttr,
                mlir::DenseResourceElementsAttr::get(
                    type, "remainder",
                    mlir::HeapAsmResourceBlob::allocateAndCopyWithAlign(
                        bitcode, alignof(uint32_t))));
}

std::unique_ptr<Module> Remainder::loadModule(mlir::ModuleOp view,
                                              LLVMContext &context) {
  mlir::Attribute attribute = view->getAttr(kRemainderAttr);
  std::optional<ArrayRef<char>> bytes;
  if (auto resource = dyn_cast<mlir::DenseResourceElementsAttr>(attribute))
    if (mlir::AsmResourceBlob *blob = resource.getRawHandle().getBlob())
      bytes = blob->getData();
  // Text for tools that lose resources has the bytes in place.
  if (auto elements = dyn_cast<mlir::DenseIntElementsAttr>(attribute))
    bytes = elements.getRawData();
  auto fail = [&](const Twine &reason) {
    mlir::emitError(view.getLoc())
        << "cannot read '" << kRemainderAttr
        << "', which holds the rest of the imported module: " << reason;
    return nullptr;
  };
  if (!bytes)
    return fail("its resource is missing");
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile({StringRef(bytes->data(), bytes->size()), ""}, context);
  if (!module)
    return fail(toString(module.takeError()));
  return std::move(*module);
}

void Remainder::loadTables() {
  NamedMDNode *savedNotes = module.getOrInsertNamedMetadata(kNotes);
  for (MDNode *note : savedNotes->operands())
    notes.emplace_back(note);
  NamedMDNode *savedSymbols = module.getOrInsertNamedMetadata(kSymbols);
  for (MDNode *entry : savedSymbols->operands())
    symbols[getString(entry, 0)] = {getNumber(entry, 1) != 0,
                                    {getNumber(entry, 2), getNumber(entry, 3)},
                                    getNumber(entry, 4),
                                    cast_or_null<MDNode>(entry->getOperand(5))};
  savedNotes->eraseFromParent();
  savedSymbols->eraseFromParent();
}

void memopt::detail::nameUnnamed(Module &module) {
  unsigned count = 0;
  for (GlobalValue &value : module.global_values())
    if (!value.hasName())
      value.setName(kUnnamed + Twine(count++));
  for (StructType *type : module.getIdentifiedStructTypes())
    if (!type->hasName())
      type->setName("unnamed");
}

void memopt::detail::restoreUnnamed(Module &module) {
  for (GlobalValue &value : module.global_values())
    if (value.getName().starts_with(kUnnamed))
      value.setName("");
}

uint64_t memopt::detail::countWrites(const Function &function) {
  return count_if(instructions(function), [](const Instruction &instruction) {
    return instruction.mayWriteToMemory();
  });
}

void memopt::detail::eraseBlocks(Function &function) {
  for (BasicBlock &block : function)
    block.dropAllReferences();
  function.erase(function.begin(), function.end());
}
