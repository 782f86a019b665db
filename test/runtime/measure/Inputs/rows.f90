subroutine load(amount) bind(C)
  use iso_c_binding
  integer(c_int64_t), value :: amount
  interface
    integer(c_int) function footfall_count(name, amount) bind(C)
      import
      character(kind=c_char) :: name(*)
      integer(c_int64_t), value :: amount
    end function
  end interface
  if (footfall_count("rows" // c_null_char, amount) /= 1) stop 1
end subroutine

program rows
  use iso_c_binding
  interface
    subroutine load(amount) bind(C)
      import
      integer(c_int64_t), value :: amount
    end subroutine
  end interface
  call load(40_c_int64_t)
  call load(2_c_int64_t)
end program
