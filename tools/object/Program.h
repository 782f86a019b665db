// An executable or a library, with its separate debug file: which function each
// address is in, and what its programmer calls that.

#ifndef FOOTFALL_OBJECT_PROGRAM_H
#define FOOTFALL_OBJECT_PROGRAM_H

#include "object/Sources.h"

#include <map>

namespace footfall::objects {

/// The entry of \p ByStart, whose values have an End, that holds \p At. Null if
/// there is none.
template <typename Map> auto *containing(Map &ByStart, Address At) {
  auto Next = ByStart.upper_bound(At);
  return Next == ByStart.begin() || std::prev(Next)->second.End <= At
             ? nullptr
             : &*std::prev(Next);
}

class Program {
public:
  /// Without \p DebugPath, or if that is no use, it looks in the usual places.
  explicit Program(ElfFile Linked, llvm::StringRef DebugPath = "");
  Program(const Program &) = delete;

  /// A function, or its cold part.
  struct Code {
    Address End;
    const Symbol *Own;
    /// Its function's, for a cold part.
    const Symbol *Owner;
  };

  const ElfFile File;
  const std::optional<ElfFile> DebugFile;
  Sources Debug;

  llvm::ArrayRef<Symbol> symbols() const { return Symbols; }
  /// By start. They do not overlap.
  const std::map<Address, Code> &functions() const { return Functions; }
  /// \p From is the origin of its function.
  std::string nameOf(const Code &Part, const Origin &From) const;

private:
  void findFunctions();
  void joinColdParts();

  std::vector<Symbol> Symbols;
  names::AdaUnits Ada;
  std::map<Address, Code> Functions;
};

} // namespace footfall::objects

#endif
