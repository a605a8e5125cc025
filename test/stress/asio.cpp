// Asio's handlers, with and without tracked work that holds the pool open.

#include <asio/post.hpp>
#include <asio/require.hpp>
#include <skua/asio.hpp>

#include "program.hpp"

namespace skua::stress {
namespace {

void give_handler(const asio_executor& executor, const share& range, bool is_held) {
  step handler(range, kind::task);
  if (range.inside) {
    asio::post(executor, std::move(handler));
    return;
  }
  // While tracked work exists, a refusal goes to on_error, and only leaves the handler untouched.
  // NOLINTNEXTLINE(bugprone-use-after-move)
  if (offer(range, [&] { executor.execute(std::move(handler)); }) && handler.is_intact()) {
    note_refusal(range, rejection::shut_down);
  }
  require(!is_held || !range.own().refused || range.whole->is_cancelling(),
          "tracked work keeps a pool open to handlers");
}

}  // namespace

void post_handlers(share range, dice& random) {
  asio_executor executor(range.pool());
  bool is_held = false;
  if (random.one_in(2)) {
    range.home().more.uncertain.add();  // a hold that comes too late counts as rejected
    executor = asio::require(executor, asio::execution::outstanding_work_t::tracked);
    is_held = !range.whole->is_stopping();
  }
  const std::uint32_t count = std::min(range.size, 1 + random.magnitude(3));
  for (std::uint32_t index = 0; index < count; ++index) {
    if (range.has(feature::pauses) && random.one_in(4)) {
      pause(random);
    }
    give_handler(executor, range.piece(index, count), is_held);
  }
}

}  // namespace skua::stress
