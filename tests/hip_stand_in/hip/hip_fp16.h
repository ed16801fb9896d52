// Named by rocPRIM's headers; see hip_runtime.h.
#pragma once

struct __half {  // NOLINT
  unsigned short bits;
  operator float() const;  // NOLINT
};
