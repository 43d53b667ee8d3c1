#include <emscripten.h>

#include <map>
#include <string>
#include <vector>

namespace library {
struct Book {
  bool lent;
  std::string title;
  std::vector<int> ratings;
};

int rate(const Book &book, std::map<int, std::string> &shelves) {
  int sum = book.ratings[0]; // indexes
  sum += book.ratings.back(); // sums
  return sum + shelves.size();
}
} // namespace library

extern "C" EMSCRIPTEN_KEEPALIVE int run(int rounds) {
  library::Book book{true, "The Left Hand of Darkness", {3, 1, 4}};
  std::map<int, std::string> shelves{{2, "cellar"}};
  return library::rate(book, shelves) * rounds;
}
