#include "rules.h"

__attribute__((import_name("report"))) void report(int score);

struct Player {
  char initial;
  int score;
  short lives;
};

int rounds;

static int bonus(int round) {
  int extra = round * 10; // BONUS
  return extra;
}

static int play(struct Player *player, int round) {
  int gain = doubled(round); // PLAY
  gain += bonus(round);
  {
    int gain = 7;
    rounds += gain / 7; // INNER
  }
  player->score += gain; // SCORE
  return gain;
}

__attribute__((export_name("match"))) int match(int count) {
  struct Player player = {'Z', 100, 3};
  for (int round = 1; round <= count; round++)
    play(&player, round);
  report(player.score); // REPORT
  return player.score;
}

volatile int spins;

__attribute__((export_name("spin"))) void spin(void) {
  for (;;) spins++; // SPIN
}

__attribute__((export_name("crash"))) int crash(int divisor) {
  return 100 / divisor; // CRASH
}
