struct Opaque { int secret; };
int elsewhere = 77;
static int total = 5;

struct Opaque *make_opaque(void) {
  static struct Opaque only = {42};
  return total ? &only : 0;
}
