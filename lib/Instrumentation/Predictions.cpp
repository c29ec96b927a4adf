//===- Predictions.cpp - The analyses' results, as tables -----------------===//

#include "Predictions.h"

#include "memopt/Analysis/PointsTo/SourceNames.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memopt::check {

static_assert(kEscapedField == kAllEscaped);

bool isTracked(LLVM::GlobalOp global, const PointsToAnalysis &pointsTo) {
  using enum LLVM::Linkage;
  // Each must have an address of its own, and an alignment that we may raise.
  return llvm::is_contained({Private, Internal, External},
                            global.getLinkage()) &&
         !detail::isImport(global) &&
         !pointsTo.getSymbols().mayBeAnotherName(global) &&
         !global.getSection() && !global.getTargetSpecificAttrs() &&
         !global.getAddrSpace();
}

/// Such as `x.c:3:5`, or only the file if the input has no lines.
static std::string describe(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  if (!place.getLine())
    return place.getFilename().str();
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn());
}

static std::string describe(Operation *op) {
  StringRef kind = op->getName().stripDialect();
  kind.consume_front("intr.");
  std::string text = kind.str();
  if (mem::isCall(op)) {
    auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee");
    text = callee ? "call of '" + llvm::demangle(callee.getValue()) + "'"
                  : "indirect call";
  }
  return "the " + text + " in '" +
         llvm::demangle(op->getParentOfType<LLVM::LLVMFuncOp>().getName()) +
         "'";
}

Predictions::Predictions(const ModRefAnalysis &modRef)
    : modRef(modRef), pointsTo(modRef.getPointsTo()),
      problem(pointsTo.getSets().problem),
      objects(pointsTo.getObjects().size()) {
  for (auto [id, object] : llvm::enumerate(pointsTo.getObjects()))
    if (getFlags(id) & (OnStack | OnHeap))
      objectsOf[object.site].push_back(id);
  for (auto [index, context] : llvm::enumerate(problem.contexts))
    contextsOf[context.call].push_back(index);
}

uint32_t Predictions::append(const void *data, size_t size) {
  size_t start = bytes.size();
  if (size)
    bytes.append(static_cast<const char *>(data), size);
  bytes.resize(llvm::alignTo(bytes.size(), sizeof(uint32_t)));
  return start;
}

Text Predictions::getText(const std::string &text) {
  Text &known = texts[text];
  if (!known.at)
    known = {append(text.c_str(), text.size() + 1)};
  return known;
}

uint32_t Predictions::getFlags(ObjectId id) const {
  const memopt::Object &object = pointsTo.getObjects()[id];
  uint32_t flags =
      (object.escaped ? Escaped : 0) | (object.shared ? Shared : 0);
  if (object.kind == mem::ObjectKind::Stack)
    return flags | OnStack;
  if (object.kind == mem::ObjectKind::Heap)
    return flags | OnHeap;
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(object.site);
  if (!global || !isTracked(global, pointsTo))
    return flags | Untracked;
  return flags | (global.getThreadLocal_() ? ThreadLocal : 0);
}

std::string Predictions::describeOrigin(ObjectId id) const {
  Operation *site = pointsTo.getObjects()[id].site;
  Location loc = getSiteLoc(site);
  // A stack slot has no line, but the start of its lifetime is its declaration.
  for (Operation *user : site->getUsers())
    if (isa<LLVM::LifetimeStartOp>(user))
      loc = user->getLoc();
  std::string text = describe(loc) + ": note: the object is allocated here\n";
  for (unsigned index = problem.contextOfObject[id]; index;
       index = problem.contexts[index].parent)
    text += describe(problem.contexts[index].call->getLoc()) +
            ": note: for this call\n";
  return text;
}

Ref<Object> Predictions::getObject(ObjectId id) {
  if (objects[id].at)
    return objects[id];
  std::string name;
  llvm::raw_string_ostream stream(name);
  pointsTo.print(stream, id);
  auto narrow = [](int64_t offset) {
    return uint32_t(std::min<int64_t>(offset, kNoEnd));
  };
  SmallVector<Field> fields;
  for (FieldId field : modRef.getFieldsOf(id))
    fields.push_back({narrow(modRef.getFields()[field].offset),
                      modRef.isImmutableField(field)});
  const detail::Fields::Shape &shape = modRef.getFieldLayout().getShape(id);
  return objects[id] = add(Object{id, getFlags(id), getText(name),
                                  getText(describeOrigin(id)), shape.first,
                                  addList<Field>(fields), narrow(shape.from),
                                  narrow(shape.to), narrow(shape.period)});
}

Ref<Function> Predictions::getFunction(Operation *function) {
  Ref<Function> &known = functions[function];
  if (!known.at)
    known = add(Function{});
  return known;
}

void Predictions::setPartitions(Operation *function,
                                const Partitions &partitions) {
  SmallVector<Assignment> list;
  for (auto [field, partition] : partitions.named)
    list.push_back({field, partition});
  Function record{addList<Assignment>(list),
                  partitions.rest.value_or(kNoPartition)};
  uint32_t at = getFunction(function).at;
  std::memcpy(&bytes[at], &record, sizeof record);
}

Ref<Places> Predictions::getPlaces(Value pointer) {
  Ref<Places> &known =
      places[detail::Footprint(pointsTo.getSets(), {pointer, {}}).getKey()];
  if (known.at)
    return known;
  uint32_t flags = 0;
  SmallVector<Place> members;
  for (auto [object, offsets] : pointsTo.getPlaces(pointer)) {
    flags |= getFlags(object) & Untracked;
    flags |= object == kAllEscaped ? Escaped : 0;
    if (std::optional<int64_t> first = offsets.findFrom(0))
      members.push_back(
          {object, uint32_t(*first),
           offsets.max < Offsets::kUnbounded ? uint32_t(offsets.max) : kNoEnd,
           uint32_t(offsets.stride)});
  }
  llvm::sort(members, [](Place a, Place b) {
    return std::tie(a.object, a.min, a.max, a.stride) <
           std::tie(b.object, b.min, b.max, b.stride);
  });
  return known = add(Places{flags, addList<Place>(members)});
}

Ref<FieldSet> Predictions::getFieldSet(const memopt::FieldSet *set) {
  Ref<FieldSet> &known = fieldSets[set];
  if (known.at)
    return known;
  uint32_t flags = 0;
  SmallVector<uint32_t> members;
  for (FieldId field : *set) {
    flags |= getFlags(modRef.getFields()[field].object) & Untracked;
    flags |= field == kAllEscaped ? Escaped : field == kAllShared ? Shared : 0;
    members.push_back(field);
  }
  return known = add(FieldSet{flags, addList<uint32_t>(members)});
}

Ref<Op> Predictions::addOp(Operation *op, TokenUse tokens,
                           bool mayRunOutsideCode) {
  SmallVector<Copy> copies;
  for (uint32_t index : contextsOf.lookup(op))
    copies.push_back({problem.contexts[index].parent,
                      getFunction(problem.contexts[index].callee), index});
  const Effects &effects = *modRef.getEffects(op);
  mem::TokenMask reads = (tokens.reads | tokens.writes) & ~tokens.writeOnly;
  return add(
      Op{getText(describe(op->getLoc())),
         getText(describe(op)),
         getFunction(op->getParentOfType<LLVM::LLVMFuncOp>()),
         {getFieldSet(effects.readFields), getFieldSet(effects.writtenFields)},
         {{llvm::Lo_32(reads), llvm::Hi_32(reads)},
          {llvm::Lo_32(tokens.writes), llvm::Hi_32(tokens.writes)}},
         mayRunOutsideCode,
         addList<Copy>(copies)});
}

Ref<Access> Predictions::addAccess(Ref<Op> op, Value pointer, Mode mode,
                                   bool mayBeEmpty) {
  return add(Access{op, getPlaces(pointer), mode, mayBeEmpty});
}

Ref<Allocation> Predictions::addAllocation(Value pointer, Ref<Access> access) {
  Operation *site = pointer.getDefiningOp();
  // The objects of all `byval` arguments have the function for their site.
  const ObjectSet &own = pointsTo.getPointsTo(pointer);
  SmallVector<Instance> instances;
  for (ObjectId id :
       objectsOf.lookup(site ? site : pointer.getParentRegion()->getParentOp()))
    if (site || own.test(id) ||
        (own.test(kAllEscaped) && pointsTo.getObjects()[id].escaped))
      instances.push_back({problem.contextOfObject[id], getObject(id)});
  assert(!instances.empty() && "every body has been visited");
  llvm::sort(instances, [](Instance a, Instance b) {
    return std::pair(a.context, a.object.at) <
           std::pair(b.context, b.object.at);
  });
  return add(Allocation{addList<Instance>(instances), access});
}

} // namespace memopt::check
