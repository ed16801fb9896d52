// Named by rocPRIM's headers; see hip_runtime.h.
#pragma once
