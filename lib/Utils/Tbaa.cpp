//===- Tbaa.cpp - Reading type-based alias tags ---------------------------===//
//
// The rule is that of LLVM's language reference for struct-path tags. A type
// and an offset lead to the member at that offset, and a scalar's one member is
// its parent type. Two accesses of one type system may overlap only if the path
// from one passes through the other's base type at the other's offset.
//
//===----------------------------------------------------------------------===//

#include "memopt/Utils/Tbaa.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using LLVM::TBAATagAttr;
using LLVM::TBAATypeDescriptorAttr;

static TBAATagAttr getOnlyTag(ArrayAttr tags) {
  return tags && tags.size() == 1 ? dyn_cast<TBAATagAttr>(tags[0]) : nullptr;
}

namespace {
/// Where the path from one tag ended.
struct PathEnd {
  /// Null if the path met the other tag's base type, or led nowhere.
  Attribute root;
  bool mayOverlap;
};
} // namespace

static PathEnd followPath(TBAATagAttr from, TBAATagAttr other) {
  Attribute node = from.getBaseType();
  int64_t offset = from.getOffset();
  while (auto type = dyn_cast<TBAATypeDescriptorAttr>(node)) {
    if (type == other.getBaseType()) {
      // An access of a whole type covers each of its members.
      bool isWhole =
          other.getAccessType() == type || from.getAccessType() == type;
      return {{}, isWhole || offset == other.getOffset()};
    }
    LLVM::TBAAMemberAttr holder;
    for (LLVM::TBAAMemberAttr member : type.getMembers())
      if (member.getOffset() <= offset)
        holder = member;
    if (!holder)
      return {{}, true};
    node = holder.getTypeDesc();
    offset -= holder.getOffset();
  }
  return {node, false};
}

bool memopt::detail::areDisjointByType(ArrayAttr first, ArrayAttr second) {
  TBAATagAttr a = getOnlyTag(first), b = getOnlyTag(second);
  if (!a || !b || a == b)
    return false;
  PathEnd fromA = followPath(a, b);
  if (!fromA.root)
    return !fromA.mayOverlap;
  PathEnd fromB = followPath(b, a);
  if (!fromB.root)
    return !fromB.mayOverlap;
  return fromA.root == fromB.root;
}

bool memopt::detail::isNumberAccess(ArrayAttr tags) {
  TBAATagAttr tag = getOnlyTag(tags);
  if (!tag)
    return false;
  TBAATypeDescriptorAttr type = tag.getAccessType();
  if (type.getMembers().size() != 1 || type.getId().ends_with(" pointer"))
    return false;
  auto parent =
      dyn_cast<TBAATypeDescriptorAttr>(type.getMembers()[0].getTypeDesc());
  return parent && parent.getId() == "omnipotent char";
}

bool memopt::detail::isPointerAccess(ArrayAttr tags) {
  TBAATagAttr tag = getOnlyTag(tags);
  // "p1 int" descends from "any pointer".
  for (auto type = tag ? tag.getAccessType() : nullptr;
       type && type.getMembers().size() == 1;
       type =
           dyn_cast<TBAATypeDescriptorAttr>(type.getMembers()[0].getTypeDesc()))
    if (type.getId().ends_with(" pointer"))
      return true;
  return false;
}

bool memopt::detail::mayAccessPlainInt(ArrayAttr tags) {
  if (!isNumberAccess(tags))
    return true;
  TBAATagAttr tag = getOnlyTag(tags);
  return tag.getBaseType() == tag.getAccessType() &&
         tag.getAccessType().getId() == "int";
}
