// Names as long as a JSON library's, with overloads and instances that differ
// only far from their ends.

#define APART __attribute__((noinline))

static volatile long sink;

APART static void spin(int rounds) {
  for (int i = 0; i < rounds; i++)
    sink = sink + i;
}

namespace serialisation_library::interface_version_3_11_2::detail {

template <typename Item> struct output_adapter_for_containers {};
struct iterator_input_adapter_for_strings {};
struct iterator_input_adapter_for_streams {};
struct document_with_ordered_members {};

template <typename Document, typename Input> struct lexer {
  APART static void scan() {
    scan_number();
    scan_string();
    sink = 1;
  }
  APART static void scan_number() { spin(100); }
  APART static void scan_string() { spin(200); }
};

template <typename Input> struct parser {
  APART static void parse() { spin(300); }
};

struct binary_writer_with_a_name_that_fills_a_narrow_column {
  using document = document_with_ordered_members;
  APART static void to_cbor(const document &,
                            output_adapter_for_containers<unsigned char>) {
    spin(400);
    sink = 2;
  }
  APART static void to_cbor(const document &whole) {
    to_cbor(whole, {});
    sink = 3;
  }
};

} // namespace serialisation_library::interface_version_3_11_2::detail

int main() {
  using namespace serialisation_library::interface_version_3_11_2::detail;
  lexer<document_with_ordered_members,
        iterator_input_adapter_for_strings>::scan();
  parser<iterator_input_adapter_for_strings>::parse();
  parser<iterator_input_adapter_for_streams>::parse();
  binary_writer_with_a_name_that_fills_a_narrow_column::to_cbor({});
}
