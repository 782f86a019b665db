// The program may be running. Its rings are overwritten only once their events
// are in a chunk, so the search for chunks goes on after the image is copied:
// whatever changed under the copy is then found there.
//
// It may also have been killed as it wrote a chunk. Those events are still in
// their ring, so nothing is lost.

#include "trace/LiveImage.h"
#include "trace/OldImages.h"

#include "footfall/format/ImageView.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace footfall::trace {
namespace {

constexpr uint64_t PageSize = 4096;

class LiveReader {
public:
  LiveReader(const image::Header &Facts, EventIndex &Index)
      : Facts(Facts), Index(Index), File(*Index.File), At(Facts.TailAt) {}

  LiveImage run() {
    File.measureAgain();
    Pieces.push_back({0, At ? std::min(At, File.size()) : File.size()});
    scan();
    copyPieces();
    if (!migrateImage(Facts, Out))
      fail("too large for the memory that is left", image::FirstBlock);
    if (File.isInUse()) {
      File.measureAgain();
      scan();
    }
    dropTornChunk();
    if (Torn && wasWritten(*Torn))
      fail("cut short", File.size());
    return std::move(Out);
  }

private:
  struct Piece {
    uint64_t At, Size;
  };

  void fail(StringRef Fault, uint64_t Where) {
    Out.Fault = Fault;
    Out.FaultAt = Where;
  }

  void scan() {
    Torn.reset();
    for (file::ChunkHeader Header;
         At && File.readStruct(At, Header) &&
         (Header.Kind != file::Chunk{} || Header.Size || Header.Check);
         At += sizeof(Header) + Header.Size) {
      uint64_t Payload = At + sizeof(Header), End = Payload + Header.Size;
      if (!Header.isIntact())
        return failUnlessLast(Payload);
      if (Header.Kind == file::Chunk::Memory) {
        uint64_t Start = alignTo(Payload, PageSize);
        End = std::min(End, File.size());
        Pieces.push_back({Start, End - std::min(Start, End)});
      } else if (Header.Kind == file::Chunk::Events && At >= Facts.EventsAt) {
        file::EventsHeader Head;
        if (!File.readStruct(Payload, Head) ||
            !Index.add(Head, Payload, Header.Size))
          return failUnlessLast(End);
        if (End > File.size()) {
          Torn = Head;
          return Index.Chunks.pop_back();
        }
      }
    }
  }

  void failUnlessLast(uint64_t End) {
    if (file::ChunkHeader Next;
        File.readStruct(End, Next) && (Next.Size || Next.Check))
      fail("damaged", At);
  }

  void copyPieces() {
    uint64_t Total = 0;
    for (Piece &P : Pieces)
      Total += P.Size = std::min(P.Size, UINT32_MAX - Total);
    Out.Stored.resize_for_overwrite(Total);
    uint64_t Done = 0;
    for (Piece P : Pieces) {
      uint64_t Count = File.read(P.At, {Out.Stored.data() + Done, P.Size});
      Done += Count;
      if (Count != P.Size)
        break;
    }
    Out.Stored.truncate(Done);
    Out.Bytes = Out.Stored;
  }

  /// Room may have been made for it first, so its length does not tell.
  void dropTornChunk() {
    if (Index.Chunks.empty() || wasWritten(Index.Chunks.back().Head) ||
        EventReader().read(Index, Index.Chunks.back()))
      return;
    Index.Chunks.pop_back();
    Index.Damage.clear();
  }

  /// Whether the runtime had finished with the chunk.
  bool wasWritten(const file::EventsHeader &Head) const {
    bool Found = false;
    if (Out.Bytes.size() >= image::FirstBlock)
      image::View(Out.Bytes.data(), Out.Bytes.size())
          .forEach<image::Stream>(
              image::Kind::Stream, [&](image::Ref, const image::Stream &S) {
                Found |= S.Thread / image::Alignment == Head.Thread &&
                         S.Written >= Head.NextSequence;
              });
    return Found;
  }

  const image::Header &Facts;
  EventIndex &Index;
  Source &File;
  /// The next chunk.
  uint64_t At;
  std::vector<Piece> Pieces;
  /// A last chunk that reaches past the end of the file.
  std::optional<file::EventsHeader> Torn;
  LiveImage Out;
};

} // namespace

LiveImage readImage(const image::Header &Facts, EventIndex &Index) {
  return LiveReader(Facts, Index).run();
}

} // namespace footfall::trace
