//===- LoopReport.cpp - The results of the dependence analysis, as JSON and as
// text -===//
//
// The report is built as JSON. The text is a rendering of that, so the two
// cannot disagree.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Dependence/LoopReport.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace memopt;
namespace json = llvm::json;

/// A subset lists this many of its objects, and counts the others.
static constexpr unsigned kListedObjects = 8;

namespace {

/// Describes the summary of one function.
class SummaryDescriber {
public:
  SummaryDescriber(FunctionOpInterface function,
                   const PointsToAnalysis &pointsTo)
      : function(function), pointsTo(pointsTo),
        names(function, OpPrintingFlags().useLocalScope().assumeVerified()) {}
  json::Object describe(const FunctionSummary &summary);

private:
  std::string makeName(Value value);
  std::string getName(Value value);
  std::string format(const Polynomial &polynomial);
  json::Object describe(const Subset &subset);
  json::Object describe(const Footprint &footprint);
  json::Object describe(const LoopSummary &loop);

  FunctionOpInterface function;
  const PointsToAnalysis &pointsTo;
  AsmState names;
  /// The value that each of the source's names has gone to.
  llvm::StringMap<Value> owners;
  llvm::DenseSet<Value> counters;
  /// Making a name takes a look at every use.
  llvm::DenseMap<Value, std::string> known;
};

} // namespace

static std::string toUTF8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

static json::Object describePlace(Operation *op) {
  json::Object result{{"op", op->getName().getStringRef()}};
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  result["file"] = place ? toUTF8(place.getFilename()) : "";
  result["line"] = place ? place.getLine() : 0;
  result["column"] = place ? place.getColumn() : 0;
  return result;
}

std::string SummaryDescriber::makeName(Value value) {
  // A variable takes many values, and its name can stand for only one. Those of
  // counters are told apart by their loops.
  StringRef variable = getVariableName(value);
  if (!variable.empty() &&
      (counters.contains(value) ||
       owners.try_emplace(variable, value).first->second == value))
    return toUTF8(variable);
  std::string name;
  llvm::raw_string_ostream stream(name);
  value.printAsOperand(stream << toUTF8(variable), names);
  return name;
}

std::string SummaryDescriber::getName(Value value) {
  auto [entry, isNew] = known.try_emplace(value);
  if (isNew)
    entry->second = makeName(value);
  return entry->second;
}

std::string SummaryDescriber::format(const Polynomial &polynomial) {
  std::string text;
  auto addTerm = [&](int64_t coefficient, SmallVector<std::string> factors) {
    if (!text.empty())
      text += coefficient < 0 ? " - " : " + ";
    else if (coefficient < 0)
      text = "-";
    if (std::abs(coefficient) != 1 || factors.empty())
      factors.insert(factors.begin(), std::to_string(std::abs(coefficient)));
    text += llvm::join(factors, "*");
  };
  using Kind = Polynomial::Variable::Kind;
  for (const Polynomial::Term &term : polynomial.terms)
    addTerm(term.coefficient,
            llvm::map_to_vector(term.factors, [&](Polynomial::Variable factor) {
              std::string name = getName(factor.value);
              if (factor.kind == Kind::Signed)
                return name;
              return (factor.kind == Kind::Unsigned ? "unsigned(" : "steps(") +
                     name + ")";
            }));
  if (polynomial.constant || text.empty())
    addTerm(polynomial.constant, {});
  return text;
}

json::Object SummaryDescriber::describe(const Subset &subset) {
  json::Array objects;
  unsigned count = 0;
  if (subset.objects)
    for (ObjectId id : *subset.objects) {
      if (++count > kListedObjects)
        continue;
      std::string label;
      llvm::raw_string_ostream stream(label);
      pointsTo.print(stream, id);
      objects.push_back(label);
    }
  json::Object result{{"objects", std::move(objects)},
                      {"object_count", count},
                      {"base", nullptr},
                      {"range", nullptr}};
  if (LLVM::GlobalOp global = subset.global)
    result["base"] = "@" + toUTF8(global.getSymName());
  else if (subset.base)
    result["base"] = getName(subset.base);
  if (subset.range)
    result["range"] = json::Object{{"begin", format(subset.range->begin)},
                                   {"end", format(subset.range->end)},
                                   {"may_wrap", subset.range->mayWrap}};
  return result;
}

json::Object SummaryDescriber::describe(const Footprint &footprint) {
  // An array copies its elements, deeply, when it grows.
  json::Array reads, writes;
  reads.reserve(footprint.reads.size());
  writes.reserve(footprint.writes.size());
  for (const Subset &subset : footprint.reads)
    reads.push_back(describe(subset));
  for (const Subset &subset : footprint.writes)
    writes.push_back(describe(subset));
  return json::Object{{"reads", std::move(reads)},
                      {"writes", std::move(writes)}};
}

json::Object SummaryDescriber::describe(const LoopSummary &loop) {
  json::Array dependences, reductions;
  for (auto [kind, source, sink] : loop.dependences)
    dependences.push_back(json::Object{{"kind", stringify(kind)},
                                       {"source", describePlace(source)},
                                       {"sink", describePlace(sink)}});
  for (const Reduction &reduction : loop.reductions)
    reductions.push_back(
        json::Object{{"kind", stringify(reduction.kind)},
                     {"float", reduction.isFloat},
                     {"in_memory", reduction.store != nullptr},
                     {"update", describePlace(reduction.update)}});
  json::Object result = describePlace(loop.op);
  result["parent"] = loop.parent;
  result["counter"] =
      loop.counter ? json::Value(getName(loop.counter)) : nullptr;
  result["verdict"] = stringify(loop.verdict);
  result["dependences"] = std::move(dependences);
  result["reductions"] = std::move(reductions);
  result["each_iteration"] = describe(loop.eachIteration);
  result["all_iterations"] = describe(loop.allIterations);
  return result;
}

json::Object SummaryDescriber::describe(const FunctionSummary &summary) {
  for (const LoopSummary &loop : summary.loops)
    if (loop.counter)
      counters.insert(loop.counter);
  json::Object result = describe(summary.footprint);
  json::Array loops;
  loops.reserve(summary.loops.size());
  for (const LoopSummary &loop : summary.loops)
    loops.push_back(describe(loop));
  result["name"] = toUTF8(function.getName());
  result["loops"] = std::move(loops);
  return result;
}

json::Object memopt::describeLoops(FunctionOpInterface function,
                                   LoopAnalysis &analysis,
                                   const PointsToAnalysis &pointsTo) {
  return SummaryDescriber(function, pointsTo)
      .describe(analysis.summarize(function));
}

static StringRef getText(const json::Object &object, StringRef key) {
  return object.getString(key).value_or("");
}

static auto getObjects(const json::Object &object, StringRef key) {
  return llvm::map_range(
      *object.getArray(key),
      [](const json::Value &value) -> auto & { return *value.getAsObject(); });
}

static void printPlace(raw_ostream &out, const json::Object &place) {
  out << getText(place, "file") << ':' << *place.getInteger("line") << ':'
      << *place.getInteger("column");
}

static void printOp(raw_ostream &out, const json::Object &op) {
  printPlace(out << getText(op, "op") << " at ", op);
}

static void printFootprint(raw_ostream &out, const json::Object &footprint,
                           unsigned indent, StringRef prefix = "") {
  for (StringRef verb : {"reads", "writes"})
    for (const json::Object &subset : getObjects(footprint, verb)) {
      out.indent(indent) << prefix << verb << ' ';
      if (const json::Object *range = subset.getObject("range"))
        out << getText(subset, "base") << '[' << getText(*range, "begin")
            << ", " << getText(*range, "end") << ") in ";
      else if (StringRef base = getText(subset, "base"); !base.empty())
        out << "all of " << base << " in ";
      else
        out << "all of ";
      const json::Array &objects = *subset.getArray("objects");
      llvm::interleaveComma(objects, out << '{', [&](const json::Value &label) {
        out << *label.getAsString();
      });
      if (int64_t more = *subset.getInteger("object_count") - objects.size())
        out << ", " << more << " more";
      out << "}\n";
    }
}

static void printLoop(raw_ostream &out, const json::Object &loop,
                      unsigned indent) {
  out.indent(indent) << "loop ";
  if (StringRef counter = getText(loop, "counter"); !counter.empty())
    out << "over " << counter << ' ';
  printPlace(out << "at ", loop);
  out << ": " << getText(loop, "verdict") << '\n';
  indent += 2;
  for (const json::Object &dependence : getObjects(loop, "dependences")) {
    out.indent(indent) << getText(dependence, "kind") << " dependence from ";
    printOp(out, *dependence.getObject("source"));
    printOp(out << " to ", *dependence.getObject("sink"));
    out << '\n';
  }
  for (const json::Object &reduction : getObjects(loop, "reductions")) {
    out.indent(indent) << (*reduction.getBoolean("float") ? "floating " : "")
                       << getText(reduction, "kind") << " reduction "
                       << (*reduction.getBoolean("in_memory") ? "in memory "
                                                              : "");
    printOp(out << "by ", *reduction.getObject("update"));
    out << '\n';
  }
  printFootprint(out, *loop.getObject("each_iteration"), indent,
                 "each iteration ");
  printFootprint(out, *loop.getObject("all_iterations"), indent);
}

void memopt::printLoopReport(raw_ostream &out, const json::Object &function) {
  out << "function @" << getText(function, "name") << '\n';
  printFootprint(out, function, 2);
  // By the index of their parent, plus one.
  const json::Array &loops = *function.getArray("loops");
  SmallVector<SmallVector<unsigned>> children(loops.size() + 1);
  for (auto [index, loop] : llvm::enumerate(loops))
    children[loop.getAsObject()->getInteger("parent").value_or(-1) + 1]
        .push_back(index);
  SmallVector<std::pair<unsigned, unsigned>> worklist;
  auto addChildren = [&](unsigned slot, unsigned indent) {
    for (unsigned index : llvm::reverse(children[slot]))
      worklist.emplace_back(index, indent);
  };
  addChildren(0, 2);
  while (!worklist.empty()) {
    auto [index, indent] = worklist.pop_back_val();
    printLoop(out, *loops[index].getAsObject(), indent);
    addChildren(index + 1, indent + 2);
  }
}
