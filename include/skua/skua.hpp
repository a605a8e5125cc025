#pragma once

#include <skua/blocking_scope.hpp>
#include <skua/errors.hpp>
#include <skua/fork_join.hpp>
#include <skua/future.hpp>
#include <skua/options.hpp>
#include <skua/periodic.hpp>
#include <skua/promise.hpp>
#include <skua/stats.hpp>
#include <skua/strand.hpp>
#include <skua/thread_pool.hpp>
#include <skua/when.hpp>
