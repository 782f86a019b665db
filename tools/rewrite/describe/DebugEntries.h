// DWARF for the moved code, so that a debugger can show its lines and stop on
// them.

#ifndef FOOTFALL_REWRITE_DESCRIBE_DEBUGENTRIES_H
#define FOOTFALL_REWRITE_DESCRIBE_DEBUGENTRIES_H

#include "rewrite/describe/Identities.h"
#include "rewrite/elf/Output.h"
#include "rewrite/emit/MoveFunction.h"

#include "llvm/ADT/MapVector.h"

namespace footfall::rewrite {

class DebugEntries {
public:
  /// It does nothing unless \p In has debug information of its own. Adding some
  /// would stop a debugger from looking for a separate file.
  DebugEntries(const ElfFile &In, Sources &Debug);

  /// In the order of the new code.
  void add(const Function &F, const Origin &From, const MovedFunction &Moved);
  void finish(Output &Out);

private:
  void addRow(Address At, const metadata::Location &Where, bool EndsPrologue);
  void endUnit();

  Sources &Debug;
  bool IsWanted = false;
  /// The input's sections, uncompressed, with the finished units after them.
  std::string Info, Abbreviations, Lines;
  uint32_t AbbreviationsOffset = 0;

  // The unit that is being written.
  const Origin *Unit = nullptr;
  Address Begin = 0, End = 0, LastAddress = 0;
  uint32_t LastFile = 0, LastLine = 0;
  TableWriter Functions, Program;
  llvm::MapVector<llvm::StringRef, uint32_t> Files;
};

} // namespace footfall::rewrite

#endif
