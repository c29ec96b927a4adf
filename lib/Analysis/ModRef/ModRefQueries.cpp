//===- ModRefQueries.cpp - Asking the mod/ref analysis --------------------===//

#include "ModRefResults.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::detail;

ModRefAnalysis::~ModRefAnalysis() = default;

const Effects *ModRefAnalysis::getEffects(Operation *op) const {
  auto found = results->effects.find(op);
  return found == results->effects.end() ? nullptr : &found->second;
}

ArrayRef<Field> ModRefAnalysis::getFields() const {
  return results->fields->get();
}

const Fields &ModRefAnalysis::getFieldLayout() const {
  return *results->fields;
}

llvm::iota_range<FieldId> ModRefAnalysis::getFieldsOf(ObjectId object) const {
  return results->fields->getOf(object);
}

ArrayRef<FieldAccess> ModRefAnalysis::getAccesses(FieldId field) const {
  std::call_once(results->accessesAreSorted, [&] {
    results->accessesOfField.resize(getFields().size());
    DenseMap<Footprint::Key, std::pair<FieldSet, FieldSet>> known;
    for (auto [op, footprint, writes] : results->ownAccesses) {
      auto [entry, isNew] = known.try_emplace(footprint.getKey());
      auto &[all, inexact] = entry->second;
      if (isNew)
        all = results->fields->find(footprint, &inexact);
      for (FieldId each : all)
        results->accessesOfField[each].push_back(
            {op, writes, !inexact.test(each)});
    }
  });
  return results->accessesOfField[field];
}

bool ModRefAnalysis::mayOverlap(const FieldSet &first,
                                const FieldSet &second) const {
  auto covers = [&](const FieldSet &wide, const FieldSet &other) {
    for (FieldId all : wide) {
      if (all > kAllShared)
        break;
      for (FieldId field : other) {
        const Object &object = pointsTo.getObjects()[getFields()[field].object];
        if (all == kAllShared ? object.shared : object.escaped)
          return true;
      }
    }
    return false;
  };
  return first.intersects(second) || covers(first, second) ||
         covers(second, first);
}

bool ModRefAnalysis::isImmutable(ObjectId object) const {
  return llvm::all_of(getFieldsOf(object),
                      [&](FieldId field) { return isImmutableField(field); });
}

bool ModRefAnalysis::isImmutableField(FieldId field) const {
  return results->immutable.test(field);
}

bool ModRefAnalysis::outlives(ObjectId object,
                              FunctionOpInterface function) const {
  if (pointsTo.getObjects()[object].shared)
    return true;
  auto found = results->reachable.find(function);
  return found != results->reachable.end() &&
         llvm::binary_search(found->second, object);
}

bool ModRefAnalysis::mayResume(Operation *function) const {
  return function ? results->resuming.contains(function)
                  : !results->resuming.empty();
}

bool ModRefAnalysis::writesOnlyThroughArguments(
    FunctionOpInterface function) const {
  return results->writingOnlyArguments.contains(function);
}

std::string ModRefAnalysis::getLabel(FieldId id) const {
  const Field &field = getFields()[id];
  std::string label = pointsTo.getObjects()[field.object].label;
  if (getFieldsOf(field.object).size() > 1)
    label += "+" + std::to_string(field.offset);
  return label;
}
