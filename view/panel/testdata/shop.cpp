#include <cstring>
#include <map>
#include <string>
#include <vector>

struct Header {
  char kind;
  int length;
  short flags;
};

typedef Header header_t;

struct Node {
  bool used;
  Node *next;
  union {
    float ratio;
    unsigned char raw[2];
  };
};

struct Ledger {
  char open;
  Header entries[100];
};

int visits = 7;

int main() {
  Header dirty;
  memset(&dirty, 0xAB, sizeof dirty);
  dirty.kind = 'k', dirty.length = 12, dirty.flags = 3;
  std::vector<int> many(1000000);
  many[123456] = 77;
  std::map<int, std::string> rooms = {{2, "cellar"}};
  Node ring = {true, &ring, {0.5f}};
  Node *first = &ring;
  Ledger ledger = {};
  ledger.entries[30].length = 0x11223344;
  header_t alias = dirty;
  return visits - 7; // stop
}
