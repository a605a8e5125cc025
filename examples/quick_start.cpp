#include <iostream>
#include <skua/skua.hpp>
#include <vector>

int main() {
  skua::thread_pool pool;  // one worker per CPU

  auto answer = pool.submit([] { return 6; }).then([](int n) { return n * 7; });

  std::vector<std::size_t> squares(1000);
  skua::parallel_for(pool, 0, squares.size(), [&](auto i) { squares[i] = i * i; });

  std::cout << answer.get() << ' ' << squares[12] << '\n';  // 42 144
}
