// Another module, which calls the crashing one.
extern "C" [[clang::import_name("run")]] int run(int);

extern "C" [[clang::export_name("start")]] int start(int people) { return run(people) + 1; }
