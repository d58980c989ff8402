// The inputs of a call, which travel together as `given`. Input 0 is `x`.
// Given: a type koine_InputN for each, and the lists EACH_ELEMENT, EACH_ARRAY and EACH_VALUE.

#define POINTER_TO(n) global const koine_Input##n* koine_input##n
#define POINTER_MEMBER(n) POINTER_TO(n);
#define VALUE_MEMBER(n) koine_Input##n koine_input##n;
typedef struct {
  EACH_ELEMENT(POINTER_MEMBER) EACH_ARRAY(POINTER_MEMBER) EACH_VALUE(VALUE_MEMBER)
} Given;

/// Every kernel's parameters begin with INPUTS, and its body with GATHER_INPUTS.
#define POINTER_PARAMETER(n) POINTER_TO(n),
#define VALUE_PARAMETER(n) koine_Input##n koine_input##n,
#define INPUTS EACH_ELEMENT(POINTER_PARAMETER) EACH_ARRAY(POINTER_PARAMETER) EACH_VALUE(VALUE_PARAMETER) ulong count
#define INITIALIZER(n) koine_input##n,
#define GATHER_INPUTS const Given given = {EACH_ELEMENT(INITIALIZER) EACH_ARRAY(INITIALIZER) EACH_VALUE(INITIALIZER)}

/// The last arguments of each of the user's expressions.
#define WHOLE(n) , given.koine_input##n
#define UNIFORMS EACH_ARRAY(WHOLE) EACH_VALUE(WHOLE)

#define ELEMENT_AT_INDEX(n) , given.koine_input##n[index]
#define AT_INDEX index EACH_ELEMENT(ELEMENT_AT_INDEX) UNIFORMS

#define combine(a, b) koine_combine(a, b UNIFORMS)
/// Zero unless HAS_IDENTITY, and then it is never combined with anything.
#define identity() koine_identity(0 UNIFORMS)
#define with_identity(x) (HAS_IDENTITY ? combine(identity(), x) : (x))

#define UNROLLED _Pragma("unroll")
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#define WARPS (THREADS / LANES)
