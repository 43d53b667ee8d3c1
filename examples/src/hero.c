// The hero's gold goes missing, although no line assigns to it.
#include <stdio.h>
#include <string.h>

struct Hero {
  char name[12];
  int gold;
};

struct Hero hero = {"Ada", 250};

static void honour(struct Hero *who, const char *title) {
  strcat(who->name, title);
}

int main(void) {
  honour(&hero, " the Brave");
  printf("%s has %d gold\n", hero.name, hero.gold);
}
