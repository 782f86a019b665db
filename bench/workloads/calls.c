// Makes about as many calls as its argument says, by evaluating expressions.
// They are drawn at random from thousands, so that neither the compressor nor a
// reader's branch predictor has an easy time.

#include <stdio.h>
#include <stdlib.h>

enum { OPERATORS = 4, DEEPEST = 8, EXPRESSIONS = 4096 };

struct node {
  unsigned (*evaluate)(const struct node *);
  const struct node *left, *right;
  unsigned value;
};

static unsigned long calls;

static inline unsigned value_of(const struct node *n) {
  calls++;
  return n->evaluate(n);
}

static unsigned constant(const struct node *n) { return n->value; }
static unsigned negate(const struct node *n) { return -value_of(n->left); }
static unsigned add(const struct node *n) {
  return value_of(n->left) + value_of(n->right);
}
static unsigned multiply(const struct node *n) {
  return value_of(n->left) * value_of(n->right);
}
static unsigned choose(const struct node *n) {
  return 1 + (value_of(n->left) & 4 ? value_of(n->right) : n->value);
}

static inline unsigned next_random(void) {
  static unsigned long state;
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return state >> 33;
}

static const struct node *grow(int depth) {
  static unsigned (*const operators[])(const struct node *) = {
      negate, add, multiply, choose};
  struct node *n = malloc(sizeof *n);
  *n = (struct node){constant, 0, 0, next_random()};
  if (depth && next_random() % 4) {
    n->evaluate = operators[next_random() % OPERATORS];
    n->left = grow(depth - 1);
    n->right = grow(depth - 1);
  }
  return n;
}

int main(int count, char **words) {
  static const struct node *expressions[EXPRESSIONS];
  unsigned long wanted = count > 1 ? strtoul(words[1], 0, 10) : 1000000;
  for (int i = 0; i < EXPRESSIONS; i++)
    expressions[i] = grow(DEEPEST);
  unsigned sum = 0;
  while (calls < wanted)
    sum += value_of(expressions[next_random() % EXPRESSIONS]);
  printf("%u\n", sum);
}
