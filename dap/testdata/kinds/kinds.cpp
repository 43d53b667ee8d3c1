#include <map>
#include <string>
#include <vector>

struct Refusal { int code; };
struct Other {};

struct Point { int x, y; };

int main() {
  std::vector<Point> points;
  for (int i = 0; i < 250; i++) points.push_back({i, -i});
  std::map<std::string, int> stock{{"bolt", 3}, {"nut", 5}};
  std::string story(5000, 's');
  try {
    throw Other{}; // @other
  } catch (Other &) {
  }
  try {
    throw Refusal{7}; // @refusal
  } catch (Refusal &refusal) {
    return refusal.code;
  }
}
