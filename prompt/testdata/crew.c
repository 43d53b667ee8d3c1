#include <pthread.h>

int done;
_Atomic int may_start;
void *work(void *argument) {
  while (!may_start) continue;
  int id = (int)(long)argument;
  __atomic_add_fetch(&done, id, __ATOMIC_SEQ_CST);
  return 0;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, work, (void *)7);
  may_start = 1, pthread_join(thread, 0);
  return done - 7;
}
