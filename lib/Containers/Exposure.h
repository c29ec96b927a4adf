//===- Exposure.h - Which tables other code can reach -----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONTAINERS_EXPOSURE_H
#define MEMOPT_LIB_CONTAINERS_EXPOSURE_H

#include "memopt/Containers/Summary.h"
#include "llvm/ADT/StringMap.h"

namespace memopt::containers {

/// The graphs of types of one or more modules, joined by the nodes' names.
/// lib/Frontend/TypeGraph.cpp says what the edges mean.
class Exposure {
public:
  explicit Exposure(llvm::ArrayRef<Summary> summaries);

  /// Notes that other code can get through `exit`.
  void open(const Exit &exit);
  void closeAll() { reached.clear(); }

  /// Returns the first open exit that leads to `node`, or null.
  const Exit *findExit(llvm::StringRef node) const {
    return reached.lookup(node);
  }

  llvm::ArrayRef<llvm::StringRef> getSuccessors(llvm::StringRef node) const;

private:
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 2>> edges;
  llvm::StringMap<const Exit *> reached;
};

/// Says why `exit` keeps a table as it is, and what the user can do about it.
std::string explain(const Exit &exit, bool isLinking);

} // namespace memopt::containers

#endif // MEMOPT_LIB_CONTAINERS_EXPOSURE_H
