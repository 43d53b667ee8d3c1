// A potion shop. Break in `sell` to see a struct passed by value, and the
// bytes that alignment wastes inside it.
#include <stdio.h>

enum Effect { Sleep, Courage, Levitation };

struct Dose {
  char unit; // 'd' for drops, 's' for spoons
  double amount;
};

struct Potion {
  char grade;
  const char *name;
  struct Dose dose;
  unsigned fizzy : 1;
  unsigned glow : 3;
  enum Effect effect;
  short price;
};

static const struct Potion shelf[] = {
    {'A', "Featherfoot", {'d', 2.5}, 1, 5, Levitation, 40},
    {'B', "Lionheart", {'s', 0.75}, 0, 2, Courage, 25},
    {'C', "Forty Winks", {'s', 3}, 0, 0, Sleep, 8},
};

int till = 100;

int sell(struct Potion potion, int bottles) {
  int cost = potion.price * bottles;
  if (potion.fizzy)
    cost += potion.glow; // sparkle costs extra
  till += cost;
  return cost;
}

int main(void) {
  for (int i = 0; i < 3; i++) {
    int bottles = i + 2;
    int cost = sell(shelf[i], bottles);
    printf("Sold %d bottles of %s for %d coins.\n", bottles, shelf[i].name, cost);
  }
  printf("The till holds %d coins.\n", till);
  return 0;
}
