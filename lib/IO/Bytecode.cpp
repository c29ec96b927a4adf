//===- Bytecode.cpp - Keep alias scopes through bytecode ------------------===//

#include "memopt/IO/Bytecode.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

static constexpr StringLiteral kPrefix = "memopt.domain.";

static bool isOurName(Attribute id) {
  auto name = dyn_cast<StringAttr>(id);
  return name && name.strref().starts_with(kPrefix);
}

/// Calls `replace` once for each domain.
static void replaceIds(Operation *root,
                       function_ref<Attribute(Attribute)> replace) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Attribute attribute) {
    WalkResult next =
        isa<ArrayAttr, DictionaryAttr, LLVM::AliasScopeAttr>(attribute)
            ? WalkResult::advance()
            : WalkResult::skip();
    if (auto domain = dyn_cast<LLVM::AliasScopeDomainAttr>(attribute))
      attribute = LLVM::AliasScopeDomainAttr::get(
          root->getContext(), replace(domain.getId()), domain.getDescription());
    return std::optional(std::pair(attribute, next));
  });
  replacer.recursivelyReplaceElementsIn(root);
}

void memopt::detail::nameScopeDomains(Operation *root) {
  unsigned count = 0;
  replaceIds(root, [&](Attribute id) -> Attribute {
    if (isa<StringAttr>(id) && !isOurName(id))
      return id;
    return StringAttr::get(root->getContext(), kPrefix + Twine(count++));
  });
}

void memopt::detail::unnameScopeDomains(Operation *root) {
  replaceIds(root, [&](Attribute id) {
    return isOurName(id)
               ? DistinctAttr::create(UnitAttr::get(root->getContext()))
               : id;
  });
}
