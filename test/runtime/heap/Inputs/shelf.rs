// HEAP: stock allocations=4 allocated=4000 leaked=4000

#[inline(never)]
fn stock(size: usize) -> usize {
    Vec::<u8>::with_capacity(size).leak().as_ptr() as usize
}

fn main() {
    let size = 999 + std::env::args().count();
    std::process::exit((0..4).map(|_| (stock(size) == 0) as i32).sum());
}
