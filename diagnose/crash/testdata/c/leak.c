__attribute__((import_module("env"), import_name("inspect"))) void inspect(char *);

__attribute__((export_name("work"))) int work(int round) {
  char scratch[1024];
  scratch[0] = (char)round; // leak
  inspect(scratch);
  return scratch[0];
}
