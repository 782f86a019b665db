// Writes a merged file as a stream.

#ifndef FOOTFALL_TRACE_MERGEDWRITER_H
#define FOOTFALL_TRACE_MERGEDWRITER_H

#include "trace/Member.h"

#include <map>

namespace footfall::trace {

class MergedWriter {
public:
  static constexpr size_t LargestSource = size_t{32} << 20;

  explicit MergedWriter(llvm::raw_ostream &Out);

  /// A set must have kept its frames.
  void add(const Member &New);
  size_t numUnits() const { return Units.size(); }

  /// A text that is added twice is stored once.
  void addSource(llvm::StringRef Path, llvm::StringRef Text);

  void finish();

private:
  using Hash = std::pair<uint64_t, uint64_t>;

  void put(file::Chunk Kind, llvm::ArrayRef<llvm::StringRef> Parts);
  uint32_t share(llvm::StringRef Frame);
  void addSet(const Member &New);
  void addEvents(const EventIndex &From, const EventChunk &Chunk, bool IsLost);

  llvm::raw_ostream &Out;
  uint32_t NumChunks = 0;
  std::map<Hash, uint32_t> Units;
  /// Frames, by path and text.
  std::map<std::pair<std::string, Hash>, std::string> Sources;
};

} // namespace footfall::trace

#endif
