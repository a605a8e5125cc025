#include <asio/defer.hpp>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>

#include "workloads/all.hpp"

namespace bench {
namespace {

class asio_adapter {
 public:
  explicit asio_adapter(const pool_shape& shape) : pool_(shape.workers) {}

  void execute(auto task) { asio::post(pool_, std::move(task)); }

  // A deferred task goes to the thread's private queue first, which saves taking the lock.
  void execute_child(auto task) { asio::defer(pool_, std::move(task)); }

 private:
  asio::thread_pool pool_;
};

const bool added = add_pool<asio_adapter>("asio");

}  // namespace
}  // namespace bench
