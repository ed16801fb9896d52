// All of weft, and `policy.across(comm)`. It needs MPI's headers and library.
#pragma once

#include <weft/config/hide_macros.hpp>
#include <weft/weft.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
#include <weft/mpi/algorithms.hpp>
WEFT_ALLOW_HOST_CALLS_END

#include <weft/config/restore_macros.hpp>
