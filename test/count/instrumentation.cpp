// With -fsanitize=thread, GCC calls these before each plain access and in place of each atomic one.
// They stand in for the sanitizer's runtime. There is one real thread, so none need be atomic.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "machine.hpp"

using skua::count::access;

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the compiler's names
#define SKUA_TOUCH(address, kind) \
  skua::count::touch(address, access::kind, __builtin_return_address(0))

#define SKUA_PLAIN(size)                                               \
  void __tsan_read##size(void* address) { SKUA_TOUCH(address, read); } \
  void __tsan_write##size(void* address) { SKUA_TOUCH(address, write); }

#define SKUA_UPDATE(bits, type, name, result)                         \
  type __tsan_atomic##bits##_##name(type* address, type value, int) { \
    SKUA_TOUCH(address, locked);                                      \
    return std::exchange(*address, static_cast<type>(result));        \
  }

#define SKUA_COMPARE(bits, type, strength)                                              \
  bool __tsan_atomic##bits##_compare_exchange_##strength(type* address, type* expected, \
                                                         type value, int, int) {        \
    SKUA_TOUCH(address, locked);                                                        \
    const bool same = *address == std::exchange(*expected, *address);                   \
    *address = same ? value : *address;                                                 \
    return same;                                                                        \
  }

#define SKUA_ATOMIC(bits, type)                                      \
  type __tsan_atomic##bits##_load(const type* address, int) {        \
    SKUA_TOUCH(address, read);                                       \
    return *address;                                                 \
  }                                                                  \
  void __tsan_atomic##bits##_store(type* address, type value, int) { \
    SKUA_TOUCH(address, write);                                      \
    *address = value;                                                \
  }                                                                  \
  SKUA_UPDATE(bits, type, exchange, value)                           \
  SKUA_UPDATE(bits, type, fetch_add, *address + value)               \
  SKUA_UPDATE(bits, type, fetch_sub, *address - value)               \
  SKUA_UPDATE(bits, type, fetch_and, *address& value)                \
  SKUA_UPDATE(bits, type, fetch_or, *address | value)                \
  SKUA_UPDATE(bits, type, fetch_xor, *address ^ value)               \
  SKUA_COMPARE(bits, type, strong)                                   \
  SKUA_COMPARE(bits, type, weak)

extern "C" {

SKUA_PLAIN(1)
SKUA_PLAIN(2)
SKUA_PLAIN(4)
SKUA_PLAIN(8)
SKUA_PLAIN(16)
SKUA_ATOMIC(8, std::uint8_t)
SKUA_ATOMIC(16, std::uint16_t)
SKUA_ATOMIC(32, std::uint32_t)
SKUA_ATOMIC(64, std::uint64_t)

// These are copies of small structures, so the first line stands for the whole.
void __tsan_read_range(void* address, std::size_t) { SKUA_TOUCH(address, read); }
void __tsan_write_range(void* address, std::size_t) { SKUA_TOUCH(address, write); }
void __tsan_vptr_update(void* address, void*) { SKUA_TOUCH(address, write); }

void __tsan_atomic_thread_fence(int order) {
  if (order == __ATOMIC_SEQ_CST && skua::count::cores() != 0) {
    skua::count::spend_alone(skua::count::cost::locked);
  }
}

void __tsan_atomic_signal_fence(int) {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_init() {}
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
