struct Opaque { int secret; };
int elsewhere = 77;

struct Opaque *make_opaque(void) {
  static struct Opaque only = {42};
  return &only;
}
