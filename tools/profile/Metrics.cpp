// The table of the usual metrics, and the naming of the others.

#include "profile/Metrics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace footfall::profile {

MetricList::MetricList()
    : vector{{"time", unit::Nanoseconds, false},
             {"running", unit::Nanoseconds, false, metric::Time},
             {"waiting", unit::Nanoseconds, false, metric::Time},
             {"cycles"},
             {"samples", unit::Count, false},
             {"calls"}} {}

MetricId MetricList::add(Metric New) {
  for (std::string *Text : {&New.Name, &New.Unit})
    if (!json::isUTF8(*Text))
      *Text = json::fixUTF8(*Text);
  for (;; New.Name += "-" + New.Unit) {
    MetricId Id =
        find_if(*this, [&](const Metric &M) { return M.Name == New.Name; }) -
        begin();
    if (Id == size())
      push_back(New);
    if (Id >= metric::NumUsual && at(Id).Unit == New.Unit) {
      at(Id).IsPresent = true;
      return Id;
    }
  }
}

std::optional<MetricId> MetricList::find(StringRef Name) const {
  for (MetricId Id : present())
    if (at(Id).Name == Name)
      return Id;
  return std::nullopt;
}

std::optional<MetricId> MetricList::findOfWaits(StringRef Name) const {
  std::optional<MetricId> Found = find(Name);
  return Found && at(*Found).IsOfWaits ? Found : std::nullopt;
}

std::optional<MetricId> MetricList::findOfHeap(StringRef Name) const {
  std::optional<MetricId> Found = find(Name);
  return Found && at(*Found).IsOfHeap ? Found : std::nullopt;
}

std::vector<MetricId> MetricList::present() const {
  std::vector<MetricId> Ids;
  for (auto [Id, M] : enumerate(*this))
    if (M.IsPresent)
      Ids.push_back(Id);
  return Ids;
}

std::vector<MetricId> MetricList::others() const {
  std::vector<MetricId> Ids = present();
  llvm::erase_if(Ids, [](MetricId Id) { return Id < metric::NumUsual; });
  return Ids;
}

std::string MetricList::names() const {
  std::vector<StringRef> Names;
  for (MetricId Id : present())
    Names.emplace_back(at(Id).Name);
  return join(Names, ", ");
}

} // namespace footfall::profile
