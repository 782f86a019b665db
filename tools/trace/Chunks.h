// The framing of a file's chunks, and their compression.

#ifndef FOOTFALL_TRACE_CHUNKS_H
#define FOOTFALL_TRACE_CHUNKS_H

#include "trace/Events.h"

#include <optional>

namespace footfall::trace {

/// As in "cut short at byte 12".
std::string describeFault(llvm::StringRef What, uint64_t Offset);

class ChunkReader {
public:
  explicit ChunkReader(const Source &File);

  /// Goes to the next chunk. False if that is cut or its header is damaged.
  bool next();
  /// Makes the chunk at \p Offset the next.
  void seek(uint64_t Offset) { End = Offset; }

  file::Chunk kind() const { return Header.Kind; }
  /// Of the chunk's header.
  uint64_t start() const { return Start; }
  /// What is wrong, once next() or anything about this chunk has failed.
  std::string fault() const;
  /// What is wrong if this is taken for the last chunk. Empty if nothing is.
  std::string faultAtEnd() const;

  /// These last until the next call. Nothing if a frame is bad in any way.
  std::optional<llvm::StringRef> contents();
  std::optional<llvm::StringRef> expand(llvm::StringRef Frame);
  /// What contents() expanded.
  llvm::StringRef frame() const {
    return {Compressed.data(), Compressed.size()};
  }

  /// For a chunk of events, of which only the header is read.
  bool addTo(EventIndex &Index) const;
  /// For an End chunk: whether it counts the chunks that came before it.
  bool countsChunks(llvm::StringRef Contents) const;

  /// Starts the limit on expansion afresh, and raises it by \p Extra bytes.
  void renewAllowance(uint64_t Extra = 0);

private:
  const Source &File;
  file::ChunkHeader Header{};
  uint64_t Start = 0, End = sizeof(file::Header), Allowance = 0;
  uint32_t NumSeen = 0;
  bool IsCut = false;
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> Context;
  llvm::SmallVector<char, 0> Compressed, Expanded;
};

} // namespace footfall::trace

#endif
