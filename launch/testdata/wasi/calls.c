// Makes each of WASI's calls, rightly and wrongly, and prints what comes back. Another host is the oracle.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wasi/api.h>

// SHOW prints a C function's result, or its errno. RAW prints the errno that WASI itself returns.
#define SHOW(call) ({ errno = 0; long long r = (long long)(call); printf("%s = %lld, errno %d\n", #call, r, r < 0 ? errno : 0); })
#define RAW(call) printf("%s = %d\n", #call, call)

static char text[256];
static struct stat info;

static void show_file(const char *path) {
  FILE *file = fopen(path, "r");
  size_t size = file ? fread(text, 1, sizeof text, file) : 0;
  printf("%s:", path);
  for (size_t i = 0; i < size; i++) printf(" %02x", text[i] & 0xff);
  puts(file && fclose(file) == 0 ? "" : " missing");
}

static void files(void) {
  int fd = open("box/a", O_RDWR | O_CREAT | O_EXCL);
  SHOW(write(fd, "hello world", 11));
  SHOW(open("box/a", O_RDWR | O_CREAT | O_EXCL));
  SHOW(lseek(fd, -5, SEEK_END));
  SHOW(read(fd, text, 2));
  SHOW(lseek(fd, 0, SEEK_CUR));
  SHOW(pwrite(fd, "J", 1, 0));
  SHOW(pread(fd, text, 100, 9));
  SHOW(write(fd, "!", 1));
  SHOW(lseek(fd, -100, SEEK_CUR));
  SHOW(ftruncate(fd, 10));
  SHOW(posix_fallocate(fd, 8, 6));
  SHOW(posix_fadvise(fd, 0, 4, POSIX_FADV_SEQUENTIAL));
  SHOW(fsync(fd) + fdatasync(fd));
  SHOW(futimens(fd, (struct timespec[]){{100, 0}, {200, 0}}));
  SHOW(fstat(fd, &info) + info.st_size + 1000 * info.st_mtim.tv_sec + 1000000 * info.st_atim.tv_sec);
  SHOW(close(fd));
  SHOW(close(fd));
  SHOW(read(fd, text, 1));
  show_file("box/a");

  fd = open("box/a", O_WRONLY | O_APPEND);
  SHOW(lseek(fd, 0, SEEK_SET) + write(fd, "end", 3));
  SHOW(fcntl(fd, F_GETFL) & (O_APPEND | O_ACCMODE));
  SHOW(read(fd, text, 1));
  close(fd);
  fd = open("box/a", O_RDONLY);
  SHOW(write(fd, "x", 1));
  SHOW(isatty(fd));
  close(fd);
  show_file("box/a");

  // A file of over 4 GiB, nearly all of it a hole.
  fd = open("box/sparse", O_RDWR | O_CREAT);
  SHOW(pwrite(fd, "far", 3, 5000000000));
  SHOW(lseek(fd, -2, SEEK_END));
  SHOW(read(fd, text, 9) * 1000 + text[0]);
  SHOW(close(fd) + unlink("box/sparse"));
}

static int by_name(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

static void paths(void) {
  SHOW(mkdir("box/sub", 0777));
  SHOW(mkdir("box/sub", 0777));
  SHOW(mkdir("box/none/sub", 0777));
  SHOW(open("box/none", O_RDONLY));
  SHOW(open("box/a/b", O_RDONLY));
  SHOW(open("box/a", O_RDONLY | O_DIRECTORY));
  SHOW(open("box/sub", O_WRONLY));
  SHOW(rename("box/a", "box/sub/é"));
  SHOW(rename("box/a", "box/b"));
  SHOW(link("box/sub/é", "box/hard"));
  SHOW(stat("box/sub/../hard", &info) + info.st_nlink);
  SHOW(symlink("sub/é", "box/soft"));
  SHOW(readlink("box/soft", text, 100) > 0 && !memcmp(text, "sub/é", 6));
  SHOW(readlink("box/hard", text, 100));
  SHOW(lstat("box/soft", &info) + S_ISLNK(info.st_mode));
  SHOW(utimensat(AT_FDCWD, "box/hard", (struct timespec[]){{300, 0}, {400, 0}}, 0));
  SHOW(stat("box/hard", &info) + info.st_mtim.tv_sec);
  SHOW(rmdir("box/sub"));
  SHOW(rmdir("box/hard"));
  SHOW(unlink("box/sub"));
  SHOW(mkdir("box/x", 0777) + mkdir("box/y", 0777) + rename("box/x", "box/y") + rmdir("box/y"));

  int sub = open("box/sub", O_RDONLY | O_DIRECTORY);
  SHOW(renameat(sub, "é", AT_FDCWD, "box/back"));
  // More names than one buffer of readdir holds.
  for (int i = 0; i < 200; i++) {
    sprintf(text, "a-name-that-is-rather-long-%03d", i);
    close(openat(sub, text, O_WRONLY | O_CREAT));
  }
  struct dirent **list;
  int count = scandir("box/sub", &list, NULL, by_name), listed = 0;
  for (int i = 0; i < count; i++) listed += list[i]->d_type == DT_REG && unlinkat(sub, list[i]->d_name, 0) == 0;
  SHOW(listed);
  SHOW(close(sub) + rmdir("box/sub"));
}

static long long now(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return t.tv_sec * 1000000000ll + t.tv_nsec;
}

static void waits(void) {
  __wasi_subscription_t wanted[2] = {{.userdata = 7, .u.u.clock = {.id = 1, .timeout = 20000000}}, {.userdata = 8, .u.tag = 2, .u.u.fd_write = {1}}};
  __wasi_event_t events[2];
  __wasi_size_t count = 99;
  long long start = now(CLOCK_MONOTONIC);
  RAW(__wasi_poll_oneoff(wanted, events, 1, &count));
  SHOW(count * 100 + events[0].userdata * 10 + events[0].type + events[0].error);
  SHOW(now(CLOCK_MONOTONIC) - start >= 19000000);
  wanted[0].u.u.clock.timeout = 600000000000;
  RAW(__wasi_poll_oneoff(wanted, events, 2, &count));
  SHOW(count * 100 + events[0].userdata * 10 + events[0].type + events[0].error);
  RAW(__wasi_poll_oneoff(wanted, events, 0, &count));

  // Taken as relative, this would last for decades.
  long long deadline = now(CLOCK_REALTIME) + 30000000;
  SHOW(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){deadline / 1000000000, deadline % 1000000000}, NULL));
  SHOW(now(CLOCK_REALTIME) >= deadline - 2000000 && deadline > 1700000000000000000);

  struct pollfd input = {0, POLLIN};
  SHOW(poll(&input, 1, 600000) + (input.revents & POLLIN));
  SHOW(read(0, text, 3));
}

// Node is no oracle for these, so the answers stand here. The result is the line of the first that is wrong.
#define EXPECT(condition) if (!(condition)) return __LINE__
static int beyond_node(void) {
  // Without a folder of the host's, / is an empty one.
  EXPECT(open("/etc/passwd", O_RDONLY) < 0 && errno == ENOENT);
  int fd = open("/file", O_RDWR | O_CREAT);
  EXPECT(write(fd, "abc", 3) == 3 && symlink("file", "soft") == 0);
  EXPECT(stat("soft", &info) == 0 && info.st_size == 3);
  EXPECT(open("soft", O_RDONLY | O_NOFOLLOW) < 0 && errno == ELOOP);
  EXPECT(rename("file/", "other") < 0 && errno == ENOTDIR);
  EXPECT(lseek(fd, 0, SEEK_SET) == 0 && fcntl(fd, F_SETFL, O_APPEND) == 0 && write(fd, "d", 1) == 1 && lseek(fd, 0, SEEK_CUR) == 4);
  EXPECT(__wasi_fd_prestat_get(fd, &(__wasi_prestat_t){0}) == EBADF);
  EXPECT(__wasi_sock_shutdown(99, 1) == EBADF && __wasi_sock_shutdown(fd, 1) == ENOTSOCK);
  EXPECT(write(fd, (void *)0xfffffff0, 100) < 0 && errno == EFAULT);
  EXPECT(lseek(1, 0, SEEK_SET) < 0 && errno == ESPIPE);

  // Standard input is open, and nothing comes.
  struct pollfd polled[] = {{0, POLLIN}, {99, POLLIN}, {fd, POLLIN | POLLOUT}};
  EXPECT(poll(polled, 1, 0) == 0 && poll(polled, 1, 120) == 0);
  EXPECT(poll(polled, 3, -1) == 2 && polled[1].revents == POLLNVAL && polled[2].revents == (POLLIN | POLLOUT));
  EXPECT(fcntl(0, F_SETFL, O_NONBLOCK) == 0 && read(0, text, 1) < 0 && errno == EAGAIN);
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 1) return beyond_node();
  printf("%d %s %s\n", argc, argv[1], getenv("WHO"));
  files(), paths(), waits();
  __wasi_timestamp_t time;
  RAW(__wasi_clock_time_get(9, 0, &time));
  RAW(__wasi_sched_yield());
  static unsigned char noise[200000];
  RAW(__wasi_random_get(noise, sizeof noise));
  SHOW(memcmp(noise + sizeof noise - 16, (char[16]){0}, 16) != 0);

  fflush(stdout);
  freopen("box/redirected", "w", stdout);
  puts("no longer standard output");
  return 3;
}
