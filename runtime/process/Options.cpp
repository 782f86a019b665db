// Parses "name=value" words. A word that cannot be used gets a warning and has
// no effect; the program always runs.

#include "process/Options.h"
#include "output/Warning.h"

#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace footfall::rt {

/// See ConfigureCheck.S.
[[gnu::weak, gnu::visibility("default")]] extern const char
    ConfigureCheck asm("__footfall_configure_check");

namespace {

Options Current;

char fold(char C) {
  return C == '_' ? '-' : C >= 'A' && C <= 'Z' ? static_cast<char>(C + 32) : C;
}

/// Levenshtein's distance, blind to case and to '-' against '_'.
uint64_t distance(Slice Typed, Slice Name) {
  constexpr uint64_t LongestName = 63;
  Name = Name.take(LongestName);
  uint64_t Row[LongestName + 1];
  for (uint64_t J = 0; J <= Name.size(); ++J)
    Row[J] = J;
  for (char C : Typed) {
    uint64_t Diagonal = Row[0]++;
    for (uint64_t J = 1; J <= Name.size(); ++J) {
      uint64_t Replace = Diagonal + (fold(C) != fold(Name[J - 1]));
      Diagonal = Row[J];
      Row[J] = smaller(Replace, smaller(Row[J], Row[J - 1]) + 1);
    }
  }
  return Row[Name.size()];
}

bool isSpelt(Slice Typed, Slice Name) { return distance(Typed, Name) == 0; }

bool parseSwitch(Slice Value, bool &Out) {
  bool Yes = isSpelt(Value, "yes") || isSpelt(Value, "true") ||
             isSpelt(Value, "on") || Value == "1";
  bool No = isSpelt(Value, "no") || isSpelt(Value, "false") ||
            isSpelt(Value, "off") || Value == "0";
  if (Yes || No)
    Out = Yes;
  return Yes || No;
}

bool parseSize(Slice Value, uint64_t &Out) {
  uint64_t Number = 0;
  if (!Value.takeNumber(Number))
    return false;
  int Shift = Value.empty()         ? 0
              : isSpelt(Value, "k") ? 10
              : isSpelt(Value, "m") ? 20
              : isSpelt(Value, "g") ? 30
                                    : -1;
  if (Shift < 0 || Number > UINT64_MAX >> Shift)
    return false;
  Out = Number << Shift;
  return true;
}

/// Zero unless \p Name is a signal that can be caught.
int parseSignal(Slice Name) {
  if (isSpelt(Name.take(3), "sig"))
    Name = Name.drop(3);
  uint64_t Number = 0;
  if (isSpelt(Name.take(5), "rtmin")) {
    Name = Name.drop(5);
    if (Name.startsWith("+") && !(Name = Name.drop(1)).takeNumber(Number))
      return 0;
    Number += SIGRTMIN;
  } else if (!Name.takeNumber(Number)) {
    for (int Signal = 1; Signal != NSIG; ++Signal)
      if (const char *Known = sigabbrev_np(Signal);
          Known && isSpelt(Name, Known))
        Number = Signal;
    Name = {};
  }
  return Name.empty() && Number < NSIG && Number != SIGKILL && Number != SIGSTOP
             ? static_cast<int>(Number)
             : 0;
}

bool parseSignals(Slice List) {
  Slice First = List.takeWord(","), Second = List.takeWord(",");
  int Save = parseSignal(First), Clear = parseSignal(Second);
  if (!Save || (!Clear && !Second.empty()) || Save == Clear || !List.empty())
    return false;
  Current.SaveSignal = Save;
  Current.ClearSignal = Clear;
  return true;
}

bool parseSystemCalls(Slice List) {
  Current.AvoidedSystemCalls = {};
  // Names from other systems are allowed, and match nothing.
  for (Slice Name; !(Name = List.takeWord(",")).empty();)
    Current.AvoidedSystemCalls.add(isSpelt(Name.take(4), "sys_") ? Name.drop(4)
                                                                 : Name);
  return true;
}

bool parseKeepLast(Slice Value) {
  constexpr uint64_t Smallest = PageSize, Largest = uint64_t{1} << 30;
  uint64_t Size = 0;
  if (!parseSize(Value, Size))
    return false;
  Current.KeepLast = uint64_t{1}
                     << (63 - __builtin_clzll(
                                  smaller(larger(Size, Smallest), Largest)));
  return true;
}

bool parseSlowCall(Slice Value) {
  Slice Time = Value.afterLast(':');
  uint64_t Number = 0, NameSize = Value.size() - Time.size() - 1;
  if (Time.size() + 1 >= Value.size() || NameSize >= LongestFunctionName ||
      !Time.takeNumber(Number))
    return false;
  uint64_t Unit = Time == "s"    ? Second
                  : Time == "ms" ? Millisecond
                  : Time == "us" ? Microsecond
                                 : 0;
  if (!Unit || Number > UINT64_MAX / Unit)
    return false;
  Current.SlowFunction.clear() << Value.take(NameSize);
  Current.SlowNs = Number * Unit;
  constexpr uint64_t UsualKeepLast = uint64_t{16} << 20;
  Current.KeepLast = Current.KeepLast ? Current.KeepLast : UsualKeepLast;
  return true;
}

bool setOutput(Slice Pattern, Slice Suffix) {
  if (Pattern.empty() || Pattern.size() + Suffix.size() >= PATH_MAX)
    return false;
  Current.Output.clear() << Pattern << (Pattern.endsWith("/") ? "" : Suffix);
  return true;
}

struct Option {
  const char *Name;
  /// Null for an option that is accepted, and needs no effect.
  bool (*Parse)(Slice Value);
  /// What the value must be.
  const char *Expected;
};

template <bool Options::*Field> constexpr Option makeSwitch(const char *Name) {
  return {Name, [](Slice Value) { return parseSwitch(Value, Current.*Field); },
          "yes or no"};
}

constexpr Option Table[] = {
    {"output", [](Slice Value) { return setOutput(Value, ""); }, "a path"},
    {"filename-prefix",
     [](Slice Value) { return setOutput(Value, ".footfall"); }, "a path"},
    makeSwitch<&Options::RecordData>("record-data"),
    makeSwitch<&Options::RecordChildren>("record-child-process-data"),
    makeSwitch<&Options::RecordSystemCalls>("record-system-calls"),
    makeSwitch<&Options::RecordLibraryLoading>("record-dynamic-library-data"),
    {"api-handler-signals", parseSignals,
     "one or two signals, such as SIGUSR1,SIGUSR2"},
    {"avoid-recording-system-calls", parseSystemCalls, ""},
    {"memory-budget",
     [](Slice Value) {
       if (!parseSize(Value, Current.MemoryBudget))
         return false;
       Current.MemoryBudget = larger<uint64_t>(Current.MemoryBudget, 1);
       return true;
     },
     "a size, such as 64M"},
    {"keep-last", parseKeepLast, "a size, such as 16M"},
    {"save-if-slower", parseSlowCall,
     "a function and a time, such as handle_request:50ms"},
    makeSwitch<&Options::MayUseTsc>("use-tsc"),
    makeSwitch<&Options::SamplesAddresses>("sample-addresses"),
    makeSwitch<&Options::RecordsHeap>("heap"),
    {"events", [](Slice Value) { return Current.Events.parse(Value); },
     "up to four of perf's events, such as cache-misses,branch-misses"},
    {"collection-granularity"},
    {"max-threads"},
    {"force-dlopen-rtld-now"},
    {"force-rebuild"},
    {"optimize-basic-block-insertion"},
    {"verify-basic-block-updates"},
    {"windows"},
    {"cache-dir"},
};

void apply(Slice Variable, Slice Word) {
  while (Word.startsWith("-"))
    Word = Word.drop(1);
  Slice Name = Word.take(Word.find("="));
  Slice Value = Name == Word ? "yes" : Word.drop(Name.size() + 1);
  const Option *Nearest = Table;
  for (const Option &Candidate : Table)
    if (distance(Name, Candidate.Name) < distance(Name, Nearest->Name))
      Nearest = &Candidate;

  String<512> Message;
  Message << Variable << ": ";
  if (!isSpelt(Name, Nearest->Name))
    Message << "unknown option '" << Name.take(100) << "'; did you mean '"
            << Nearest->Name << "'?";
  else if (Nearest->Parse && !Nearest->Parse(Value))
    Message << Nearest->Name << " takes " << Nearest->Expected << ", not '"
            << Value.take(100) << "'";
  else
    return;
  warn(Message.slice());
}

/// Splits at white space. Quotes keep it in, as in a path.
void applyAll(Slice Variable) {
  static String<2 * PATH_MAX> Word;
  auto Flush = [&] {
    if (Word.size())
      apply(Variable, Word.slice());
    Word.clear();
  };
  char Quote = '\0';
  for (char C : environmentVariable(Variable)) {
    if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else if (!Quote && (C == ' ' || C == '\t' || C == '\n' || C == '\r'))
      Flush();
    else
      Word << C;
  }
  Flush();
}

} // namespace

Options &options() { return Current; }

void readOptions() {
  applyAll("QUANTIFYOPTIONS");
  applyAll("FOOTFALL_OPTIONS");
  if (&ConfigureCheck)
    setOutput("/dev/null", "");
}

Slice environmentVariable(Slice Name) {
  // The invoker of a set-user-ID program must not choose where it writes.
  return getauxval(AT_SECURE) ? Slice() : valueIn(__environ, Name);
}

} // namespace footfall::rt
