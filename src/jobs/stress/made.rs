//! What a source gives for one number.

use crate::blob::Blob;
use crate::results::Fault;
use crate::spec::SizeRanges;

pub(super) enum Made {
    Input(Blob, SizeRanges),
    /// This number gives no input.
    Nothing,
    Failed(Box<Fault>),
}
