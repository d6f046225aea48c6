#pragma once

// Sorts and Fourier transforms across the ranks of an MPI communicator. Link scoria::mpi.

#include <scoria/mpi/device_for_rank.hpp>
#include <scoria/mpi/distributed_fft.hpp>
#include <scoria/mpi/distributed_sort.hpp>
