#include <dlfcn.h>
#include <stdio.h>

int stock = 11;

int main(void) {
  int (*restock)(int) = dlsym(dlopen("side.wasm", RTLD_NOW), "restock");
  printf("%d\n", restock(stock)); // @main
}
