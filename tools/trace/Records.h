// Decodes the uncompressed contents of chunks into a Trace.

#ifndef FOOTFALL_TRACE_RECORDS_H
#define FOOTFALL_TRACE_RECORDS_H

#include "trace/Cursor.h"
#include "trace/Trace.h"

#include <deque>

namespace footfall::trace {

class ChunkDecoder {
public:
  explicit ChunkDecoder(Trace &Out) : Out(Out) {}

  /// Returns false if the chunk makes no sense. What came before stays usable.
  bool decode(file::Chunk Kind, llvm::StringRef Contents);

  bool hasProcess() const { return HasProcess; }

private:
  void decodeProcess(Cursor &In);
  void decodeRecord(Cursor &In);
  void decodeNode(Cursor &In);

  Trace &Out;
  /// Each Unit chunk comes before the record that it belongs to.
  std::deque<std::string> WaitingUnits;
  Id LastId = 0;
  bool HasProcess = false;
};

} // namespace footfall::trace

#endif
