// Functions whose names are syntax in one format or another.
#define NAMED(id, name)                                                        \
  void id(void) __asm__(name);                                                 \
  __attribute__((noinline)) void id(void) { sink++; }

static volatile int sink;
NAMED(quotes, "say \"hi\" 'there'")
NAMED(newline, "two\nlines\r")
NAMED(markup, "<b>bold</b> &lt; & x")
NAMED(separators, "semi;colon,comma")
NAMED(backslash, "back\\N\\\"slash\\")
NAMED(encoding, "caf\xc3\xa9 \xff\xfe \xef\xbf\xbf")
NAMED(formula, "=cmd|' /C calc'!A0")
NAMED(number, "(7) ends in 12")
NAMED(braces, "} node: { // /* #")

int main(void) {
  quotes();
  newline();
  markup();
  separators();
  backslash();
  encoding();
  formula();
  number();
  braces();
}
