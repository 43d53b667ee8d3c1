struct Node { char tag; struct Node *next; long wide; };
struct Node root = {'r', 0, -1};

static long visit(struct Node copy, struct Node *high, const char *text) {
  return copy.wide + high->wide + *text; // high
}

void _start(void) {
  __builtin_wasm_memory_grow(0, 1 << 16);
  struct Node *high = (struct Node *)0x100000010;
  *high = (struct Node){'h', &root, 1L << 40};
  char *text = (char *)0x100000100;
  text[0] = 'u', text[1] = 'p';
  root.next = high;
  visit(root, high, text);
}
