//===- LoopHints.cpp - Keep a branch's attributes on an scf op ------------===//

#include "memopt/Dialect/Mem/Utils/LoopHints.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace memopt;

static constexpr StringLiteral kHintsTag = "memopt.hints";

void mem::detail::attachHints(Operation *op, const NamedAttrList &hints) {
  if (hints.empty())
    return;
  Builder builder(op->getContext());
  DictionaryAttr all = hints.getDictionary(op->getContext());
  op->setDiscardableAttrs(all);
  op->setLoc(builder.getFusedLoc(
      op->getLoc(),
      builder.getArrayAttr({builder.getStringAttr(kHintsTag), all})));
}

NamedAttrList mem::detail::takeHints(Operation *op) {
  NamedAttrList hints;
  auto fused = dyn_cast<FusedLocWith<ArrayAttr>>(op->getLoc());
  ArrayAttr parts = fused ? fused.getMetadata() : nullptr;
  if (parts && parts.size() == 2 && isa<DictionaryAttr>(parts[1]) &&
      parts[0] == StringAttr::get(op->getContext(), kHintsTag)) {
    hints = cast<DictionaryAttr>(parts[1]);
    op->setLoc(FusedLoc::get(op->getContext(), fused.getLocations()));
  }
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    hints.set(attribute.getName(), attribute.getValue());
  return hints;
}
