//! The jobs that bring problems and cases into a workspace: `init`, `add` and `listen`.

mod add;
mod companion;
mod create_problem;
mod draft;
mod import;
mod init;
mod listen;
mod request;
mod server;
mod settings;
mod slug;
mod target_problem;
mod template;
mod typing;

pub use add::add;
pub use draft::Draft;
pub use init::init;
pub use listen::{Listening, listen};
pub use target_problem::TargetProblem;
pub use typing::{Ended, Typing};
