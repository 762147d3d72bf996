//! Joins a reading to a draft: which item each name is, and which items each claim is about.

mod layouts;
mod names;
mod slots;
mod subjects;

pub use layouts::propose;
pub use names::Binding;
pub use slots::{Place, Quantity, Slot, Slots, Sum};
pub use subjects::{Fact, Stated, facts};
