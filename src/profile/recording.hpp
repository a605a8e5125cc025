#pragma once

// One recording's content, from which the file is made. One thread at a time may use it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/cpus.hpp"
#include "profile/pool_log.hpp"

namespace skua::detail::profile {

class recording {
 public:
  void add(std::shared_ptr<scheduler> pool);
  // Keeps what is known of the pool as text. False if it was not being recorded.
  bool retire(const scheduler& pool);
  // Stops observing the pools. They are still owned, as freeing one can run the program's code.
  void detach() noexcept;

  [[nodiscard]] bool has_live_pools() const noexcept { return !live_.empty(); }
  void tick();
  [[nodiscard]] std::uint64_t time_to_next_tick() const noexcept;

  [[nodiscard]] std::string text(bool complete) const;

 private:
  struct ended_pool {
    std::uint64_t duration;
    std::string summary;
    std::string events;
  };

  void write_process(json& out, bool complete) const;

  const std::uint64_t epoch_ = now();
  const std::uint64_t cpu_before_ = platform::process_cpu_time();
  const std::size_t cpus_ = platform::allowed_cpus().size();
  const std::optional<platform::cpu_throttling> throttling_before_ = platform::cgroup_throttling();

  std::vector<std::unique_ptr<pool_log>> live_;
  std::vector<ended_pool> ended_;
  std::size_t omitted_ = 0;
};

}  // namespace skua::detail::profile
