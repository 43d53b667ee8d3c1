// Structs that are allocated with room for more elements than their last member declares.
#include <stdlib.h>
#include <string.h>

struct Text { int length; char contents[1]; };
struct Bytes { short length; unsigned char data[0]; };
struct Row { char count; short cells[1]; };
struct Outer { double weight; struct { char kind; union { char narrow[1]; short wide[1]; } as; } tail; };
struct Flag { int id; char mark[1]; };
struct Middle { char first[1]; char rest[3]; };

int main(void) {
  struct Text *text = malloc(32);
  struct Bytes *bytes = malloc(32);
  struct Row *row = malloc(32);
  struct Outer *outer = malloc(32);
  struct Middle *middle = memcpy(malloc(4), "abc", 4);
  struct Flag flags[2], flag;
  memset(flags, 'y', sizeof flags), memset(&flag, 'z', sizeof flag);
  strcpy(text->contents, "__index"), strcpy((char *)bytes->data, "raw"), strcpy(outer->tail.as.narrow, "nested");
  text->length = 7, row->cells[0] = 4, row->cells[1] = 5, row->cells[2] = 6;
  return 0; // filled
}
