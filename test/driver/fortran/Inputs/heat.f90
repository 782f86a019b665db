! One of each construct that gfortran has its own way to name.

module Grid
  implicit none
  integer, volatile :: sink = 0

  type :: Cell
    integer :: heat = 0
  contains
    procedure :: warm
  end type

  interface
    module subroutine smooth()
    end subroutine
  end interface
contains
  subroutine warm(self)
    class(Cell), intent(inout) :: self
    self%heat = self%heat + flux()
  contains
    integer function flux()
      flux = sink + self%heat
    end function
  end subroutine

  subroutine from_c() bind(c, name="Grid_fromC")
    sink = sink + 1
  end subroutine
end module

submodule (Grid) Kernels
contains
  module subroutine smooth()
    call stencil()
  end subroutine

  subroutine stencil()
    !$omp parallel num_threads(2)
    sink = 1
    !$omp end parallel
  end subroutine
end submodule

subroutine Old_Style()
  use Grid
  sink = sink + 2
end subroutine

program Heat
  use Grid
  type(Cell) :: one
  integer :: step
  do step = 1, 10
    call one%warm()
  end do
  call smooth()
  call from_c()
  call Old_Style()
  call report()
contains
  subroutine report()
    print '(a, i0)', 'heat ', one%heat
  end subroutine
end program
