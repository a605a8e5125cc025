// The two pools behind one interface. offer() may race with drain().
#pragma once

#include <classic_pool.hpp>
#include <functional>
#include <optional>
#include <skua/thread_pool.hpp>
#include <stdexcept>

#include "settings.hpp"

namespace http_server {

class connection_pool {
 public:
  virtual ~connection_pool() = default;

  // Gives the reason if the pool refused the connection.
  virtual std::optional<skua::rejection> offer(const std::function<void()>& connection) = 0;
  // Refuses new connections, and waits for the accepted ones.
  virtual void drain() = 0;
};

class on_skua final : public connection_pool {
 public:
  explicit on_skua(const settings& chosen)
      : pool_({.threads = chosen.threads,
               .capacity = chosen.capacity,
               .when_full = chosen.shed ? skua::when_full::reject : skua::when_full::block,
               .name = "http"}) {}

  std::optional<skua::rejection> offer(const std::function<void()>& connection) override {
    try {
      pool_.execute(connection);
      return std::nullopt;
    } catch (const skua::rejected_error& error) {
      return error.reason();
    }
  }

  void drain() override {
    pool_.shutdown();
    pool_.await_termination();
  }

 private:
  skua::thread_pool pool_;
};

class on_classic final : public connection_pool {
 public:
  explicit on_classic(const settings& chosen) : pool_(chosen.threads, chosen.capacity) {}

  std::optional<skua::rejection> offer(const std::function<void()>& connection) override {
    try {
      pool_.execute(connection);
      return std::nullopt;
    } catch (const std::runtime_error&) {
      return skua::rejection::shut_down;
    }
  }

  void drain() override { pool_.stop(); }

 private:
  bench::classic_pool pool_;
};

}  // namespace http_server
