//===- SplitFields.cpp - From a seq of records to a record of seqs --------===//
//
// Turns an array of structs into a struct of arrays, called columns:
//
//     !coll.seq<!coll.tuple<f32, i64>>
//     !coll.tuple<!coll.seq<f32>, !coll.seq<i64>>
//
// Idea: a loop that streams through records pays for every byte of them, and a
// random access pays for each block of memory that it enters. Starting from a
// column for each field, merge the two columns that save most, while any do.
//
// Invariant: all columns have the same size, and position `i` of each holds
// fields of element `i`. So any one column can stand for the seq in a check.
//
//===----------------------------------------------------------------------===//

#include "Records.h"
#include "memopt/Dialect/Coll/Transforms/LayoutPass.h"

using namespace mlir;

namespace memopt::coll {

#define GEN_PASS_DEF_COLLSPLITFIELDS
#include "memopt/Dialect/Coll/Transforms/Passes.h.inc"

namespace {
class Splitting : public Regrouping {
public:
  using Regrouping::Regrouping;

private:
  static double getCost(const Records &records, const Fields &column);

  bool appliesTo(Type type) const override { return isa<SeqType>(type); }
  bool choose(Records &records, const PartReporter &report) const override;
  std::string describe(const Records &records) const override;
  Type getType(const Records &records, Type old) const override;
  void rewrite(const Records &records) const override;
};

/// Rewrites one op that visits a seq that has been split.
class ColumnRewriter : VisitRewriter {
public:
  using VisitRewriter::VisitRewriter;

  void run();

private:
  Path getFieldPath(Step position, int64_t field) const;
  void repeatForEachColumn();
  void rewriteLoop();
};
} // namespace

//===----------------------------------------------------------------------===//
// Choosing the columns
//===----------------------------------------------------------------------===//

double Splitting::getCost(const Records &records, const Fields &column) {
  constexpr double kAllocation = 100, kResize = 4, kStream = 1;
  auto bytes = double(records.getBytes(column));
  double cost = records.allocations * kAllocation + records.resizes * kResize;
  for (const RecordAccess &access : records.accesses) {
    double traffic = access.written.anyCommon(column) ? 2 * bytes : bytes;
    cost += access.getWeight(column) *
            (access.isSequential ? traffic + kStream : getMissCost(bytes));
  }
  return cost;
}

bool Splitting::choose(Records &records, const PartReporter &report) const {
  for (const LoopElement &element : llvm::make_second_range(records.loops)) {
    if (element.used.any() && hasStorage(records.select(element.used))) {
      report.missed(records.part, "a loop would have to copy a large field");
      return false;
    }
  }
  unsigned count = records.getNumFields();
  SmallVector<Fields> &columns = records.groups;
  for (unsigned field = 0; field < count; ++field)
    columns.push_back(Fields(count).set(field));
  for (;;) {
    auto costs = llvm::map_to_vector(columns, [&](const Fields &column) {
      return getCost(records, column);
    });
    double most = -1;
    std::pair<size_t, size_t> best;
    for (size_t a = 0; a < columns.size(); ++a) {
      for (size_t b = a + 1; b < columns.size(); ++b) {
        double saved =
            costs[a] + costs[b] - getCost(records, columns[a] | columns[b]);
        if (saved > most)
          most = saved, best = {a, b};
      }
    }
    if (most >= 0 && !(force && columns.size() == 2)) {
      columns[best.first] |= columns[best.second];
      columns.erase(columns.begin() + best.second);
      continue;
    }
    if (force || llvm::sum_of(costs) <
                     kWorthwhile * getCost(records, Fields(count, true)))
      return true;
    report.missed(records.part, "its fields are mostly used together");
    return false;
  }
}

std::string Splitting::describe(const Records &records) const {
  return "split into the columns (" +
         llvm::join(llvm::map_range(records.groups, listFields), "), (") + ")";
}

Type Splitting::getType(const Records &records, Type old) const {
  SmallVector<Type> columns;
  for (const Fields &column : records.groups) {
    TupleType record = records.select(column);
    columns.push_back(SeqType::get(
        old.getContext(),
        column.count() == 1 ? record.getFieldTypes().front() : record, ""));
  }
  return TupleType::get(old.getContext(), columns);
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

Path ColumnRewriter::getFieldPath(Step position, int64_t field) const {
  const Fields *column = llvm::find_if(
      records.groups, [&](const Fields &fields) { return fields[field]; });
  Path steps =
      join(prefix, {fieldStep(column - records.groups.begin()), position});
  if (column->count() > 1)
    steps.push_back(fieldStep(getRankIn(*column, field)));
  return steps;
}

void ColumnRewriter::repeatForEachColumn() {
  bool isCopy = isa<CopyOp>(*op);
  Type type = op->getResult(0).getType();
  Value result =
      isCopy ? NewOp::create(*this, type, ValueRange()) : op.getBase();
  for (size_t number = 0; number < records.groups.size(); ++number) {
    Step column = fieldStep(number);
    auto each = cast<PathOpInterface>(op->clone());
    each.setPath(join(prefix, column, rest));
    if (auto range = dyn_cast<InsertRangeOp>(*each))
      range.getSourceMutable().set(
          GetOp::create(*this, range.getSource(), column));
    insert(each);
    if (isCopy) {
      each->getResult(0).setType(each.getTargetType());
      result = WriteOp::create(*this, result, column, each->getResult(0));
    } else {
      each->setOperand(0, result);
      result = each->getResult(0);
    }
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

/// The loop becomes a fold over the positions, whose region loads and stores
/// the fields that it uses. An update carries the columns as an accumulator.
void ColumnRewriter::rewriteLoop() {
  const LoopElement &element = records.loops.at(op);
  Block &body = op->getRegion(0).front();
  auto update = dyn_cast<UpdateOp>(*op);
  Value columns = op.getBase();
  Path first = join(prefix, fieldStep(0));
  if (update) {
    Value positions = NewOp::create(
        *this, getType<SeqType>(getType<TupleType>(ArrayRef<Type>()), ""),
        ValueRange(Value(SizeOp::create(*this, columns, first))));
    SmallVector<Value> inits = {columns};
    llvm::append_range(inits, update.getInits());
    auto fold =
        FoldOp::create(*this, op->getResultTypes(), positions, ValueRange(),
                       ArrayRef<int64_t>(), inits, update.getReverse());
    fold.getRegion().takeBody(update.getRegion());
    columns = body.insertArgument(2, columns.getType(), getLoc());
    update->replaceAllUsesWith(fold);
    update.erase();
    op = fold;
  } else {
    op.setPath(first);
  }

  TupleType record = records.select(element.used);
  if (element.isClosed) {
    for (Value version : element.versions)
      version.setType(record);
    for (PathOpInterface access : element.accesses)
      renumberFirstStep(access, element.used);
  }
  Step position = {Step::kIndex, body.getArgument(0)};
  setInsertionPointToStart(&body);
  Value loaded = NewOp::create(*this, record, ValueRange());
  for (auto [rank, field] : llvm::enumerate(element.used.set_bits()))
    loaded = WriteOp::create(
        *this, loaded, fieldStep(rank),
        createLoad(*this, getLoc(), columns, getFieldPath(position, field)));
  body.getArgument(1).replaceAllUsesWith(loaded);
  body.getArgument(1).setType(getElementType(op.getTargetType()));
  if (!update)
    return;

  Operation *yield = body.getTerminator();
  setInsertionPoint(yield);
  for (unsigned field : element.written.set_bits())
    columns =
        WriteOp::create(*this, columns, getFieldPath(position, field),
                        createLoad(*this, getLoc(), yield->getOperand(0),
                                   fieldStep(getRankIn(element.used, field))));
  yield->setOperand(0, columns);
}

void ColumnRewriter::run() {
  auto copy = dyn_cast<CopyOp>(*op);
  if (rest.size() >= 2)
    op.setPath(
        join(getFieldPath(rest[0], rest[1].kind), PathRef(rest).drop_front(2)));
  else if (isa<HasOp, SizeOp, CursorFirstOp, CursorLastOp, CursorNextOp,
               CursorPreviousOp>(*op))
    op.setPath(join(prefix, fieldStep(0), rest));
  else if (isa<FoldOp, UpdateOp>(*op))
    rewriteLoop();
  else if (auto get = dyn_cast<GetOp>(*op))
    turnIntoRead(get);
  else if (isa<InsertOp, RemoveOp, InsertRangeOp, RemoveRangeOp, ClearOp,
               ReserveOp>(*op) ||
           (copy && (copy.getFrom() || copy.getTo())))
    repeatForEachColumn();
}

void Splitting::rewrite(const Records &records) const {
  SmallVector<NewOp> sized;
  for (Value value : records.part->values)
    if (auto fresh = value.getDefiningOp<NewOp>();
        fresh && fresh->getNumOperands())
      sized.push_back(fresh);
  for (NewOp fresh : sized) {
    ImplicitLocOpBuilder builder(fresh.getLoc(), fresh);
    auto type = cast<TupleType>(fresh->getResult(0).getType());
    Value result = NewOp::create(builder, type, ValueRange());
    for (auto [number, column] : llvm::enumerate(type.getFieldTypes()))
      result = WriteOp::create(
          builder, result, fieldStep(number),
          Value(NewOp::create(builder, column, fresh.getSizes())));
    fresh.replaceAllUsesWith(result);
    fresh.erase();
  }
  for (Part::Visit visit : records.part->visits)
    ColumnRewriter(records, visit).run();
}

namespace {
struct SplitFieldsPass
    : LayoutPass<impl::CollSplitFieldsBase<SplitFieldsPass>> {
  using Base::Base;

  bool rewrite(LayoutEditor &editor) override {
    return Splitting(force).run(editor,
                                PartReporter(getArgument(), "SplitFields"));
  }
};
} // namespace

} // namespace memopt::coll
