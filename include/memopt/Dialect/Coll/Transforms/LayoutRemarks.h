//===- LayoutRemarks.h - The remarks of the layout passes -------*- C++ -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTREMARKS_H
#define MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTREMARKS_H

#include "memopt/Dialect/Coll/Analysis/LayoutAnalysis.h"
#include "memopt/Utils/Remarks.h"

namespace memopt::coll {

/// Says what a pass does with a part, or why it does not. The category of the
/// remarks is the pass's name.
class PartReporter {
public:
  PartReporter(llvm::StringRef pass, llvm::StringRef name)
      : reporter{pass}, name(name) {}

  /// Returns a report that says nothing.
  static PartReporter silent() { return {"", ""}; }

  void passed(const Part *part, const llvm::Twine &what) const {
    emit(&Reporter::passed, part, what);
  }

  void missed(const Part *part, const llvm::Twine &why) const {
    emit(&Reporter::missed, part, "unchanged, since " + why);
  }

  /// Returns false, and says why, if the type of `part` must stay.
  bool isFree(const Part *part) const {
    if (part->pinnedBy)
      missed(part, "its type is fixed by '" +
                       part->pinnedBy->getName().getStringRef() + "'");
    return !part->pinnedBy;
  }

  /// The same, and also if the program names the collection's implementation.
  bool isOpen(const Part *part) const {
    auto seq = mlir::dyn_cast<SeqType>(part->type);
    if ((seq ? seq.getImplementation()
             : mlir::cast<AssocType>(part->type).getImplementation())
            .empty())
      return isFree(part);
    missed(part, "its implementation is given");
    return false;
  }

private:
  void emit(decltype(&Reporter::passed) kind, const Part *part,
            const llvm::Twine &text) const {
    if (!name.empty() && wantsRemarks(part->type.getContext()))
      (reporter.*kind)(part->getSite(), name, [&] {
        return llvm::formatv("{0}: {1}", part->type, text).str();
      });
  }

  Reporter reporter;
  llvm::StringRef name;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_LAYOUTREMARKS_H
