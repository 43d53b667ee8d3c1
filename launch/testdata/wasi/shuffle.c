// Reads, writes, seeks and truncates one file at random through two descriptors, and prints a digest of all
// that it sees. Whatever a host reads ahead or writes late must not show.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned char buffer[200000];
static unsigned digest;

static void see(long long result, int hasBytes) {
  digest = digest * 31 + result;
  for (int i = 0; hasBytes && i < result; i++) digest = digest * 31 + buffer[i];
}

int main(int argc, char **argv) {
  srand(atoi(argv[1]));
  int fds[2] = {open("box/data", O_RDWR | O_CREAT), open("box/data", O_RDWR)};
  struct stat info;
  for (int step = 1; step <= 600; step++) {
    int fd = fds[rand() % 2], size = 1 + rand() % (rand() % 20 ? 300 : sizeof buffer), at = rand() % 20000, what = rand() % 20;
    for (int i = 0; i < size; i++) buffer[i] = step + i;
    if (what < 9) see(read(fd, buffer, size), 1);
    else if (what < 13) see(write(fd, buffer, size), 0);
    else if (what < 15) see(lseek(fd, at, SEEK_SET), 0);
    else if (what == 15) see(lseek(fd, 0, SEEK_CUR), 0);
    else if (what == 16) see(pread(fd, buffer, size, at), 1);
    else if (what == 17) see(pwrite(fd, buffer, size, at), 0);
    else if (what == 18) see(stat("box/data", &info) + info.st_size, 0);
    else if (at % 4 == 0) see(ftruncate(fd, at), 0);
    if (step % 100 == 0) printf("%d: %08x\n", step, digest);
  }
}
