//===- Fingerprint.cpp - Tell whether a symbol has changed in MLIR --------===//

#include "Remainder.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using llvm::stable_hash_combine;
using llvm::xxh3_64bits;
using memopt::detail::Fingerprint;

namespace {

class Hasher {
public:
  explicit Hasher(bool isPortable) : isPortable(isPortable) {}
  Fingerprint take(Operation *symbol);

private:
  uint64_t hash(Attribute attribute);
  uint64_t hash(NamedAttribute entry) {
    return stable_hash_combine(hash(entry.getName()), hash(entry.getValue()));
  }

  bool isPortable;
  DenseMap<Attribute, uint64_t> cache;
};

} // namespace

uint64_t Hasher::hash(Attribute attribute) {
  if (!isPortable)
    return reinterpret_cast<uintptr_t>(attribute.getAsOpaquePointer());
  auto [entry, isNew] = cache.try_emplace(attribute);
  if (!isNew)
    return entry->second;
  if (auto text = dyn_cast<StringAttr>(attribute))
    return entry->second = xxh3_64bits(text.getValue());
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute))
    return entry->second = xxh3_64bits(
               StringRef(dense.getRawData().data(), dense.getRawData().size()));
  // MLIR's parser rounds wider numbers to a double, which is not a change.
  if (auto number = dyn_cast<FloatAttr>(attribute))
    return entry->second = llvm::bit_cast<uint64_t>(number.getValueAsDouble());
  std::string printed;
  llvm::raw_string_ostream(printed) << attribute;
  return entry->second = xxh3_64bits(printed);
}

Fingerprint Hasher::take(Operation *symbol) {
  Fingerprint result;
  bool isList = isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp>(symbol);
  SmallVector<uint64_t> properties, initializer;
  for (NamedAttribute entry : symbol->getAttrDictionary()) {
    if (isList || entry.getName() == "value" ||
        entry.getName() == "global_type")
      initializer.push_back(hash(entry));
    else
      properties.push_back(hash(entry));
  }

  DenseMap<Value, uint64_t> positions;
  if (isa<LLVM::GlobalOp, LLVM::AliasOp>(symbol))
    for (Operation &op : symbol->getRegion(0).getOps()) {
      result.hasBlockAddress |= isa<LLVM::BlockAddressOp>(op);
      initializer.push_back(hash(op.getName().getIdentifier()));
      for (NamedAttribute entry : op.getAttrDictionary())
        initializer.push_back(hash(entry));
      for (Value operand : op.getOperands())
        initializer.push_back(positions.lookup(operand));
      for (Value value : op.getResults())
        positions[value] = initializer.size();
    }
  result.properties = stable_hash_combine(properties);
  result.initializer = stable_hash_combine(initializer);
  return result;
}

llvm::StringMap<Fingerprint>
memopt::detail::takeFingerprints(ModuleOp module, const Remainder &remainder) {
  Hasher hasher(/*isPortable=*/!remainder.keepsBodies);
  llvm::StringMap<Fingerprint> result;
  for (Operation &op : module.getOps()) {
    if (isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp>(op)) {
      // Several such ops make up one list.
      Fingerprint &list =
          result[isa<LLVM::GlobalCtorsOp>(op) ? "llvm.global_ctors"
                                              : "llvm.global_dtors"];
      list.initializer =
          stable_hash_combine(list.initializer, hasher.take(&op).initializer);
    } else if (auto symbol = dyn_cast<SymbolOpInterface>(op)) {
      result[symbol.getName()] = hasher.take(&op);
    }
  }
  return result;
}
