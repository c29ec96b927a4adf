//===- Bytecode.h - Keep alias scopes through bytecode ----------*- C++ -*-===//
//
// Upstream's bytecode holds each alias scope as a text of its own, so each one
// comes back with its own copy of a distinct domain. That is unsound: an access
// is apart from another if all its scopes in any one domain are. A domain that
// has a string for its id comes back whole, also in upstream's tools.
//
// Two such domains may become one when modules are linked. That only loses
// facts.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_IO_BYTECODE_H
#define MEMOPT_IO_BYTECODE_H

namespace mlir {
class Operation;
} // namespace mlir

namespace memopt::detail {

/// Gives each domain in `root` a string for its id, before bytecode is written.
void nameScopeDomains(mlir::Operation *root);

/// Makes those domains distinct again.
void unnameScopeDomains(mlir::Operation *root);

} // namespace memopt::detail

#endif // MEMOPT_IO_BYTECODE_H
