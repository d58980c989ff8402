// `assert` is built in, so a header that is shared with the host may include this.
#pragma once

#if !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert
#endif
