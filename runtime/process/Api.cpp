// What the program, a debugger or a signal can ask of the runtime, under
// Footfall's names and under Quantify's.

#define FOOTFALL_BUILDING_RUNTIME
#pragma GCC visibility push(default)
#include "footfall/footfall.h"
#pragma GCC visibility pop

#include "arena/Arena.h"
#include "heap/Accounts.h"
#include "keeper/Keeper.h"
#include "measure/Metrics.h"
#include "measure/Recording.h"
#include "output/Save.h"
#include "process/Options.h"
#include "process/Process.h"
#include "process/Signals.h"
#include "timeline/Streams.h"

#include <signal.h>

using namespace footfall;
using namespace footfall::rt;

namespace {

constexpr uint64_t LongestAnnotation = uint64_t{1} << 20;

bool isActive() {
  checkForFork();
  return isProfiling();
}

/// Returns 1 if \p Ask ran and succeeded.
template <typename Callable> int request(Callable Ask) {
  if (!isActive())
    return 0;
  keeper::Turn Mine;
  return isProfiling() && Ask();
}

int setOn(bool On) {
  return request([On] {
    if (!keeper::ask(Job::SetOn, On))
      return false;
    recording::noteOn(On);
    timeline::setOn(On);
    return true;
  });
}

int save(Slice Pattern, Slice Suffix) {
  return request([=] {
    static String<2 * PATH_MAX> Whole;
    Whole.clear() << Pattern << Suffix;
    return Pattern.empty() ? keeper::ask(Job::Save) : saveSetAs(Whole.slice());
  });
}

int setSwitch(bool &Switch, bool Value) {
  __atomic_store_n(&Switch, Value, __ATOMIC_RELAXED);
  request([] {
    allowWhatOptionsNeed();
    return keeper::ask(Job::SetSwitches, options().RecordSystemCalls,
                       options().RecordLibraryLoading);
  });
  return 1;
}

int readSwitch(const bool &Switch) {
  return __atomic_load_n(&Switch, __ATOMIC_RELAXED);
}

void handle(int Signal, void (*Handler)(int)) {
  struct sigaction Action{};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_RESTART;
  if (Signal)
    sigaction(Signal, &Action, nullptr);
}

} // namespace

void rt::installSignalHandlers() {
  handle(options().SaveSignal, [](int) { footfall_save(); });
  handle(options().ClearSignal, [](int) { footfall_clear(); });
}

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int footfall_start_recording() { return setOn(true); }

int footfall_stop_recording() { return setOn(false); }

int footfall_is_recording() { return isActive() && recording::isOn(); }

int footfall_clear() {
  return request([] { return keeper::ask(Job::Clear); });
}

int footfall_save() { return footfall_save_to(nullptr); }

int footfall_save_to(const char *Pattern) { return save(Pattern, ""); }

int footfall_annotate(const char *Text) {
  Slice Kept = Slice(Text).take(LongestAnnotation);
  auto Add = [Kept] {
    return keeper::ask(Job::Annotate, arena::addText(Kept, image::Kind::Void));
  };
  return !Kept.empty() && request(Add) ? static_cast<int>(Kept.size()) : 0;
}

int footfall_count(const char *Name, uint64_t Amount) {
  return Name && *Name && addToUserMetric(Name, Amount);
}

int footfall_allocated(const void *Block, size_t Size) {
  if (Block)
    heap::noteAllocation(heap::Space::Pool, addressOf(Block), Size);
  return heap::hasAccounts();
}

int footfall_freed(const void *Block) {
  heap::noteFree(heap::Space::Pool, addressOf(Block));
  return heap::hasAccounts();
}

int quantify_start_recording_data() { return footfall_start_recording(); }
int quantify_stop_recording_data() { return footfall_stop_recording(); }
int quantify_is_recording_data() { return footfall_is_recording(); }
int quantify_is_running() { return isActive(); }
int quantify_clear_data() { return footfall_clear(); }
int quantify_save_data() { return footfall_save(); }
int quantify_add_annotation(const char *Text) {
  return footfall_annotate(Text);
}

int quantify_save_data_to_file(const char *Prefix) {
  Slice Start = Prefix;
  bool IsWhole =
      Start.empty() || Start.endsWith("/") || Start.endsWith(".footfall");
  return save(Start, IsWhole ? "" : ".footfall");
}

int quantify_start_recording_system_calls() {
  return setSwitch(options().RecordSystemCalls, true);
}
int quantify_stop_recording_system_calls() {
  return setSwitch(options().RecordSystemCalls, false);
}
int quantify_is_recording_system_calls() {
  return readSwitch(options().RecordSystemCalls);
}
int quantify_start_recording_dynamic_library_data() {
  return setSwitch(options().RecordLibraryLoading, true);
}
int quantify_stop_recording_dynamic_library_data() {
  return setSwitch(options().RecordLibraryLoading, false);
}
int quantify_is_recording_dynamic_library_data() {
  return readSwitch(options().RecordLibraryLoading);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
