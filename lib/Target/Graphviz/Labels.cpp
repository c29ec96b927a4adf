//===- Labels.cpp - The text in a graph -----------------------------------===//
//
// An op's label is cut from its printed form, so that it looks like the IR, and
// ops of any dialect get one.
//
//===----------------------------------------------------------------------===//

#include "Labels.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::graphs;

/// The bytes of the printable character that `text` starts with, or 0.
static size_t measureCharacter(StringRef text) {
  const llvm::UTF8 *end = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&end, text.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK ||
      !llvm::sys::unicode::isPrintable(code))
    return 0;
  return end - text.bytes_begin();
}

std::string graphs::makePrintable(StringRef text, size_t limit) {
  std::string result;
  for (size_t count = 0; !text.empty(); ++count) {
    if (count == limit)
      return result + "…";
    size_t size = measureCharacter(text);
    result += size ? text.take_front(size).str()
                   : "\\" + llvm::toHex(text.take_front());
    text = text.drop_front(std::max<size_t>(size, 1));
  }
  return result;
}

std::string graphs::joinParts(ArrayRef<std::string> parts) {
  std::string result;
  for (const std::string &part : parts)
    result += result.empty() || part.empty() ? part : " · " + part;
  return result;
}

unsigned graphs::getLineIn(Location loc, LocationAttr context) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  auto home = context ? context.findInstanceOf<FileLineColLoc>() : nullptr;
  return place && home && home.getFilename() == place.getFilename()
             ? place.getLine()
             : 0;
}

std::string graphs::describePlace(Location loc, LocationAttr context) {
  if (unsigned line = getLineIn(loc, context))
    return "line " + llvm::utostr(line);
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place || !place.getLine())
    return "";
  return (llvm::sys::path::filename(place.getFilename()) + ":" +
          Twine(place.getLine()))
      .str();
}

std::string graphs::getSourceName(StringRef symbol) {
  std::unique_ptr<char, llvm::FreeDeleter> name(
      symbol.starts_with("_Z")
          ? llvm::itaniumDemangle(symbol, /*ParseParams=*/false)
          : nullptr);
  return name ? name.get() : symbol.str();
}

std::string graphs::describeObject(mem::ObjectKind kind, StringRef label,
                                   bool escaped) {
  if (kind == mem::ObjectKind::External && label == "*")
    return "all that escaped";
  if (kind == mem::ObjectKind::External && label == "shared")
    return "the rest of what calls can reach";
  StringRef symbol = label.take_front(label.find_first_of(".+@: "));
  return ((escaped ? "escaped " : "") + mem::stringifyObjectKind(kind) + " " +
          getSourceName(symbol) + label.drop_front(symbol.size()))
      .str();
}

bool graphs::isLiteral(Operation *op) {
  return op && op->hasTrait<OpTrait::ConstantLike>() &&
         op->getNumResults() == 1 &&
         isa<IntegerType, IndexType, FloatType, LLVM::LLVMPointerType>(
             op->getResult(0).getType());
}

static OpPrintingFlags getFlags() {
  return OpPrintingFlags()
      .useLocalScope()
      .skipRegions()
      .assumeVerified()
      .enableDebugInfo(false)
      .printGenericOpForm(false)
      .elideLargeElementsAttrs();
}

Speller::Speller(Operation *function) : state(function, getFlags()) {}

unsigned Speller::getNumber(Block *block) {
  if (!blockNumbers.contains(block))
    for (auto [number, sibling] : llvm::enumerate(*block->getParent()))
      blockNumbers[&sibling] = number;
  return blockNumbers.at(block);
}

std::string Speller::getName(Block *block) {
  return "^bb" + llvm::utostr(getNumber(block));
}

std::string Speller::getSSAName(Value value) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  value.printAsOperand(stream, state);
  return name;
}

std::string Speller::getName(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isLiteral(op))
    return getSSAName(value);
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return "@" + getSourceName(address.getGlobalName());
  if (isa<LLVM::ZeroOp>(op))
    return isa<LLVM::LLVMPointerType>(value.getType()) ? "null" : "0";
  Attribute constant;
  matchPattern(value, m_Constant(&constant));
  if (auto integer = dyn_cast_if_present<IntegerAttr>(constant)) {
    const APInt &bits = integer.getValue();
    return llvm::toString(bits, 10, /*Signed=*/bits.getBitWidth() > 1);
  }
  SmallString<16> text(op->getName().getStringRef().rsplit('.').second);
  if (auto real = dyn_cast_if_present<FloatAttr>(constant)) {
    text.clear();
    real.getValue().toString(text, /*FormatPrecision=*/7);
  }
  return std::string(text);
}

std::string Speller::getNames(Value value) {
  StringRef variable = getVariableName(value);
  return getSSAName(value) + (variable.empty() ? "" : " " + variable.str());
}

std::string Speller::getFullText(Operation *op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, state);
  llvm::replace(text, '\n', ' ');
  return text;
}

/// Takes a quoted string from the front of `text`, and undoes its escapes.
static std::string takeString(StringRef &text) {
  std::string result;
  for (text = text.drop_front(); !text.empty() && !text.consume_front("\"");
       text = text.substr(1)) {
    uint8_t byte = text.front();
    if (byte == '\\' && text.size() > 2) {
      text = text.drop_front();
      if (llvm::tryGetHexFromNibbles(text[0], text[1], byte))
        text = text.drop_front();
      else
        byte = text.front();
    }
    result += char(byte);
  }
  return result;
}

/// Drops what `text` starts with, up to the end of its first brackets.
static void dropGroup(StringRef &text) {
  for (unsigned depth = 0; !text.empty();) {
    char next = text.front();
    if (next == '"') {
      takeString(text);
      continue;
    }
    text = text.drop_front();
    depth += next == '(' || next == '{';
    if ((next == ')' || next == '}') && --depth == 0)
      return;
  }
}

/// Takes a name with its sigil from the front of `text`.
static StringRef takeName(StringRef &text) {
  StringRef name = text.take_front(text.find_if_not(
      [](char c) { return llvm::isAlnum(c) || StringRef("_$.#").contains(c); },
      1));
  text = text.drop_front(name.size());
  return name;
}

std::string Speller::getShortText(Operation *op) {
  llvm::StringMap<std::string> operands;
  for (Value operand : op->getOperands())
    operands[getSSAName(operand)] =
        mem::isToken(operand) ? "" : getName(operand);
  std::string full = getFullText(op), result;
  StringRef text = op->getNumResults() ? StringRef(full).split(" = ").second
                                       : StringRef(full);
  if (!text.consume_front("llvm."))
    text.consume_front("arith.");
  auto startsWithAny = [&](std::initializer_list<StringRef> prefixes) {
    return llvm::any_of(prefixes,
                        [&](StringRef each) { return text.starts_with(each); });
  };
  while (!text.empty() && !startsWithAny({" : ", " -> ", " ^", ", ^", " to ^",
                                          " case ", " x !"})) {
    if (startsWithAny({" {", " <{", " reads(", " writes(", " io(",
                       " iter_args(", " vararg("})) {
      bool isProperties = text.starts_with(" <");
      dropGroup(text);
      text = text.substr(isProperties);
    } else if (startsWithAny({" inbounds", " nuw", " nusw"})) {
      text = text.substr(text.find(' ', 1));
    } else if (startsWithAny({" overflow<", " fastmath<"})) {
      text = text.split('>').second;
    } else if (text.starts_with("\"")) {
      result += "\"" + takeString(text) + "\"";
    } else if (text.starts_with("@_Z")) {
      result += "@" + getSourceName(takeName(text).drop_front());
    } else if (text.starts_with("%")) {
      StringRef name = takeName(text);
      std::string shown =
          operands.contains(name) ? operands.at(name) : name.str();
      if (shown.empty() && !text.consume_front(", "))
        result.resize(StringRef(result).rtrim(", ").size());
      result += shown;
    } else {
      result += text.front();
      text = text.drop_front();
    }
  }
  return result;
}
