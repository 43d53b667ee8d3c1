#include <stdio.h>
#include "sqlite3.h"

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) puts(values[i]);
  return 0;
}

int main(int argc, char **argv) {
  sqlite3 *db;
  return sqlite3_open(":memory:", &db) || sqlite3_exec(db, argv[1], print_row, NULL, NULL) || sqlite3_close(db);
}
