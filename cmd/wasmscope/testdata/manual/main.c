#include <stdint.h>
struct Packet { char kind; int32_t length; };
static int share(struct Packet packet, int count) {
  return packet.length / count;
}
int main(int argc, char **argv) { return share((struct Packet){'p', 0}, argc == 1); }
