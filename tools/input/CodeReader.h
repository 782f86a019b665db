// Reads what a set's sampled addresses need from its binaries.

#ifndef FOOTFALL_INPUT_CODEREADER_H
#define FOOTFALL_INPUT_CODEREADER_H

#include "code/Binary.h"
#include "input/Load.h"
#include "trace/Member.h"

namespace footfall::input {

/// It keeps the binaries open, since many sets may share them.
class CodeReader {
public:
  explicit CodeReader(Lines Wanted, bool KeepsProbeTime = false)
      : Wanted(Wanted), KeepsProbeTime(KeepsProbeTime) {}

  /// What a merged file has kept comes first.
  trace::CodeFacts read(const trace::Member &M);

private:
  class SetReader;

  Lines Wanted;
  bool KeepsProbeTime;
  /// By path, build id and fingerprint. Null for one that cannot be read.
  std::map<std::tuple<std::string, std::string, uint64_t>,
           std::unique_ptr<code::Binary>>
      Opened;
};

} // namespace footfall::input

#endif
