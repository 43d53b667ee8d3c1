// A post office, with a struct passed by value, an inlined call and recursion.

struct Parcel {
  char zone;
  double weight;
  unsigned fragile : 1;
  unsigned priority : 3;
  short count;
};

int shipped;
int ledger[250];

static inline __attribute__((always_inline)) int surcharge(int base) {
  int extra = base / 4; // in surcharge
  return extra + 1;
}

int ship(struct Parcel parcel, int distance) {
  int price = parcel.count * distance + BONUS; // first of ship
  price += surcharge(price); // calls surcharge
  shipped += parcel.count; // counts
  ledger[249] = price;
  return price; // returns price
}

int relay(int hops) {
  int here = hops * 11;
  if (hops == 0)
    return 0; // last hop
  return relay(hops - 1) + here;
}

__attribute__((export_name("run"))) int run(int rounds) {
  int total = relay(3); // first of run
  for (int i = 0; i < rounds; i++) {
    struct Parcel parcel = {'B', 2.5, 1, 5, (short)(i + 2)};
    total += ship(parcel, 10); // calls ship
  }
  return total;
}
