//===- Survey.cpp - One walk over all code of a file ----------------------===//

#include "Survey.h"

#include "Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace memopt::frontend {

std::optional<std::pair<QualType, unsigned>>
getIteratedElements(const CXXRecordDecl *record) {
  bool isTree =
      isLibrary(record, {"_Rb_tree_iterator", "_Rb_tree_const_iterator"});
  if (!isTree && !isLibrary(record, {"_Node_iterator", "_Node_const_iterator",
                                     "_Node_iterator_base"}))
    return std::nullopt;
  return std::pair(getTypeArguments(record)[0], isTree);
}

namespace {
// NOLINTBEGIN(readability-identifier-naming): clang's names.
class Surveyor : public ConstDynamicRecursiveASTVisitor {
public:
  Surveyor(ASTContext &context, Survey &survey)
      : context(context), survey(survey) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *decl) override;
  bool TraverseType(QualType, bool) override { return true; }
  bool TraverseTypeLoc(TypeLoc, bool) override { return true; }

  bool VisitFunctionDecl(const FunctionDecl *decl) override;
  bool VisitVarDecl(const VarDecl *decl) override;
  bool VisitCXXRecordDecl(const CXXRecordDecl *decl) override;
  bool VisitStmt(const Stmt *statement) override;
  bool VisitCastExpr(const CastExpr *cast) override;
  bool VisitCallExpr(const CallExpr *call) override;
  bool VisitMemberExpr(const MemberExpr *member) override;
  // NOLINTEND(readability-identifier-naming)

private:
  void escape(QualType type, llvm::StringLiteral reason, SourceLocation at) {
    if (!type.isNull())
      survey.escapes.push_back({type, reason, at});
  }
  void noteExtraArguments(ArrayRef<const Expr *> arguments, unsigned declared);
  void noteDiscarded(const Stmt *statement);
  void noteUnconsted(const Stmt *operand);
  void noteStep(const CXXRecordDecl *iterator, SourceLocation location);

  ASTContext &context;
  Survey &survey;
  const FunctionDecl *function = nullptr;
  /// The casts of the current code keep to types that the graph follows.
  bool isTrusted = false;
  /// Expressions whose value is not used, or only goes to an allocator.
  llvm::DenseSet<const Stmt *> harmless;
};
} // namespace

/// The functions of the library that cast on the program's behalf.
static bool castsForCaller(const FunctionDecl *function) {
  StringRef name = getIdentifier(function);
  return name.ends_with("_cast") || name == "target" ||
         name == "make_exception_ptr" || name == "get_deleter";
}

bool Surveyor::TraverseDecl(const Decl *decl) {
  if (!decl || decl->isInvalidDecl() ||
      (decl->isTemplated() && !isa<TemplateDecl>(decl)))
    return true;
  const auto *inner = dyn_cast<FunctionDecl>(decl);
  if (!inner)
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  if (!inner->isUsed() && (!inner->doesThisDeclarationHaveABody() ||
                           !context.DeclMustBeEmitted(inner)))
    return true;
  llvm::SaveAndRestore current(function, inner);
  llvm::SaveAndRestore trust(isTrusted,
                             isLibrary(inner) && !castsForCaller(inner));
  return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
}

bool Surveyor::VisitFunctionDecl(const FunctionDecl *decl) {
  // What the library's templates give is only shared by name if the program
  // asks for it.
  if (decl->isExternallyVisible() &&
      (!isTrusted || isTemplateExplicitInstantiationOrSpecialization(
                         decl->getTemplateSpecializationKind())))
    survey.symbols.insert(decl->getCanonicalDecl());
  // Other files may count on this one to instantiate a template that they have
  // only declared.
  if (const FunctionDecl *pattern = decl->getTemplateInstantiationPattern();
      pattern && decl->isExternallyVisible() && !pattern->isInlined() &&
      context.getSourceManager().isInMainFile(pattern->getLocation()) &&
      pattern->getPreviousDecl())
    survey.exported.insert(decl->getCanonicalDecl());
  if (decl->isMultiVersion())
    escape(decl->getType(), "is passed to a function with several versions",
           decl->getLocation());
  if (!isTrusted)
    return true;
  const auto *owner = dyn_cast<CXXRecordDecl>(decl->getDeclContext());
  for (QualType argument : getTypeArguments(decl)) {
    if (getIdentifier(owner) == "any")
      escape(argument, "is put in a std::any", decl->getPointOfInstantiation());
    const auto *callable = argument.getNonReferenceType()->getAsCXXRecordDecl();
    if (callable && getIdentifier(owner) == "function")
      survey.links.insert({owner, callable});
  }
  if (getIdentifier(owner) == "coroutine_handle")
    for (QualType promise : getTypeArguments(owner))
      escape(promise, "is in a coroutine's promise",
             promise->getAsTagDecl() ? promise->getAsTagDecl()->getLocation()
                                     : SourceLocation());
  if (llvm::is_contained({"__copy_m", "__copy_move_b", "__fill_a1", "__memcmp"},
                         getIdentifier(decl)) &&
      decl->getNumParams() == 3 &&
      decl->getParamDecl(0)->getType()->isPointerType())
    survey.algorithms.insert(decl->getCanonicalDecl());
  return true;
}

bool Surveyor::VisitVarDecl(const VarDecl *decl) {
  if (isTrusted || isa<ParmVarDecl>(decl) ||
      (!function &&
       (isLibrary(decl) ||
        (!decl->isUsed() && !decl->isThisDeclarationADefinition()))))
    return true;
  if (decl->hasGlobalStorage() && decl->isExternallyVisible())
    survey.symbols.insert(decl->getCanonicalDecl());
  if (decl->hasAttr<UsedAttr>() || decl->hasAttr<SectionAttr>())
    escape(decl->getType(), "may be named by assembly", decl->getLocation());
  if (decl->getType().isDestructedType() && decl->getIdentifier() &&
      !decl->isImplicit() && decl->isThisDeclarationADefinition())
    survey.declarations.insert(decl);
  return true;
}

bool Surveyor::VisitCXXRecordDecl(const CXXRecordDecl *decl) {
  if (!decl->isThisDeclarationADefinition() || isLibrary(decl))
    return true;
  survey.classes.insert(decl);
  if (decl->getNumVBases())
    escape(context.getCanonicalTagType(decl),
           "is in a class with virtual bases", decl->getLocation());
  // The library hands such objects out again, as `std::ostream::rdbuf` does.
  if (!decl->forallBases([](const CXXRecordDecl *base) {
        return !base->isPolymorphic() || !isLibrary(base);
      }))
    escape(context.getCanonicalTagType(decl),
           "is in a class that derives from a polymorphic one of the library",
           decl->getLocation());
  decl->forallBases([&](const CXXRecordDecl *base) {
    survey.bases.insert({base, decl});
    return true;
  });
  for (const FieldDecl *field : decl->fields()) {
    // Another file that knows the class may find the whole from a part, as
    // intrusive lists do.
    if (const auto *part = field->getType()->getAsCXXRecordDecl();
        part && decl->isExternallyVisible() && !isLibrary(part))
      survey.links.insert({part, decl});
    if (decl->isUnion())
      escape(field->getType(), "is in a union", field->getLocation());
    if (field->getType().isDestructedType() && field->getIdentifier())
      survey.declarations.insert(field);
  }
  return true;
}

void Surveyor::noteDiscarded(const Stmt *statement) {
  while (const auto *label = dyn_cast_if_present<SwitchCase>(statement))
    statement = label->getSubStmt();
  if (const auto *value = dyn_cast_if_present<Expr>(statement))
    harmless.insert(value->IgnoreImplicit()->IgnoreParenCasts());
}

void Surveyor::noteExtraArguments(ArrayRef<const Expr *> arguments,
                                  unsigned declared) {
  for (size_t number = declared; number < arguments.size(); ++number)
    escape(arguments[number]->getType(), "is passed to a variadic function",
           arguments[number]->getExprLoc());
}

bool Surveyor::VisitStmt(const Stmt *statement) {
  auto escapeHere = [&](QualType type, llvm::StringLiteral reason) {
    escape(type, reason, statement->getBeginLoc());
  };
  if (const auto *value = dyn_cast<StmtExpr>(statement)) {
    // Its last statement is its value.
    harmless.insert(value->getSubStmt());
  } else if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    if (!isTrusted && !harmless.contains(block))
      for (const Stmt *each : block->body())
        noteDiscarded(each);
  } else if (const auto *choice = dyn_cast<IfStmt>(statement)) {
    noteDiscarded(choice->getThen());
    noteDiscarded(choice->getElse());
  } else if (const auto *loop = dyn_cast<ForStmt>(statement)) {
    noteDiscarded(loop->getBody());
  } else if (const auto *loop = dyn_cast<WhileStmt>(statement)) {
    noteDiscarded(loop->getBody());
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    noteDiscarded(loop->getBody());
  } else if (const auto *thrown = dyn_cast<CXXThrowExpr>(statement)) {
    if (thrown->getSubExpr())
      escapeHere(thrown->getSubExpr()->getType(), "is thrown");
  } else if (const auto *handler = dyn_cast<CXXCatchStmt>(statement)) {
    escapeHere(handler->getCaughtType(), "is caught");
  } else if (const auto *made = dyn_cast<CXXNewExpr>(statement)) {
    if (isTrusted)
      harmless.insert_range(made->placement_arguments());
    else if (made->getNumPlacementArgs() &&
             !made->getPlacementArg(0)->getType()->isNothrowT())
      escapeHere(made->getAllocatedType(), "is made by a placement 'new'");
  } else if (const auto *made = dyn_cast<CXXConstructExpr>(statement)) {
    noteExtraArguments({made->getArgs(), made->getNumArgs()},
                       made->getConstructor()->getNumParams());
  } else if (const auto *argument = dyn_cast<VAArgExpr>(statement)) {
    escapeHere(argument->getType(), "is passed to a variadic function");
  } else if (const auto *offset = dyn_cast<OffsetOfExpr>(statement)) {
    if (!isTrusted)
      escapeHere(offset->getTypeSourceInfo()->getType(), "is in an offsetof");
  } else if (isa<AsmStmt>(statement)) {
    for (const Stmt *operand : statement->children())
      escapeHere(cast<Expr>(operand)->getType(), "is passed to assembly");
  }
  return true;
}

/// The operand may be a part of a key, as `key.second` and `std::get<0>(key)`
/// are.
void Surveyor::noteUnconsted(const Stmt *operand) {
  if (const auto *value = dyn_cast_if_present<Expr>(operand)) {
    QualType type = value->getType()->isPointerType()
                        ? value->getType()->getPointeeType()
                        : QualType();
    for (QualType each : {value->getType(), type})
      if (!each.isNull() && each.isConstQualified())
        survey.unconsted.insert(each.getCanonicalType().getUnqualifiedType());
    const auto *member = dyn_cast<MemberExpr>(value);
    const auto *call = dyn_cast<CallExpr>(value);
    const auto *name = dyn_cast<DeclRefExpr>(value);
    if (const auto *binding =
            name ? dyn_cast<BindingDecl>(name->getDecl()) : nullptr)
      survey.unconsted.insert(binding->getDecomposedDecl()
                                  ->getType()
                                  .getNonReferenceType()
                                  .getCanonicalType()
                                  .getUnqualifiedType());
    if (member)
      noteUnconsted(member->getBase());
    else if (call && call->getNumArgs() && call->isGLValue())
      noteUnconsted(call->getArg(0));
    else if (isa<ParenExpr, CastExpr, UnaryOperator, ArraySubscriptExpr>(value))
      noteUnconsted(*value->child_begin());
  }
}

/// If `pointer` is `&variable`, and that is no reference, returns it.
static const VarDecl *getAddressedVariable(const Expr *pointer) {
  const auto *address = dyn_cast<UnaryOperator>(pointer->IgnoreParens());
  const auto *name =
      address && address->getOpcode() == UO_AddrOf
          ? dyn_cast<DeclRefExpr>(address->getSubExpr()->IgnoreParens())
          : nullptr;
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && !variable->getType()->isReferenceType() ? variable
                                                             : nullptr;
}

bool Surveyor::VisitCastExpr(const CastExpr *cast) {
  if (const auto *written = dyn_cast<ExplicitCastExpr>(cast);
      written && !isTrusted) {
    QualType from = written->getSubExprAsWritten()->getType(),
             to = cast->getType();
    if (from->isPointerType() && to->isPointerType())
      std::tie(from, to) =
          std::pair(from->getPointeeType(), to->getPointeeType());
    else if (!cast->isGLValue())
      from = to;
    if (from.isConstQualified() && !to.isConstQualified())
      noteUnconsted(written->getSubExprAsWritten());
  }
  switch (cast->getCastKind()) {
  case CK_Dynamic:
    if (!cast->getType()->isVoidPointerType())
      return true;
    break;
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_LValueToRValueBitCast:
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
  case CK_ReinterpretMemberPointer:
  case CK_AddressSpaceConversion:
    break;
  default:
    return true;
  }
  // The library's own casts are for its storage. An implicit conversion there
  // may be the program's, as in `vector<void *>::emplace_back(&x)`.
  const auto *implicit = dyn_cast<ImplicitCastExpr>(cast);
  if (isTrusted && (!implicit || implicit->isPartOfExplicitCast() ||
                    harmless.contains(cast) ||
                    llvm::is_contained(
                        {"_M_get_deleter", "_M_access", "_M_addr", "__voidify"},
                        getIdentifier(function))))
    return true;
  SourceLocation location =
      isTrusted ? function->getPointOfInstantiation() : cast->getExprLoc();
  constexpr llvm::StringLiteral kReason =
      "is reached through a cast of a pointer";
  escape(cast->getType(), kReason, location);
  if (const VarDecl *variable = getAddressedVariable(cast->getSubExpr()))
    survey.escapes.push_back(
        {variable->getType(), kReason, location, /*isWhole=*/true});
  else
    escape(cast->getSubExpr()->getType(), kReason, location);
  return true;
}

void Surveyor::noteStep(const CXXRecordDecl *iterator,
                        SourceLocation location) {
  auto elements = getIteratedElements(iterator);
  if (!elements)
    return;
  // The library's tables step through their own nodes. They have an iterator of
  // the program's only as a template argument.
  if (isTrusted) {
    const auto *owner = dyn_cast<CXXRecordDecl>(function->getDeclContext());
    if (owner &&
        (getIteratedElements(owner) ||
         isLibrary(owner, {"_Hashtable", "_Rb_tree", "_Equality"})) &&
        llvm::none_of(getTypeArguments(function), [&](QualType argument) {
          return argument->getAsCXXRecordDecl() == iterator;
        }))
      return;
  }
  SourceLocation &known = survey.steps[*elements];
  if (!isTrusted && known.isInvalid())
    known = location;
}

bool Surveyor::VisitCallExpr(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  if (isTrusted && callee &&
      (callee->getBuiltinID() ||
       callee->getDeclName().isAnyOperatorNewOrDelete())) {
    harmless.insert_range(call->arguments());
    return true;
  }
  QualType type = callee ? callee->getType() : call->getCallee()->getType();
  if (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  const auto *signature = type->getAs<FunctionProtoType>();
  // A pointer that is printed, as with `%p`, is not followed.
  unsigned format = 0;
  bool takesList = false;
  bool onlyPrints = callee && callee->getBuiltinID() &&
                    context.BuiltinInfo.isPrintfLike(callee->getBuiltinID(),
                                                     format, takesList);
  if (!signature || (signature->isVariadic() && !onlyPrints))
    noteExtraArguments({call->getArgs(), call->getNumArgs()},
                       signature ? signature->getNumParams() : 0);

  const auto *method = dyn_cast_if_present<CXXMethodDecl>(callee);
  if (!method)
    return true;
  OverloadedOperatorKind kind = method->getOverloadedOperator();
  if (kind == OO_PlusPlus || kind == OO_MinusMinus)
    noteStep(method->getParent(), call->getExprLoc());
  else if (getIdentifier(method) == "erase" && !harmless.contains(call) &&
           method->getReturnType()->isRecordType() &&
           getContainerKind(method->getParent()))
    survey.usedErasures.try_emplace(method->getParent(), call->getExprLoc());
  return true;
}

bool Surveyor::VisitMemberExpr(const MemberExpr *member) {
  const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
  const auto *owner =
      field ? dyn_cast<CXXRecordDecl>(field->getParent()) : nullptr;
  if (!getContainerKind(owner) || (function && function->getParent() == owner))
    return true;
  if (function)
    survey.intruders[owner].insert(function);
  else
    escape(context.getCanonicalTagType(owner), "has its fields read",
           member->getExprLoc());
  return true;
}

Survey::Survey(ASTContext &context) {
  Surveyor(context, *this).TraverseDecl(context.getTranslationUnitDecl());
}

} // namespace memopt::frontend
