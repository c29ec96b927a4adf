//===- Partitions.cpp - Cut a function's memory into partitions -----------===//
//
// Cuts the memory that one function touches into partitions, each of which gets
// a token. Fields that are touched by the same loads and stores of the function
// form a class. All fields that only its calls touch form one more, called the
// rest: telling those apart could order calls more freely, but would free no
// load or store. Classes are then merged until the function takes few tokens.
//
// Invariant: every field is in exactly one class. One that no access names is
// in the class of `kAllEscaped` if it has escaped and an access names that, and
// otherwise in the rest.
//
// Complexity: linear in the sizes of the function's distinct sets.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Partitions.h"
#include "memopt/Analysis/PointsTo.h"

#include "MergePartitions.h"
#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Support/SetPool.h"

#include <map>

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;
using mem::bit;
using mem::indicesOf;
using mem::TokenMask;

/// `mem.entry` names this many objects of a partition, and counts the others.
static constexpr unsigned kListedObjects = 12;
/// It names this many members of an object that is there only in part.
static constexpr unsigned kListedMembers = 3;

namespace {

class Partitioner {
public:
  Partitioner(FunctionOpInterface function, const ModRefAnalysis &modRef)
      : function(function), modRef(modRef), fields(modRef.getFields()) {}
  Partitions run(unsigned limit);

private:
  const Object &getObject(FieldId field) const {
    return modRef.getPointsTo().getObjects()[fields[field].object];
  }
  void findClasses(ArrayRef<const FieldSet *> accessed);
  void numberClasses(ArrayRef<unsigned> weights);
  TokenMask getMask(const FieldSet *set);
  void addExits(Partitions &result);
  SmallVector<unsigned> merge(Partitions &result, unsigned limit);
  ArrayAttr listObjects(const FieldSet &members) const;

  FunctionOpInterface function;
  const ModRefAnalysis &modRef;
  ArrayRef<Field> fields;

  SmallVector<std::pair<Operation *, const Effects *>> ops;
  llvm::MapVector<FieldId, unsigned> classOf;
  /// The rest is the last class, and is empty until an op touches it.
  SmallVector<FieldSet> members;
  TokenMask escapedClasses = 0, sharedClasses = 0;
  DenseMap<const FieldSet *, TokenMask> masks;
};

} // namespace

void Partitioner::findClasses(ArrayRef<const FieldSet *> accessed) {
  llvm::MapVector<const FieldSet *, unsigned> useCounts;
  for (const FieldSet *set : accessed)
    ++useCounts[set];
  FieldSet all;
  for (auto [set, count] : useCounts)
    all |= *set;
  SmallVector<FieldId> escaped;
  for (FieldId field : all) {
    classOf[field] = 0;
    if (field != kAllEscaped && getObject(field).escaped)
      escaped.push_back(field);
  }

  // Each set splits the classes that it meets.
  SmallVector<unsigned> weights{0};
  for (auto [set, count] : useCounts) {
    DenseMap<unsigned, unsigned> splits;
    auto move = [&](FieldId field) {
      unsigned &current = classOf[field];
      auto [split, isNew] = splits.try_emplace(current, weights.size());
      if (isNew)
        weights.push_back(weights[current] + count);
      current = split->second;
    };
    for (FieldId field : *set)
      move(field);
    if (holdsAllEscaped(*set))
      llvm::for_each(escaped, move);
  }
  numberClasses(weights);
}

/// Numbers the classes in the order of their fields. If a mask cannot hold
/// them all, those with the fewest accesses are pooled by how far they are
/// seen.
void Partitioner::numberClasses(ArrayRef<unsigned> weights) {
  constexpr unsigned kPools = 3, kKept = mem::kMaxPartitions - kPools - 1;
  llvm::SetVector<unsigned> used;
  used.insert_range(llvm::make_second_range(classOf));
  SmallVector<unsigned> byWeight = used.takeVector();
  llvm::sort(byWeight, [&](unsigned a, unsigned b) {
    return std::pair(weights[a], b) > std::pair(weights[b], a);
  });
  used.insert_range(ArrayRef(byWeight).take_front(kKept));

  DenseMap<unsigned, unsigned> numbers;
  for (auto &[id, number] : classOf) {
    const Object &object = getObject(id);
    unsigned key = used.contains(number) ? kPools + number
                                         : object.shared + object.escaped;
    number = numbers.try_emplace(key, numbers.size()).first->second;
    members.resize(numbers.size());
    members[number].set(id);
    escapedClasses |= object.escaped ? bit(number) : 0;
    sharedClasses |= object.shared ? bit(number) : 0;
  }
  members.emplace_back();
}

TokenMask Partitioner::getMask(const FieldSet *set) {
  auto [entry, isNew] = masks.try_emplace(set);
  TokenMask &mask = entry->second;
  if (!isNew)
    return mask;
  for (FieldId id : *set) {
    const auto *found = classOf.find(id);
    if (found == classOf.end() && id != kAllShared && getObject(id).escaped)
      found = classOf.find(kAllEscaped);
    if (found == classOf.end())
      members.back().set(id);
    mask |= bit(found == classOf.end() ? members.size() - 1 : found->second);
    if (id <= kAllShared)
      mask |= id == kAllShared ? sharedClasses : escapedClasses;
  }
  return mask;
}

/// Makes each way out of the function read what can be seen afterwards. Only
/// what the function writes needs a token there.
void Partitioner::addExits(Partitions &result) {
  TokenMask all = 0, written = 0, visible = 0;
  bool returnsTwice = false;
  for (auto [op, effects] : ops) {
    written |= result.uses[op].writes;
    returnsTwice |= effects->returnsTwice;
  }
  for (auto [index, set] : llvm::enumerate(members))
    for (FieldId field : set) {
      all |= bit(index);
      if (modRef.outlives(fields[field].object, function)) {
        visible |= bit(index);
        break;
      }
    }

  for (auto [op, effects] : ops) {
    TokenUse &use = result.uses[op];
    if (effects->returnsTwice)
      use.reads = use.writes = all;
    if (effects->mayExit)
      use.reads |= returnsTwice ? all : written & visible;
  }
  result.atExit = written & visible;
  for (Block &block : function.getFunctionBody())
    if (isa<LLVM::ReturnOp>(block.back()))
      result.uses[&block.back()].reads = written & visible;
}

SmallVector<unsigned> Partitioner::merge(Partitions &result, unsigned limit) {
  std::map<std::tuple<OpGroup::Kind, TokenMask, TokenMask>, unsigned> counts;
  for (auto [op, use] : result.uses) {
    bool isLoad = isa<LLVM::LoadOp>(op) ||
                  (mem::isForeign(op) && use.reads && !use.writes);
    auto kind = mem::isAnyCall(op) ? OpGroup::Call
                : isLoad           ? OpGroup::Load
                                   : OpGroup::Other;
    ++counts[{kind, use.reads | use.writes, use.writes}];
  }
  SmallVector<OpGroup> groups;
  for (auto [key, count] : counts)
    groups.push_back(
        {std::get<0>(key), std::get<1>(key), std::get<2>(key), count});
  SmallVector<unsigned> numbers =
      mergePartitions(groups, members.size(), limit);

  auto renumber = [&](TokenMask mask) {
    TokenMask renumbered = 0;
    for (unsigned index : indicesOf(mask))
      renumbered |= bit(numbers[index]);
    return renumbered;
  };
  for (TokenUse &use : llvm::make_second_range(result.uses)) {
    TokenMask reads = renumber(use.reads), writes = renumber(use.writes);
    use = {reads & ~writes, writes, writes & ~reads};
  }
  result.atExit = renumber(result.atExit);
  return numbers;
}

/// The member that the source calls `field`, by one of its first accesses. One
/// that may touch other fields too may be meant for an object of another type.
static std::string findMemberName(FieldId field, const ModRefAnalysis &modRef) {
  const FieldAccess *best = nullptr;
  for (const FieldAccess &access : modRef.getAccesses(field).take_front(8)) {
    if (!access.isExact)
      continue;
    const Effects *effects = modRef.getEffects(access.op);
    const FieldSet *touched =
        access.writes ? effects->writtenFields : effects->readFields;
    if (touched->find_first() != touched->find_last())
      best = best ? best : &access;
    else if (std::string name = getAccessedMember(access.op); !name.empty())
      return name;
  }
  return best ? getAccessedMember(best->op) : "";
}

/// Some fields of one object: `main.0 (graph): Graph::edges, Graph::size`, or
/// `main.0 (graph)+8` by the offset of the first, if they have no names.
static std::string describeFields(ArrayRef<FieldId> some,
                                  const ModRefAnalysis &modRef) {
  SmallVector<std::string> names;
  bool hasMore = some.size() > kListedMembers;
  for (FieldId field : some.take_front(kListedMembers)) {
    std::string name = findMemberName(field, modRef);
    hasMore |= name.empty();
    if (!name.empty() && !llvm::is_contained(names, name))
      names.push_back(std::move(name));
  }
  if (names.empty())
    return modRef.getLabel(some.front());
  ObjectId object = modRef.getFields()[some.front()].object;
  return modRef.getPointsTo().getObjects()[object].label + ": " +
         llvm::join(names, ", ") + (hasMore ? ", ..." : "");
}

ArrayAttr Partitioner::listObjects(const FieldSet &set) const {
  MLIRContext *context = function->getContext();
  SmallVector<Attribute> list;
  auto add = [&](mem::ObjectKind kind, const Twine &label, bool escaped) {
    list.push_back(mem::ObjectAttr::get(
        context, kind, StringAttr::get(context, label), escaped));
  };
  std::map<std::pair<mem::ObjectKind, bool>, unsigned> unlisted;
  llvm::MapVector<ObjectId, SmallVector<FieldId, 4>> parts;
  for (FieldId field : set)
    parts[fields[field].object].push_back(field);
  for (const auto &[id, some] : parts) {
    const Object &object = getObject(some.front());
    bool isWhole = some.size() == modRef.getFieldsOf(id).size();
    if (list.size() < kListedObjects)
      add(object.kind, isWhole ? object.label : describeFields(some, modRef),
          object.escaped);
    else
      ++unlisted[{object.kind, object.escaped}];
  }
  for (auto [key, count] : unlisted)
    add(key.first, Twine(count) + " more", key.second);
  return ArrayAttr::get(context, list);
}

Partitions Partitioner::run(unsigned limit) {
  SmallVector<const FieldSet *> accessed;
  function.getFunctionBody().walk([&](Operation *op) {
    const Effects *effects = modRef.getEffects(op);
    if (!effects)
      return;
    ops.emplace_back(op, effects);
    if (mem::isAnyCall(op) || effects->onlyAllocates || effects->onlyFrees ||
        isa<LLVM::AllocaOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp,
            LLVM::StackRestoreOp>(op))
      return;
    for (const FieldSet *set : {effects->readFields, effects->writtenFields})
      if (set->find_first() != static_cast<int>(kAllShared))
        accessed.push_back(set);
  });
  findClasses(accessed);

  Partitions result;
  for (auto [op, effects] : ops)
    result.uses[op] = {getMask(effects->readFields),
                       getMask(effects->writtenFields)};
  bool hasRest = !members.back().empty();
  if (!hasRest)
    members.pop_back();
  addExits(result);

  SmallVector<unsigned> numbers = merge(result, limit);
  for (auto [field, index] : classOf)
    result.named.emplace_back(field, numbers[index]);
  if (hasRest)
    result.rest = numbers.back();
  SmallVector<FieldSet> merged;
  for (auto [set, number] : llvm::zip_equal(members, numbers)) {
    merged.resize(std::max<size_t>(merged.size(), number + 1));
    merged[number] |= set;
  }
  result.objects = ArrayAttr::get(
      function.getContext(),
      llvm::map_to_vector(merged, [&](const FieldSet &set) -> Attribute {
        return listObjects(set);
      }));

  for (auto [op, effects] : ops)
    if (effects->observable || effects->mayExit || isa<LLVM::InvokeOp>(op))
      result.uses[op].writes |= bit(mem::kIOIndex);
  for (Block &block : function.getFunctionBody())
    if (isa<LLVM::ReturnOp, LLVM::ResumeOp>(block.back())) {
      TokenUse &use = result.uses[&block.back()];
      use = {use.reads | bit(mem::kIOIndex)};
    }
  return result;
}

Partitions memopt::findPartitions(FunctionOpInterface function,
                                  const ModRefAnalysis &modRef,
                                  unsigned limit) {
  assert(limit >= 1 && limit <= mem::kMaxPartitions);
  return Partitioner(function, modRef).run(limit);
}
