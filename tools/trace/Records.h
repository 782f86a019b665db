// Decodes the uncompressed contents of chunks into a Trace.

#ifndef FOOTFALL_TRACE_RECORDS_H
#define FOOTFALL_TRACE_RECORDS_H

#include "trace/Cursor.h"
#include "trace/Trace.h"

#include "llvm/Support/Error.h"

#include <deque>

namespace footfall::trace {

class ChunkDecoder {
public:
  explicit ChunkDecoder(Trace &Out) : Out(Out) {}

  /// Returns false if the chunk makes no sense. What came before stays usable.
  bool decode(file::Chunk Kind, llvm::StringRef Contents);

  bool hasProcess() const { return HasProcess; }
  /// Fails if the Process chunk was refused for a feature of a later writer's.
  llvm::Error checkFeatures() const;

private:
  void decodeProcess(Cursor &In);
  void decodeRecord(Cursor &In);
  void decodeFields(file::Record Kind, Cursor &In);
  void decodeNode(Cursor &In);
  void decodeSample(Cursor &In);
  void decodeMetric(Cursor &In);

  Trace &Out;
  /// Each Unit chunk comes before the record that it belongs to.
  std::deque<std::shared_ptr<const std::string>> WaitingUnits;
  Id LastId = 0;
  uint64_t Features = 0;
  bool HasProcess = false;
};

} // namespace footfall::trace

#endif
