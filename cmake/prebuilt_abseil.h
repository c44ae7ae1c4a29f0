// Abseil's headers change their layouts under a sanitizer, but its packaged library is not
// instrumented. Sanitized builds include this first, so that both agree.
#include "absl/base/config.h"
#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER
