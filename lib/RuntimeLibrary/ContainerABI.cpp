//===- ContainerABI.cpp - How containers talk to the compiler -------------===//

#include "memopt/RuntimeLibrary/ContainerABI.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace memopt::coll::lift {

/// The letter that stands for an operand of type `T` in a signature.
template <typename T>
static constexpr char kLetter = std::is_integral_v<T>             ? 'i'
                                : std::is_same_v<T, const void *> ? 'k'
                                                                  : 'c';

namespace {
template <typename Result, typename Self, typename... Operands>
struct Signature {
  static constexpr char kLetters[] = {kLetter<Operands>..., 0};

  static constexpr Member describe(Member::Kind kind,
                                   llvm::StringLiteral name) {
    return {kind, name, StringRef(kLetters, sizeof...(Operands)),
            std::is_void_v<Result>       ? 'v'
            : std::is_integral_v<Result> ? 'i'
                                         : 'e',
            !std::is_const_v<Self>};
  }
};

template <typename Result, typename Self, typename... Operands>
Signature<Result, Self, Operands...>
    getSignature(Result (*)(Self *, const memopt_type *, Operands...));
} // namespace

#define MEMOPT_MEMBER(KIND, NAME)                                              \
  decltype(getSignature(memopt_impl_##NAME))::describe(Member::KIND, #NAME)
static constexpr Member kMembers[] = {
    MEMOPT_MEMBER(Init, init),
    MEMOPT_MEMBER(Destroy, destroy),
    MEMOPT_MEMBER(Size, size),
    MEMOPT_MEMBER(Clear, clear),
    MEMOPT_MEMBER(Reserve, reserve),
    MEMOPT_MEMBER(Copy, copy),
    MEMOPT_MEMBER(Move, move),
    MEMOPT_MEMBER(Swap, swap),
    MEMOPT_MEMBER(Element, element),
    MEMOPT_MEMBER(InsertZeros, insert_zeros),
    MEMOPT_MEMBER(Insert, insert),
    MEMOPT_MEMBER(Append, append),
    MEMOPT_MEMBER(EraseRange, erase_range),
    MEMOPT_MEMBER(Truncate, truncate),
    MEMOPT_MEMBER(Pop, pop),
    MEMOPT_MEMBER(Find, find),
    MEMOPT_MEMBER(Claim, claim),
    MEMOPT_MEMBER(Entry, entry),
    MEMOPT_MEMBER(Erase, erase),
    MEMOPT_MEMBER(Remove, remove),
    MEMOPT_MEMBER(First, first),
    MEMOPT_MEMBER(Next, next),
    // Only the models call these.
    {Member::Meet, "meet", "c", 'v', false},
    {Member::Bound, "bound", "i", 'e', false},
    {Member::Zeros, "zeros", "i", 'v', true},
};
#undef MEMOPT_MEMBER

const Member *findMember(StringRef function) {
  if (!function.consume_front("memopt_impl_") &&
      !function.consume_front(kStandardPrefix))
    return nullptr;
  // Linking C files puts a number after the name.
  function = function.split('.').first;
  const Member *found = llvm::find_if(
      kMembers, [&](const Member &each) { return each.name == function; });
  return found == std::end(kMembers) ? nullptr : found;
}

} // namespace memopt::coll::lift
