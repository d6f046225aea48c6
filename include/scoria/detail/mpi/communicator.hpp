#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/function_ref.hpp>

namespace scoria::detail::mpi {

/// What `work` throws, if anything. A rank must not leave a collective call alone, whatever went wrong.
[[nodiscard]] inline std::optional<Error> failure_of(FunctionRef<> work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorKind::out_of_memory, "The host is out of memory.");
  } catch (const std::exception& error) {
    return Error(ErrorKind::invalid_argument, error.what());
  }
  return std::nullopt;
}

/// A duplicate of the user's communicator, so that no message of ours meets one of theirs. All but the accessors are
/// collective. A failure of MPI itself ends the job, since ranks could not agree on it.
class Communicator {
 public:
  /// Messages start with `name`, which must outlive this.
  Communicator(std::string_view name, MPI_Comm users) : name_(name) {
    int started = 0;
    MPI_Initialized(&started);
    if (started == 0 || has_ended()) {
      fail(ErrorKind::invalid_argument, name, ": MPI is not running. Call this between MPI_Init and MPI_Finalize.");
    }
    int joins_two_groups = 0;
    if (users != MPI_COMM_NULL) MPI_Comm_test_inter(users, &joins_two_groups);
    if (users == MPI_COMM_NULL || joins_two_groups != 0) {
      fail(ErrorKind::invalid_argument, name, ": the communicator is null or an intercommunicator. Give one group's.");
    }
    if (MPI_Comm_dup(users, &handle_) != MPI_SUCCESS) {
      fail(ErrorKind::out_of_memory, name, ": MPI could not duplicate the communicator. Free some communicators.");
    }
    MPI_Comm_set_errhandler(handle_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(handle_, &rank_);
    MPI_Comm_size(handle_, &size_);
  }

  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() {
    if (!has_ended()) MPI_Comm_free(&handle_);
  }

  [[nodiscard]] MPI_Comm handle() const noexcept { return handle_; }
  [[nodiscard]] std::string_view name() const noexcept { return name_; }
  [[nodiscard]] std::size_t rank() const noexcept { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(size_); }

  /// If any rank has a failure, throws that of the lowest such rank on all.
  void agree(const std::optional<Error>& failure) const {
    int first = failure ? rank_ : size_;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, handle_);
    if (first == size_) return;
    std::array<int, 2> codes{};
    if (failure) codes = {static_cast<int>(failure->kind()), static_cast<int>(failure->result())};
    MPI_Bcast(codes.data(), 2, MPI_INT, first, handle_);
    const std::string message = text_of(first, failure ? failure->what() : "");
    throw Error(static_cast<ErrorKind>(codes[0]), concat(name_, ", on rank ", first, ": ", message),
                static_cast<VkResult>(codes[1]));
  }

  /// Runs `work`, which must not be collective, and throws on every rank if it throws on any.
  void together(FunctionRef<> work) const { agree(failure_of(work)); }

  /// Throws unless every rank describes its request in the same words.
  void expect_same(const std::string& request) const {
    const std::string first = text_of(0, request);
    together([&] {
      if (request != first) {
        fail(ErrorKind::invalid_argument, "it asks for ", request, ", but rank 0 for ", first,
             ". Every rank must ask for the same.");
      }
    });
  }

  [[nodiscard]] std::size_t rank_on_node() const {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    int rank = 0;
    MPI_Comm_rank(node, &rank);
    MPI_Comm_free(&node);
    return static_cast<std::size_t>(rank);
  }

  using Counts = std::vector<std::uint64_t>;

  /// Each rank's `own`.
  [[nodiscard]] Counts gather(std::uint64_t own) const {
    Counts all(size());
    MPI_Allgather(&own, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, handle_);
    return all;
  }

  [[nodiscard]] Counts sum(Counts counts) const {
    MPI_Allreduce(MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_UINT64_T, MPI_SUM, handle_);
    return counts;
  }

  /// The sums over this rank and those below it.
  [[nodiscard]] Counts running_sum(Counts counts) const {
    MPI_Scan(MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_UINT64_T, MPI_SUM, handle_);
    return counts;
  }

  /// Gives each rank its element of `counts`, and returns what each gave to this one.
  [[nodiscard]] Counts transpose(const Counts& counts) const {
    Counts given(size());
    MPI_Alltoall(counts.data(), 1, MPI_UINT64_T, given.data(), 1, MPI_UINT64_T, handle_);
    return given;
  }

 private:
  [[nodiscard]] static bool has_ended() noexcept {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
  }

  [[nodiscard]] std::string text_of(int root, std::string text) const {
    int length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, root, handle_);
    text.resize(static_cast<std::size_t>(length));
    MPI_Bcast(text.data(), length, MPI_CHAR, root, handle_);
    return text;
  }

  std::string_view name_;
  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace scoria::detail::mpi
