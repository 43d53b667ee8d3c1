#include <algorithm>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

struct alignas(64) Wide {
  std::string text;
};

int main() {
  std::map<std::string, std::deque<int>> groups;
  std::unordered_map<int, std::shared_ptr<Wide>> wide;
  for (int i = 0; i < 2000; i++) {
    std::ostringstream name;
    name << std::string(i % 37, 'x') << i * 0.25;
    groups[name.str().substr(i % 3)].push_front(i);
    wide[i % 50] = std::make_shared<Wide>(Wide{name.str()});
  }
  std::vector<std::string> names;
  for (auto &[name, members] : groups) names.push_back(name.c_str());
  std::stable_sort(names.begin(), names.end(), [](auto &a, auto &b) { return a.find('.') < b.find('.'); });
  std::printf("%zu %s\n", names.size(), names.back().c_str());
}
