//===- Report.h - The remarks of the layout passes --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_REPORT_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_REPORT_H

#include "Flow.h"
#include "mlir/IR/Remarks.h"

namespace memopt::coll {

/// Says what a pass does with a part, or why it does not. The category of the
/// remarks is the pass's name.
class Report {
public:
  Report(llvm::StringRef pass, llvm::StringRef name)
      : options(mlir::remark::RemarkOpts::name(name).category(pass)) {}

  /// Returns a report that says nothing.
  static Report silent() { return {"", ""}; }

  void passed(const Part *part, const llvm::Twine &what) const {
    emit(mlir::remark::passed, part, what);
  }

  void missed(const Part *part, const llvm::Twine &why) const {
    emit(mlir::remark::missed, part, "unchanged, since " + why);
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
  template <typename Start>
  void emit(Start start, const Part *part, const llvm::Twine &text) const {
    if (options.categoryName.empty() ||
        !part->type.getContext()->getRemarkEngine())
      return;
    mlir::Operation *site = part->getSite();
    auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(site);
    if (!function)
      function = site->getParentOfType<mlir::FunctionOpInterface>();
    std::string message;
    llvm::raw_string_ostream(message) << part->type << ": " << text;
    start(site->getLoc(), options.function(function.getName()))
        << llvm::StringRef(message);
  }

  mlir::remark::RemarkOpts options;
};

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_REPORT_H
