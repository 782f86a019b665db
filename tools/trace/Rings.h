// The events of a live file that are not in any chunk yet.

#ifndef FOOTFALL_TRACE_RINGS_H
#define FOOTFALL_TRACE_RINGS_H

#include "trace/Events.h"

#include "footfall/format/ImageView.h"

namespace footfall::trace {

/// Adds them to \p Index, after the chunks that it has. Returns false if the
/// rings make no sense, or do not follow on from those chunks.
bool encodeRings(const image::View &Image, uint64_t ImageSize,
                 EventIndex &Index);

/// Room for an image::EventEncoder to work in.
struct EncoderMemory {
  std::vector<file::OpenCall> Calls;
  std::vector<uint32_t> Tokens;
  std::vector<uint8_t> Times;

  file::OpenCall *calls(uint32_t N) { return atLeast(Calls, N); }
  uint32_t *tokens(uint64_t N) { return atLeast(Tokens, N); }
  uint8_t *times(uint64_t N) { return atLeast(Times, N); }
  void noteLongCall(uint32_t) {}

private:
  template <typename T> static T *atLeast(std::vector<T> &List, uint64_t N) {
    List.resize(std::max<uint64_t>(List.size(), N));
    return List.data();
  }
};

} // namespace footfall::trace

#endif
