// Turns an image into the contents of a finished file's chunks. The runtime
// compresses and writes them; the tools use the same code on a live file, so
// they need only one decoder.

#ifndef FOOTFALL_FORMAT_IMAGEENCODER_H
#define FOOTFALL_FORMAT_IMAGEENCODER_H

#include "footfall/format/Addresses.h"
#include "footfall/format/Heap.h"
#include "footfall/format/ImageView.h"
#include "footfall/format/Waits.h"

namespace footfall::image {

enum class Reading : uint8_t {
  /// The counters as they stand.
  Now,
  /// The copy in the spare half of each baseline.
  Snapshot,
};

/// Enough to tell whether a set is empty.
struct Contents {
  bool HasCalls = false;
  bool HasAmounts = false;
  bool HasAnnotations = false;
  uint64_t LargestCounter = 0;
  uint64_t SampledNs = 0;
};

/// A Sink has these members:
///   void put(uint8_t)             adds to the open chunk
///   char *data(), uint64_t size() what the open chunk has so far
///   void endRecord()              a chance to end a Records chunk
///   void endChunk(file::Chunk)
///   void putUnit(Bytes)           a whole Unit chunk, already compressed
template <typename Sink> class Encoder {
public:
  /// \p Facts stands in for the image's header. \p LongestText is for a small
  /// file with large gaps, in which a damaged length could span them.
  Encoder(const View &Image, const Header &Facts, Reading Mode, Sink &Out,
          uint64_t LongestText = UINT32_MAX)
      : Image(Image), Facts(Facts), Mode(Mode), Out(Out),
        LongestText(LongestText) {}

  void encodeProcess() {
    number(static_cast<uint32_t>(Facts.Ending));
    number(Facts.EndingDetail);
    number(Facts.Losses);
    number(Facts.SaveNumber);
    number(Facts.Budget);
    number(Facts.StartNs);
    number(Facts.ElapsedNs);
    number(Facts.RankPlusOne);
    text(Facts.Program);
    text(Facts.CommandLine);
    text(Facts.Host);
    uint32_t Known = 0;
    while (Known != MaxAncestors && Facts.Lineage[Known].Pid)
      ++Known;
    number(Known);
    for (uint32_t I = 0; I != Known; ++I) {
      number(Facts.Lineage[I].Pid);
      number(Facts.Lineage[I].StartTicks);
    }
    const file::TimelineFacts &T = Facts.Time;
    const uint64_t Timeline[] = {static_cast<uint32_t>(T.Source),
                                 T.TimedCost,
                                 T.SharedCost,
                                 T.Origin,
                                 T.OriginNs,
                                 T.Rate,
                                 T.Begin,
                                 T.End,
                                 T.StoppedAt,
                                 T.KeepLast};
    for (uint64_t Field : Timeline)
      number(T.Source == file::Clock::None ? 0 : Field);
    number(Facts.Features | file::SizedRecords);
    number(static_cast<uint32_t>(Facts.Addresses.State));
    number(Facts.Addresses.Detail);
    text(Facts.MissingEvents);
    Out.endChunk(file::Chunk::Process);
  }

  /// Returns false if part of the image made no sense and was left out.
  bool encodeRecords() {
    return encodeRecords([](Ref) { return false; });
  }

  /// Passes over each record for which IsUnwanted(Ref OfHeader) holds.
  template <typename Predicate> bool encodeRecords(Predicate IsUnwanted) {
    bool Sound = true;
    Sound &= Image.forEachRecord([&](Ref R, RecordHeader H) {
      if (IsUnwanted(R))
        return;
      if (H.bodyOffset() > H.Size || !encodeRecord(R + H.bodyOffset(), H))
        Sound = false;
    });
    Out.endChunk(file::Chunk::Records);
    return Sound;
  }

  const Contents &contents() const { return Seen; }

private:
  bool encodeRecord(Ref R, RecordHeader H) {
    switch (H.Type) {
    case Kind::Module:
      return encodeAs<Module>(R, H);
    case Kind::Unit:
      return encodeAs<Unit>(R, H);
    case Kind::Thread:
      return encodeAs<Thread>(R, H);
    case Kind::Symbol:
      return encodeAs<Symbol>(R, H);
    case Kind::Node:
      return encodeAs<Node>(R, H);
    case Kind::Sample:
      return encodeAs<Sample>(R, H);
    case Kind::Annotation:
      return encodeAs<Text>(R, H);
    case Kind::Event:
      return encodeAs<Event>(R, H);
    case Kind::Metric:
      return encodeAs<Metric>(R, H);
    case Kind::Binary:
      return encodeAs<Binary>(R, H);
    case Kind::Routine:
      return encodeAs<Routine>(R, H);
    case Kind::Address:
      return encodeAs<Address>(R, H);
    case Kind::Caller:
      return encodeAs<Caller>(R, H);
    case Kind::Hit:
      return encodeAs<Hit>(R, H);
    case Kind::Part:
      return encodeAs<Part>(R, H);
    case Kind::Lock:
      return encodeAs<Lock>(R, H);
    case Kind::Deadlock:
      return encodeAs<Deadlock>(R, H);
    case Kind::Activity:
      return encodeAs<Activity>(R, H);
    case Kind::Heap:
      return encodeAs<Heap>(R, H);
    case Kind::Holding:
      return encodeAs<Holding>(R, H);
    case Kind::HeapHistory:
      return encodeAs<HeapHistory>(R, H);
    case Kind::Void:
    case Kind::Text:
    case Kind::Baseline:
    case Kind::Stream:
    case Kind::Ring:
      return true;
    default:
      return H.Type > Kind::Last && H.Type <= Facts.LastKind;
    }
  }

  template <typename T> bool encodeAs(Ref R, RecordHeader H) {
    uint64_t Room = H.Size - H.bodyOffset();
    if (Room < sizeof(T) || !fits(*Image.get<T>(R), Room - sizeof(T), H))
      return false;
    encode(R, *Image.get<T>(R));
    if (LastRef == R)
      end();
    return true;
  }

  template <typename T> static bool fits(const T &, uint64_t, RecordHeader) {
    return true;
  }
  static bool fits(const Node &N, uint64_t Extra, RecordHeader H) {
    return N.NumCounters == H.NumCounters &&
           N.NumSlots * sizeof(abi::Slot) <= Extra;
  }
  static bool fits(const Unit &U, uint64_t Extra, RecordHeader) {
    return sizeof(abi::Unit) <= Extra &&
           U.copy().metadataOffset() + U.copy().MetadataSize <= Extra;
  }

  void encode(Ref R, const Module &M) {
    begin(file::Record::Module, R);
    text(M.Path);
    text(M.BuildId);
  }

  void encode(Ref R, const Unit &U) {
    const abi::Unit &Copy = U.copy();
    Out.putUnit({reinterpret_cast<const char *>(&Copy) + Copy.metadataOffset(),
                 Copy.MetadataSize});
    begin(file::Record::Unit, R);
    id(U.Module);
  }

  void encode(Ref R, const Thread &T) {
    begin(file::Record::Thread, R);
    number(T.Tid);
    number(T.NumThreads);
    uint64_t Length = 0;
    while (Length != sizeof(T.Name) && T.Name[Length])
      ++Length;
    string({T.Name, Length});
  }

  void encode(Ref R, const Symbol &S) {
    begin(file::Record::Symbol, R);
    id(S.Module);
    number(S.Offset);
    text(S.Name);
    const auto *Code = (Facts.Features & file::SampledStacks)
                           ? Image.get<SymbolCode>(R + sizeof(Symbol))
                           : nullptr;
    if (Ref In = Code ? __atomic_load_n(&Code->Unit, __ATOMIC_ACQUIRE) : 0) {
      id(In);
      number(Code->Index);
    }
  }

  void encode(Ref R, const Text &) {
    begin(file::Record::Annotation, R);
    text(R);
    Seen.HasAnnotations = true;
  }

  void encode(Ref R, const Sample &S) {
    const auto *Path =
        (Facts.Features & file::SharedNodes) || Facts.LastKind >= Kind::Part
            ? Image.get<SamplePath>(R + sizeof(Sample))
            : nullptr;
    if (!S.Count && !S.RunningNs && !S.WaitingNs && !S.ExcludedNs &&
        !(Path && Path->IsOnPath))
      return;
    begin(file::Record::Sample, R);
    id(S.Node);
    number(slotNumber(S.Node, S.Slot));
    number(S.Count);
    number(S.RunningNs);
    number(S.WaitingNs);
    number(S.ExcludedNs);
    struct PathAndStack : SamplePath, SampleStack {};
    const SampleStack *Stack = Path && (Facts.Features & file::SampledStacks)
                                   ? Image.get<PathAndStack>(R + sizeof(Sample))
                                   : nullptr;
    if (Stack || (Path && Path->Above))
      relativeId(Path->Above, R);
    if (Stack) {
      number(static_cast<uint8_t>(Stack->Has));
      relativeId(Stack->Frame, R);
    }
    Seen.SampledNs += S.RunningNs + S.WaitingNs + S.ExcludedNs;
  }

  void encode(Ref R, const Metric &M) {
    begin(file::Record::Metric, R);
    text(M.Name);
    text(M.Unit);
    number(M.IsExact != 0);
    number(static_cast<uint8_t>(M.Combines));
  }

  void encode(Ref R, const Event &) {
    begin(file::Record::Event, R);
    text(R);
  }

  void encode(Ref R, const Binary &B) {
    begin(file::Record::Binary, R);
    text(B.Path);
    text(B.BuildId);
    id(B.Module);
    number(B.Fingerprint);
  }

  void encode(Ref R, const Routine &F) {
    begin(file::Record::Routine, R);
    id(F.Binary);
    number(F.Offset);
    text(F.Name);
    number(F.IsImport != 0);
  }

  void encode(Ref R, const Address &A) {
    const auto *In = Image.get<Routine>(A.Routine);
    begin(file::Record::Address, R);
    relativeId(A.Routine, R);
    number(A.Offset - (In ? In->Offset : 0));
    relativeId(A.Callee, R);
  }

  void encode(Ref R, const Caller &C) {
    begin(file::Record::Caller, R);
    relativeId(C.Address, R);
    relativeId(C.Outer, R);
  }

  void encode(Ref R, const Hit &H) {
    if (H.Amount == 0)
      return;
    begin(file::Record::Hit, R);
    id(H.Thread);
    id(H.Event);
    relativeId(H.Address, R);
    relativeId(H.Caller, R);
    id(H.Node);
    number(slotNumber(H.Node, H.Slot));
    number(H.IsInKernel != 0);
    number(H.Count);
    number(H.Amount);
  }

  void encode(Ref R, const Part &P) {
    if (P.Ns == 0)
      return;
    begin(file::Record::Part, R);
    relativeId(P.Sample, R);
    number(static_cast<uint8_t>(P.Is));
    number(P.Ns);
    id(P.Lock);
    number(P.IsOfWaiter != 0);
  }

  void encode(Ref R, const Lock &L) {
    begin(file::Record::Lock, R);
    number(static_cast<uint8_t>(L.Kind));
    number(L.Address);
    text(L.Name);
    number(L.Offset);
    id(L.Node);
    number(slotNumber(L.Node, L.Slot));
  }

  void encode(Ref R, const Deadlock &D) {
    // Acquire: pairs with the store that completes it.
    Ref Wanted = __atomic_load_n(&D.Lock, __ATOMIC_ACQUIRE);
    if (!Wanted)
      return;
    begin(file::Record::Deadlock, R);
    id(D.Thread);
    id(D.Sample);
    id(Wanted);
    id(D.Holder);
  }

  void encode(Ref R, const Activity &A) {
    constexpr uint64_t Microsecond = 1000;
    begin(file::Record::Activity, R);
    number(A.StartNs);
    number(A.PeriodNs);
    number(A.NumProcessors);
    list(A.Periods, [&](const Activity::Period &P) {
      number(P.RunningNs / Microsecond);
      number(P.RunnableNs / Microsecond);
      number(P.LockWaitNs / Microsecond);
    });
    list(A.WithThreadsNs, [&](uint64_t Ns) { number(Ns); });
  }

  /// Without the zeroes at its end.
  template <typename T, uint32_t Size, typename Writer>
  void list(const T (&Items)[Size], Writer Write) {
    const auto *Words = reinterpret_cast<const uint64_t *>(Items);
    constexpr uint32_t WordSize = sizeof(*Words);
    uint32_t NumWords = sizeof(Items) / WordSize;
    while (NumWords && !Words[NumWords - 1])
      --NumWords;
    uint32_t Count =
        (uint64_t{NumWords} * WordSize + sizeof(T) - 1) / sizeof(T);
    number(Count);
    for (uint32_t I = 0; I != Count; ++I)
      Write(Items[I]);
  }

  void encode(Ref R, const Heap &H) {
    begin(file::Record::Heap, R);
    number(static_cast<uint8_t>(H.Covers));
  }

  void encode(Ref R, const Holding &H) {
    const auto *Site = Image.get<Node>(H.Site);
    const auto *All = Site ? Image.get<Heap>(Site->Owner) : nullptr;
    if (!All)
      return;
    // All of them are read against one peak.
    PeakMark = PeakMark ? PeakMark : All->mark();
    uint64_t AtPeak = H.atPeak(PeakMark), NumBlocks = H.NumBlocks.read();
    if (H.Generation != All->generation() || (!AtPeak && !NumBlocks))
      return;
    begin(file::Record::Holding, R);
    placeOf(H.Site);
    number(AtPeak);
    number(H.Bytes.read());
    number(NumBlocks);
  }

  void encode(Ref R, const HeapHistory &H) {
    uint64_t Count = H.NumMoments;
    Count = Count < H.MostMoments ? Count : H.MostMoments;
    begin(file::Record::HeapHistory, R);
    number(H.StartNs);
    number(H.PeakAtNs);
    number(Count);
    for (uint64_t I = 0; I != Count; ++I) {
      const HeapHistory::Moment &M = H.Moments[I];
      uint32_t NumSites = 0;
      while (NumSites != H.MostHolders && M.Sites[NumSites])
        ++NumSites;
      number(M.AtNs);
      number(M.Bytes);
      number(NumSites);
      for (uint32_t Each = 0; Each != NumSites; ++Each) {
        placeOf(M.Sites[Each]);
        number(M.BytesOf[Each]);
      }
    }
  }

  /// The node and the slot from which a Measure node hangs.
  void placeOf(Ref Measure) {
    const auto *N = Image.get<Node>(Measure);
    id(N ? N->Parent : 0);
    number(N ? slotNumber(N->Parent, N->ParentSlot) : 0);
  }

  void encodeHeapSite(Ref R, const Node &N) {
    Figures Values(Image, N, Facts.Window);
    uint64_t Counts[NumHeapCounters], Any = 0;
    for (uint32_t I = 0; I != NumHeapCounters; ++I)
      Any |= Counts[I] = read(Values, 1 + I);
    if (!Any)
      return;
    begin(file::Record::HeapSite, R);
    placeOf(R);
    number(read(Values, 0));
    number(Counts[OwnTemporaries] + Counts[OthersTemporaries]);
    for (uint32_t I = Regrowths; I != NumHeapCounters; ++I)
      number(Counts[I]);
    Seen.HasAmounts = true;
  }

  void encodeMeasure(Ref R, const Node &N) {
    if (N.NumCounters == NumHeapCounters && !N.NumSlots)
      return encodeHeapSite(R, N);
    uint64_t Amount = read(Figures(Image, N, Facts.Window), 0);
    if (Amount == 0)
      return;
    begin(file::Record::Measure, R);
    relativeId(N.Parent, R);
    number(slotNumber(N.Parent, N.ParentSlot));
    id(N.Owner);
    number(Amount);
    Seen.HasAmounts = true;
  }

  void encode(Ref R, const Node &N) {
    if (N.Type == file::NodeKind::Measure)
      return encodeMeasure(R, N);
    begin(file::Record::Node, R);
    number(static_cast<uint8_t>(N.Type));
    number(N.Flags);
    relativeId(N.Parent, R);
    number(slotNumber(N.Parent, N.ParentSlot));
    id(N.Owner);
    number(N.Index);

    readAhead(&N);
    Figures Values(Image, N, Facts.Window);
    number(figure(N, Values, 0));
    uint32_t Previous = 0;
    for (uint32_t I = 1; I <= N.NumSlots; ++I) {
      const abi::Slot &S = N.slots()[I - 1];
      readAhead(&S);
      uint64_t Count = figure(N, Values, I);
      Ref Child = Image.childIn(S);
      if (Count == 0 && Child == 0)
        continue;
      number(I - Previous);
      number(Count);
      relativeId(Child, R);
      Previous = I;
    }
    number(0);
    number(N.NumCounters);
    for (uint32_t I = 1U + N.NumSlots; I != N.numFigures(); ++I)
      number(figure(N, Values, I));
  }

  /// The processor's own guesses stop at the end of each page.
  static void readAhead(const void *At) {
    constexpr uint64_t Distance = 2048;
    __builtin_prefetch(static_cast<const char *>(At) + Distance);
  }

  uint64_t read(const Figures &Values, uint32_t I) const {
    return Mode == Reading::Now ? Values.recorded(I)
                                : Values.recordedAtSnapshot(I);
  }

  uint64_t figure(const Node &N, const Figures &Values, uint32_t I) {
    uint64_t Value = read(Values, I);
    if (I <= N.NumSlots)
      Seen.HasCalls |= Value != 0;
    else if (Value > Seen.LargestCounter)
      Seen.LargestCounter = Value;
    return Value;
  }

  /// Zero for the node's own slot, and from one for its call sites.
  static uint64_t slotNumber(Ref OfNode, Ref Slot) {
    return Slot == OfNode
               ? 0
               : (Slot - OfNode - sizeof(Node)) / sizeof(abi::Slot) + 1;
  }

  void begin(file::Record Type, Ref R) {
    number(static_cast<uint8_t>(Type));
    number((R - LastRef) / Alignment);
    LastRef = R;
    number(0);
    FieldsAt = Out.size();
  }

  /// Counters change as they are read, so a record's length is known only once
  /// its fields are written. It has one byte before them. Any more are added
  /// after them, and moved to their front.
  void end() {
    uint64_t FieldsEnd = Out.size(), Length = FieldsEnd - FieldsAt;
    Out.data()[FieldsAt - 1] =
        static_cast<char>(Length < 0x80 ? Length : Length | 0x80);
    if (Length >= 0x80)
      number(Length >> 7);
    char *Chunk = Out.data();
    for (; FieldsEnd != Out.size(); ++FieldsAt, ++FieldsEnd) {
      char Byte = Chunk[FieldsEnd];
      for (uint64_t I = FieldsEnd; I != FieldsAt; --I)
        Chunk[I] = Chunk[I - 1];
      Chunk[FieldsAt] = Byte;
    }
    Out.endRecord();
  }

  void id(Ref R) { number(R / Alignment); }

  void relativeId(Ref R, Ref From) {
    if (R == 0)
      number(0);
    else if (R <= From)
      number((From - R) / Alignment * 2ULL + 1);
    else
      number((R - From) / Alignment * 2ULL);
  }

  void number(uint64_t Value) {
    for (; Value >= 0x80; Value >>= 7)
      Out.put(static_cast<uint8_t>(Value | 0x80));
    Out.put(static_cast<uint8_t>(Value));
  }

  void text(Ref R) {
    Bytes Text = Image.text(R);
    string(Text.Size <= LongestText ? Text : Bytes());
  }

  void string(Bytes B) {
    number(B.Size);
    for (uint64_t I = 0; I != B.Size; ++I)
      Out.put(static_cast<uint8_t>(B.Data[I]));
  }

  const View &Image;
  const Header &Facts;
  Reading Mode;
  Sink &Out;
  uint64_t LongestText;
  /// Of the last record that was begun.
  Ref LastRef = 0;
  uint64_t FieldsAt = 0;
  Contents Seen;
  uint64_t PeakMark = 0;
};

} // namespace footfall::image

#endif
