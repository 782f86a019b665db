// zstd, without the program's malloc.

#ifndef FOOTFALL_RUNTIME_OUTPUT_COMPRESSOR_H
#define FOOTFALL_RUNTIME_OUTPUT_COMPRESSOR_H

#include "system/Buffer.h"

#include "footfall/format/ImageView.h"

struct ZSTD_CCtx_s;

namespace footfall::rt {

class Compressor {
public:
  enum class Effort : uint8_t {
    Usual,
    /// For what has to keep up with the program.
    Quick,
    /// For small numbers in no pattern, where a search for repeats is wasted.
    OnlyEntropy,
  };

  /// Writes one frame at \p Offset in \p To, and returns its size. Zero when
  /// memory has run out.
  uint64_t compress(image::Bytes Input, Effort How, Buffer &To,
                    uint64_t Offset);

  void release() {
    Workspace.release();
    Context = nullptr;
  }

private:
  Buffer Workspace;
  ZSTD_CCtx_s *Context = nullptr;
};

/// Empty if the frame is bad, or memory has run out.
image::Bytes decompress(image::Bytes Frame, Buffer &To);

} // namespace footfall::rt

#endif
