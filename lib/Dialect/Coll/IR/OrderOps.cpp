//===- OrderOps.cpp - The ops that order a seq ----------------------------===//

#include "PathSyntax.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace memopt::coll {

template <typename Op>
constexpr bool kTakesValue =
    llvm::is_one_of<Op, LowerBoundOp, HeapPushOp>::value;

template <typename Op>
static SmallVector<Type> getOrderResults(Type base, Type element) {
  if (std::is_same_v<Op, LowerBoundOp>)
    return {IndexType::get(base.getContext())};
  if (std::is_same_v<Op, HeapPopOp>)
    return {base, element};
  return {base};
}

/// Parses what follows `by`: `(%x) {...}`, or `@f(%capture : type) -> key`.
static ParseResult parseOrder(OpAsmParser &parser, OperationState &state,
                              Type element, int32_t &numCaptures) {
  SMLoc loc = parser.getCurrentLocation();
  StringAttr callee;
  if (failed(parser.parseOptionalSymbolName(callee))) {
    SmallVector<OpAsmParser::Argument> arguments;
    if (parser.parseArgumentList(arguments, AsmParser::Delimiter::Paren))
      return failure();
    for (OpAsmParser::Argument &argument : arguments)
      argument.type = element;
    return parser.parseRegion(*state.regions.front(), arguments);
  }
  state.addAttribute("callee", FlatSymbolRefAttr::get(callee));
  SmallVector<OpAsmParser::UnresolvedOperand> captures;
  SmallVector<Type> types;
  if (parser.parseLParen() || parser.parseOperandList(captures) ||
      parser.parseOptionalColonTypeList(types) || parser.parseRParen() ||
      parser.resolveOperands(captures, types, loc, state.operands))
    return failure();
  numCaptures = captures.size();
  TypeAttr key;
  return failure(succeeded(parser.parseOptionalArrow()) &&
                 parser.parseAttribute(key, "key_type", state.attributes));
}

template <typename Op>
static ParseResult parseOrderOp(OpAsmParser &parser, OperationState &state) {
  for (StringRef flag : {"stable", "descending"})
    if (succeeded(parser.parseOptionalKeyword(flag)))
      state.addAttribute(flag, parser.getBuilder().getUnitAttr());
  detail::ParsedPath path;
  OpAsmParser::UnresolvedOperand value;
  if (path.parse(parser) ||
      (kTakesValue<Op> &&
       (parser.parseComma() || parser.parseOperand(value))) ||
      path.parseTypeAndResolve(parser, state, detail::Target::Seq))
    return failure();
  Type element = getElementType(path.targetType);
  int32_t numCaptures = 0;
  state.addRegion();
  if ((kTakesValue<Op> &&
       parser.resolveOperand(value, element, state.operands)) ||
      (succeeded(parser.parseOptionalKeyword("by")) &&
       parseOrder(parser, state, element, numCaptures)))
    return failure();
  state.addAttribute(
      "operandSegmentSizes",
      parser.getBuilder().getDenseI32ArrayAttr(
          {1, path.getNumIndices(), kTakesValue<Op>, numCaptures}));
  state.addTypes(getOrderResults<Op>(path.baseType, element));
  return success();
}

static void printOrderOp(OpAsmPrinter &printer, OrderOpInterface op) {
  printer << (op.getStable() ? " stable" : "")
          << (op.getDescending() ? " descending" : "");
  detail::printBaseAndPath(printer, cast<PathOpInterface>(*op));
  if (op.getValue())
    printer << ", " << op.getValue();
  detail::printAttributesAndType(printer, cast<PathOpInterface>(*op));
  if (Region &region = op->getRegion(0); !region.empty()) {
    printer << " by (" << ValueRange(region.getArguments()) << ") ";
    printer.printRegion(region, /*printEntryBlockArgs=*/false);
  } else if (op.getCalleeAttr()) {
    printer << " by " << op.getCalleeAttr() << '(' << op.getCaptures();
    if (!op.getCaptures().empty())
      printer << " : " << op.getCaptures().getTypes();
    printer << ')';
    if (op.getKeyTypeAttr())
      printer << " -> " << op.getKeyTypeAttr();
  }
}

static LogicalResult verifyOrderRegion(Operation *op, Type element) {
  Block &body = op->getRegion(0).front();
  size_t count = body.getNumArguments();
  if (count < 1 || count > 2 ||
      llvm::count(body.getArgumentTypes(), element) != ptrdiff_t(count))
    return op->emitOpError("needs a region that takes one or two of ")
           << element;
  auto end = body.empty() ? ResultOp() : dyn_cast<ResultOp>(body.back());
  if (!end || end->getNumOperands() != 1 || !end->getOperand(0))
    return op->emitOpError(
        "must end its region with a 'coll.result' of one value");
  Type yielded = end->getOperand(0).getType();
  if (count == 2 && !yielded.isInteger(1))
    return op->emitOpError("compares two elements, so its region must yield an "
                           "'i1', not ")
           << yielded;
  if (!hasOrder(yielded))
    return op->emitOpError("needs a key with an order, but found ") << yielded;
  return success();
}

static LogicalResult verifyOrderCallee(OrderOpInterface op, Type element,
                                       SymbolTableCollection &symbols) {
  if (!op.getCalleeAttr())
    return success();
  TypeAttr key = op.getKeyTypeAttr();
  if (key && !isFlat(key.getValue()))
    return op.emitOpError("needs a key of scalars from its callee, but found ")
           << key;
  SmallVector<Type> inputs(key ? 1 : 2, element);
  llvm::append_range(inputs, op.getCaptures().getTypes());
  Builder builder(op.getContext());
  return detail::verifyCallee(
      op, op.getCalleeAttr(),
      builder.getFunctionType(inputs,
                              key ? key.getValue() : builder.getI1Type()),
      symbols);
}

template <typename Op>
static LogicalResult verifyOrderOp(Op op) {
  if (failed(detail::verifyPath(op, detail::Target::Seq)))
    return failure();
  Type element = getElementType(op.getTargetType());
  Type given = op.getValue() ? op.getValue().getType() : Type();
  if (given != (kTakesValue<Op> ? element : Type()))
    return kTakesValue<Op> ? op.emitOpError("needs a value of type ") << element
                           : op.emitOpError("takes no value");
  SmallVector<Type> results =
      getOrderResults<Op>(op.getBase().getType(), element);
  if (!llvm::equal(results, op->getResultTypes()))
    return op.emitOpError("must return (") << results << ")";
  if (op.getStable() && !std::is_same_v<Op, SortOp>)
    return op.emitOpError("cannot be stable; only a sort can");
  if (op.getCalleeAttr())
    return op.getRegion().empty()
               ? success()
               : op.emitOpError("has both a region and a callee");
  if (op.getKeyTypeAttr() || !op.getCaptures().empty())
    return op.emitOpError("has captures or a key type, but no callee");
  if (!op.getRegion().empty())
    return verifyOrderRegion(op, element);
  if (!hasOrder(element))
    return op.emitOpError("needs a region, since ")
           << element << " has no natural order";
  return success();
}

static void
getOrderEffects(OrderOpInterface op,
                SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  detail::allocateResults(op, effects);
  if (op.getCalleeAttr())
    effects.emplace_back(MemoryEffects::Read::get());
}

#define DEFINE_ORDER_METHODS(Op)                                               \
  ParseResult Op::parse(OpAsmParser &parser, OperationState &state) {          \
    return parseOrderOp<Op>(parser, state);                                    \
  }                                                                            \
  void Op::print(OpAsmPrinter &printer) { printOrderOp(printer, *this); }      \
  LogicalResult Op::verify() { return verifyOrderOp(*this); }                  \
  LogicalResult Op::verifySymbolUses(SymbolTableCollection &symbols) {         \
    return verifyOrderCallee(*this, getElementType(getTargetType()), symbols); \
  }                                                                            \
  void Op::getEffects(                                                         \
      SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {               \
    getOrderEffects(*this, effects);                                           \
  }

DEFINE_ORDER_METHODS(SortOp)
DEFINE_ORDER_METHODS(LowerBoundOp)
DEFINE_ORDER_METHODS(HeapPushOp)
DEFINE_ORDER_METHODS(HeapPopOp)

} // namespace memopt::coll
