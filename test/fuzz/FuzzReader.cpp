// Feeds the reader, the model and every view with arbitrary bytes.
//
// Checksums would stop nearly every mutation at the door. So an input that does
// not start like a file is taken for the contents of chunks instead: a series
// of one byte of kind, two of length, and that many bytes.

#include "profile/Builder.h"
#include "report/Json.h"
#include "report/Views.h"
#include "trace/Reader.h"
#include "trace/Records.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace footfall;

static std::optional<trace::Trace> decode(StringRef Bytes) {
  if (Bytes.starts_with("FOOT"))
    return expectedToStdOptional(trace::parseTrace(Bytes));
  trace::Trace File;
  trace::ChunkDecoder Decoder(File);
  while (Bytes.size() > 3) {
    size_t Size = support::endian::read16le(Bytes.data() + 1);
    if (!Decoder.decode(static_cast<file::Chunk>(Bytes[0] & 3),
                        Bytes.substr(3, Size)))
      break;
    Bytes = Bytes.substr(3 + Size);
  }
  return Decoder.hasProcess() ? std::optional(std::move(File)) : std::nullopt;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::optional<trace::Trace> File =
      decode({reinterpret_cast<const char *>(Data), Size});
  if (!File)
    return 0;
  profile::Builder Sum;
  Sum.add(*File, "input");
  profile::Profile P = Sum.finish();

  report::Page Nowhere{nulls(), 80};
  report::printFlat(Nowhere, P, {});
  report::printTree(Nowhere, P, {});
  report::printThreads(Nowhere, P, {});
  report::printJson(nulls(), P, analysis::Order::Self, /*WithTree=*/true);
  consumeError(report::printFunction(Nowhere, P, "main"));
  consumeError(report::printAnnotated(Nowhere, P, "main"));
  return 0;
}
