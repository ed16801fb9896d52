// All of weft, and `policy.across(comm)`. It needs MPI's headers and library.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/weft.hpp>
// That comes first, since the next header wraps its algorithms.
#include <weft/mpi/algorithms.hpp>

#include <weft/config/end.hpp>
