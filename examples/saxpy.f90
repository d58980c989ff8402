! y = a x + y from Fortran 2008, through the C API. The module declares what this program needs of
! <koine/koine.h>. Handles are C pointers, and strings end in a zero byte.

module koine
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none

  integer(c_int32_t), parameter :: koine_success = 0, koine_float = 11
  integer(c_int32_t), parameter :: koine_argument_buffer = 0, koine_argument_real = 2

  type, bind(c) :: koine_range
    integer(c_size_t) :: struct_size = 88
    integer(c_int64_t) :: dimensions = 1, global_size(3) = 1, local_size(3) = 0, offset(3) = 0
  end type

  type, bind(c) :: koine_argument
    integer(c_size_t) :: struct_size = 64
    integer(c_int32_t) :: kind = koine_argument_buffer, type = 0
    integer(c_int64_t) :: width = 0
    type(c_ptr) :: buffer = c_null_ptr
    integer(c_int64_t) :: integer = 0
    real(c_double) :: real = 0
    type(c_ptr) :: value = c_null_ptr
    integer(c_int64_t) :: size = 0
  end type

  interface
    type(c_ptr) function koine_last_message() bind(c)
      import
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
    integer(c_int32_t) function koine_device_select(backend, name, device) bind(c)
      import
      character(c_char), intent(in) :: backend(*), name(*)
      type(c_ptr), intent(out) :: device
    end function
    integer(c_int32_t) function koine_queue_create(device, queue) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), intent(out) :: queue
    end function
    integer(c_int32_t) function koine_program_from_source(device, text, options, built) bind(c)
      import
      type(c_ptr), value :: device
      character(c_char), intent(in) :: text(*), options(*)
      type(c_ptr), intent(out) :: built
    end function
    integer(c_int32_t) function koine_kernel_create(built, name, kernel) bind(c)
      import
      type(c_ptr), value :: built
      character(c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: kernel
    end function
    integer(c_int32_t) function koine_buffer_create(queue, type, width, count, contents, buffer) bind(c)
      import
      type(c_ptr), value :: queue, contents
      integer(c_int32_t), value :: type, width
      integer(c_int64_t), value :: count
      type(c_ptr), intent(out) :: buffer
    end function
    integer(c_int32_t) function koine_queue_launch(queue, kernel, range, arguments, count) bind(c)
      import
      type(c_ptr), value :: queue, kernel
      type(koine_range), intent(in) :: range
      type(koine_argument), intent(in) :: arguments(*)
      integer(c_size_t), value :: count
    end function
    integer(c_int32_t) function koine_queue_read(queue, source, offset, size, target) bind(c)
      import
      type(c_ptr), value :: queue, source, target
      integer(c_int64_t), value :: offset, size
    end function
    subroutine koine_buffer_release(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
    end subroutine
    subroutine koine_kernel_release(kernel) bind(c)
      import
      type(c_ptr), value :: kernel
    end subroutine
    subroutine koine_program_release(built) bind(c)
      import
      type(c_ptr), value :: built
    end subroutine
    subroutine koine_queue_release(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end subroutine
  end interface

contains

  subroutine check(status)
    integer(c_int32_t), intent(in) :: status
    character(c_char), pointer :: message(:)
    if (status == koine_success) return
    call c_f_pointer(koine_last_message(), message, [strlen(koine_last_message())])
    write (error_unit, '(*(a))') message
    error stop 1
  end subroutine

end module

program saxpy
  use koine
  implicit none

  character(*), parameter :: source = &
    'kernel void saxpy(float a, global const float* x, global float* y) {' // c_new_line // &
    '  size_t i = get_global_id(0);' // c_new_line // &
    '  y[i] += a * x[i];' // c_new_line // &
    '}' // c_null_char
  integer(c_int64_t), parameter :: n = 3
  real(c_float), target :: values(n) = [1, 2, 3]
  type(c_ptr) :: device, queue, built, kernel, x, y

  call check(koine_device_select(c_null_char, c_null_char, device))
  call check(koine_queue_create(device, queue))
  call check(koine_program_from_source(device, source, c_null_char, built))
  call check(koine_kernel_create(built, 'saxpy' // c_null_char, kernel))
  call check(koine_buffer_create(queue, koine_float, 1, n, c_loc(values), x))
  call check(koine_buffer_create(queue, koine_float, 1, n, c_loc(values), y))

  call check(koine_queue_launch(queue, kernel, koine_range(global_size=n), &
    [koine_argument(kind=koine_argument_real, real=2), koine_argument(buffer=x), &
     koine_argument(buffer=y)], 3_c_size_t))
  call check(koine_queue_read(queue, y, 0_c_int64_t, c_sizeof(values), c_loc(values)))
  print '(a, 3f4.1)', 'y =', values

  call koine_buffer_release(x)
  call koine_buffer_release(y)
  call koine_kernel_release(kernel)
  call koine_program_release(built)
  call koine_queue_release(queue)
  if (any(nint(values) /= [3, 6, 9])) error stop 'the result is wrong'
end program
