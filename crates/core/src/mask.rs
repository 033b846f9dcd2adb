use crate::*;
use sparsefield_base::*;
pub(crate) fn fill<N: Network + ?Sized>(
    _n: &N,
    _c: &Stack,
    _m: &Stack,
    _l: Level,
    _w: Workers,
) -> Result<Stack<'static>> {
    todo!()
}
