// A few small commands, chosen by the first argument.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int copy(int from, int to, size_t size) {
  char *buffer = malloc(size);
  ssize_t count;
  while ((count = read(from, buffer, size)) > 0) {
    if (write(to, buffer, count) != count) return 1;
  }
  return count < 0; // copied
}

// Prints the calls that got through to a path.
static void reach(const char *path) {
  struct stat info;
  printf("%s:", path);
  if (open(path, O_RDONLY) >= 0) printf(" read");
  if (open(path, O_WRONLY | O_CREAT | O_APPEND) >= 0) printf(" write");
  if (stat(path, &info) == 0) printf(" stat");
  if (utimensat(AT_FDCWD, path, NULL, 0) == 0) printf(" touch");
  if (linkat(AT_FDCWD, path, AT_FDCWD, "box/linked", AT_SYMLINK_FOLLOW) == 0) printf(" link");
  puts("");
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "cat")) return copy(0, 1, 1000);
  if (!strcmp(argv[1], "copy")) return copy(open(argv[2], O_RDONLY), open(argv[3], O_WRONLY | O_CREAT | O_TRUNC), atoi(argv[4]));
  if (!strcmp(argv[1], "move")) return rename(argv[2], argv[3]) ? errno : 0;
  if (!strcmp(argv[1], "symlink")) return symlink(argv[2], argv[3]) ? errno : 0;
  for (int i = 2; i < argc; i++) reach(argv[i]);
}
