// Feeds the reader of merged files with arbitrary bytes. Whatever it accepts is
// merged again, and that file must then merge to itself.
//
// Checksums would stop nearly every mutation. So an input that does not start
// like a file is taken for the contents of chunks: a series of one byte of
// kind, two of length, and that many bytes.

#include "instrument/metadata/Compress.h"
#include "trace/Chunks.h"
#include "trace/MergedReader.h"
#include "trace/MergedWriter.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace footfall;

static std::string frame(StringRef Bytes) {
  std::string File;
  raw_string_ostream Out(File);
  trace::MergedWriter Header(Out);
  while (Bytes.size() > 3) {
    auto Kind = static_cast<file::Chunk>(Bytes[0] & 15);
    StringRef Contents =
        Bytes.substr(3, support::endian::read16le(Bytes.data() + 1));
    Bytes = Bytes.substr(3 + Contents.size());
    std::string Payload = Kind == file::Chunk::Events
                              ? Contents.str()
                              : metadata::compress(Contents);
    auto Head = file::ChunkHeader::make(Kind, Payload.size());
    Out.write(reinterpret_cast<const char *>(&Head), sizeof(Head)) << Payload;
  }
  return File;
}

static std::optional<std::string> merge(StringRef Bytes) {
  std::string Result;
  raw_string_ostream Out(Result);
  trace::MergedWriter Writer(Out);
  auto TakeMember = [&](trace::Member &M, uint64_t) {
    Writer.add(M);
    return Error::success();
  };
  auto TakeSource = [&](StringRef Path, StringRef Text) {
    Writer.addSource(Path, Text);
  };
  if (errorToBool(trace::readMerged(std::make_shared<trace::Source>(Bytes),
                                    "input", trace::Frames::Kept,
                                    {TakeMember, TakeSource})))
    return std::nullopt;
  Writer.finish();
  return Result;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  std::optional<std::string> Once =
      merge(Bytes.starts_with("FOOT") ? Bytes.str() : frame(Bytes));
  if (Once && merge(*Once) != Once)
    abort();
  return 0;
}
