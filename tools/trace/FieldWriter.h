// Writes the numbers and strings that a Cursor reads.

#ifndef FOOTFALL_TRACE_FIELDWRITER_H
#define FOOTFALL_TRACE_FIELDWRITER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"

namespace footfall::trace {

class FieldWriter {
public:
  FieldWriter &number(uint64_t Value) {
    llvm::encodeULEB128(Value, Out);
    return *this;
  }
  FieldWriter &string(llvm::StringRef Text) {
    number(Text.size()).Out << Text;
    return *this;
  }
  std::string take() { return std::move(Bytes); }

private:
  std::string Bytes;
  llvm::raw_string_ostream Out{Bytes};
};

} // namespace footfall::trace

#endif
