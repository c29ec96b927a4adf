//===- PathSyntax.cpp - Parse, print and verify ops with a path -----------===//
//
// The text names only the type of the base, so the parser must follow the path
// to type the other operands. It does so with the verifier's code, and both
// give the same errors.
//
//===----------------------------------------------------------------------===//

#include "PathSyntax.h"

#include "mlir/IR/Builders.h"

#include <thread>

using namespace mlir;

namespace memopt::coll::detail {

using EmitError = function_ref<InFlightDiagnostic()>;

constexpr StringLiteral kStepsName = "steps";
constexpr StringLiteral kSegmentsName = "operandSegmentSizes";

//===----------------------------------------------------------------------===//
// Type rules
//===----------------------------------------------------------------------===//

/// Returns why a step of `kind` cannot enter `type`, or "" if it can.
static std::string diagnoseStep(Type type, int64_t kind, bool last,
                                Target target) {
  if (kind < Step::kFound)
    return "has an unknown kind, in";
  if (auto tuple = dyn_cast<TupleType>(type)) {
    if (kind < 0)
      return "must be a field number, to enter";
    if (size_t(kind) >= tuple.getFieldTypes().size())
      return "names field " + std::to_string(kind) + ", which is not in";
    return "";
  }
  if (!getElementType(type))
    return "cannot enter";
  if (target == Target::ObjectPart && isCollection(type))
    return "cannot enter a collection through a ref; first read the";
  if (kind >= 0)
    return "is a field number, but a value is needed to enter";
  if (kind == Step::kEnd && !isa<SeqType>(type))
    return "is 'end', which needs a seq, not";
  if (kind == Step::kEnd && !(last && target == Target::NewEntry))
    return "is 'end', which only an insert can have last; it names nothing in";
  if ((kind == Step::kAt && !isCollection(type)) ||
      (kind == Step::kFound && !isa<AssocType>(type)))
    return "is a cursor, which cannot enter";
  if (last && kind < Step::kEnd &&
      (target == Target::NewEntry || target == Target::KeyedEntry))
    return "is a cursor, but a position or key is needed in";
  if (last && kind == Step::kIndex && target == Target::CursorEntry)
    return "must be a cursor into";
  return "";
}

/// Returns what `target` asks for if the path does not lead to that. The last
/// step went from `parent`, which is null if there was none, to `type`.
static StringRef diagnoseTarget(Target target, Type parent, Type type) {
  auto unless = [](bool holds, StringRef wanted) {
    return holds ? "" : wanted;
  };
  bool isElement = parent && !isa<NoneType>(type);
  switch (target) {
  case Target::Aggregate:
    return unless(getElementType(type) || isa<TupleType, OpaqueType>(type),
                  "a seq, assoc, tuple or array");
  case Target::Container:
    return unless(bool(getElementType(type)), "a seq, assoc or array");
  case Target::Collection:
    return unless(isCollection(type), "a seq or assoc");
  case Target::Seq:
    return unless(isa<SeqType>(type), "a seq");
  case Target::Assoc:
    return unless(isa<AssocType>(type), "an assoc");
  case Target::Searchable:
    return unless(isa<SeqType>(type) && hasEquality(type),
                  "a seq whose elements can be compared");
  case Target::Ordered:
    return unless(isOrdered(type), "an ordered assoc");
  case Target::Sorted:
    return unless(isa<SeqType>(type) || isOrdered(type),
                  "a seq or an ordered assoc");
  case Target::Element:
    return unless(isElement, "an element with a value");
  case Target::PlainElement:
    if (isElement && isCollection(type))
      return "no seq or assoc (use 'coll.get' for those)";
    return unless(isElement, "an element with a value");
  case Target::NestedCollection:
    return unless(isElement && isCollection(type),
                  "a nested seq or assoc (use 'coll.read' for the rest)");
  case Target::Slot:
    return unless(parent && getElementType(parent),
                  "an element of a seq, assoc or array");
  case Target::Entry:
  case Target::NewEntry:
    return unless(parent && isCollection(parent),
                  "an element of a seq or assoc");
  case Target::KeyedEntry:
  case Target::CursorEntry:
    return unless(isa_and_present<AssocType>(parent), "an element of an assoc");
  case Target::ObjectPart:
    return "";
  }
  llvm_unreachable("unknown target");
}

/// Checks the operand of a step, given its description and the type it needs.
using CheckIndex = function_ref<LogicalResult(const std::string &, Type)>;

/// Returns the type that `steps` lead to, or null after an error.
static Type followPath(EmitError emitError, Type base, ArrayRef<int64_t> steps,
                       Target target, CheckIndex checkIndex) {
  Type type = base, parent;
  if (target == Target::ObjectPart) {
    auto ref = dyn_cast<RefType>(base);
    if (!ref)
      return emitError() << "needs a ref, but found " << base, Type();
    type = ref.getObjectType();
  }
  for (auto [number, kind] : llvm::enumerate(steps)) {
    std::string step = "step " + std::to_string(number + 1) + " of the path";
    std::string fault =
        diagnoseStep(type, kind, number + 1 == steps.size(), target);
    if (!fault.empty())
      return emitError() << step << " " << fault << " " << type, Type();
    if (Step::takesValue(kind) &&
        failed(checkIndex(step, kind == Step::kIndex
                                    ? getKeyType(type)
                                    : IntegerType::get(type.getContext(), 64))))
      return {};
    parent = std::exchange(type, getPartType(type, kind));
  }
  StringRef wanted = diagnoseTarget(target, parent, type);
  if (wanted.empty())
    return type;
  InFlightDiagnostic diag = emitError() << "needs a path to " << wanted;
  if (parent)
    diag << ", but step " << steps.size() << " leads from " << parent << " to "
         << type;
  else
    diag << ", but has no path into " << type;
  return {};
}

static Type getRoleType(Role role, Type base, ArrayRef<int64_t> steps) {
  Type part = getPartType(base, steps);
  Builder builder(base.getContext());
  switch (role) {
  case Role::Base:
    return base;
  case Role::Part:
    return part;
  case Role::Element:
    return getElementType(part);
  case Role::Bound:
    return getKeyType(part);
  case Role::Key:
    return getKeyType(getPartType(base, steps.drop_back()));
  case Role::Keys:
    return SeqType::get(base.getContext(), getKeyType(part), "");
  case Role::Position:
  case Role::Count:
    return builder.getIndexType();
  case Role::Cursor:
    return builder.getI64Type();
  case Role::Flag:
    return builder.getI1Type();
  }
  llvm_unreachable("unknown role");
}

static std::string describe(const Extra &extra) {
  if (extra.role == Role::Count)
    return "the count";
  if (extra.keyword != ",")
    return ("'" + extra.keyword + "'").str();
  if (extra.role == Role::Bound)
    return "the key";
  return extra.role == Role::Cursor ? "the cursor" : "the value";
}

static LogicalResult verifyExtraApplies(EmitError emitError, const Extra &extra,
                                        Type part) {
  if (extra.role == Role::Position && !isa<SeqType>(part))
    return emitError() << describe(extra)
                       << " needs a seq, but the path leads to " << part;
  if (extra.role == Role::Part && isa<NoneType>(part))
    return emitError() << "takes no value, since the path leads into a set";
  return success();
}

static LogicalResult reportMismatch(EmitError emitError, const Twine &what,
                                    Type wanted, Type found) {
  return emitError() << what << " must have type " << wanted << ", but has "
                     << found;
}

/// Returns the operands after the path, with null for those that are left out.
static SmallVector<Value> getExtras(PathOpInterface op) {
  OperandRange rest = op->getOperands().drop_front(1 + op.getIndices().size());
  if (!op->hasTrait<OpTrait::AttrSizedOperandSegments>())
    return rest;
  SmallVector<Value> extras;
  auto next = rest.begin();
  auto sizes = op->getAttrOfType<DenseI32ArrayAttr>(kSegmentsName);
  for (int32_t size : sizes.asArrayRef().drop_front(2))
    extras.push_back(size ? *next++ : Value());
  return extras;
}

LogicalResult verifyPath(PathOpInterface op, Target target) {
  auto emitError = [&] { return op->emitOpError(); };
  OperandRange indices = op.getIndices();
  size_t needed = llvm::count_if(op.getSteps(), Step::takesValue);
  if (needed != indices.size())
    return emitError() << "has " << indices.size()
                       << " operands for a path that needs " << needed;
  auto index = indices.begin();
  return success(bool(followPath(
      emitError, op.getBase().getType(), op.getSteps(), target,
      [&](const std::string &step, Type wanted) {
        Type found = (*index++).getType();
        return found == wanted ? success()
                               : reportMismatch(emitError, step, wanted, found);
      })));
}

LogicalResult verifyPathOp(PathOpInterface op, const PathSignature &signature) {
  if (failed(verifyPath(op, signature.target)))
    return failure();
  auto emitError = [&] { return op->emitOpError(); };
  Type part = op.getTargetType();
  auto check = [&](const Twine &what, Role role, Value value) {
    Type wanted = getRoleType(role, op.getBase().getType(), op.getSteps());
    return value.getType() == wanted
               ? success()
               : reportMismatch(emitError, what, wanted, value.getType());
  };
  for (auto [extra, value] : llvm::zip_equal(signature.extras, getExtras(op)))
    if (value && (failed(verifyExtraApplies(emitError, extra, part)) ||
                  failed(check(describe(extra), extra.role, value))))
      return failure();
  for (auto [role, result] :
       llvm::zip_equal(signature.results, op->getResults()))
    if (failed(check("the result", role, result)))
      return failure();
  return success();
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

static void addSegmentsAndResults(OperationState &state,
                                  const PathSignature &signature,
                                  ArrayRef<int32_t> segments, Type base,
                                  ArrayRef<int64_t> steps) {
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute(kSegmentsName,
                       DenseI32ArrayAttr::get(state.getContext(), segments));
  for (Role role : signature.results)
    state.addTypes(getRoleType(role, base, steps));
}

void buildPathOp(OperationState &state, const PathSignature &signature,
                 Value base, PathRef path, ArrayRef<Value> extras) {
  SmallVector<int64_t> steps;
  SmallVector<int32_t> segments = {1, 0};
  state.addOperands(base);
  for (Step step : path) {
    steps.push_back(step.kind);
    if (step.value) {
      state.addOperands(step.value);
      ++segments[1];
    }
  }
  for (Value extra : extras) {
    segments.push_back(extra ? 1 : 0);
    if (extra)
      state.addOperands(extra);
  }
  segments.resize(2 + signature.extras.size());
  state.addAttribute(kStepsName,
                     DenseI64ArrayAttr::get(state.getContext(), steps));
  addSegmentsAndResults(state, signature, segments, base.getType(), steps);
}

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

/// Resolves `operand`. The parser has no way to ask for a value's type, and its
/// own error does not say which step is wrong, so that error is reworded.
static ParseResult resolve(OpAsmParser &parser, OperationState &state,
                           const OpAsmParser::UnresolvedOperand &operand,
                           const Twine &what, Type wanted) {
  Type found;
  {
    std::thread::id thread = std::this_thread::get_id();
    ScopedDiagnosticHandler handler(parser.getContext(), [&](Diagnostic &diag) {
      if (std::this_thread::get_id() != thread)
        return failure();
      for (const DiagnosticArgument &argument : diag.getArguments())
        if (argument.getKind() ==
                DiagnosticArgument::DiagnosticArgumentKind::Type &&
            argument.getAsType() != wanted)
          found = argument.getAsType();
      return success(bool(found));
    });
    if (succeeded(parser.resolveOperand(operand, wanted, state.operands)))
      return success();
  }
  if (!found)
    return failure();
  return reportMismatch([&] { return parser.emitError(operand.location); },
                        what, wanted, found);
}

ParseResult ParsedPath::parse(OpAsmParser &parser) {
  loc = parser.getCurrentLocation();
  auto parseStep = [&]() -> ParseResult {
    if (succeeded(parser.parseOptionalKeyword("end"))) {
      steps.push_back(Step::kEnd);
      return success();
    }
    SMLoc stepLoc = parser.getCurrentLocation();
    int64_t field = 0;
    if (OptionalParseResult number = parser.parseOptionalInteger(field);
        number.has_value()) {
      if (field < 0)
        return parser.emitError(stepLoc, "a field number cannot be negative");
      steps.push_back(field);
      return *number;
    }
    if (succeeded(parser.parseOptionalKeyword("at")))
      steps.push_back(Step::kAt);
    else if (succeeded(parser.parseOptionalKeyword("found")))
      steps.push_back(Step::kFound);
    else
      steps.push_back(Step::kIndex);
    return parser.parseOperand(indices.emplace_back());
  };
  return failure(parser.parseOperand(base) ||
                 parser.parseCommaSeparatedList(
                     OpAsmParser::Delimiter::OptionalSquare, parseStep));
}

ParseResult ParsedPath::parseTypeAndResolve(OpAsmParser &parser,
                                            OperationState &state,
                                            Target target) {
  if (parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(baseType) ||
      parser.resolveOperand(base, baseType, state.operands))
    return failure();
  state.addAttribute(kStepsName,
                     parser.getBuilder().getDenseI64ArrayAttr(steps));
  const auto *index = indices.begin();
  targetType =
      followPath([&] { return parser.emitError(loc); }, baseType, steps, target,
                 [&](const std::string &step, Type wanted) {
                   return resolve(parser, state, *index++, step, wanted);
                 });
  return success(bool(targetType));
}

ParseResult parsePathOp(OpAsmParser &parser, OperationState &state,
                        const PathSignature &signature) {
  ParsedPath path;
  if (path.parse(parser))
    return failure();
  SmallVector<int32_t> segments = {1, path.getNumIndices()};
  SmallVector<std::pair<Extra, OpAsmParser::UnresolvedOperand>> operands;
  for (const Extra &extra : signature.extras) {
    bool present = succeeded(extra.keyword == ","
                                 ? parser.parseOptionalComma()
                                 : parser.parseOptionalKeyword(extra.keyword));
    segments.push_back(present);
    if (!present && !extra.optional)
      return parser.emitError(parser.getCurrentLocation(), "expected ',' and ")
             << describe(extra);
    if (present &&
        parser.parseOperand(
            operands.emplace_back(extra, OpAsmParser::UnresolvedOperand())
                .second))
      return failure();
  }
  if (path.parseTypeAndResolve(parser, state, signature.target))
    return failure();
  for (const auto &[extra, operand] : operands)
    if (failed(verifyExtraApplies(
            [&] { return parser.emitError(operand.location); }, extra,
            path.targetType)) ||
        resolve(parser, state, operand, describe(extra),
                getRoleType(extra.role, path.baseType, path.steps)))
      return failure();
  addSegmentsAndResults(state, signature, segments, path.baseType, path.steps);
  return success();
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

void printBaseAndPath(OpAsmPrinter &printer, PathOpInterface op) {
  printer << ' ' << op.getBase();
  if (op.getSteps().empty())
    return;
  printer << '[';
  llvm::interleaveComma(op.getPath(), printer, [&](Step step) {
    if (step.isField())
      printer << step.kind;
    else if (step.kind == Step::kEnd)
      printer << "end";
    else if (step.kind == Step::kIndex)
      printer << step.value;
    else
      printer << (step.kind == Step::kAt ? "at " : "found ") << step.value;
  });
  printer << ']';
}

void printAttributesAndType(OpAsmPrinter &printer, PathOpInterface op) {
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue(),
                                {kCombinerAttrName});
  printer << " : " << op.getBase().getType();
}

void printPathOp(OpAsmPrinter &printer, PathOpInterface op,
                 const PathSignature &signature) {
  printBaseAndPath(printer, op);
  for (auto [extra, value] : llvm::zip_equal(signature.extras, getExtras(op)))
    if (value)
      printer << (extra.keyword == "," ? "" : " ") << extra.keyword << ' '
              << value;
  printAttributesAndType(printer, op);
}

} // namespace memopt::coll::detail
