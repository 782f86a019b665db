// The program that wrote a gmon.out file, which has only addresses.

#ifndef FOOTFALL_INPUT_EXECUTABLE_H
#define FOOTFALL_INPUT_EXECUTABLE_H

#include "import/GmonFile.h"
#include "object/Program.h"

namespace footfall::input {

class Executable : objects::Program {
public:
  static llvm::Expected<std::unique_ptr<Executable>> open(llvm::StringRef Path);

  /// Names the addresses that \p Gmon has. Nothing if they are not this
  /// program's.
  std::optional<imports::Symbols> explain(const imports::GmonFile &Gmon);

private:
  explicit Executable(objects::ElfFile Linked);

  uint64_t biasOf(const imports::GmonFile &Gmon) const;
  bool fits(const imports::GmonFile &Gmon, uint64_t Bias) const;
  imports::Symbols::Code describe(const Code &Part, uint64_t Bias);

  /// The bounds that glibc profiles between.
  uint64_t ImageStart = 0, TextEnd = 0;
};

} // namespace footfall::input

#endif
