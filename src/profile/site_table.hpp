#pragma once

// The places that make one pool's jobs. Any thread may use it. Finding a known site takes no lock,
// and a site never moves or goes.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <skua/detail/origin.hpp>
#include <skua/detail/sync.hpp>
#include <span>
#include <string>
#include <string_view>

#include "profile/measures.hpp"

namespace skua::detail::profile {

inline constexpr std::size_t longest_name = 256;
inline constexpr std::string_view overflow_label = "(other)";

inline std::string_view shortened(std::string_view text) { return text.substr(0, longest_name); }

// A name, or a file if the line is not zero.
std::string label_of(std::string_view text, std::uint32_t line);

class site_record {
 public:
  site_record(const origin& from, std::size_t position);

  [[nodiscard]] bool is_for(const origin& from) const noexcept {
    if (!from.name.empty() || !name.empty()) {
      return shortened(from.name) == name;
    }
    return from.where.line() == line && from.kind == kind &&
           (from.where.file_name() == file_address_ || from.where.file_name() == file);
  }

  // Implies is_for(), and compares no text.
  [[nodiscard]] bool is_plainly_for(const origin& from) const noexcept {
    return from.where.file_name() == file_address_ && from.where.line() == line &&
           from.kind == kind && from.name.empty() && name.empty();
  }

  // One in how many of its jobs should be timed.
  [[nodiscard]] std::uint32_t period() const noexcept;
  void learn_length(std::uint64_t own_time) noexcept;

  // Copies, as the code that made the job may be unloaded.
  const std::size_t index;
  const std::string name;
  const std::string file;
  const std::string function;
  const std::uint32_t line;
  const work_kind kind;
  const std::string label;

  // Only timed jobs write the rest, so it stays off the lines that every job reads.
  alignas(cache_line) total tickets;  // its timed jobs that have not started
  total timed;
  total waiting;
  total blocked;
  total lock_wait;
  total after_wake;
  total idle_beside;
  total longest_at;
  time_split split;
  distribution queued;
  distribution running;
  distribution own;

 private:
  total typical_length_;
  alignas(cache_line) const char* file_address_;
};

class site_table {
 public:
  static constexpr std::size_t capacity = 256;

  site_table();

  site_record& find(const origin& from) noexcept;

  [[nodiscard]] std::span<const std::unique_ptr<site_record>> all() const noexcept {
    return std::span(sites_).first(size_.load(std::memory_order_acquire));
  }

 private:
  // A program that names each task differently must leave room for its lines.
  static constexpr std::size_t capacity_for_names = 192;

  using slot = std::atomic<site_record*>;

  // The site's slot, or else the empty one where it belongs.
  slot& slot_for(const origin& from, site_record*& found) noexcept;
  site_record* add(const origin& from) noexcept;

  std::array<slot, 2 * capacity> slots_{};
  std::array<std::unique_ptr<site_record>, capacity> sites_;  // the first takes the overflow
  std::atomic<std::size_t> size_{1};
  std::mutex adding_;
};

}  // namespace skua::detail::profile
