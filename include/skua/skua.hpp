#pragma once

#include <skua/blocking_scope.hpp>
#include <skua/errors.hpp>
#include <skua/fork_join.hpp>
#include <skua/future.hpp>
#include <skua/options.hpp>
#include <skua/parallel.hpp>
#include <skua/parallel_sort.hpp>
#include <skua/per_thread.hpp>
#include <skua/periodic.hpp>
#include <skua/promise.hpp>
#include <skua/stats.hpp>
#include <skua/strand.hpp>
#include <skua/task.hpp>
#include <skua/task_group.hpp>
#include <skua/thread_pool.hpp>
#include <skua/when.hpp>
