// Named by rocPRIM's headers; see hip_runtime.h.
#pragma once

struct hip_bfloat16 {
  unsigned short bits;
  operator float() const;  // NOLINT
};
