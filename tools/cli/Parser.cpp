// Hands the commands' tables to CLI11, which is slow to compile and so is
// included only here. Its errors are reworded to one line with a suggestion.

#include "cli/help/Manual.h"
#include "cli/help/SharedFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

using namespace llvm;

namespace footfall::cli {
namespace {

void declare(CLI::App &App, const Option &O) {
  if (auto *const *Flag = std::get_if<bool *>(&O.Value)) {
    App.add_flag(O.Name, **Flag, O.Help);
    return;
  }
  CLI::Option *Added = std::visit(
      [&](auto *Value) { return App.add_option(O.Name, *Value, O.Help); },
      O.Value);
  Added->type_name(O.Placeholder);
  if (isPositional(O))
    Added->required(!isList(O));
  else if (isList(O))
    Added->allow_extra_args(false);
  else
    Added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// Suggests the nearest of \p Known, or lists them if none is near.
Error unknown(const Twine &What, StringRef Word, ArrayRef<std::string> Known) {
  const std::string *Nearest =
      min_element(Known, [&](StringRef A, StringRef B) {
        return Word.edit_distance(A) < Word.edit_distance(B);
      });
  std::string Advice = Word.edit_distance(*Nearest) <= Word.size() / 3 + 1
                           ? "did you mean '" + *Nearest + "'?"
                           : "use one of " + join(Known, ", ");
  return createStringError("unknown " + What + " '" + Word + "'; " + Advice);
}

Error checkOptions(Command &Chosen, const CLI::App &App) {
  std::vector<std::string> Names{"--help"};
  for (const Option &O : Chosen.options()) {
    if (!isPositional(O))
      Names.push_back(spellings(O).back().str());
    if (O.Choices.empty() || O.TakesOthers || !App.count(O.Name))
      continue;
    const std::string &Value = *std::get<std::string *>(O.Value);
    if (!is_contained(O.Choices, Value))
      return unknown("value for " + O.Name, Value, O.Choices);
  }
  for (StringRef Extra : App.remaining())
    if (Extra != "--")
      return Extra.starts_with("-")
                 ? unknown("flag", Extra.split('=').first, Names)
                 : createStringError("unexpected argument '" + Extra +
                                     "'; see 'footfall " + Chosen.name() +
                                     " --help'");
  return Error::success();
}

/// Removes the words that belong to another program. CLI11 would give meanings
/// of its own to some, such as "++" and "[a,b]".
void takeTheRest(Command &Chosen, ArrayRef<const char *> &Words) {
  std::vector<Option> Options = Chosen.options();
  auto Rest = find_if(Options, [](const Option &O) { return O.TakesTheRest; });
  if (Rest == Options.end())
    return;
  auto NeedsValue = [&](StringRef Word) {
    return any_of(Options, [&](const Option &O) {
      return is_contained(spellings(O), Word) && takesValue(O);
    });
  };
  ArrayRef<const char *> Tail = Words.drop_front(2);
  auto IsAtDashes = [&] { return !Tail.empty() && StringRef(Tail[0]) == "--"; };
  while (!Tail.empty() && Tail[0][0] == '-' && !IsAtDashes()) {
    StringRef Flag = Tail[0];
    Tail = Tail.drop_front();
    if (NeedsValue(Flag) && !Tail.empty() && !IsAtDashes())
      Tail = Tail.drop_front();
  }
  Words = Words.drop_back(Tail.size());
  std::get<std::vector<std::string> *>(Rest->Value)
      ->assign(Tail.begin() + IsAtDashes(), Tail.end());
}

} // namespace

Expected<Command *>
parseCommandLine(ArrayRef<std::unique_ptr<Command>> Commands,
                 ArrayRef<const char *> Words) {
  // For Footfall's own build, so the help leaves it out.
  if (Words.size() == 3 && StringRef(Words[1]) == "--write-shared-files") {
    if (Error E = writeSharedFiles(Commands, Words[2]))
      return E;
    return nullptr;
  }

  CLI::App App("Shows where a native program spent its time.", "footfall");
  App.set_version_flag("--version", "footfall " FOOTFALL_VERSION);
  App.require_subcommand(0, 1);
  App.allow_extras();
  App.footer("Examples:\n" + FirstExamples.str());
  std::vector<std::string> Names;
  for (const std::unique_ptr<Command> &C : Commands) {
    Names.push_back(C->name().str());
    CLI::App &Sub = *App.add_subcommand(Names.back(), C->summary().str());
    Sub.footer("Examples:\n" + C->examples().str());
    for (const Option &O : C->options())
      declare(Sub, O);
  }

  if (Words.size() < 2)
    return createStringError("name a command: " + join(Names, ", ") +
                             "; or see 'footfall --help'");
  StringRef First = Words[1];
  auto *Chosen = find_if(Commands, [&](auto &C) { return C->name() == First; });
  if (Chosen == Commands.end() &&
      !is_contained<StringRef>({"-h", "--help", "--version"}, First))
    return First.starts_with("-")
               ? unknown("flag", First, {"--help", "--version"})
               : unknown("command", First, Names);
  if (Chosen != Commands.end())
    takeTheRest(**Chosen, Words);
  try {
    App.parse(static_cast<int>(Words.size()), Words.data());
  } catch (const CLI::Success &Done) {
    App.exit(Done);
    return nullptr;
  } catch (const CLI::ParseError &Problem) {
    return createStringError(Twine(Problem.what()) + "; see 'footfall " +
                             First + " --help'");
  }
  if (Error E = checkOptions(**Chosen, *App.get_subcommand(First.str())))
    return E;
  return Chosen->get();
}

} // namespace footfall::cli
