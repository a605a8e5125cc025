// The code of docs/guide-parallel.md, and the coroutines of docs/guide-coroutines.md.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <skua/skua.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"

namespace {

using namespace std::chrono_literals;

void loop(skua::thread_pool& pool) {
  std::vector<double> roots(10'000);
  skua::parallel_for(pool, 0, roots.size(), [&](std::size_t i) { roots[i] = std::sqrt(i); });
  skua::parallel_for_each(pool, roots, [](double& root) { root *= 2; });
  check(roots[144] == 24);
}

void loop_by_chunks(skua::thread_pool& pool) {
  const std::string text(100'000, '\n');
  std::atomic<std::ptrdiff_t> lines = 0;
  skua::parallel_for_chunks(pool, 0, std::ssize(text), [&](auto begin, auto end) {
    lines += std::count(text.begin() + begin, text.begin() + end, '\n');
  });
  check(lines == 100'000);
}

void reduce(skua::thread_pool& pool) {
  constexpr int strips = 1'000'000;
  const auto area = [](int i) {
    const double x = (i + 0.5) / strips;
    return 4 / (1 + x * x) / strips;
  };
  const double pi = skua::parallel_reduce(pool, 0, strips, 0.0, area, std::plus());
  check(std::abs(pi - std::numbers::pi) < 1e-9);
}

void scan_and_sort(skua::thread_pool& pool) {
  std::vector<int> sizes{3, 1, 4, 1, 5};
  std::vector<int> ends(sizes.size());
  skua::parallel_scan(pool, sizes, ends.begin(), std::plus());
  check(ends == std::vector{3, 4, 8, 9, 14});

  skua::parallel_sort(pool, sizes, std::greater());
  check(sizes == std::vector{5, 4, 3, 1, 1});
}

void keep_data_per_thread(skua::thread_pool& pool) {
  skua::per_thread<std::array<int, 10>> histograms;
  skua::parallel_for(pool, 0UL, 100'000UL, [&](auto i) { ++histograms.local()[i * i % 10]; });

  int ending_in_six = 0;
  for (const auto& histogram : histograms) {
    ending_in_six += histogram[6];
  }
  check(ending_in_six == 20'000);
}

void quicksort(skua::thread_pool& pool, std::span<int> items) {
  if (items.size() < 2) {
    return;
  }
  const auto middle = items.begin() + std::ssize(items) / 2;
  std::ranges::nth_element(items, middle);
  skua::fork_join(
      pool, [&] { quicksort(pool, {items.begin(), middle}); },
      [&] { quicksort(pool, {middle + 1, items.end()}); });
}

void divide_and_conquer(skua::thread_pool& pool) {
  std::vector<int> items{5, 3, 8, 1, 9, 2, 7};
  quicksort(pool, items);
  check(items == std::vector{1, 2, 3, 5, 7, 8, 9});

  auto [count, name] = skua::fork_join(pool, [] { return 3; }, [] { return std::string("skua"); });
  check(count == 3 && name == "skua");
}

void crawl(skua::thread_pool& pool) {
  const std::vector<std::vector<std::size_t>> links{{1, 2}, {0, 3}, {3}, {}, {0}};
  std::vector<std::atomic<bool>> seen(links.size());

  skua::task_group group(pool);
  const std::function<void(std::size_t)> visit = [&](std::size_t page) {
    for (const std::size_t next : links[page]) {
      if (!seen[next].exchange(true)) {
        group.run([&visit, next] { visit(next); });
      }
    }
  };
  group.run([&] { visit(0); });
  group.wait();
  check(seen[3] && !seen[4]);
}

skua::task<int> price_of(skua::thread_pool& pool, std::string item) {
  co_await pool.sleep_for(1ms);
  co_return co_await pool.submit([&item] { return std::stoi(item); });
}

skua::task<int> price_or_zero(skua::thread_pool& pool, std::string item) {
  try {
    co_return co_await price_of(pool, std::move(item));
  } catch (const std::invalid_argument&) {
    co_return 0;
  }
}

skua::task<int> total(skua::thread_pool& pool) {
  auto [tea, cake] = co_await skua::when_all(price_of(pool, "3"), price_or_zero(pool, "free"));
  co_return tea + cake;
}

skua::task<bool> move_to(skua::thread_pool& other) {
  co_await other.schedule();
  co_return other.running_in_this_thread();
}

void run_coroutines(skua::thread_pool& pool) {
  skua::future<int> price = skua::spawn(pool, price_of(pool, "42"));
  check(price.get() == 42);

  check(skua::spawn(pool, total(pool)).get() == 3);

  skua::thread_pool other(1);
  check(skua::spawn(pool, move_to(other)).get());
}

}  // namespace

int main() {
  skua::thread_pool pool;
  loop(pool);
  loop_by_chunks(pool);
  reduce(pool);
  scan_and_sort(pool);
  keep_data_per_thread(pool);
  divide_and_conquer(pool);
  crawl(pool);
  run_coroutines(pool);
}
