// Streams one JSON object. llvm::json::OStream makes a value of every key and
// checks it, which is several times too slow for a million rows.

#ifndef FOOTFALL_REPORT_JSON_JSONOBJECT_H
#define FOOTFALL_REPORT_JSON_JSONOBJECT_H

#include "llvm/Support/JSON.h"

#include <charconv>

namespace footfall::report {

/// Mends \p Text if it is not UTF-8, and otherwise refers to it.
inline llvm::json::Value jsonText(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? llvm::json::Value(Text)
                                  : llvm::json::fixUTF8(Text);
}

/// Keys must need no escapes.
class JsonObject {
public:
  explicit JsonObject(llvm::raw_ostream &Out) : Out(Out) { Out << '{'; }
  JsonObject(const JsonObject &) = delete;
  ~JsonObject() { Out << '}'; }

  void value(llvm::StringRef Key, const llvm::json::Value &Value) {
    key(Key) << Value;
  }
  void flag(llvm::StringRef Key, bool Value) {
    key(Key) << (Value ? "true" : "false");
  }
  void null(llvm::StringRef Key) { key(Key) << "null"; }

  /// A figure that was not measured is null.
  void number(llvm::StringRef Key, uint64_t Value, bool IsKnown) {
    if (!IsKnown)
      return null(Key);
    char Digits[20];
    key(Key) << llvm::StringRef(
        Digits, std::to_chars(Digits, std::end(Digits), Value).ptr - Digits);
  }

  void number(llvm::StringRef Key, std::optional<uint64_t> Value) {
    number(Key, Value.value_or(0), Value.has_value());
  }

  void text(llvm::StringRef Key, llvm::StringRef Text, bool IsKnown = true) {
    // With no early exit, the compiler takes many bytes at a time.
    uint8_t NeedsCare = 0;
    for (char C : Text)
      NeedsCare |= (static_cast<int8_t>(C) < ' ') | (C == '"') | (C == '\\');
    if (!IsKnown)
      null(Key);
    else if (!NeedsCare)
      key(Key) << '"' << Text << '"';
    else
      value(Key, jsonText(Text));
  }

  void texts(llvm::StringRef Key, llvm::ArrayRef<std::string> Texts) {
    value(Key, llvm::json::Array(llvm::map_range(Texts, jsonText)));
  }

  JsonObject object(llvm::StringRef Key) { return JsonObject(key(Key)); }

  /// Makes any text fit to be a key.
  static std::string escape(llvm::StringRef Text) {
    std::string Quoted;
    llvm::raw_string_ostream(Quoted) << jsonText(Text);
    return Quoted.substr(1, Quoted.size() - 2);
  }

  /// Calls Write(Object, Item) for each item.
  template <typename Range, typename Writer>
  void list(llvm::StringRef Key, Range &&Items, Writer Write) {
    key(Key) << '[';
    bool HasItems = false;
    for (const auto &Item : Items) {
      if (std::exchange(HasItems, true))
        Out << ',';
      JsonObject Each(Out);
      Write(Each, Item);
    }
    Out << ']';
  }

  /// For a value that the caller streams itself.
  llvm::raw_ostream &key(llvm::StringRef Key) {
    if (std::exchange(HasFields, true))
      Out << ',';
    return Out << '"' << Key << "\":";
  }

private:
  llvm::raw_ostream &Out;
  bool HasFields = false;
};

} // namespace footfall::report

#endif
