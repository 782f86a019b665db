// A value that the first thread to want it makes.

#ifndef FOOTFALL_VIEWER_SESSION_LAZY_H
#define FOOTFALL_VIEWER_SESSION_LAZY_H

#include <mutex>
#include <optional>

namespace footfall::viewer {

template <typename T> class Lazy {
public:
  template <typename Maker> T &get(Maker Make) {
    std::lock_guard Guard(Lock);
    if (!Value)
      Value.emplace(Make());
    return *Value;
  }

  /// Null unless it has been made. It does not wait for a thread that is at it.
  T *peek() {
    std::unique_lock Guard(Lock, std::try_to_lock);
    return Guard && Value ? &*Value : nullptr;
  }

private:
  std::mutex Lock;
  std::optional<T> Value;
};

} // namespace footfall::viewer

#endif
