// Intrinsics that are one PTX instruction. The emulator can rewrite only this form.
#pragma once

#include "primitives.h"

/// An operand list: `IN(f, 0)` passes the first parameter in a register of class `f`.
#define IN(class, index) "\"" #class "\"($" #index ")"

/// Gives the instruction's result, a `type` in a register of `class`, and depends only on `inputs`.
#define PTX(type, class, instruction, inputs)                                                  \
  INTRINSIC_BODY(#type " result;\nasm(\"" instruction "\" : \"=" #class "\"(result) : " inputs \
                                                                        ");\nreturn result;")

/// Likewise, but it is neither moved nor dropped.
#define PTX_ORDERED(type, class, instruction, inputs)          \
  INTRINSIC_BODY(#type " result;\nasm volatile(\"" instruction \
                       "\" : \"=" #class "\"(result) : " inputs ");\nreturn result;")

/// Has no result, and no memory access is moved across it.
#define PTX_BARRIER(instruction, inputs) \
  INTRINSIC_BODY("asm volatile(\"" instruction "\" : : " inputs " : \"memory\");")
