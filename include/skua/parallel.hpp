#pragma once

// Loops that need no grain size. The calling thread takes part, and runs nothing but the loop's own
// work. They nest, and any number of threads may call them at once. After an exception, work not
// yet started is skipped, running work finishes, and one exception is rethrown; others go to
// on_error.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <skua/detail/callable.hpp>
#include <skua/detail/loop.hpp>
#include <skua/detail/scan.hpp>
#include <skua/thread_pool.hpp>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace skua {

struct loop_options {
  // Iterations in each chunk but the last. 0: measure the body, and choose as the loop goes.
  std::size_t grain = 0;
  // What the profiler calls the loop, in place of its file and line.
  std::string_view name{};
};

// Calls body(begin, end) on chunks that cover [first, last) exactly. A reversed range is empty.
template <detail::integer First, detail::integer Last,
          class Index = std::common_type_t<First, Last>>
void parallel_for_chunks(detail::pool_at_site pool, First first, Last last,
                         std::invocable<Index, Index> auto&& body,
                         const loop_options& options = {}) {
  detail::require_target(body);
  const detail::index_range<Index> range(first, last);
  const detail::origin from{detail::work_kind::loop, pool.where, options.name};
  const auto chunk = [range, &body](std::uint64_t begin, std::uint64_t end) {
    std::invoke(body, range[begin], range[end]);
  };
  if (options.grain == 0) {
    detail::split(pool.pool, from, range.count, chunk);
  } else {
    detail::blocks{.count = range.count, .size = options.grain, .run_singly = true}.for_each(
        pool.pool, from,
        [&](std::uint64_t, std::uint64_t begin, std::uint64_t end) { chunk(begin, end); });
  }
}

// Calls body(i) for each i in [first, last).
template <detail::integer First, detail::integer Last,
          class Index = std::common_type_t<First, Last>>
void parallel_for(detail::pool_at_site pool, First first, Last last,
                  std::invocable<Index> auto&& body, const loop_options& options = {}) {
  detail::require_target(body);
  const auto chunk = [&body](Index begin, Index end) {
    detail::local_copy<std::remove_reference_t<decltype(body)>, Index> call = body;
    for (Index i = begin; i < end; ++i) {
      std::invoke(call, Index{i});
    }
  };
  parallel_for_chunks(pool, first, last, chunk, options);
}

// Calls body(item) for each item. A range without random access is first walked once, serially.
template <std::ranges::forward_range Range,
          std::invocable<std::ranges::range_reference_t<Range>> Body>
void parallel_for_each(detail::pool_at_site pool, Range&& range, Body&& body,
                       const loop_options& options = {}) {
  detail::require_target(body);
  using iterator = std::ranges::iterator_t<Range>;
  if constexpr (std::random_access_iterator<iterator>) {
    using difference = std::iter_difference_t<iterator>;
    const auto chunk = [&body, items = std::ranges::begin(range)](std::int64_t begin,
                                                                  std::int64_t end) {
      detail::local_copy<std::remove_reference_t<Body>, std::iter_reference_t<iterator>> call =
          body;
      const auto last = items + static_cast<difference>(end);
      for (auto item = items + static_cast<difference>(begin); item != last; ++item) {
        std::invoke(call, *item);
      }
    };
    const auto count = static_cast<std::int64_t>(std::ranges::distance(range));
    parallel_for_chunks(pool, std::int64_t{0}, count, chunk, options);
  } else {
    std::vector<iterator> items;
    for (auto item = std::ranges::begin(range); item != std::ranges::end(range); ++item) {
      items.push_back(item);
    }
    parallel_for(
        pool, std::size_t{0}, items.size(), [&](std::size_t i) { std::invoke(body, *items[i]); },
        options);
  }
}

namespace detail {

// A literal 0 as the identity does not narrow a sum of doubles or longs to int.
template <class Identity, class Term>
using reduction =
    std::conditional_t<std::is_arithmetic_v<Identity> && std::is_arithmetic_v<Term>,
                       std::common_type<Identity, Term>, std::type_identity<Identity>>::type;

}  // namespace detail

// Combines the identity and map(i) for each i in [first, last), in order. `combine` need only be
// associative, and the result has the same bits on every run and at every pool size.
template <
    detail::integer First, detail::integer Last, std::movable Identity,
    class Index = std::common_type_t<First, Last>, std::invocable<Index> Map,
    class T = detail::reduction<Identity, std::remove_cvref_t<std::invoke_result_t<Map&, Index>>>,
    std::invocable<T, T> Combine>
[[nodiscard]] T parallel_reduce(detail::pool_at_site pool, First first, Last last,
                                Identity identity, Map&& map, Combine&& combine) {
  detail::require_target(map);
  detail::require_target(combine);
  const detail::index_range<Index> range(first, last);
  const auto parts = detail::blocks::fixed_for(range.count);
  std::vector<std::optional<T>> totals(parts.number());
  const auto add_up = [&](std::uint64_t block, std::uint64_t begin, std::uint64_t end) {
    totals[block].emplace(detail::fold<T>(range[begin], range[end], map, combine));
  };
  detail::split(pool.pool, {detail::work_kind::loop, pool.where}, totals.size(),
                [&](std::uint64_t from, std::uint64_t to) {
                  // A sum of integers is the same however it is grouped.
                  if constexpr (detail::integer<T> && detail::addition_of<Combine, T>) {
                    add_up(from, from * parts.size,
                           to == totals.size() ? parts.count : to * parts.size);
                  } else {
                    parts.walk(from, to, add_up);
                  }
                });
  T result = static_cast<T>(std::move(identity));
  for (std::optional<T>& total : totals) {
    if (total) {
      result = static_cast<T>(std::invoke(combine, std::move(result), std::move(*total)));
    }
  }
  return result;
}

// Writes the inclusive scan of the input, which may be the output too, and returns the end of what
// it wrote. `combine` need only be associative, and the result has the same bits on every run and
// at every pool size.
template <std::ranges::random_access_range Range, std::random_access_iterator Output,
          std::copyable T = std::ranges::range_value_t<Range>,
          std::invocable<T, T> Combine = std::plus<>>
Output parallel_scan(detail::pool_at_site pool, Range&& input, Output output,
                     Combine&& combine = {}) {
  detail::require_target(combine);
  const auto count = static_cast<std::uint64_t>(std::ranges::distance(input));
  detail::scanner<T, std::ranges::iterator_t<Range>, Output, std::remove_reference_t<Combine>>(
      std::ranges::begin(input), output, count, combine)
      .run(pool.pool, {detail::work_kind::loop, pool.where});
  return output + static_cast<std::iter_difference_t<Output>>(count);
}

}  // namespace skua
