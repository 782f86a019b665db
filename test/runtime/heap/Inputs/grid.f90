! HEAP: relax allocations=3 allocated=24000 temporary=3 leaked=0

subroutine relax(size)
  integer :: size
  real(8), allocatable :: cells(:)
  allocate(cells(size))
  cells = 1
end subroutine

program grid
  do i = 1, 3
    call relax(1000)
  end do
end program
