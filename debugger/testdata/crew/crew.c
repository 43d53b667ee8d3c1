#include <emscripten.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

atomic_int started, go, done;
int *shared;

static void *work(void *unused) {
  started++;
  while (!go) {}
  for (int i = 0; i < 3; i++) {
    done++; // @done
    emscripten_get_now();
  }
  return 0;
}

static void *release(void *unused) {
  free(shared); // @release
  return 0;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
  while (started < 2) {}
  go = 1; // @go
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  shared = malloc(8); // @shared
  pthread_create(&threads[0], 0, release, 0);
  pthread_join(threads[0], 0);
  printf("read %d\n", shared[1] != 1); // @read
  exit(0);
}
