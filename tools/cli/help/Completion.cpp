// Writes completion scripts from the commands' tables. What a value can be is
// told by its choices, or else by the name that the help gives it.

#include "cli/help/Completion.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::cli {
namespace {

bool namesFile(const Option &O) {
  StringRef Name = isPositional(O) ? O.Name : O.Placeholder;
  return Name.contains("FILE") ||
         is_contained<StringLiteral>(
             {"PATH", "DIR", "OUT", "OLD", "NEW", "PROGRAM"}, Name);
}

std::string escape(StringRef Text, StringRef Special) {
  std::string Out;
  for (char C : Text) {
    if (Special.contains(C))
      Out += '\\';
    Out += C == '\n' ? ' ' : C;
  }
  return Out;
}

std::string quote(const Twine &Text) {
  return "'" + join(split(Text.str(), '\''), "'\\''") + "'";
}

void writeBashCase(Command &C, raw_ostream &Out) {
  std::vector<std::string> Flags{"--help"};
  StringRef Operands = "files";
  Out << "  " << C.name() << ")\n    case $previous in\n";
  for (const Option &O : C.options()) {
    if (isPositional(O)) {
      Operands = O.TakesTheRest    ? "programs"
                 : O.Name == "PID" ? "processes"
                                   : Operands;
      continue;
    }
    append_range(Flags, map_range(spellings(O), std::mem_fn(&StringRef::str)));
    if (takesValue(O))
      Out << "    " << join(spellings(O), " | ") << ") "
          << (namesFile(O) ? "kind=files"
                           : "kind=words words=" + quote(join(O.Choices, " ")))
          << " ;;\n";
  }
  Out << "    *) kind=" << Operands << " flags=" << quote(join(Flags, " "))
      << " ;;\n    esac\n    ;;\n";
}

/// An argument for _arguments; see zshcompsys(1).
void writeZshSpecs(const Option &O, raw_ostream &Out) {
  std::string Action = !O.Choices.empty() ? "(" + join(O.Choices, " ") + ")"
                       : O.Name == "PID"  ? "_pids"
                       : namesFile(O)     ? "_files"
                                          : " ";
  auto Write = [&](const Twine &Spec) { Out << " \\\n    " << quote(Spec); };
  StringRef Repeats = isList(O) ? "*" : "";
  if (O.TakesTheRest)
    return Write("(-)*::program:_normal");
  if (isPositional(O))
    return Write(Repeats + ":" + O.Name + ":" + Action);
  std::string Help = "[" + escape(O.Help, "[]\\") + "]";
  for (StringRef Name : spellings(O))
    if (takesValue(O))
      Write(Repeats + Name + (Name.starts_with("--") ? "=" : "+") + Help + ":" +
            escape(O.Placeholder, ":") + ":" + Action);
    else
      Write(Name + Help);
}

} // namespace

void writeBashCompletion(CommandList All, raw_ostream &Out) {
  Out << R"sh(# Completion for footfall(1), made from its option tables.

_footfall() {
  local current=$2 previous=$3 kind=words words='' flags='' word
  # bash splits --view=tree into three words.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case ${COMP_WORDS[1]} in
)sh";
  std::string Names;
  for (const std::unique_ptr<Command> &C : All) {
    writeBashCase(*C, Out);
    Names += (Names.empty() ? "" : " ") + C->name().str();
  }
  Out << "  esac\n  if ((COMP_CWORD == 1)); then\n    kind=words words="
      << quote(Names) << R"sh( flags='--help --version'
  fi
  if [[ $kind == programs && $previous != -- ]]; then
    # After "--", the words are another program's.
    for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
      [[ $word == -- ]] && kind=files flags=''
    done
  fi
  if [[ $current == -* && -n $flags ]]; then
    kind=words words=$flags
  fi

  COMPREPLY=()
  case $kind in
  words) mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current") ;;
  processes) mapfile -t COMPREPLY < <(cd /proc && compgen -d -X '*[!0-9]*' -- "$current") ;;
  programs) [[ $current == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current") ;&
  files) compopt -o default 2>/dev/null ;;
  esac
  return 0
}

complete -F _footfall footfall
)sh";
}

void writeZshCompletion(CommandList All, raw_ostream &Out) {
  Out << R"sh(#compdef footfall
# Completion for footfall(1), made from its option tables.

if ((CURRENT == 2)); then
  local -a subcommands=(
)sh";
  for (const std::unique_ptr<Command> &C : All)
    Out << "    " << quote(C->name() + ":" + C->summary()) << '\n';
  Out << R"sh(  )
  if [[ $PREFIX == -* ]]; then
    compadd -- --help --version
  else
    _describe command subcommands
  fi
  return
fi

shift words
((CURRENT--))
case $words[1] in
)sh";
  for (const std::unique_ptr<Command> &C : All) {
    std::vector<Option> Options = C->options();
    Out << C->name() << ")\n";
    // _arguments would take the dashes for the other program's name.
    if (any_of(Options, std::mem_fn(&Option::TakesTheRest)))
      Out << R"sh(  local dashes=${words[(i)--]}
  if ((dashes < CURRENT)); then
    shift $dashes words
    ((CURRENT -= dashes))
    _normal
    return
  fi
)sh";
    Out << "  _arguments -S '--help[Print the help]'";
    for (const Option &O : Options)
      writeZshSpecs(O, Out);
    Out << "\n  ;;\n";
  }
  Out << "esac\n";
}

} // namespace footfall::cli
