//===- Records.cpp - How the fields of a collection are used --------------===//

#include "Records.h"

using namespace mlir;

namespace memopt::coll {

/// The search for a layout takes time cubic in this.
constexpr unsigned kMostFields = 64;

LoopElement::LoopElement(const LayoutAnalysis &layouts, PathOpInterface loop) {
  Region &region = loop->getRegion(0);
  Value element = region.getArgument(1);
  used.resize(cast<TupleType>(element.getType()).getFieldTypes().size());
  written = used;
  OpOperand *yielded = nullptr;
  if (isa<UpdateOp>(*loop))
    yielded = &region.front().getTerminator()->getOpOperand(0);

  SmallVector<const PhiWeb *> webs;
  versions.insert(element);
  for (size_t next = 0; isClosed && next < versions.size(); ++next) {
    for (OpOperand &use : Value(versions[next]).getUses()) {
      auto access = dyn_cast<PathOpInterface>(use.getOwner());
      if (const PhiWeb *web = layouts.getPhiWeb(&use)) {
        webs.push_back(web);
        versions.insert_range(web->outputs);
      } else if (access && use.getOperandNumber() == 0 &&
                 !access.getSteps().empty()) {
        accesses.push_back(access);
        used.set(access.getSteps().front());
        if (asUpdate(access)) {
          written.set(access.getSteps().front());
          versions.insert(access->getResult(0));
        }
      } else {
        isClosed &= &use == yielded;
      }
    }
    isClosed &= region.isAncestor(Value(versions[next]).getParentRegion());
  }
  isClosed &= !yielded || versions.contains(yielded->get());
  for (const PhiWeb *web : webs)
    isClosed &=
        !web->function && llvm::all_of(web->inputs, [&](OpOperand *input) {
          return versions.contains(input->get());
        });
  if (!isClosed) {
    used.set();
    written = Fields(used.size(), yielded != nullptr);
  }
}

double RecordAccess::getWeight(const Fields &fields) const {
  double most = 0;
  for (unsigned field : fields.set_bits())
    most = std::max(most, fieldWeights[field]);
  return most;
}

uint64_t Records::getBytes(const Fields &fields) const {
  uint64_t bytes = 0;
  for (unsigned field : fields.set_bits())
    bytes += estimateBytes(part->getElement()->children[field]->type);
  return bytes;
}

/// Returns the element that `op` stores, if its path ends at one.
static Value getStored(Operation *op) {
  if (auto insert = dyn_cast<InsertOp>(op))
    return insert.getValue();
  return isa<WriteOp>(op) ? cast<WriteOp>(op).getValue() : Value();
}

/// Returns nothing, with a remark, if an op stands in the way.
static std::optional<Records> gather(Part *part, const LayoutAnalysis &layouts,
                                     const OpFrequencies &frequencies,
                                     const PartReporter &report) {
  Records records;
  records.part = part;
  unsigned count = records.getNumFields();
  auto decline = [&](const Twine &why) {
    report.missed(part, why);
    return std::nullopt;
  };
  if (count < 2)
    return std::nullopt;
  if (count > kMostFields)
    return decline("it has over " + Twine(kMostFields) + " fields");
  if (part->isInContainer)
    return decline("it is an element, and each would grow");

  for (Part *holder : part->getHolders())
    for (Value value : holder->values)
      if (isa_and_present<NewOp, RefNewOp, CopyOp>(value.getDefiningOp()))
        records.allocations += frequencies.get(value.getDefiningOp());

  llvm::MapVector<std::pair<Value, Cycle>, RecordAccess> accesses;
  auto note = [&](Value place, Operation *op, const Fields &fields,
                  bool writes) {
    RecordAccess &access =
        accesses[{place ? stripCasts(place) : place, frequencies.getCycle(op)}];
    access.fieldWeights.resize(count);
    access.written.resize(count);
    access.isSequential = !place || frequencies.isCounter(place);
    access.weight = std::max(access.weight, frequencies.get(op));
    for (unsigned field : fields.set_bits())
      access.fieldWeights[field] =
          std::max(access.fieldWeights[field], frequencies.get(op));
    if (writes)
      access.written |= fields;
  };
  auto only = [&](int64_t field) { return Fields(count).set(field); };

  for (Part::Visit visit : part->visits) {
    PathOpInterface op = visit.op;
    Path path = op.getPath();
    if (pinsItsTarget(op))
      return decline("'" + op->getName().getStringRef() + "' works on a field");
    if (visit.getRest() >= 2) {
      note(path[visit.depth].value, op, only(path[visit.depth + 1].kind),
           bool(asUpdate(op)));
    } else if (visit.getRest() == 1) {
      if (isa<TakeOp, CopyOp>(*op))
        return decline("a whole element is taken or copied");
      if (isa<InsertOp, RemoveOp>(*op))
        records.resizes += frequencies.get(op);
      note(path.back().value, op,
           Fields(count, isa<ReadOp>(*op) || getStored(op)),
           bool(asUpdate(op)));
    } else if (isa<FoldOp, UpdateOp>(*op)) {
      const LoopElement &element =
          records.loops.try_emplace(op, layouts, op).first->second;
      Block &body = op->getRegion(0).front();
      Value place = body.getArgument(0);
      note(place, &body.back(), Fields(count, !element.isClosed),
           isa<UpdateOp>(*op));
      for (PathOpInterface access : element.accesses)
        note(place, access, only(access.getSteps().front()),
             bool(asUpdate(access)));
    }
  }
  llvm::append_range(records.accesses, llvm::make_second_range(accesses));
  return records;
}

static bool movesWholeElement(Part::Visit visit) {
  return visit.getRest() == 1 &&
         (isa<ReadOp>(*visit.op) || getStored(visit.op));
}

/// Replaces an op that reads or stores a whole element with ops on its fields.
static void expand(PathOpInterface op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto record = cast<TupleType>(op.getTargetType());
  Path path = op.getPath(), place = path;
  Value stored = getStored(op), result = op.getBase();
  if (path.back().kind == Step::kEnd)
    place.back() = {Step::kIndex,
                    SizeOp::create(builder, result, PathRef(path).drop_back())};
  if (isa<InsertOp>(*op))
    result = InsertOp::create(builder, result, path);
  if (!stored)
    result = NewOp::create(builder, record, ValueRange());
  for (size_t number = 0; number < record.getFieldTypes().size(); ++number) {
    Path inner = {fieldStep(number)}, outer = join(place, inner);
    Value field =
        createLoad(builder, op.getLoc(), stored ? stored : op.getBase(),
                   stored ? inner : outer);
    result = WriteOp::create(builder, result, stored ? outer : inner, field);
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

SmallVector<Records, 0> Regrouping::plan(LayoutEditor &editor,
                                         const PartReporter &report) const {
  const LayoutAnalysis &layouts = editor.getLayouts();
  SmallVector<Records, 0> planned;
  for (Part *part : layouts.getParts()) {
    if (!appliesTo(part->type) || !isa<TupleType>(part->getElement()->type) ||
        !report.isOpen(part))
      continue;
    std::optional<Records> records =
        gather(part, layouts, editor.getFrequencies(), report);
    if (records && choose(*records, report))
      planned.push_back(std::move(*records));
  }
  return planned;
}

bool Regrouping::run(LayoutEditor &editor, const PartReporter &report) const {
  SmallVector<PathOpInterface> moves;
  for (const Records &records : plan(editor, PartReporter::silent()))
    for (Part::Visit visit : records.part->visits)
      if (movesWholeElement(visit))
        moves.push_back(visit.op);
  llvm::for_each(moves, expand);
  if (!moves.empty())
    editor.reanalyze();

  SmallVector<Records, 0> planned = plan(editor, report);
  llvm::erase_if(planned, [](const Records &records) {
    return llvm::any_of(records.part->visits, movesWholeElement);
  });
  if (planned.empty())
    return false;
  DenseMap<Part *, Records *> recordsOf;
  for (Records &records : planned) {
    report.passed(records.part, describe(records));
    recordsOf[records.part] = &records;
  }
  editor.retype([&](Part *part, Type type) {
    Records *records = recordsOf.lookup(part);
    return records ? getType(*records, type) : type;
  });
  for (const Records &records : planned)
    rewrite(records);
  return true;
}

TupleType Records::select(const Fields &fields) const {
  Type record = part->getElement()->type;
  SmallVector<Type> types;
  for (unsigned field : fields.set_bits())
    types.push_back(cast<TupleType>(record).getFieldTypes()[field]);
  return TupleType::get(record.getContext(), types);
}

int64_t getRankIn(const Fields &fields, int64_t field) {
  return llvm::count_if(fields.set_bits(),
                        [&](int64_t other) { return other < field; });
}

void renumberFirstStep(PathOpInterface access, const Fields &fields) {
  SmallVector<int64_t> steps(access.getSteps());
  steps.front() = getRankIn(fields, steps.front());
  access.setSteps(steps);
}

std::string listFields(const Fields &fields) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(fields.set_bits(), stream);
  return text;
}

Path join(PathRef first, PathRef second, PathRef third) {
  Path path(first);
  llvm::append_range(path, second);
  llvm::append_range(path, third);
  return path;
}

void turnIntoRead(GetOp get) {
  OpBuilder builder(get);
  get->getResult(0).replaceAllUsesWith(
      createLoad(builder, get.getLoc(), get.getBase(), get.getPath()));
  get.erase();
}

} // namespace memopt::coll
