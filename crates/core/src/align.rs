use crate::*;
use sparsefield_base::*;
pub(crate) fn align<N: Network + ?Sized>(
    _n: &N,
    _c: &Bitmap,
    _k: &Bitmap,
    _r: Alignment,
    _l: Level,
    _w: Workers,
) -> Result<(Bitmap, Pose)> {
    todo!()
}
