//! Joins a reading to a draft: which item each name is, and which items each claim is about.

mod binding;
mod facts;
mod groups;
mod layouts;
mod lengths;
mod names;
mod slots;
mod subjects;

pub use binding::Binding;
pub use facts::{BROKEN, Fact, Stated, facts};
pub use layouts::propose;
pub use slots::{PROBE, Place, Quantity, Slot, Slots, Sum};
