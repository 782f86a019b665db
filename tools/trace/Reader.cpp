// Checks the file's framing, and feeds its chunks to the decoder until the end
// or the first fault. A live file goes through the runtime's own encoder first.
// Of a chunk of events, only the header is read.

#include "trace/Reader.h"
#include "trace/LiveFile.h"
#include "trace/Records.h"
#include "trace/Rings.h"

#include "footfall/ImageEncoder.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::trace {
namespace {

constexpr uint64_t Mebibyte = uint64_t{1} << 20;
constexpr uint64_t LargestChunk = 256 * Mebibyte;
/// All of a file's chunks together may grow to this, plus so many times its
/// size.
constexpr uint64_t FreeExpansion = 64 * Mebibyte;
constexpr uint64_t LargestRatio = 1000;

enum class Extent : uint8_t { ProcessOnly, Everything };

class Parser {
public:
  Parser(const std::shared_ptr<Source> &From, Extent Wanted)
      : File(*From), Wanted(Wanted),
        Allowance(FreeExpansion + LargestRatio * File.size()), Index{From} {}

  Expected<Trace> run() {
    file::Header Header{};
    if (Error E = readHeader(Header))
      return E;
    if (Header.Shape == file::Form::Live)
      parseImage();
    else
      parseChunks();
    if (!Decoder.hasProcess())
      return createStringError(Out.Damage +
                               ", before any data; run the program again");
    if (Out.Run.hasTimeline())
      Out.Timeline = std::make_shared<EventIndex>(std::move(Index));
    return std::move(Out);
  }

  // The encoder's sink.
  void put(uint8_t Byte) { Encoded += static_cast<char>(Byte); }
  void endRecord() {
    if (Encoded.size() >= Mebibyte)
      endChunk(file::Chunk::Records);
  }
  void endChunk(file::Chunk Kind) {
    if (Out.Damage.empty() && !Decoder.decode(Kind, Encoded))
      Out.Damage = "it is damaged";
    Encoded.clear();
  }
  void putUnit(image::Bytes Frame) {
    // An empty one keeps the later units in step with their records.
    std::optional<StringRef> Contents = expand({Frame.Data, Frame.Size});
    Decoder.decode(file::Chunk::Unit, Contents.value_or(""));
  }

private:
  Error readHeader(file::Header &Header) const {
    StringRef Magic(reinterpret_cast<const char *>(&file::Magic),
                    sizeof(file::Magic));
    auto *Start = reinterpret_cast<char *>(&Header);
    StringRef Bytes(Start, File.read(0, {Start, sizeof(Header)}));
    if (Bytes.empty())
      return createStringError("the file is empty; run the program again");
    if (!Bytes.starts_with(Magic.take_front(Bytes.size())))
      return createStringError(
          "not a Footfall profile; name the .footfall file that a program "
          "built with footfall-cc wrote");
    if (Bytes.size() < sizeof(file::Header))
      return createStringError(
          "it is cut short in its header; run the program again");
    if (Header.Version > file::Version)
      return createStringError(
          "its format is version %u, newer than the version %u that this "
          "footfall reads; upgrade Footfall",
          Header.Version, file::Version);
    if (Header.Version == 0 || (Header.Shape != file::Form::Finished &&
                                Header.Shape != file::Form::Live))
      return createStringError("its header is damaged; run the program again");
    return Error::success();
  }

  /// Lasts until the next call. Nothing if the frame is bad in any way.
  std::optional<StringRef> expand(StringRef Frame) {
    // RFC 8878, 3.1.1.1.1: the flag for a checksum, in the byte after the
    // magic.
    constexpr uint8_t HasChecksum = 4;
    uint64_t Size = ZSTD_getFrameContentSize(Frame.data(), Frame.size());
    if (Size > std::min(LargestChunk, Allowance) ||
        support::endian::read32le(Frame.begin()) != ZSTD_MAGICNUMBER ||
        !(Frame[4] & HasChecksum))
      return std::nullopt;
    Allowance -= Size;
    Expanded.resize_for_overwrite(Size);
    if (ZSTD_decompressDCtx(Context.get(), Expanded.data(), Size, Frame.data(),
                            Frame.size()) != Size)
      return std::nullopt;
    return StringRef(Expanded.data(), Size);
  }

  void stop(StringRef What, uint64_t Offset) {
    Out.Damage = ("it is " + What + " at byte " + Twine(Offset)).str();
  }

  void parseChunks() {
    uint64_t At = sizeof(file::Header);
    for (uint32_t Seen = 0;; ++Seen) {
      file::ChunkHeader Header;
      if (!File.readStruct(At, Header))
        return stop("cut short", File.size());
      if (!Header.isIntact())
        return stop("damaged", At);
      if (At + sizeof(Header) + Header.Size > File.size())
        return stop("cut short", File.size());
      if (!parseChunk(Header, At + sizeof(Header), Seen))
        return stop("damaged", At);
      At += sizeof(Header) + Header.Size;
      if (Wanted == Extent::ProcessOnly && Decoder.hasProcess())
        return;
      if (Header.Kind == file::Chunk::End)
        return At == File.size() ? void() : stop("followed by other data", At);
    }
  }

  bool parseChunk(file::ChunkHeader Header, uint64_t At, uint32_t Seen) {
    file::Chunk Kind = Header.Kind;
    if (file::EventsHeader Head; Kind == file::Chunk::Events)
      return File.readStruct(At, Head) && Index.add(Head, At, Header.Size);
    if (Header.Size > ZSTD_compressBound(LargestChunk))
      return false;
    Compressed.resize_for_overwrite(Header.Size);
    std::optional<StringRef> Contents =
        expand({Compressed.data(), File.read(At, Compressed)});
    if (!Contents)
      return false;
    switch (Kind) {
    case file::Chunk::Process:
    case file::Chunk::Records:
    case file::Chunk::Unit:
      return Decoder.decode(Kind, *Contents);
    case file::Chunk::End:
      return Decoder.hasProcess() && Contents->size() >= sizeof(Seen) &&
             support::endian::read32le(Contents->data()) == Seen;
    case file::Chunk::Events:
    case file::Chunk::Memory:
      break;
    }
    // From a later writer, and safe to skip.
    return true;
  }

  void parseImage() {
    image::Header Facts;
    if (File.size() < image::FirstBlock || !File.readStruct(0, Facts))
      return stop("cut short", File.size());
    LiveImage Live = readImage(Facts, Index);
    uint64_t Size = Live.Bytes.size();
    if (Size < image::FirstBlock)
      return stop("damaged", offsetof(image::Header, TailAt));
    image::View Image(Live.Bytes.data(), Size);
    image::Encoder<Parser> Encoder(Image, Facts, image::Reading::Now, *this);
    Encoder.encodeProcess();
    if (Wanted == Extent::ProcessOnly || !Decoder.hasProcess())
      return;
    bool Sound = Encoder.encodeRecords();
    if (!Live.Fault.empty())
      stop(Live.Fault, Live.FaultAt);
    else if (Size < Facts.Size)
      stop("cut short", File.size());
    // A file that stopped growing ends in the middle of a block.
    else if (!Sound && !(Facts.Losses & file::FileStopped))
      Out.Damage = "it is damaged";

    // After missing chunks, the rings' returns would end the wrong calls.
    if (Out.Run.hasTimeline() && (Out.Damage.empty() || File.isInUse()) &&
        !encodeRings(Image, Size, Index))
      Out.Damage = "its newest events are damaged or cut off";
  }

  const Source &File;
  Extent Wanted;
  uint64_t Allowance;
  EventIndex Index;
  Trace Out;
  ChunkDecoder Decoder{Out};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> Context{
      ZSTD_createDCtx(), ZSTD_freeDCtx};
  SmallVector<char, 0> Compressed, Expanded;
  std::string Encoded;
};

Expected<Trace> read(StringRef Path, Extent Wanted) {
  auto Named = [&](Error E) {
    return createStringError(Path + ": " + toString(std::move(E)));
  };
  Expected<std::shared_ptr<Source>> File = Source::open(Path);
  if (!File)
    return Named(File.takeError());
  Expected<Trace> Result = Parser(*File, Wanted).run();
  if (!Result)
    return Named(Result.takeError());
  (*File)->rest();
  if ((*File)->isInUse() && Result->Run.Ending == file::Ending::Unknown) {
    Result->Run.IsRunning = true;
    // It may have grown since its size was taken.
    Result->Damage.clear();
  }
  return Result;
}

} // namespace

Expected<Trace> readTrace(StringRef Path) {
  return read(Path, Extent::Everything);
}

Expected<Process> readProcess(StringRef Path) {
  Expected<Trace> Start = read(Path, Extent::ProcessOnly);
  if (!Start)
    return Start.takeError();
  return std::move(Start->Run);
}

Expected<Trace> parseTrace(StringRef Bytes) {
  return Parser(std::make_shared<Source>(Bytes), Extent::Everything).run();
}

bool looksLikeProfile(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto Start = MemoryBuffer::getFileSlice(Path, sizeof(file::Header), 0,
                                          /*IsVolatile=*/true);
  if (!Start)
    return false;
  // Text can start with the same word, as in "FOOTFALL_OPTIONS=".
  file::Header Header;
  return Source((*Start)->getBuffer()).readStruct(0, Header) &&
         Header.Magic == file::Magic && Header.Version <= UINT16_MAX;
}

} // namespace footfall::trace
