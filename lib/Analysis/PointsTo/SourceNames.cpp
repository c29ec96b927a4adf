//===- SourceNames.cpp - What the source calls a value --------------------===//

#include "memopt/Analysis/PointsTo/SourceNames.h"

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;

StringRef memopt::getVariableName(Value value) {
  // Of several variables, the first to be assigned is the one that made it.
  Operation *first = nullptr;
  StringAttr name;
  for (Operation *user : value.getUsers()) {
    if (auto declare = dyn_cast<LLVM::DbgDeclareOp>(user))
      if (StringAttr declared = declare.getVarInfo().getName())
        return declared.getValue();
    auto record = dyn_cast<LLVM::DbgValueOp>(user);
    if (!record || !record.getVarInfo().getName())
      continue;
    if (!first || (user->getBlock() == value.getParentBlock() &&
                   (first->getBlock() != user->getBlock() ||
                    user->isBeforeInBlock(first)))) {
      first = user;
      name = record.getVarInfo().getName();
    }
  }
  return name ? name.getValue() : "";
}

Location memopt::getSiteLoc(Operation *site) {
  for (Operation *user : site->getUsers())
    if (isa<LLVM::DbgDeclareOp>(user))
      return user->getLoc();
  return site->getLoc();
}

std::string memopt::describeSite(Operation *site) {
  if (!site || !site->getNumResults())
    return "";
  std::string text = getVariableName(site->getResult(0)).str();
  if (mem::isCall(site)) {
    text = text.empty() ? "" : "*" + text;
    // An op of a `.mlir` file has a line too, but not of the source.
    auto place = site->getLoc()->findInstanceOf<FusedLoc>();
    auto line =
        place ? Location(place)->findInstanceOf<FileLineColLoc>() : nullptr;
    if (line && line.getLine() && place.getMetadata())
      text +=
          (text.empty() ? "line " : ", line ") + llvm::utostr(line.getLine());
  }
  return text.empty() ? "" : " (" + text + ")";
}

static StringAttr findImportedName(Operation *op, StringRef key) {
  auto loc = op->getLoc()->findInstanceOf<FusedLocWith<DictionaryAttr>>();
  return loc ? loc.getMetadata().getAs<StringAttr>(key) : nullptr;
}

std::string memopt::getAccessExpression(Operation *op) {
  StringAttr name = findImportedName(op, detail::kExpressionKey);
  return name ? name.str() : getAccessedMember(op);
}

std::string memopt::getAccessedMember(Operation *op) {
  if (StringAttr name = findImportedName(op, detail::kMemberKey))
    return name.str();
  auto tags = op->getAttrOfType<ArrayAttr>("tbaa");
  auto tag =
      tags && tags.size() == 1 ? dyn_cast<LLVM::TBAATagAttr>(tags[0]) : nullptr;
  if (!tag || tag.getBaseType() == tag.getAccessType() ||
      tag.getBaseType().getId().empty())
    return "";
  // In C++, a struct goes by the symbol of its `type_info::name`.
  std::string demangled = llvm::demangle(tag.getBaseType().getId());
  StringRef record = demangled;
  record.consume_front("typeinfo name for ");
  return (record + "+" + Twine(tag.getOffset())).str();
}
