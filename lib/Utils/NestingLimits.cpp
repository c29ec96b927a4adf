//===- NestingLimits.cpp - Limits on nesting and size ---------------------===//
//
// Types, attributes and constants share their parts, so 60 lines can describe
// one with 2^60 of them. Printers and layouts visit each, so the size that
// counts is the one written out in full.
//
//===----------------------------------------------------------------------===//

#include "memopt/Utils/NestingLimits.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using memopt::detail::Language;

static constexpr uint64_t kMaxDepth = 5000;
/// Lower, since a level of these takes two brackets in MLIR text.
static constexpr uint64_t kMaxLLVMDepth = 1000;
/// The debug info of a large program is one graph, with long paths.
static constexpr uint64_t kMaxMetadataDepth = 100000;
/// Operators nest without brackets.
static constexpr uint64_t kMaxOperators = 100000;
static constexpr uint64_t kMaxTypeSize = 1000000;
static constexpr uint64_t kMaxValueSize = 100000000;
static constexpr uint64_t kAnySize = UINT64_MAX;

namespace {

struct Extent {
  void add(Extent part, uint64_t levelsAbove) {
    depth = std::max(depth, part.depth + levelsAbove);
    size = llvm::SaturatingAdd(size, part.size);
  }

  uint64_t depth = 0;
  uint64_t size = 1;
};

struct Limit {
  /// Returns how `extent` is past the limit, or an empty string.
  std::string judge(Extent extent) const {
    if (extent.depth > depth)
      return llvm::formatv("{0} nest deeper than the limit of {1:N}", things,
                           depth);
    if (extent.size > size)
      return llvm::formatv("{0}, written out in full, have more parts than "
                           "the limit of {1:N}",
                           things, size);
    return "";
  }

  StringRef things;
  uint64_t depth;
  uint64_t size;
};

/// Measures the nodes of a graph, each once. An edge that closes a cycle counts
/// as one to a leaf.
template <typename Node>
class Ruler {
public:
  using AddParts = void (*)(Node, SmallVectorImpl<Node> &);
  using GetLimit = Limit (*)(Node);

  Ruler(AddParts addParts, GetLimit getLimit, std::string &fault)
      : addParts(addParts), getLimit(getLimit), fault(fault) {}

  /// Sets `fault` if `root` or a part of it is past its limit.
  void measure(Node root) {
    if (root && fault.empty() && !extents.contains(root))
      open(root);
    while (!path.empty() && fault.empty()) {
      if (parts.size() == path.back().firstPart)
        close();
      else if (Node part = parts.pop_back_val(); !extents.contains(part))
        open(part);
      else
        path.back().extent.add(extents.lookup(part), 1);
    }
  }

  /// All that was measured, in a fixed order.
  std::vector<Node> nodes;

private:
  struct Step {
    Node node;
    size_t firstPart;
    Extent extent;
  };

  void open(Node node) {
    extents.try_emplace(node);
    nodes.push_back(node);
    path.push_back({node, parts.size()});
    addParts(node, parts);
  }

  void close() {
    Step step = path.pop_back_val();
    Limit limit = getLimit(step.node);
    fault = limit.judge(step.extent);
    if (limit.size == kAnySize)
      step.extent.size = 1;
    extents[step.node] = step.extent;
    if (!path.empty())
      path.back().extent.add(step.extent, 1);
  }

  AddParts addParts;
  GetLimit getLimit;
  std::string &fault;
  DenseMap<Node, Extent> extents;
  SmallVector<Step> path;
  SmallVector<Node> parts;
};

} // namespace

static constexpr Limit kRegions{"regions", kMaxDepth, kAnySize};
static constexpr Limit kBrackets{"brackets", kMaxDepth, kAnySize};
static constexpr Limit kOperators{"operators", kMaxOperators, kAnySize};
static constexpr Limit kTypes{"types", kMaxDepth, kMaxTypeSize};
/// Arrays and dictionaries, which are printed in full.
static constexpr Limit kLists{"attributes", kMaxDepth, kMaxValueSize};
/// Locations and debug info share much, and are printed with aliases.
static constexpr Limit kAttributes{"attributes", kMaxDepth, kAnySize};

static constexpr StringLiteral kEndlessStruct = "a struct contains itself";

static LogicalResult report(Location loc, StringRef fault) {
  return fault.empty() ? success() : emitError(loc) << fault;
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

namespace {

/// Follows brackets and MLIR's aliases, and leaves all errors of syntax to the
/// parser.
class TextScanner {
public:
  TextScanner(StringRef text, Language language)
      : rest(text), isMLIR(language == Language::MLIR) {}

  /// Returns the first fault, which is just before `rest`, or an empty string.
  std::string run();

  StringRef rest;

private:
  struct Bracket {
    char opener;
    StringRef structName;
  };

  void skipString();
  void open(char opener);
  void close(char closer);
  void takeAlias();
  void countOperator();
  void add(Extent part);

  bool isMLIR;
  std::string fault;
  SmallVector<Bracket> brackets;
  llvm::StringSet<> openStructs;
  llvm::StringMap<Extent> aliases;
  /// The alias whose definition this is, if any.
  Extent *defined = nullptr;
  Limit limit = kBrackets;
  /// Those of the affine expression that this may be.
  uint64_t numOperators = 0;
};

} // namespace

void TextScanner::skipString() {
  while (!rest.empty() && !rest.consume_front("\""))
    rest = rest.substr(isMLIR && rest.front() == '\\' ? 2 : 1);
}

void TextScanner::add(Extent part) {
  Extent alone;
  Extent &whole = defined ? *defined : alone;
  if (limit.size == kAnySize)
    part.size = 0;
  whole.add(part, brackets.size());
  if (fault.empty())
    fault = limit.judge(whole);
}

void TextScanner::open(char opener) {
  brackets.push_back({opener});
  add({});
}

void TextScanner::close(char closer) {
  // `<` and `>` are also operators, so neither needs a partner.
  while (!brackets.empty() &&
         (closer != '>' || brackets.back().opener == '<')) {
    Bracket bracket = brackets.pop_back_val();
    if (!bracket.structName.empty())
      openStructs.erase(bracket.structName);
    if (closer == '>' || bracket.opener != '<')
      return;
  }
}

void TextScanner::takeAlias() {
  StringRef name = rest.take_front(
      1 + rest.drop_front()
              .take_while([](char c) {
                return llvm::isAlnum(c) || StringRef("_$.-").contains(c);
              })
              .size());
  // Leave the keyword of a dialect's type, and the dash of an arrow.
  name = name.take_front(name.find('.')).rtrim('-');
  rest = rest.drop_front(name.size());
  if (StringRef value = rest.ltrim();
      brackets.empty() && value.consume_front("=")) {
    rest = value.ltrim();
    defined = &(aliases[name] = {});
    limit = name.front() == '!'                              ? kTypes
            : rest.starts_with("[") || rest.starts_with("{") ? kLists
                                                             : kAttributes;
  } else if (auto alias = aliases.find(name);
             alias != aliases.end() && !rest.starts_with(".")) {
    add(alias->second);
  }
}

void TextScanner::countOperator() {
  if (!isMLIR || brackets.empty() || StringRef(",:=").contains(rest.front()))
    numOperators = 0;
  else if (StringRef("([").contains(brackets.back().opener) &&
           (StringRef("+-*").contains(rest.front()) ||
            rest.starts_with("div") || rest.starts_with("mod")))
    fault = kOperators.judge({++numOperators});
}

std::string TextScanner::run() {
  while (!rest.empty() && fault.empty()) {
    char next = rest.front();
    if (isMLIR && (next == '!' || next == '#')) {
      takeAlias();
      continue;
    }
    countOperator();
    rest = rest.drop_front();
    switch (next) {
    case '"':
      skipString();
      break;
    case '/':
      if (isMLIR && rest.starts_with("/"))
        rest = rest.substr(rest.find_first_of("\r\n"));
      else if (!isMLIR && rest.consume_front("*"))
        rest = rest.split("*/").second;
      break;
    case ';':
      if (!isMLIR)
        rest = rest.substr(rest.find_first_of("\r\n"));
      break;
    case '-':
      rest.consume_front(">");
      break;
    case 's':
      if (isMLIR && rest.consume_front("truct<\"")) {
        open('<');
        StringRef start = rest;
        skipString();
        brackets.back().structName = start.drop_back(rest.size());
        if (!openStructs.insert(brackets.back().structName).second)
          fault = kEndlessStruct;
      }
      break;
    case '<':
    case '(':
    case '[':
    case '{':
      if (!rest.starts_with("="))
        open(next);
      break;
    case '>':
    case ')':
    case ']':
    case '}':
      close(next);
      break;
    case ',':
      if (defined)
        add({});
      break;
    case '\n':
    case '\r':
      if (brackets.empty()) {
        defined = nullptr;
        limit = kBrackets;
      }
      break;
    default:
      break;
    }
  }
  return fault;
}

LogicalResult memopt::detail::checkLimits(StringRef text, Language language,
                                          StringAttr file) {
  TextScanner scanner(text, language);
  std::string fault = scanner.run();
  if (fault.empty())
    return success();
  StringRef before = text.drop_back(scanner.rest.size());
  size_t column = before.size() - (before.rfind('\n') + 1);
  return report(FileLineColLoc::get(file, before.count('\n') + 1, column),
                fault);
}

//===----------------------------------------------------------------------===//
// MLIR
//===----------------------------------------------------------------------===//

using Element = llvm::PointerUnion<Attribute, Type>;

static void addElements(Element element, SmallVectorImpl<Element> &parts) {
  auto add = [&](auto part) { parts.push_back(part); };
  if (auto type = dyn_cast<Type>(element))
    type.walkImmediateSubElements(add, add);
  else
    cast<Attribute>(element).walkImmediateSubElements(add, add);
}

static Limit getLimitOfElement(Element element) {
  auto attribute = dyn_cast<Attribute>(element);
  if (!attribute)
    return kTypes;
  return isa<ArrayAttr, DictionaryAttr>(attribute) ? kLists : kAttributes;
}

static bool hasEndlessStruct(ArrayRef<Element> elements) {
  DenseMap<Type, bool> isOpen;
  SmallVector<std::pair<Type, bool>> steps;
  for (Element element : elements)
    if (isa_and_present<LLVM::LLVMStructType>(dyn_cast<Type>(element)))
      steps.emplace_back(cast<Type>(element), true);
  while (!steps.empty()) {
    auto [type, isEntry] = steps.pop_back_val();
    auto [state, isNew] = isOpen.try_emplace(type, true);
    if (!isEntry) {
      state->second = false;
    } else if (isNew) {
      steps.emplace_back(type, false);
      type.walkImmediateSubElements(
          [](Attribute) {}, [&](Type part) { steps.emplace_back(part, true); });
    } else if (state->second) {
      return true;
    }
  }
  return false;
}

LogicalResult memopt::detail::checkLimits(Block &block, Location file) {
  std::string fault;
  Ruler<Element> ruler(addElements, getLimitOfElement, fault);
  SmallVector<std::pair<Block *, uint64_t>> blocks = {{&block, 0}};
  while (!blocks.empty() && fault.empty()) {
    auto [next, depth] = blocks.pop_back_val();
    fault = kRegions.judge({depth});
    for (BlockArgument argument : next->getArguments()) {
      ruler.measure(argument.getType());
      ruler.measure(Attribute(LocationAttr(argument.getLoc())));
    }
    for (Operation &op : *next) {
      ruler.measure(Attribute(LocationAttr(op.getLoc())));
      ruler.measure(Attribute(op.getAttrDictionary()));
      for (Type type : op.getResultTypes())
        ruler.measure(type);
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          blocks.emplace_back(&nested, depth + 1);
    }
  }
  if (fault.empty() && hasEndlessStruct(ruler.nodes))
    fault = kEndlessStruct;
  return report(file, fault);
}

//===----------------------------------------------------------------------===//
// LLVM IR
//===----------------------------------------------------------------------===//

static void addSubtypes(llvm::Type *type,
                        SmallVectorImpl<llvm::Type *> &parts) {
  llvm::append_range(parts, type->subtypes());
}

static void addConstants(const llvm::Constant *constant,
                         SmallVectorImpl<const llvm::Constant *> &parts) {
  if (isa<llvm::GlobalObject>(constant))
    return;
  for (const llvm::Value *operand : constant->operands())
    if (auto *part = dyn_cast_if_present<llvm::Constant>(operand))
      parts.push_back(part);
}

static void addNodes(const llvm::MDNode *node,
                     SmallVectorImpl<const llvm::MDNode *> &parts) {
  for (const llvm::Metadata *operand : llvm::reverse(node->operands()))
    if (auto *part = dyn_cast_if_present<llvm::MDNode>(operand))
      parts.push_back(part);
}

namespace {
class LLVMRuler {
public:
  std::string run(const llvm::Module &module);

private:
  void measure(const llvm::Metadata *metadata);
  void measureOperands(const llvm::User &user);
  void measure(llvm::AttributeList attributes);
  void measure(const llvm::Instruction &instruction);
  template <typename Owner>
  void measureAttachments(const Owner &owner) {
    SmallVector<std::pair<unsigned, llvm::MDNode *>, 4> attachments;
    owner.getAllMetadata(attachments);
    for (const llvm::MDNode *node : llvm::make_second_range(attachments))
      nodes.measure(node);
  }

  std::string fault;
  Ruler<llvm::Type *> types{
      addSubtypes,
      [](auto) { return Limit{"types", kMaxLLVMDepth, kMaxTypeSize}; }, fault};
  Ruler<const llvm::Constant *> constants{
      addConstants,
      [](const llvm::Constant *constant) {
        // Each part of an expression takes an op.
        return Limit{"constants and aliases", kMaxLLVMDepth,
                     isa<llvm::ConstantExpr>(constant) ? kMaxTypeSize
                                                       : kMaxValueSize};
      },
      fault};
  Ruler<const llvm::MDNode *> nodes{
      addNodes,
      [](auto) { return Limit{"metadata nodes", kMaxMetadataDepth, kAnySize}; },
      fault};
};
} // namespace

void LLVMRuler::measure(const llvm::Metadata *metadata) {
  nodes.measure(dyn_cast_if_present<llvm::MDNode>(metadata));
  if (auto *wrapper = dyn_cast_if_present<llvm::ConstantAsMetadata>(metadata))
    constants.measure(wrapper->getValue());
}

void LLVMRuler::measureOperands(const llvm::User &user) {
  for (const llvm::Value *operand : user.operands()) {
    constants.measure(dyn_cast_if_present<llvm::Constant>(operand));
    if (auto *wrapper = dyn_cast_if_present<llvm::MetadataAsValue>(operand))
      measure(wrapper->getMetadata());
  }
}

void LLVMRuler::measure(llvm::AttributeList attributes) {
  for (llvm::AttributeSet set : attributes)
    for (llvm::Attribute attribute : set)
      if (attribute.isTypeAttribute())
        types.measure(attribute.getValueAsType());
}

void LLVMRuler::measure(const llvm::Instruction &instruction) {
  types.measure(instruction.getType());
  measureOperands(instruction);
  measureAttachments(instruction);
  if (auto *slot = dyn_cast<llvm::AllocaInst>(&instruction))
    types.measure(slot->getAllocatedType());
  else if (auto *address = dyn_cast<llvm::GEPOperator>(&instruction))
    types.measure(address->getSourceElementType());
  else if (auto *call = dyn_cast<llvm::CallBase>(&instruction))
    measure(call->getAttributes());
  for (const llvm::DbgVariableRecord &record :
       llvm::filterDbgVars(instruction.getDbgRecordRange())) {
    measure(record.getRawLocation());
    measure(record.getRawVariable());
    measure(record.getDebugLoc().getAsMDNode());
  }
}

std::string LLVMRuler::run(const llvm::Module &module) {
  for (const llvm::NamedMDNode &list : module.named_metadata())
    for (const llvm::MDNode *node : list.operands())
      nodes.measure(node);
  for (const llvm::GlobalValue &symbol : module.global_values()) {
    types.measure(symbol.getValueType());
    measureOperands(symbol);
  }
  for (const llvm::GlobalObject &object : module.global_objects())
    measureAttachments(object);
  for (const llvm::Function &function : module) {
    measure(function.getAttributes());
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      measure(instruction);
  }
  for (const llvm::MDNode *node : nodes.nodes)
    for (const llvm::Metadata *operand : node->operands())
      if (isa_and_present<llvm::ConstantAsMetadata>(operand))
        measure(operand);
  for (const llvm::Constant *constant : constants.nodes) {
    types.measure(constant->getType());
    if (auto *address = dyn_cast<llvm::GEPOperator>(constant))
      types.measure(address->getSourceElementType());
  }
  return fault;
}

LogicalResult memopt::detail::checkLimits(const llvm::Module &module,
                                          Location file) {
  return report(file, LLVMRuler().run(module));
}
