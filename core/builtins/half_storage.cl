// `half` as a storage format: `vload_half`, `vstore_half` and their aligned forms.
#include "types.h"

// A 3-vector's aligned place is four lanes long, but its fourth must not be touched.
#define LOAD_ALIGNED(n) (n == 3 ? vload##n(0, p + offset * 4) : ((const half##n*)p)[offset])
#define STORE_ALIGNED(n, data)          \
  if (n == 3)                           \
    vstore##n(data, 0, p + offset * 4); \
  else                                  \
    ((half##n*)p)[offset] = data

SUPPLIED float vload_half(size_t offset, const half* p) { return p[offset]; }

#define DEFINE_LOADS(n)                                            \
  SUPPLIED float##n vload_half##n(size_t offset, const half* p) {  \
    return convert_float##n(vload##n(offset, p));                  \
  }                                                                \
  SUPPLIED float##n vloada_half##n(size_t offset, const half* p) { \
    return convert_float##n(LOAD_ALIGNED(n));                      \
  }
EACH_WIDTH(DEFINE_LOADS)

#define DEFINE_VECTOR_STORES(From, n, mode)                                   \
  SUPPLIED void vstore_half##n##mode(From##n data, size_t offset, half* p) {  \
    vstore##n(convert_half##n##mode(data), offset, p);                        \
  }                                                                           \
  SUPPLIED void vstorea_half##n##mode(From##n data, size_t offset, half* p) { \
    const half##n rounded = convert_half##n##mode(data);                      \
    STORE_ALIGNED(n, rounded);                                                \
  }

#define DEFINE_STORES(From, mode)                                      \
  SUPPLIED void vstore_half##mode(From data, size_t offset, half* p) { \
    p[offset] = convert_half##mode(data);                              \
  }                                                                    \
  DEFINE_VECTOR_STORES(From, 2, mode)                                  \
  DEFINE_VECTOR_STORES(From, 3, mode)                                  \
  DEFINE_VECTOR_STORES(From, 4, mode)                                  \
  DEFINE_VECTOR_STORES(From, 8, mode)                                  \
  DEFINE_VECTOR_STORES(From, 16, mode)

#define DEFINE_EACH_MODE(From) \
  DEFINE_STORES(From, )        \
  DEFINE_STORES(From, _rte)    \
  DEFINE_STORES(From, _rtz)    \
  DEFINE_STORES(From, _rtp)    \
  DEFINE_STORES(From, _rtn)
DEFINE_EACH_MODE(float)
DEFINE_EACH_MODE(double)
