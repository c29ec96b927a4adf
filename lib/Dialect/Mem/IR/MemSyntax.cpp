//===- MemSyntax.cpp - Parsing and printing -------------------------------===//

#include "OpParts.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace memopt::mem;
namespace parts = memopt::mem::detail;

using UnresolvedOperand = OpAsmParser::UnresolvedOperand;

//===----------------------------------------------------------------------===//
// Tokens and pointers
//===----------------------------------------------------------------------===//

/// An optional `keyword(%a<0>, %b<1>)`.
static ParseResult parseStates(OpAsmParser &parser, StringRef keyword,
                               parts::UnresolvedOperands &tokens,
                               parts::Types &types) {
  if (parser.parseOptionalKeyword(keyword))
    return success();
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
    SMLoc loc = parser.getCurrentLocation();
    unsigned partition = 0;
    if (parser.parseOperand(tokens.emplace_back()) || parser.parseLess() ||
        parser.parseInteger(partition) || parser.parseGreater())
      return failure();
    types.push_back(
        parser.getChecked<StateType>(loc, parser.getContext(), partition));
    return success(types.back() != nullptr);
  });
}

static void printStates(OpAsmPrinter &printer, StringRef keyword,
                        ValueRange tokens) {
  if (tokens.empty())
    return;
  printer << ' ' << keyword << '(';
  llvm::interleaveComma(tokens, printer, [&](Value token) {
    printer << token << '<' << getTokenIndex(token) << '>';
  });
  printer << ')';
}

ParseResult parts::parseReads(OpAsmParser &parser, UnresolvedOperands &tokens,
                              Types &types) {
  return parseStates(parser, "reads", tokens, types);
}

void parts::printReads(OpAsmPrinter &printer, Operation *, ValueRange tokens,
                       TypeRange) {
  printStates(printer, "reads", tokens);
}

ParseResult parts::parseTokens(OpAsmParser &parser, UnresolvedOperands &tokens,
                               Types &types, Types &producedTypes) {
  if (parseReads(parser, tokens, types) ||
      parseStates(parser, "writes", tokens, producedTypes))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("io"))) {
    if (parser.parseLParen() || parser.parseOperand(tokens.emplace_back()) ||
        parser.parseRParen())
      return failure();
    producedTypes.push_back(IOType::get(parser.getContext()));
  }
  llvm::append_range(types, producedTypes);
  return success();
}

void parts::printTokens(OpAsmPrinter &printer, Operation *, ValueRange tokens,
                        TypeRange, TypeRange producedTypes) {
  bool hasIO = !tokens.empty() && isa<IOType>(tokens.back().getType());
  size_t numWrites = producedTypes.empty() ? 0 : producedTypes.size() - hasIO;
  ValueRange states = tokens.drop_back(hasIO);
  printStates(printer, "reads", states.drop_back(numWrites));
  printStates(printer, "writes", states.take_back(numWrites));
  if (hasIO)
    printer << " io(" << tokens.back() << ')';
}

static void printTokensOf(OpAsmPrinter &printer, TokenOpInterface op) {
  parts::printTokens(printer, op, op.getAllTokens(), {},
                     op.getProducedTokens().getTypes());
}

static bool isDefaultPointer(Type type) {
  return cast<LLVM::LLVMPointerType>(type).getAddressSpace() == 0;
}

ParseResult parts::parsePointer(OpAsmParser &parser, Type &type) {
  type = LLVM::LLVMPointerType::get(parser.getContext());
  if (parser.parseOptionalComma())
    return success();
  return parser.parseType(type);
}

void parts::printPointer(OpAsmPrinter &printer, Operation *, Type type) {
  if (!isDefaultPointer(type))
    printer << ", " << type;
}

ParseResult parts::parsePointers(OpAsmParser &parser, Type &first,
                                 Type &second) {
  return failure(parsePointer(parser, first) || parsePointer(parser, second));
}

void parts::printPointers(OpAsmPrinter &printer, Operation *, Type first,
                          Type second) {
  if (!isDefaultPointer(first) || !isDefaultPointer(second))
    printer << ", " << first << ", " << second;
}

//===----------------------------------------------------------------------===//
// Objects and mem.entry
//===----------------------------------------------------------------------===//

/// `escaped heap "label"`.
static ObjectAttr parseObject(AsmParser &parser) {
  bool escaped = succeeded(parser.parseOptionalKeyword("escaped"));
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  std::string label;
  if (parser.parseKeyword(&keyword) || parser.parseString(&label))
    return {};
  std::optional<ObjectKind> kind = symbolizeObjectKind(keyword);
  if (!kind) {
    parser.emitError(loc, "unknown kind of object '") << keyword << "'";
    return {};
  }
  return ObjectAttr::get(parser.getContext(), *kind,
                         parser.getBuilder().getStringAttr(label), escaped);
}

static void printObject(AsmPrinter &printer, ObjectAttr object) {
  printer << (object.getEscaped() ? "escaped " : "")
          << stringifyObjectKind(object.getKind()) << ' ';
  printer.printString(object.getLabel());
}

Attribute ObjectAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  ObjectAttr object = parseObject(parser);
  return object && !parser.parseGreater() ? object : Attribute();
}

void ObjectAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printObject(printer, *this);
  printer << '>';
}

ParseResult EntryOp::parse(OpAsmParser &parser, OperationState &state) {
  OpBuilder builder(parser.getContext());
  SmallVector<Attribute> partitions;
  for (bool more = !parser.parseOptionalLSquare(); more;) {
    if (partitions.size() == kMaxPartitions)
      return parser.emitError(parser.getCurrentLocation(), "more than ")
             << kMaxPartitions << " partitions";
    SmallVector<Attribute> objects;
    auto parseOne = [&] {
      return success(objects.emplace_back(parseObject(parser)) != nullptr);
    };
    if (parser.parseOptionalRSquare() &&
        (parser.parseCommaSeparatedList(parseOne) || parser.parseRSquare()))
      return failure();
    partitions.push_back(builder.getArrayAttr(objects));
    more = !parser.parseOptionalComma();
    if (more && parser.parseLSquare())
      return failure();
  }
  build(builder, state, builder.getArrayAttr(partitions));
  return parser.parseOptionalAttrDict(state.attributes);
}

void EntryOp::print(OpAsmPrinter &printer) {
  llvm::ListSeparator comma(",");
  for (auto objects : getPartitions().getAsRange<ArrayAttr>()) {
    printer << StringRef(comma) << " [";
    llvm::interleaveComma(
        objects.getAsRange<ObjectAttr>(), printer,
        [&](ObjectAttr object) { printObject(printer, object); });
    printer << ']';
  }
  printer.printOptionalAttrDict((*this)->getAttrs(), {"partitions"});
}

//===----------------------------------------------------------------------===//
// Exits
//===----------------------------------------------------------------------===//

static ParseResult parseExit(OpAsmParser &parser, OperationState &state) {
  SmallVector<UnresolvedOperand> values, tokens;
  SmallVector<Type> valueTypes, tokenTypes, produced;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOperandList(values) ||
      parts::parseTokens(parser, tokens, tokenTypes, produced))
    return failure();
  if (llvm::any_of(produced, llvm::IsaPred<StateType>))
    return parser.emitError(loc, "writes no state");
  return failure(
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseOptionalColonTypeList(valueTypes) ||
      parser.resolveOperands(values, valueTypes, loc, state.operands) ||
      parser.resolveOperands(tokens, tokenTypes, loc, state.operands));
}

static void printExit(OpAsmPrinter &printer, TokenOpInterface op) {
  OperandRange values = op.getValueOperands();
  if (!values.empty())
    printer << ' ' << values;
  printTokensOf(printer, op);
  printer.printOptionalAttrDict(op->getAttrs());
  if (!values.empty())
    printer << " : " << values.getTypes();
}

ParseResult ReturnOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseExit(parser, state);
}
void ReturnOp::print(OpAsmPrinter &printer) { printExit(printer, *this); }

ParseResult ResumeOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseExit(parser, state);
}
void ResumeOp::print(OpAsmPrinter &printer) { printExit(printer, *this); }

//===----------------------------------------------------------------------===//
// Calls and mem.opaque
//===----------------------------------------------------------------------===//

/// `(operands) tokens <extra> attr-dict : type`. The type leaves out tokens.
static ParseResult parseApplication(OpAsmParser &parser, OperationState &state,
                                    function_ref<ParseResult()> parseExtra) {
  SmallVector<UnresolvedOperand> values, tokens;
  SmallVector<Type> tokenTypes, produced;
  FunctionType type;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOperandList(values, AsmParser::Delimiter::Paren) ||
      parts::parseTokens(parser, tokens, tokenTypes, produced) ||
      parseExtra() || parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type) ||
      parser.resolveOperands(values, type.getInputs(), loc, state.operands) ||
      parser.resolveOperands(tokens, tokenTypes, loc, state.operands))
    return failure();
  state.addTypes(type.getResults());
  state.addTypes(produced);
  // Making the op would silently drop an attribute of the wrong kind.
  return state.name.verifyInherentAttrs(state.attributes, [&] {
    return parser.emitError(loc) << "'" << state.name << "' op ";
  });
}

static void printSignature(OpAsmPrinter &printer, TokenOpInterface op,
                           ArrayRef<StringRef> elided) {
  printer.printOptionalAttrDict(op->getAttrs(), elided);
  printer << " : ";
  printer.printFunctionalType(op.getValueOperands().getTypes(),
                              op.getValueResults().getTypes());
}

ParseResult parts::parseCall(OpAsmParser &parser, OperationState &state) {
  StringAttr callee;
  if (succeeded(parser.parseOptionalSymbolName(callee)))
    state.addAttribute("callee", FlatSymbolRefAttr::get(callee));
  return parseApplication(parser, state, [] { return success(); });
}

void parts::printCall(OpAsmPrinter &printer, TokenOpInterface op,
                      FlatSymbolRefAttr callee) {
  printer << ' ';
  if (callee)
    printer.printSymbolName(callee.getValue());
  printer << '(' << op.getValueOperands() << ')';
  printTokensOf(printer, op);
  printSignature(printer, op, {"callee"});
}

ParseResult parts::parseOriginalName(OpAsmParser &parser, StringAttr &name) {
  std::string text;
  if (parser.parseString(&text))
    return failure();
  name = parser.getBuilder().getStringAttr(text);
  parser.getContext()->getOrLoadDialect(name.getValue().split('.').first);
  return success();
}

void parts::printOriginalName(OpAsmPrinter &printer, Operation *,
                              StringAttr name) {
  printer << name;
}

ParseResult OpaqueOp::parse(OpAsmParser &parser, OperationState &state) {
  StringAttr name;
  if (parts::parseOriginalName(parser, name))
    return failure();
  state.addAttribute("op_name", name);
  return parseApplication(parser, state, [&]() -> ParseResult {
    if (parser.parseOptionalLess())
      return success();
    Attribute properties;
    return failure(
        parser.parseAttribute(properties, "op_properties", state.attributes) ||
        parser.parseGreater());
  });
}

void OpaqueOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOpNameAttr() << '(' << getValueOperands() << ')';
  printTokensOf(printer, *this);
  if (Attribute properties = getOpPropertiesAttr())
    printer << " <" << properties << '>';
  printSignature(printer, *this, {"op_name", "op_properties"});
}

ParseResult WrapOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<UnresolvedOperand> tokens;
  SmallVector<Type> tokenTypes, produced;
  SMLoc loc = parser.getCurrentLocation();
  if (parts::parseTokens(parser, tokens, tokenTypes, produced) ||
      parser.resolveOperands(tokens, tokenTypes, loc, state.operands) ||
      parser.parseOptionalArrowTypeList(state.types))
    return failure();
  state.addTypes(produced);
  return failure(parser.parseRegion(*state.addRegion()) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void WrapOp::print(OpAsmPrinter &printer) {
  printTokensOf(printer, *this);
  printer.printOptionalArrowTypeList(getValueResults().getTypes());
  printer << ' ';
  printer.printRegion(getRegion());
  printer.printOptionalAttrDict((*this)->getAttrs());
}
