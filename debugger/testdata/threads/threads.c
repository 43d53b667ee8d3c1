#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

_Thread_local int first = 1;
_Thread_local int mine;
atomic_int ticks, released, spinning;

void work(int number) {
  ticks += first; // @work
}

static void *run(void *argument) {
  mine = 100 + (int)argument;
  work((int)argument);
  return 0; // @run
}

static void *spin(void *argument) {
  for (spinning = 1; !released;) ticks++; // @spin
  return 0;
}

void together(void) {
  released = 1; // @together
}

int main(void) {
  pthread_t threads[THREADS], spinner;
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], 0, run, (void *)i);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], 0);
  pthread_create(&spinner, 0, spin, 0);
  while (!spinning) {}
  together();
  pthread_join(spinner, 0);
  puts("joined");
}
