//===- Labels.h - The text in a graph ---------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_TARGET_GRAPHVIZ_LABELS_H
#define MEMOPT_LIB_TARGET_GRAPHVIZ_LABELS_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "mlir/IR/AsmState.h"

namespace memopt::graphs {

/// Valid UTF-8 of about `limit` characters at most. A byte that is no part of a
/// printable character is written as in MLIR: `\0A`.
std::string makePrintable(llvm::StringRef text, size_t limit = SIZE_MAX);

/// Joins the parts that are not empty with a dot in the middle.
std::string joinParts(llvm::ArrayRef<std::string> parts);

/// The line of `loc` if it is in the file of `context`, and otherwise 0.
unsigned getLineIn(mlir::Location loc, mlir::LocationAttr context);

/// `file.c:12`, or `line 12` if that is the file of `context`, or nothing.
std::string describePlace(mlir::Location loc, mlir::LocationAttr context = {});

/// `ns::f<int>` for a C++ symbol, and any other as it is.
std::string getSourceName(llvm::StringRef symbol);

/// `escaped stack main.0 (buffer)`, with a C++ name demangled.
std::string describeObject(mem::ObjectKind kind, llvm::StringRef label,
                           bool escaped);

/// Whether `op` is written into the text of its users, and gets no node.
bool isLiteral(mlir::Operation *op);

/// Spells the parts of one function as the IR's text does.
class Speller {
public:
  explicit Speller(mlir::Operation *function);

  unsigned getNumber(mlir::Block *block);
  std::string getName(mlir::Block *block);
  /// `%5`, or the value of a literal.
  std::string getName(mlir::Value value);
  /// `%5 count`, with the source's name.
  std::string getNames(mlir::Value value);
  /// The op as it is printed, without its regions.
  std::string getFullText(mlir::Operation *op);
  /// The same without results, tokens, flags, attributes, types and successors,
  /// and without the dialect's name if that is `llvm` or `arith`.
  std::string getShortText(mlir::Operation *op);

private:
  std::string getSSAName(mlir::Value value);

  mlir::AsmState state;
  llvm::DenseMap<mlir::Block *, unsigned> blockNumbers;
};

} // namespace memopt::graphs

#endif // MEMOPT_LIB_TARGET_GRAPHVIZ_LABELS_H
