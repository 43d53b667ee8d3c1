// Inlined calls, nested scopes, location lists, dead code and calls through a table.
extern "C" int printf(const char *, ...);

struct Item {
  int price, count;
  virtual int cost() const { return price * count; }
};
struct Sale : Item {
  int cost() const override { return Item::cost() * 3 / 4; }
};

int ledger[64];
volatile int seed = 3;

[[gnu::always_inline]] inline int record(int slot, int amount) {
  int before = ledger[slot & 63];
  ledger[slot & 63] += amount;
  return before + printf("%d ", amount);
}

int unused(int n) { return record(n, n) + record(n + 1, seed); }

template <class T> [[gnu::noinline]] int sell(int rounds) {
  int total = 0;
  for (int i = 0; i < rounds; i++) {
    T item;
    item.price = seed + i;
    item.count = i * 1000;
    Item *volatile any = &item;
    if (int cost = any->cost(); cost % 3)
      total += record(i, cost);
    else
      total -= record(seed, total);
  }
  return total;
}

int main() { return printf("= %d\n", sell<Item>(seed + 2) + sell<Sale>(seed)) < 0; }
