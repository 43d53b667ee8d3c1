#include <emscripten.h>
#include <pthread.h>

static pthread_t crew[2];

static void *row(void *argument) {
  int seat = (int)argument;
  if (seat == 2)
    pthread_join(crew[0], 0); // so that the order is known
  int strokes = seat * 10; // rows
  return (void *)strokes;
}

EMSCRIPTEN_KEEPALIVE int run(int rounds) {
  for (int i = 0; i < 2; i++)
    pthread_create(&crew[i], 0, row, (void *)(i + 1));
  return rounds;
}
