// The program that wrote a gmon.out file, which has only addresses.

#ifndef FOOTFALL_INPUT_EXECUTABLE_H
#define FOOTFALL_INPUT_EXECUTABLE_H

#include "import/GmonFile.h"
#include "object/Sources.h"

namespace footfall::input {

class Executable {
public:
  static llvm::Expected<std::unique_ptr<Executable>> open(llvm::StringRef Path);

  /// Names the addresses that \p Gmon has. Nothing if they are not this
  /// program's.
  std::optional<imports::Symbols> explain(const imports::GmonFile &Gmon);

private:
  struct Code {
    uint64_t End;
    const objects::Symbol *Symbol;
    /// Its function's own, for a cold part.
    const objects::Symbol *Owner;
  };

  Executable(objects::ElfFile File, std::optional<objects::ElfFile> DebugFile);

  void findFunctions();
  void joinColdParts();
  uint64_t biasOf(const imports::GmonFile &Gmon) const;
  bool fits(const imports::GmonFile &Gmon, uint64_t Bias) const;
  imports::Symbols::Code describe(const Code &Part, uint64_t Bias);

  objects::ElfFile File;
  std::optional<objects::ElfFile> DebugFile;
  objects::Sources Debug;
  std::vector<objects::Symbol> Symbols;
  names::AdaUnits Ada;
  /// By start.
  std::map<uint64_t, Code> Functions;
  /// The bounds that glibc profiles between.
  uint64_t ImageStart = 0, TextEnd = 0;
};

} // namespace footfall::input

#endif
