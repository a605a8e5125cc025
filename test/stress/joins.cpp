// Calls that return once their parts have run: forks, loops, reductions, scans and sorts.

#include <array>
#include <vector>

#include "program.hpp"

namespace skua::stress {
namespace {

void run_part(share range) { step(range, kind::part)(); }

void reduce_pieces(const share& range, std::uint32_t count) {
  const auto term = [&](std::uint32_t index) {
    run_part(range.piece(index, count));
    return (2 * index) + 1;
  };
  require(parallel_reduce(range.pool(), 0U, count, 0U, term, std::plus{}) == count * count,
          "a reduction has each term once");
}

/// The terms from `first` to `last`, combined.
struct interval {
  std::uint32_t first;
  std::uint32_t last;
};

/// A place in a scan's output. Writing it runs a piece.
struct scan_output {
  scan_output& operator=(interval sum) {
    require(sum.first == 0 && sum.last == index, "a scan gives each place its own prefix");
    run_part(piece);
    return *this;
  }

  share piece;
  std::uint32_t index;
};

void scan_pieces(const share& range, std::uint32_t count) {
  std::vector<interval> input;
  std::vector<scan_output> output;
  for (std::uint32_t index = 0; index < count; ++index) {
    input.push_back({index, index});
    output.push_back({range.piece(index, count), index});
  }
  parallel_scan(range.pool(), input, output.begin(), [](interval left, interval right) {
    require(left.last + 1 == right.first, "a scan combines only neighbours, in order");
    return interval{left.first, right.last};
  });
}

/// Too large to be cheap to copy, so that even a short sort forks.
struct sort_item {
  std::uint32_t key;
  std::array<std::uint32_t, 4> padding{};
};

/// Every sort must compare each key with the next, and the first such comparison runs a piece.
void sort_pieces(const share& range, std::uint32_t count, dice& random) {
  const std::uint32_t spacing = 2 + (random.between(128, 512) / count);
  std::vector<sort_item> items(std::size_t{count} * spacing);
  for (std::uint32_t key = 0; key < items.size(); ++key) {
    items[key].key = key;
    std::swap(items[key], items[random.below(key + 1)]);
  }
  const auto less = [&](const sort_item& a, const sort_item& b) {
    const auto [low, high] = std::minmax(a.key, b.key);
    if (low % spacing == 0 && high == low + 1) {
      if (const share piece = range.piece(low / spacing, count); piece.own().runs == 0) {
        run_part(piece);
      }
    }
    return a.key < b.key;
  };
  // A sort enters the pool only when it forks, and a part's children must come from inside.
  parallel_for(range.pool(), 0, 1, [&](int) { parallel_sort(range.pool(), items, less); });
  for (std::uint32_t key = 0; key < items.size(); ++key) {
    require(items[key].key == key, "a sort puts each item in its place");
  }
}

}  // namespace

void fork_pieces(share range, dice& random) {
  const std::uint32_t count = std::min(range.size, random.between(2, 3));
  const auto branch = [&](std::uint32_t index) {
    return [=] { run_part(range.piece(index, count)); };
  };
  join_pieces(range, count, [&] {
    if (count == 2) {
      fork_join(range.pool(), branch(0), branch(1));
    } else {
      fork_join(range.pool(), branch(0), branch(1), branch(2));
    }
  });
}

void loop_over_pieces(share range, dice& random) {
  const std::uint32_t count = std::min(range.size, 1 + random.magnitude(10));
  join_pieces(range, count, [&] {
    if (random.one_in(16)) {
      sort_pieces(range, count, random);
    } else if (random.one_in(4)) {
      scan_pieces(range, count);
    } else if (random.one_in(2)) {
      reduce_pieces(range, count);
    } else {
      parallel_for(range.pool(), 0U, count,
                   [&](std::uint32_t index) { run_part(range.piece(index, count)); },
                   {.grain = random.magnitude(2)});
    }
  });
}

}  // namespace skua::stress
