//===- Summary.h - What the front end knows of the containers ---*- C++ -*-===//
//
// LLVM IR has lost what is needed to change a standard container: which
// function is which member, what the elements are, and which types other files
// can see. The clang plugin of lib/Frontend writes that into each module, as
// JSON in a string that is never emitted. The format is private to one build of
// mem-opt.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_CONTAINERS_SUMMARY_H
#define MEMOPT_CONTAINERS_SUMMARY_H

#include "memopt/Containers/Facts.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace memopt::containers {

/// The start of the string that holds a module's summary.
inline constexpr llvm::StringLiteral kSummaryPrefix = "memopt summary: ";

/// The start of the names in runtime/Models/Allocator.h.
inline constexpr llvm::StringLiteral kAllocatorPrefix = "memopt_cxx_";

/// If `path` is a header of the one library that the models know, libstdc++ 12,
/// returns the part after the library's folder.
std::optional<llvm::StringRef> getLibraryHeader(llvm::StringRef path);

// `visit` lists the fields of each struct, for reading and writing.

struct SourcePlace {
  std::string file;
  unsigned line = 0, column = 0;

  /// Returns " (file:line:column)", or nothing if the place is not known.
  std::string inParentheses() const;
  auto operator<=>(const SourcePlace &) const = default;
  void visit(auto &&field) { field(file, line, column); }
};

/// A member of a container, or another function that touches its fields.
struct MemberSummary {
  enum Role : unsigned {
    Constructs = 1,
    /// Its effects depend on the order of the elements.
    Traverses = 2,
    Erases = 4,
    ChangesOrder = 8,
    MayAllocate = 16,
    /// Its last parameter is another container of the same type.
    TakesContainer = 32,
    /// It may add or remove elements of its own container, and of that other.
    ChangesSelf = 64,
    ChangesOther = 128,
    /// It may do so to a container that is neither.
    ChangesThird = 256,
    /// No waiver of the order applies to what it returns.
    CountsBuckets = 512,
    /// It copies a range into a vector, which the library may do with
    /// `memmove`.
    CopiesRange = 1024
  };

  std::string name;
  unsigned roles = 0;
  /// A constructor or destructor has two.
  std::vector<std::string> symbols;
  /// The thunks that do the same to pooled nodes, to a lifted value and to a
  /// tree with an index. Each is empty if there is none.
  std::string nodeThunk, valueThunk, treeThunk;

  void visit(auto &&field) {
    field(name, roles, symbols, nodeThunk, valueThunk, treeThunk);
  }
};

/// A specialization of one of the containers.
struct TypeSummary {
  /// The mangled name, which is also that of the type's node in the graph.
  std::string name;
  /// A set of `__memopt::Fact`.
  unsigned facts = 0;
  unsigned elementSize = 0;
  /// Why it cannot have pooled nodes, and why it cannot be lifted.
  std::string nodeObstacle, valueObstacle;
  /// `-fcoll-require-lift` does not apply, since no code could satisfy it.
  bool isExempt = false;
  /// It is the type of the elements of another one that can be lifted.
  bool isNested = false;
  /// Its own elements are containers that can be lifted.
  bool hasRows = false;
  /// Some of those are `std::` tables, whose order it does not waive.
  bool holdsOrderedRows = false;
  /// Why it counts as traversed even if no member traverses it.
  std::string traversal;
  /// The symbols of `NodeStore::getMode`, and of `Keys::probe` if that calls
  /// code of the program's.
  std::string modeFunction, probe;
  /// Those of `TreeIndex::init` and `drop`.
  std::string initIndex, dropIndex;
  std::vector<MemberSummary> members;

  /// These are found on LLVM IR. `roles` are those of the members that are
  /// used, and the order is waived if no table needs the library's.
  bool isUsed = false, isOrderWaived = false;
  unsigned roles = 0;
  /// A set of `__memopt::Mode`.
  unsigned mode = 0;

  bool has(__memopt::Fact fact) const { return facts & fact; }
  /// A vector gains from being lifted on its own only if its elements have
  /// fields to drop or to split off. A list always loses its nodes.
  bool paysToLift() const {
    return !has(__memopt::IsVector) || has(__memopt::IsList) ||
           (elementSize >= 32 && !hasRows && !has(__memopt::IsQueue));
  }
  void visit(auto &&field) {
    field(name, facts, elementSize, nodeObstacle, valueObstacle, isExempt,
          isNested, hasRows, holdsOrderedRows, traversal, modeFunction, probe,
          initIndex, dropIndex, members, isUsed, isOrderWaived, roles);
  }
};

/// A function of the library, and one that can stand in for it on any objects.
struct ShortcutSummary {
  std::string name;
  /// If there are none, it is the function with that name that the thunk calls.
  std::vector<std::string> symbols;
  std::string thunk;
  /// If this is set, it is a function that must have no effects.
  std::string probe;

  void visit(auto &&field) { field(name, symbols, thunk, probe); }
};

/// A variable or a field that holds containers.
struct Declaration {
  enum Storage : unsigned { Local, Field, Static };

  std::string name;
  SourcePlace place;
  unsigned storage = Local;
  /// The containers that its type names, outermost first, as positions in
  /// `Summary::types`.
  std::vector<unsigned> types;
  /// Its type is one of <memopt/collections.hpp>.
  bool isOurs = false;

  void visit(auto &&field) { field(name, place, storage, types, isOurs); }
};

/// A node of the graph of types. Code that has an object of this type can get
/// hold of objects of the successors' types.
struct TypeNode {
  std::string name;
  std::vector<std::string> successors;

  void visit(auto &&field) { field(name, successors); }
};

/// A way in which other code could get hold of objects of some types.
struct Exit {
  /// A function or variable that other files can name. If this is empty, the
  /// exit is open whatever is linked, as a cast to `void *` is.
  std::string symbol;
  /// For example, "is cast to another type".
  std::string reason;
  SourcePlace place;
  std::vector<std::string> nodes;

  void visit(auto &&field) { field(symbol, reason, place, nodes); }
};

struct Summary {
  /// The module is for a full link-time optimization.
  bool isForLTO = false;
  /// It is all of a program, but for the system's libraries.
  bool isWholeProgram = false;
  /// Without them, a function that is `nounwind` need not be `noexcept`.
  bool hasExceptions = false;
  /// `-fcoll-any-order` and `-fcoll-require-lift`.
  bool allowsAnyOrder = false, mustLift = false;
  /// Rewrites are made even where they would not pay.
  bool isForced = false;
  /// Some container may be worth lifting, so members have value thunks.
  bool hasValueThunks = false;
  /// Only the front end reads this: it describes no file that lacks a container
  /// of <memopt/collections.hpp>.
  bool wantsOnlyOurs = false;
  /// Why no container of this file is changed. Only `declarations` is set then.
  std::string obstacle;

  std::vector<TypeSummary> types;
  /// The functions of <algorithm> that have value thunks.
  std::vector<MemberSummary> algorithms;
  std::vector<ShortcutSummary> shortcuts;
  /// The symbol of the function that steps an iterator over pooled nodes.
  std::string stepper;
  /// The instantiations of templates that other files may need from this one.
  std::vector<std::string> exported;
  std::vector<Declaration> declarations;
  std::vector<TypeNode> graph;
  std::vector<Exit> exits;
  /// For link-time optimization: the iterators that are stepped. Each has one
  /// node, whose successors are the tables that it may traverse.
  std::vector<Exit> steps;

  void visit(auto &&field) {
    field(isForLTO, isWholeProgram, hasExceptions, allowsAnyOrder, mustLift,
          isForced, hasValueThunks, obstacle, types, algorithms, shortcuts,
          stepper, exported, declarations, graph, exits, steps);
  }
};

std::string printSummary(Summary &summary);

/// Returns nothing unless `text` is what `printSummary` gave.
std::optional<Summary> parseSummary(llvm::StringRef text);

} // namespace memopt::containers

#endif // MEMOPT_CONTAINERS_SUMMARY_H
