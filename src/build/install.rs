//! How to get each toolchain on this system. The words follow "install".

const fn here(linux: &'static str, mac: &'static str, windows: &'static str) -> &'static str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        mac
    } else {
        linux
    }
}

const MINGW: &str =
    "MinGW (winget install BrechtSanders.WinLibs.POSIX.UCRT), and then open a new terminal";

pub(super) const C: &str = here(
    "a C compiler (apt install gcc)",
    "a C compiler (xcode-select --install)",
    MINGW,
);
pub(super) const CPP: &str = here(
    "a C++ compiler (apt install g++)",
    "a C++ compiler (xcode-select --install)",
    MINGW,
);
pub(super) const PYTHON: &str = here(
    "Python 3 (apt install python3)",
    "Python 3 (xcode-select --install)",
    "Python 3 (winget install Python.Python.3.13), and then open a new terminal",
);
pub(super) const PYPY: &str = here(
    "PyPy (apt install pypy3)",
    "PyPy (brew install pypy3)",
    "PyPy (https://pypy.org), and add its folder to PATH",
);
pub(super) const JDK: &str = here(
    "a JDK (apt install default-jdk)",
    "a JDK (brew install --cask temurin)",
    "a JDK (winget install EclipseAdoptium.Temurin.21.JDK), and then open a new terminal",
);
pub(super) const NODE: &str = here(
    "Node.js (apt install nodejs)",
    "Node.js (brew install node)",
    "Node.js (winget install OpenJS.NodeJS.LTS), and then open a new terminal",
);
pub(super) const GO: &str = here(
    "Go (apt install golang-go)",
    "Go (brew install go)",
    "Go (winget install GoLang.Go), and then open a new terminal",
);
