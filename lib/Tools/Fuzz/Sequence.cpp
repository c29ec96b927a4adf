//===- Sequence.cpp - Choose, save, replay and shrink steps ---------------===//

#include "memopt/Tools/Fuzz/Sequence.h"

#include "Variant.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace memopt;
using namespace memopt::fuzz;

constexpr StringLiteral kFormat = "mem-fuzz-sequence";
constexpr uint32_t kVersion = 1;
/// The format needs 3 levels. LLVM's parser recurses without a limit.
constexpr unsigned kMaxNesting = 32;

const Kind *fuzz::findKind(StringRef name) {
  for (bool isColl : {false, true})
    for (const Kind *kind : getKindsFor(isColl, {}))
      if (kind->name == name)
        return kind;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// JSON
//===----------------------------------------------------------------------===//

namespace {
class Writer : public Fields {
public:
  explicit Writer(raw_ostream &stream) : stream(stream) {}

  void text(StringRef key, std::string &value) override { write(key, value); }
  void number(StringRef key, uint32_t &value) override { write(key, value); }
  void choice(StringRef key, std::string &value, Choices) override {
    write(key, value);
  }

private:
  void write(StringRef key, const json::Value &value) {
    stream << ", \"" << key << "\": " << value;
  }

  raw_ostream &stream;
};

/// Reads the fields of one object, and keeps the first fault.
class Reader : public Fields {
public:
  explicit Reader(const json::Object &object) : object(object) {}

  void text(StringRef key, std::string &value) override {
    if (std::optional<StringRef> found = get(key).getAsString())
      value = *found;
    else
      fail("'" + key + "' must be a string");
  }
  void number(StringRef key, uint32_t &value) override {
    std::optional<uint64_t> found = get(key).getAsUINT64();
    if (found && isUInt<32>(*found))
      value = *found;
    else
      fail("'" + key + "' must be a whole number from 0 to 4294967295");
  }
  void choice(StringRef key, std::string &value, Choices choices) override {
    text(key, value);
    if (!is_contained(choices, value))
      fail("'" + key + "' must be one of " + join(choices, ", "));
  }

  const json::Value &get(StringRef key) {
    static const json::Value absent = nullptr;
    known.insert(key);
    const json::Value *value = object.get(key);
    return value ? *value : absent;
  }
  void fail(const Twine &message) {
    if (fault.empty())
      fault = message.str();
  }

  /// Returns the fault, which may be a key that nobody asked for.
  std::string finish() {
    SmallVector<StringRef> unknown;
    for (const auto &entry : object)
      if (!known.contains(entry.first))
        unknown.push_back(entry.first);
    if (!unknown.empty())
      fail("unknown key '" + *min_element(unknown) + "'");
    return fault;
  }

private:
  const json::Object &object;
  StringSet<> known;
  std::string fault;
};
} // namespace

static bool nestsTooDeeply(StringRef text) {
  unsigned depth = 0;
  bool isInString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (c == '"')
      isInString = !isInString;
    else if (isInString)
      i += c == '\\';
    else if (c == '[' || c == '{')
      ++depth;
    else if ((c == ']' || c == '}') && depth)
      --depth;
    if (depth > kMaxNesting)
      return true;
  }
  return false;
}

static Expected<Step> readStep(const json::Value &value) {
  const json::Object *object = value.getAsObject();
  if (!object)
    return createStringError("it must be an object");
  Reader reader(*object);
  Step step{};
  std::string name;
  reader.number("id", step.id);
  reader.text("kind", name);
  step.kind = findKind(name);
  if (step.kind) {
    step.transformation = step.kind->create();
    step.transformation->describe(reader);
  } else {
    reader.fail("unknown kind '" + name + "'");
  }
  if (std::string fault = reader.finish(); !fault.empty())
    return createStringError(Twine(fault));
  return step;
}

Expected<Sequence> fuzz::readSequence(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  if (text.trim().empty())
    return createStringError("the file is empty");
  if (hasUTF16ByteOrderMark({text.data(), text.size()}))
    return createStringError("this is UTF-16 or UTF-32 text; save it as UTF-8");
  if (nestsTooDeeply(text))
    return createStringError("JSON nests more than " + Twine(kMaxNesting) +
                             " deep");
  Expected<json::Value> root = json::parse(text);
  if (!root)
    return createStringError("invalid JSON: " + toString(root.takeError()));
  const json::Object *object = root->getAsObject();
  if (!object || object->getString("format") != kFormat)
    return createStringError("not a sequence: 'format' must be '" + kFormat +
                             "'");

  Reader reader(*object);
  reader.get("format");
  uint32_t version = kVersion;
  reader.number("version", version);
  if (version == 0 || version > kVersion)
    reader.fail("the sequence has version " + Twine(version) +
                ", but this release reads 1 to " + Twine(kVersion));
  const json::Array *steps = reader.get("steps").getAsArray();
  if (!steps)
    reader.fail("'steps' must be an array");
  if (std::string fault = reader.finish(); !fault.empty())
    return createStringError(Twine(fault));

  Sequence sequence;
  DenseSet<uint64_t> ids;
  for (const json::Value &value : *steps) {
    std::string place = formatv("steps[{0}]: ", sequence.size());
    Expected<Step> step = readStep(value);
    if (!step)
      return createStringError(Twine(place) + toString(step.takeError()));
    if (!ids.insert(step->id).second)
      return createStringError(place + "an earlier step has the id " +
                               Twine(step->id));
    sequence.push_back(std::move(*step));
  }
  return sequence;
}

std::string fuzz::writeSequence(const Sequence &sequence) {
  // One line for each step, so that people can read and edit it.
  std::string text;
  raw_string_ostream stream(text);
  stream << R"({"format": ")" << kFormat << R"(", "version": )" << kVersion
         << R"(, "steps": [)";
  ListSeparator comma(",");
  for (const Step &step : sequence) {
    stream << comma << "\n  {\"id\": " << step.id << R"(, "kind": ")"
           << step.kind->name << '"';
    Writer writer(stream);
    step.transformation->describe(writer);
    stream << '}';
  }
  stream << "\n]}\n";
  return text;
}

//===----------------------------------------------------------------------===//
// Choosing, replaying and shrinking
//===----------------------------------------------------------------------===//

SmallVector<const Kind *> fuzz::getKindsFor(bool isColl,
                                            ArrayRef<const Kind *> only) {
  SmallVector<const Kind *> all;
  for (ArrayRef<Kind> kinds :
       isColl ? SmallVector{getCollectionKinds(), getBufferKinds()}
              : SmallVector{getControlFlowKinds(), getDataFlowKinds(),
                            getCopyKinds(), getFillKinds(), getHeapKinds()})
    for (const Kind &kind : kinds)
      if (only.empty() || is_contained(only, &kind))
        all.push_back(&kind);
  return all;
}

Sequence fuzz::applyRandomSteps(Variant &variant, uint64_t seed, unsigned limit,
                                ArrayRef<const Kind *> only) {
  SmallVector<const Kind *> all = getKindsFor(bool(variant.getColl()), only);
  if (all.empty() || limit == 0)
    return {};

  // Each seed favors some kinds, since one kind can hide what another would
  // show (Groce et al., "Swarm Testing", ISSTA 2012).
  Random random(seed);
  SmallVector<const Kind *> urn;
  for (const Kind *kind : all)
    urn.append(kind->weight * (random.oneIn(2) ? 8 : 1), kind);

  Sequence sequence;
  size_t wanted = 1 + random.below(limit);
  for (size_t tries = 20 * wanted + 20; tries && sequence.size() < wanted;
       --tries) {
    const Kind *kind = random.pick(urn);
    Step step{uint32_t(sequence.size() + 1), kind, kind->create()};
    step.transformation->choose(variant, random);
    if (step.transformation->check(variant))
      continue;
    variant.apply(*step.transformation, step.id);
    sequence.push_back(std::move(step));
  }
  return sequence;
}

Sequence fuzz::applySteps(Variant &variant, const Sequence &sequence,
                          function_ref<void(const Step &, Refusal)> onSkip) {
  Sequence applied;
  for (const Step &step : sequence) {
    if (Refusal refusal = step.transformation->check(variant)) {
      if (onSkip)
        onSkip(step, refusal);
      continue;
    }
    variant.apply(*step.transformation, step.id);
    applied.push_back(step);
  }
  return applied;
}

Sequence fuzz::shrink(Sequence sequence,
                      function_ref<bool(const Sequence &)> fails) {
  // Drops runs of steps, from the end, since later steps need earlier ones.
  auto dropRuns = [&](size_t length) {
    size_t before = sequence.size();
    for (size_t end = before; end;) {
      size_t start = end - std::min(end, length);
      Sequence rest = sequence;
      rest.erase(rest.begin() + start, rest.begin() + end);
      if (fails(rest))
        sequence = std::move(rest);
      end = start;
    }
    return sequence.size() < before;
  };
  for (size_t length = sequence.size(); length > 1; length /= 2)
    dropRuns(length);
  while (dropRuns(1))
    ;
  return sequence;
}
