// Turns a document from JSON into YAML and back, with Jansson and LibYAML.
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

static int add_text(yaml_document_t *to, const char *text) {
  return yaml_document_add_scalar(to, NULL, (const yaml_char_t *)text, -1,
                                  YAML_ANY_SCALAR_STYLE);
}

static int add_value(yaml_document_t *to, json_t *value) {
  json_t *part;
  if (json_is_object(value)) {
    int node = yaml_document_add_mapping(to, NULL, YAML_ANY_MAPPING_STYLE);
    const char *key;
    json_object_foreach(value, key, part) {
      int name = add_text(to, key);
      yaml_document_append_mapping_pair(to, node, name, add_value(to, part));
    }
    return node;
  }
  if (json_is_array(value)) {
    int node = yaml_document_add_sequence(to, NULL, YAML_ANY_SEQUENCE_STYLE);
    size_t index;
    json_array_foreach(value, index, part) {
      yaml_document_append_sequence_item(to, node, add_value(to, part));
    }
    return node;
  }
  return add_text(to, json_string_value(value));
}

static json_t *value_at(yaml_document_t *from, int index) {
  yaml_node_t *node = yaml_document_get_node(from, index);
  if (node->type == YAML_SCALAR_NODE)
    return json_string((const char *)node->data.scalar.value);
  if (node->type == YAML_SEQUENCE_NODE) {
    json_t *array = json_array();
    for (yaml_node_item_t *item = node->data.sequence.items.start;
         item != node->data.sequence.items.top; item++)
      json_array_append_new(array, value_at(from, *item));
    return array;
  }
  json_t *object = json_object();
  for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair != node->data.mapping.pairs.top; pair++)
    json_object_set_new(object,
                        (const char *)yaml_document_get_node(from, pair->key)
                            ->data.scalar.value,
                        value_at(from, pair->value));
  return object;
}

static json_t *through_yaml(json_t *value) {
  static unsigned char text[1 << 20];
  size_t size = 0;
  yaml_document_t document;
  yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
  add_value(&document, value);
  json_decref(value);
  yaml_emitter_t emitter;
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output_string(&emitter, text, sizeof(text), &size);
  if (!yaml_emitter_dump(&emitter, &document))
    exit(1);
  yaml_emitter_delete(&emitter);

  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, text, size);
  if (!yaml_parser_load(&parser, &document))
    exit(1);
  yaml_parser_delete(&parser);
  value = value_at(&document, 1);
  yaml_document_delete(&document);
  return value;
}

int main(void) {
  json_object_seed(1);
  json_t *items = json_array();
  for (int i = 0; i < 2000; i++)
    json_array_append_new(
        items, json_pack("{so so s[ss] s{ss}}", "id", json_sprintf("%d", i),
                         "name", json_sprintf("item number %d", i), "tags",
                         "new", "in stock", "maker", "city", "Zürich"));
  size_t total = 0;
  for (int round = 0; round < 12; round++) {
    items = through_yaml(items);
    char *text = json_dumps(items, JSON_INDENT(2));
    total += strlen(text);
    json_decref(items);
    items = json_loads(text, 0, NULL);
    free(text);
  }
  json_decref(items);
  printf("%zu\n", total);
}
