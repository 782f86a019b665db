// The syntax of Valgrind's "Callgrind Format Specification", which cachegrind
// and the profilers of many languages also write.

#include "import/CallgrindFile.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

using namespace llvm;

namespace footfall::imports {
namespace {

/// An instruction, a basic block and a line.
constexpr size_t MostPositions = 3;
/// For each entry in a table, its index included.
constexpr uint64_t EntryBytes = 160;

uint64_t readNumber(StringRef Word, StringRef What, Fields &In) {
  if (uint64_t Value;
      Word.starts_with("0x") && !Word.drop_front(2).getAsInteger(16, Value))
    return Value;
  return In.count(Word, What);
}

std::vector<StringRef> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return {Words.begin(), Words.end()};
}

class CallgrindParser {
public:
  CallgrindParser(StringRef Event, Draft &To) : To(To) { Out.Event = Event; }

  Error read(StringRef Line) {
    Line = Line.drop_while(isSpace);
    StringRef Key = Line.take_while(isAlpha), Value = Line.substr(Key.size());
    // Xdebug puts the second between the parts that it appends.
    if (Line.starts_with("#") || Line.starts_with("==== NEW PROFILING FILE"))
      return Error::success();
    if (!Key.empty() && Value.consume_front(":"))
      return readHeader(Key, Value.trim());
    bool IsSpecification = !Key.empty() && Value.consume_front("=");
    // Before and after the profile there may be a prompt, or Valgrind's log.
    if (!Column || (HasEnded && !IsSpecification))
      return Error::success();
    if (IsSpecification)
      return readSpecification(Key, Value.drop_while(isSpace));
    return readCosts(Line);
  }

  Expected<CallgrindFile> finish() {
    if (!Column)
      return createStringError("it has no 'events:' line, so it is cut short "
                               "or not a callgrind profile");
    if (Call || (EndsWithTotals && !HasEnded))
      To.noteDamage("it is cut short, before its totals");
    for (MetricId Of : Negative) {
      To.claim(Of, false);
      To.note("The event " + To.Out.Metrics[Of].Name +
              " is left out, since it has negative costs.");
    }
    return std::move(Out);
  }

private:
  using Positions = std::array<uint64_t, MostPositions>;
  using Aliases = DenseMap<uint64_t, StringRef>;

  Error readHeader(StringRef Key, StringRef Value) {
    Fields In;
    // Only cachegrind starts so, after any descriptions.
    if (Key != "desc" && !std::exchange(HasBegun, true) && Key == "cmd")
      Out.IsCachegrind = EndsWithTotals = true;
    if (Key == "events")
      return chooseEvent(wordsOf(Value));
    if (Key == "positions") {
      std::vector<StringRef> Kinds = wordsOf(Value);
      if (Kinds.empty() || Kinds.size() > MostPositions)
        In.reject(Value, "'instr', 'bb' or 'line'");
      else
        std::tie(NumPositions, HasLines) =
            std::pair(Kinds.size(), Kinds.back() == "line");
    } else if (Key == "version" && Column == std::nullopt && isDigits(Value) &&
               In.count(Value, "a version") > 1) {
      In.reject(Value, "version 1 of the format");
    } else if (Key == "creator") {
      EndsWithTotals = Value.starts_with("callgrind-");
    } else if (Key == "pid") {
      startProcess(In.count(Value, "a process id"));
    } else if (Key == "cmd") {
      std::vector<StringRef> Words = wordsOf(Value);
      To.spend(Words.size() * sizeof(std::string));
      To.run().CommandLine.assign(Words.begin(), Words.end());
      To.run().Program = takeWord(Value);
    } else if (Key == "thread") {
      Tid = In.count(Value, "a thread's number");
      Thread = nullptr;
    } else if (Key == (Out.IsCachegrind ? "summary" : "totals") && Column) {
      checkTotals(Value, In);
    }
    return In.error();
  }

  void startProcess(uint64_t Pid) {
    if (Pid != To.run().pid() && !Threads.empty()) {
      To.addSet();
      Threads.clear();
      Thread = nullptr;
    }
    To.run().Lineage[0].Pid = Pid;
  }

  Error chooseEvent(ArrayRef<StringRef> Events) {
    if (Events.empty())
      return createStringError("no event is named");
    StringRef Wanted = Out.Event.empty() ? Events[0] : Out.Event;
    const StringRef *Found = find(Events, Wanted);
    if (Found == Events.end())
      return createStringError("there is no event " + quote(Wanted) +
                               "; use --event with one of " +
                               join(Events, ", "));
    Out.Event = *Found;
    Column = Found - Events.begin();
    Metrics.clear();
    for (StringRef Name : Events) {
      if (To.isTooLarge())
        return To.checkSize();
      Metrics.push_back(To.addMetric({Name.str()}));
    }
    To.Out.Chosen = Metrics[*Column];
    HasEnded = false;
    PartCost = 0;
    return Error::success();
  }

  void checkTotals(StringRef Costs, Fields &In) {
    uint64_t Stated = readCost(Costs, In).raw(metric::Cycles);
    // Some writers put it in the header.
    HasEnded = PartCost || (EndsWithTotals && !Stated);
    if (PartCost && Stated != PartCost && !In.failed())
      To.noteDamage("its costs add up to " + Twine(PartCost) +
                    ", but its totals say " + Twine(Stated));
  }

  StringRef readName(StringRef Value, Aliases &Known, Fields &In) {
    size_t Close = Value.find(')');
    if (!Value.starts_with("(") || Close == StringRef::npos ||
        !isDigits(Value.slice(1, Close)))
      return Value;
    uint64_t Id = In.count(Value.slice(1, Close), "a name's number");
    StringRef Name = Value.substr(Close + 1).drop_while(isSpace);
    if (!Name.empty()) {
      To.spend(EntryBytes);
      return Known[Id] = Name;
    }
    auto It = Known.find(Id);
    if (It == Known.end()) {
      // Callgrind itself leaves some objects and files without a name.
      if (&Known == &Functions)
        In.reject(Value, "a name, or the number of one that was given before");
      return {};
    }
    // It will be hashed again.
    To.spend(It->second.size() / 16);
    return It->second;
  }

  StringRef readPath(StringRef Value, Aliases &Known, Fields &In) {
    StringRef Path = readName(Value, Known, In);
    return Path == "???" ? "" : Path;
  }

  Index entityFor(StringRef Name, Index InModule, Index InFile) {
    Name = Out.Names.insert(Name.empty() ? "???" : Name).first->getKey();
    auto [It, IsNew] = Entities.try_emplace({Name.data(), InModule, InFile},
                                            Out.Entities.size());
    if (IsNew) {
      To.spend(EntryBytes + Name.size());
      Out.Entities.push_back({Name, InModule, InFile});
    }
    return It->second;
  }

  Error readSpecification(StringRef Key, StringRef Value) {
    Fields In;
    if (Call)
      In.reject(Key, "the cost of the call on the line before");
    else if (Key == "ob")
      Module = To.moduleFor(readPath(Value, Modules, In));
    else if (Key == "cob")
      CalledModule = To.moduleFor(readPath(Value, Modules, In));
    else if (Key == "fl")
      File = OwnFile = To.fileFor(readPath(Value, Files, In));
    else if (Key == "fi" || Key == "fe")
      File = To.fileFor(readPath(Value, Files, In));
    else if (Key == "cfi" || Key == "cfl")
      CalledFile = To.fileFor(readPath(Value, Files, In));
    else if (Key == "jfi")
      readName(Value, Files, In);
    else if (Key == "fn")
      Function =
          entityFor(readName(Value, Functions, In), Module, File = OwnFile);
    else if (Key == "cfn")
      CalledName = readName(Value, Functions, In);
    else if (Key == "jfn" || Key == "frfn")
      readName(Value, Functions, In);
    else if (Key == "calls" || Key == "rcalls")
      readCall(Value, In);
    else if (!is_contained<StringRef>({"jump", "jcnd", "ln", "bb", "rec"}, Key))
      In.reject(Key, "one of callgrind's keys, such as 'fn' or 'calls'");
    return In.error();
  }

  /// Each may be relative to that of the last line of costs.
  Positions readPositions(StringRef &Rest, Fields &In) const {
    Positions Result = Last;
    for (uint64_t &Value : MutableArrayRef(Result).take_front(NumPositions)) {
      constexpr StringLiteral What = "a line's number or an address";
      StringRef Word = takeWord(Rest);
      if (Word.consume_front("+"))
        Value += readNumber(Word, What, In);
      else if (Word.consume_front("-"))
        Value -= readNumber(Word, What, In);
      else if (Word != "*")
        Value = readNumber(Word, What, In);
    }
    return Result;
  }

  uint32_t lineIn(const Positions &Where) const {
    uint64_t Line = Where[NumPositions - 1];
    return HasLines && Line <= INT32_MAX ? Line : 0;
  }

  Values readCost(StringRef Rest, Fields &In) {
    Values Cost;
    for (size_t I = 0; !Rest.empty(); ++I) {
      StringRef Word = takeWord(Rest);
      if (I == Metrics.size()) {
        In.reject(Word, "no more costs than there are events");
        break;
      }
      // Memory, as an event, can be negative. A dot is cachegrind's zero.
      if (I != Column && Word.starts_with("-"))
        Negative.insert(Metrics[I]);
      else if (Word != ".")
        Cost.at(Metrics[I]) = readNumber(Word, "a cost", In);
    }
    Cost.at(metric::Cycles) = Cost.raw(Metrics[*Column]);
    return Cost;
  }

  void readCall(StringRef Rest, Fields &In) {
    uint64_t Count = readNumber(takeWord(Rest), "a number of calls", In);
    // Many writers give no target, or only a part of one.
    Fields Target;
    uint32_t Line = lineIn(readPositions(Rest, Target));
    if (!CalledName)
      In.reject("calls=", "'cfn=' before the first call");
    if (In.failed())
      return;
    Index Callee = entityFor(*CalledName, CalledModule.value_or(Module),
                             CalledFile.value_or(File));
    if (Line && !Target.failed())
      Out.Entities[Callee].Line = Line;
    Call = {Callee, Count};
    CalledModule = CalledFile = std::nullopt;
  }

  CallgrindFile::Thread &thread() {
    if (Thread)
      return *Thread;
    auto [It, IsNew] = Threads.try_emplace(Tid, Out.Threads.size());
    if (IsNew)
      Out.Threads.push_back({To.addThread(Tid)});
    return *(Thread = &Out.Threads[It->second]);
  }

  template <typename Table, typename Key>
  auto &entry(Table &Entries, const Key &Wanted) {
    auto [It, IsNew] = Entries.try_emplace(Wanted);
    To.spend(IsNew ? EntryBytes + 2 * To.sizeOfValues() : 0);
    return It->second;
  }

  Error readCosts(StringRef Rest) {
    Fields In;
    Positions Where = readPositions(Rest, In);
    Values Cost = readCost(Rest, In);
    if (In.failed())
      return In.error();
    if (Function == None)
      return createStringError("a cost comes before any 'fn=' line");
    Last = Where;
    uint32_t Line = File == None ? 0 : lineIn(Where);
    CallgrindFile::Entity &Own = Out.Entities[Function];
    Own.IsDefined = true;
    if (!Own.Line && File == Own.File)
      Own.Line = Line;

    if (Call) {
      CallgrindFile::Calls &Sum =
          entry(thread().Arcs, std::tuple(Function, Call->first, File, Line));
      addTo(Sum.Count, Call->second);
      addTo(Sum.Cost, Cost);
      Call.reset();
    } else if (Cost.any()) {
      addTo(PartCost, Cost.raw(metric::Cycles));
      addTo(entry(thread().Self, Function), Cost);
      if (Line)
        addTo(entry(Out.Lines, std::tuple(Function, File, Line)), Cost);
    }
    return Error::success();
  }

  Draft &To;
  CallgrindFile Out;
  Aliases Modules, Files, Functions;
  DenseMap<std::tuple<const char *, Index, Index>, Index> Entities;
  std::set<MetricId> Negative;
  /// Of the newest process.
  std::map<uint32_t, size_t> Threads;

  // From the header of the part.
  std::optional<size_t> Column;
  std::vector<MetricId> Metrics;
  size_t NumPositions = 1;
  bool HasLines = true, HasBegun = false, EndsWithTotals = false,
       HasEnded = false;
  uint32_t Tid = 0;
  CallgrindFile::Thread *Thread = nullptr;
  uint64_t PartCost = 0;

  // What the next line of costs is about.
  Index Module = None, OwnFile = None, File = None, Function = None;
  Positions Last{};
  std::optional<Index> CalledModule, CalledFile;
  std::optional<StringRef> CalledName;
  /// The callee and the count.
  std::optional<std::pair<Index, uint64_t>> Call;
};

} // namespace

Expected<CallgrindFile> parseCallgrind(StringRef Text, StringRef Event,
                                       Draft &To) {
  CallgrindParser Parser(Event, To);
  if (Error E =
          readLines(Text, To, [&](StringRef L) { return Parser.read(L); }))
    return E;
  return Parser.finish();
}

} // namespace footfall::imports
