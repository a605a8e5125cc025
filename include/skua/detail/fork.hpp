#pragma once

// A fork is the pending half of a fork_join: a job in the caller's stack frame. Almost always the
// caller takes it back and calls the function directly, so that path touches as little as it can.

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <skua/detail/callable.hpp>
#include <skua/detail/completion.hpp>
#include <skua/detail/export.hpp>
#include <skua/detail/job.hpp>
#include <skua/detail/manual.hpp>
#include <skua/detail/runner.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace skua::detail {

template <class F>
using branch_result = or_monostate<kept<std::invoke_result_t<F>>>;

template <class F>
[[gnu::always_inline]] inline branch_result<F> call_branch(F& function) {
  return detail::value_of<kept<std::invoke_result_t<F>>>(std::forward<F>(function));
}

// The forks of one loop. Its user waits for them all, so a thread that waits for one may run any.
struct fork_family {
  const runner& founder;
};

class SKUA_API fork_base : public job {
 public:
  // These two run on the thief. A fork is part of a task that has started, so it always runs.
  void run(runner& here) noexcept final;
  std::size_t cancel(runner& here) noexcept final;

  [[nodiscard]] bool is_finished() const noexcept { return state_.is_done(); }

 protected:
  fork_base() = default;
  ~fork_base() = default;

  virtual void store_result() = 0;

  // Waits for the thief, meanwhile running forks that descend from this one, or from its family
  // if it has one, and nothing else. Then rethrows what the function threw.
  void await_thief(runner& here, const fork_family* family);

 private:
  static constexpr std::uint32_t stolen = completion::first_free_bit;  // thief_ is filled
  static constexpr std::uint32_t threw = stolen << 1;                  // error_ is filled

  job* steal_relative(runner& here, const fork_family* family, std::size_t turn) noexcept;

  completion state_;
  manual<runner*> thief_;
  manual<std::exception_ptr> error_;
};

template <class F>
class fork final : public fork_base {
 public:
  explicit fork(F& function) noexcept : function_(function) {}

  [[gnu::noinline]] branch_result<F> collect(runner& here, const fork_family* family = nullptr) {
    await_thief(here, family);
    return result_.extract();
  }

  // For when the other half has thrown.
  [[gnu::noinline]] void abandon(runner& here) noexcept {
    try {
      if (!here.forks.drop_newest()) {
        static_cast<void>(collect(here));
      }
    } catch (...) {
      here.report(std::current_exception());
    }
  }

 private:
  void store_result() override {
    result_.fill([&]() -> decltype(auto) { return detail::call_branch<F>(function_); });
  }

  F& function_;
  manual<branch_result<F>> result_;
};

template <class F, class G>
[[gnu::always_inline]] inline branch_result<F> call_beside(runner& here, F& function,
                                                           fork<G>& other) {
  try {
    return detail::call_branch<F>(function);
  } catch (...) {
    other.abandon(here);
    throw;
  }
}

template <class F, class G>
[[gnu::always_inline]] inline std::tuple<branch_result<F>, branch_result<G>> join(runner& here,
                                                                                  F& left,
                                                                                  G& right) {
  fork<G> pending(right);
  here.forks.push(&pending);
  branch_result<F> first = detail::call_beside<F>(here, left, pending);
  if (here.forks.drop_newest()) [[likely]] {
    return {std::forward<branch_result<F>>(first), detail::call_branch<G>(right)};
  }
  return {std::forward<branch_result<F>>(first), pending.collect(here)};
}

// The last function is forked first, so that with no thief they run in the order given, and any
// of them can be stolen while the first one runs.
template <class F, class G, class H, class... Rest>
std::tuple<branch_result<F>, branch_result<G>, branch_result<H>, branch_result<Rest>...> join(
    runner& here, F& first, G& second, H& third, Rest&... rest) {
  auto both = [&] { return detail::join<F, G>(here, first, second); };
  return std::apply(
      []<class... Others>(std::tuple<branch_result<F>, branch_result<G>>&& pair,
                          Others&&... others) {
        return std::tuple<branch_result<F>, branch_result<G>, branch_result<H>,
                          branch_result<Rest>...>(std::forward<branch_result<F>>(std::get<0>(pair)),
                                                  std::forward<branch_result<G>>(std::get<1>(pair)),
                                                  std::forward<Others>(others)...);
      },
      detail::join<decltype(both), H, Rest...>(here, both, third, rest...));
}

// A branch that the pool's observers hear of.
template <class F>
class observed_branch {
 public:
  observed_branch(F& function, site where) noexcept : function_(function) {
    if (current->is_observed()) {
      current->note_made(this, {work_kind::fork, where});
    }
  }

  observed_branch(const observed_branch&) = delete;
  observed_branch& operator=(const observed_branch&) = delete;

  ~observed_branch() {
    if (!started_) {
      current->note_dropped(this);
    }
  }

  branch_result<F> operator()() {
    started_ = true;
    const observed_scope observed(*current, this, false);
    return detail::call_branch<F>(function_);
  }

 private:
  F& function_;
  bool started_ = false;
};

template <class... Fs>
[[gnu::noinline]] std::tuple<branch_result<Fs>...> visit_and_join(scheduler& pool, site where,
                                                                  Fs&... functions) {
  std::optional<visit> inside;
  if (!is_inside(pool)) {
    inside.emplace(pool);
  } else if (current->note_in_brief({work_kind::fork, where}, sizeof...(Fs))) {
    return detail::join<Fs...>(*current, functions...);
  }
  return [](observed_branch<Fs>&&... branches) {
    return detail::join<observed_branch<Fs>...>(*current, branches...);
  }(observed_branch<Fs>(functions, where)...);
}

}  // namespace skua::detail
