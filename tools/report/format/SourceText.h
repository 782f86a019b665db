// A source file's lines, as a terminal shows them.

#ifndef FOOTFALL_REPORT_FORMAT_SOURCETEXT_H
#define FOOTFALL_REPORT_FORMAT_SOURCETEXT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace footfall::report {

class SourceText {
public:
  explicit SourceText(llvm::StringRef Text) {
    Text.split(Lines, '\n');
    if (Lines.back().empty())
      Lines.pop_back();
  }

  uint32_t size() const { return Lines.size(); }

  std::string line(uint32_t Number) const {
    constexpr size_t TabWidth = 8;
    std::string Result;
    if (Number >= 1 && Number <= Lines.size())
      for (char C : Lines[Number - 1].rtrim())
        Result.append(C == '\t' ? TabWidth - Result.size() % TabWidth : 1,
                      C == '\t' ? ' ' : C);
    return Result;
  }

private:
  llvm::SmallVector<llvm::StringRef> Lines;
};

} // namespace footfall::report

#endif
