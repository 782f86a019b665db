// Where code came from, by its DWARF. Without any, every answer is "unknown".

#ifndef FOOTFALL_OBJECT_SOURCES_H
#define FOOTFALL_OBJECT_SOURCES_H

#include "instrument/metadata/UnitInfo.h"
#include "names/SourceNames.h"
#include "object/ElfFile.h"

namespace footfall::objects {

struct Origin {
  /// Of its translation unit.
  llvm::StringRef MainFile, Directory;
  /// The compiler, and from GCC also its flags.
  llvm::StringRef Producer;
  names::Language Language = names::Language::Unknown;
  /// Its DW_LANG number.
  uint16_t LanguageCode = 0;
  /// Of its definition.
  llvm::StringRef File;
  uint32_t Line = 0;
  /// The offset of its entry in .debug_info, or zero.
  uint32_t Entry = 0;
  /// Its variables are placed from the canonical frame address.
  bool IsBasedOnFrame = false;
  /// Where a debugger would stop in it, after the prologue; or zero.
  Address Body = 0;
};

class Sources {
public:
  /// \p File must outlive it, and it the strings that it gives out.
  explicit Sources(const ElfFile &File);
  ~Sources();

  const ElfFile &file() const { return File; }

  Origin originOf(Address Entry);
  /// Whether the pass put that instruction there.
  bool isProbe(Address At);

  /// Starts numbering locations for the function at \p Entry.
  void beginFunction(Address Entry);
  /// Zero if it is unknown.
  uint32_t locationOf(Address At);
  bool startsRow(Address At);
  /// Whether the function's unit has rows that only mark statements.
  bool marksStatements();
  using Line = std::pair<llvm::StringRef, uint32_t>;
  llvm::SmallVector<Line> statementsAt(Address At);
  /// All that have been numbered since beginFunction.
  const std::vector<metadata::Location> &locations();
  /// The line of that number, and then the lines that it was inlined at.
  llvm::SmallVector<metadata::Location> chainOf(uint32_t Location);
  /// Of the text that the function was compiled from; empty if it is unknown.
  llvm::StringRef digestOf(llvm::StringRef Path);

private:
  class Reader;
  /// It is made at first need, since it may have to expand the DWARF.
  Reader &reader();

  const ElfFile &File;
  std::unique_ptr<Reader> Dwarf;
};

} // namespace footfall::objects

#endif
