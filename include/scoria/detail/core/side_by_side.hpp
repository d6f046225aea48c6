#pragma once

#include <cstddef>
#include <exception>
#include <thread>

#include <scoria/detail/core/function_ref.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

/// Runs `task(0)` to `task(count - 1)`, each on a thread of its own as far as there are threads, and waits for all.
/// Then it throws what the first to fail did.
inline void run_side_by_side(std::size_t count, FunctionRef<std::size_t> task) {
  Vector<std::exception_ptr> errors(count);
  Vector<std::thread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto run = [&errors, task, i]() noexcept {
      try {
        task(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    };
    try {
      threads.push_back(std::thread(run));
    } catch (const std::exception&) {
      run();
    }
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace scoria::detail
