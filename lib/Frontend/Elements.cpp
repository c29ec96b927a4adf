//===- Elements.cpp - What keys and elements do ---------------------------===//

#include "Elements.h"

#include "Library.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace memopt::frontend {

/// Returns the class of `type` or of its array elements, or null.
static const CXXRecordDecl *getClass(QualType type) {
  return type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

bool allSubobjects(const CXXRecordDecl *record,
                   llvm::function_ref<bool(QualType)> holds) {
  return llvm::all_of(record->bases(),
                      [&](const CXXBaseSpecifier &base) {
                        return holds(base.getType());
                      }) &&
         llvm::all_of(record->fields(), [&](const FieldDecl *field) {
           return holds(field->getType());
         });
}

/// Returns true for a class of the library that is no more than its fields.
static bool isTuple(const CXXRecordDecl *record) {
  return isLibrary(record, {"pair", "__pair_base", "tuple", "_Tuple_impl",
                            "_Head_base", "array"});
}

//===----------------------------------------------------------------------===//
// Destructors and copies
//===----------------------------------------------------------------------===//

namespace {
struct Quietness {
  bool isCopy;
  /// A class that contains itself is as quiet as the rest of it.
  llvm::SmallPtrSet<const Decl *, 8> seen;

  bool check(QualType type);
  bool checkLibrary(const CXXRecordDecl *record);
};
} // namespace

bool Quietness::checkLibrary(const CXXRecordDecl *record) {
  SmallVector<QualType> arguments = getTypeArguments(record);
  StringRef name = getIdentifier(record);
  if (name == "allocator" || name == "weak_ptr" ||
      (isCopy && name == "shared_ptr"))
    return true;
  if (name == "unique_ptr") {
    const CXXRecordDecl *pointee = getClass(arguments[0]);
    DeclarationName deleter =
        record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Delete);
    auto hasNoDeleter = [&](const CXXRecordDecl *each) {
      return each->lookup(deleter).empty();
    };
    return isLibrary(getClass(arguments[1]), {"default_delete"}) &&
           check(arguments[0]) &&
           (!pointee || (!pointee->isPolymorphic() && hasNoDeleter(pointee) &&
                         pointee->forallBases(hasNoDeleter)));
  }
  if (QualType allocator = getMemberType(record, "allocator_type");
      !allocator.isNull() && !isLibrary(getClass(allocator), {"allocator"}))
    return false;
  return (isTuple(record) || getContainerKind(record) ||
          isLibrary(record, {"basic_string", "forward_list", "multimap",
                             "multiset", "optional", "variant", "queue",
                             "stack", "priority_queue"})) &&
         llvm::all_of(arguments, [&](QualType each) { return check(each); });
}

bool Quietness::check(QualType type) {
  const CXXRecordDecl *record = getClass(type);
  if (!record)
    return true;
  if (!record->hasDefinition())
    return false;
  record = record->getDefinition();
  if (!seen.insert(record).second ||
      (isCopy ? !record->hasNonTrivialCopyConstructor()
              : record->hasTrivialDestructor()))
    return true;
  if (isLibrary(record))
    return checkLibrary(record);
  bool runsOwnCode = llvm::any_of(record->methods(), [&](CXXMethodDecl *each) {
    const auto *constructor = dyn_cast<CXXConstructorDecl>(each);
    return each->isUserProvided() &&
           (isCopy ? constructor && constructor->isCopyConstructor()
                   : isa<CXXDestructorDecl>(each) && !each->hasTrivialBody());
  });
  return !runsOwnCode &&
         allSubobjects(record, [&](QualType each) { return check(each); });
}

bool destroysQuietly(QualType type) { return Quietness{false}.check(type); }
bool copiesQuietly(QualType type) { return Quietness{true}.check(type); }

/// Is `isPlain`, for a type that may also have strings if `allowsStrings`.
static bool isMadeOfPlain(QualType type, bool allowsStrings) {
  const CXXRecordDecl *record = getClass(type);
  if (type.isVolatileQualified() || type->isReferenceType() ||
      type->isAtomicType())
    return false;
  if (!record || (allowsStrings && isPlainString(record)))
    return true;
  if (!record->hasDefinition() || record->isDynamicClass())
    return false;
  record = record->getDefinition();
  bool runsOwnCode = llvm::any_of(record->decls(), [](const Decl *each) {
    const auto *method =
        dyn_cast_if_present<CXXMethodDecl>(each->getAsFunction());
    const auto *constructor = dyn_cast_if_present<CXXConstructorDecl>(method);
    return method && method->isUserProvided() &&
           (isa<CXXDestructorDecl>(method) ||
            method->getOverloadedOperator() == OO_Equal ||
            // A template may be a better match than the copy constructor.
            (constructor && (constructor->isCopyOrMoveConstructor() ||
                             (constructor->getDescribedFunctionTemplate() &&
                              constructor->getMinRequiredArguments() <= 1))));
  });
  if (isLibrary(record) && !isTuple(record))
    return record->isTriviallyCopyable();
  return (!runsOwnCode || isTuple(record)) &&
         allSubobjects(record, [&](QualType each) {
           return isMadeOfPlain(each, allowsStrings);
         });
}

bool isPlain(QualType type) { return isMadeOfPlain(type, false); }

bool startsAsZero(QualType type) {
  const CXXRecordDecl *record = getClass(type);
  if (getContainer(type))
    return true;
  // A null pointer to a member is -1.
  if (!record)
    return !type->getBaseElementTypeUnsafe()->isMemberPointerType();
  return record->hasDefinition() &&
         (record->hasTrivialDefaultConstructor() ||
          isLibrary(record, {"pair"})) &&
         allSubobjects(record->getDefinition(), startsAsZero);
}

bool holdsPointer(QualType type) {
  const CXXRecordDecl *record = getClass(type);
  if (!record)
    return !type->getBaseElementTypeUnsafe()->getPointeeType().isNull();
  return !isLibrary(record, {"basic_string"}) &&
         !allSubobjects(record, std::not_fn(holdsPointer));
}

bool isStateless(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && record->isEmpty() &&
         !record->hasNonTrivialDefaultConstructor() &&
         record->isTriviallyCopyable();
}

//===----------------------------------------------------------------------===//
// Keys
//===----------------------------------------------------------------------===//

/// Returns the declarations of one kind that the body of `function` names.
template <typename DeclT>
static SmallVector<const DeclT *> getNamed(const FunctionDecl *function) {
  SmallVector<const DeclT *> found;
  SmallVector<const Stmt *> pending = {function->getBody()};
  while (!pending.empty()) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    const Decl *named = nullptr;
    if (const auto *name = dyn_cast<DeclRefExpr>(statement))
      named = name->getDecl();
    else if (const auto *member = dyn_cast<MemberExpr>(statement))
      named = member->getMemberDecl();
    else if (const auto *made = dyn_cast<CXXConstructExpr>(statement))
      named = made->getConstructor()->isTrivial() ? nullptr
                                                  : made->getConstructor();
    if (const auto *decl = dyn_cast_if_present<DeclT>(named))
      found.push_back(decl);
    llvm::append_range(pending, statement->children());
  }
  return found;
}

bool namesGlobal(const FunctionDecl *function) {
  return llvm::any_of(getNamed<VarDecl>(function), [](const VarDecl *each) {
    return each->hasGlobalStorage() && !(each->getType().isConstQualified() &&
                                         each->getType()->isArithmeticType());
  });
}

SmallVector<const FunctionDecl *> findOwnCallees(const FunctionDecl *function) {
  llvm::SetVector<const FunctionDecl *> reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(getNamed<FunctionDecl>(reached[next]));
  return llvm::filter_to_vector(reached, [](const FunctionDecl *each) {
    return !each->getBuiltinID() && !isLibrary(each);
  });
}

bool swapsQuietly(QualType type, const FunctionDecl *algorithm) {
  return isMadeOfPlain(type, /*allowsStrings=*/true) &&
         llvm::all_of(
             getNamed<FunctionDecl>(algorithm), [](const FunctionDecl *callee) {
               return getIdentifier(callee) != "iter_swap" ||
                      llvm::all_of(findOwnCallees(callee),
                                   std::mem_fn(&FunctionDecl::isDefaulted));
             });
}

/// If `test` is a conjunction of terms like `a.x == b.x`, adds their fields.
static bool findComparedFields(const Expr *test,
                               llvm::SmallPtrSetImpl<const Decl *> &fields) {
  test = test->IgnoreParenImpCasts();
  const Expr *lhs = nullptr, *rhs = nullptr;
  if (const auto *builtin = dyn_cast<BinaryOperator>(test)) {
    if (builtin->getOpcode() == BO_LAnd)
      return findComparedFields(builtin->getLHS(), fields) &&
             findComparedFields(builtin->getRHS(), fields);
    if (builtin->getOpcode() == BO_EQ)
      std::tie(lhs, rhs) = std::pair(builtin->getLHS(), builtin->getRHS());
  } else if (const auto *call = dyn_cast<CXXOperatorCallExpr>(test);
             call && call->getOperator() == OO_EqualEqual) {
    std::tie(lhs, rhs) = std::pair(call->getArg(0), call->getArg(1));
  }
  const auto *a =
      lhs ? dyn_cast<MemberExpr>(lhs->IgnoreParenImpCasts()) : nullptr;
  const auto *b =
      rhs ? dyn_cast<MemberExpr>(rhs->IgnoreParenImpCasts()) : nullptr;
  if (!a || !b || a->getMemberDecl() != b->getMemberDecl() ||
      a->getType()->isArrayType())
    return false;
  // Returns the number of the parameter, -1 for `this`, or nothing.
  auto getOperand = [](const MemberExpr *member) -> std::optional<int> {
    const Expr *base = member->getBase()->IgnoreParenImpCasts();
    if (isa<CXXThisExpr>(base))
      return -1;
    const auto *name = dyn_cast<DeclRefExpr>(base);
    if (const auto *parameter =
            name ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr)
      return parameter->getFunctionScopeIndex();
    return std::nullopt;
  };
  fields.insert(a->getMemberDecl());
  return getOperand(a) && getOperand(b) && getOperand(a) != getOperand(b);
}

/// If the program's `function` compares each member of two objects of a class,
/// returns the class.
static const CXXRecordDecl *getComparedClass(const FunctionDecl *function) {
  if (!function->getDefinition() || !function->getNumParams())
    return nullptr;
  function = function->getDefinition();
  auto getOperand = [](const ParmVarDecl *each) -> const CXXRecordDecl * {
    return each->getType().getNonReferenceType()->getAsCXXRecordDecl();
  };
  const CXXRecordDecl *record = getOperand(function->getParamDecl(0));
  if (!record || function->isWeak() ||
      record != getOperand(function->parameters().back()) ||
      (function->getNumParams() == 1 && function->getParent() != record))
    return nullptr;
  OverloadedOperatorKind kind = function->getOverloadedOperator();
  if (function->isDefaulted())
    return kind == OO_EqualEqual || kind == OO_Spaceship ? record : nullptr;
  const auto *body = dyn_cast_if_present<CompoundStmt>(function->getBody());
  const auto *result = body && body->size() == 1
                           ? dyn_cast<ReturnStmt>(body->body_front())
                           : nullptr;
  llvm::SmallPtrSet<const Decl *, 8> fields;
  return kind == OO_EqualEqual && result && result->getRetValue() &&
                 !record->getNumBases() &&
                 findComparedFields(result->getRetValue(), fields) &&
                 llvm::all_of(record->fields(),
                              [&](const FieldDecl *field) {
                                return fields.contains(field);
                              })
             ? record
             : nullptr;
}

namespace {
struct KeyFlattener {
  const ASTContext &context;
  /// The program's classes that are compared member by member.
  llvm::SmallPtrSet<const CXXRecordDecl *, 4> compared;
  SmallVector<KeyPart> parts;

  void addBytes(uint64_t offset, uint64_t length);
  bool add(QualType type, uint64_t offset);
};
} // namespace

void KeyFlattener::addBytes(uint64_t offset, uint64_t length) {
  for (uint64_t at = offset; at < offset + length; ++at) {
    if (parts.empty() || !parts.back().text.isNull() ||
        parts.back().offset + parts.back().length != at ||
        parts.back().length == 8)
      parts.push_back({at, 0, {}});
    ++parts.back().length;
  }
}

bool KeyFlattener::add(QualType type, uint64_t offset) {
  constexpr int64_t kLargestKey = 256;
  int64_t size = context.getTypeSizeInChars(type).getQuantity();
  if (size > kLargestKey || type.isVolatileQualified() || type->isBitIntType())
    return false;
  if (type->isIntegralOrEnumerationType() || type->isPointerType()) {
    addBytes(offset, size);
    return true;
  }
  if (const ConstantArrayType *array = context.getAsConstantArrayType(type))
    return llvm::all_of(llvm::seq(array->getZExtSize()), [&](uint64_t each) {
      return add(array->getElementType(),
                 offset + each * size / array->getZExtSize());
    });
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || record->isUnion() || record->isDynamicClass())
    return false;
  if (isLibrary(record, {"basic_string", "basic_string_view"})) {
    SmallVector<QualType> arguments = getTypeArguments(record);
    parts.push_back({offset, 0, type.getCanonicalType().getUnqualifiedType()});
    return arguments[0]->isCharType() &&
           isLibrary(getClass(arguments[1]), {"char_traits"});
  }
  if (!isTuple(record) && !compared.contains(record))
    return false;
  const ASTRecordLayout &layout = context.getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases())
    if (!add(base.getType(),
             offset + layout.getBaseClassOffset(getClass(base.getType()))
                          .getQuantity()))
      return false;
  return llvm::all_of(record->fields(), [&](const FieldDecl *field) {
    return !field->isBitField() && !field->isMutable() &&
           add(field->getType(),
               offset + layout.getFieldOffset(field->getFieldIndex()) / 8);
  });
}

SmallVector<KeyPart> findKeyParts(QualType key, const FunctionDecl *compare) {
  KeyFlattener flattener = {compare->getASTContext()};
  for (const FunctionDecl *function : findOwnCallees(compare)) {
    const CXXRecordDecl *record = getComparedClass(function);
    if (!record)
      return {};
    flattener.compared.insert(record);
  }
  if (!flattener.add(key, 0))
    return {};
  return flattener.parts;
}

} // namespace memopt::frontend
