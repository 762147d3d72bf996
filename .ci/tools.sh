# shellcheck shell=bash
# What .ci/run and .ci/platforms share: their settings, and how they get their tools.

export CI=true # A test whose toolchain is missing now fails instead of skipping.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
linters=$PWD/target/linters
tools=$PWD/target/tools

# Installs those of the Debian packages that are missing.
apt_install() {
    local missing=() as_root=()
    for package; do
        dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    if ((${#missing[@]})); then
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

# Installs packages of conda-forge in the folder of that name under $tools, unless it is there.
conda_install() {
    [[ -d $tools/$1 ]] || micromamba create -qy -p "$tools/$1" -c conda-forge "${@:2}"
}

install_packages() {
    local wanted=(libc++-dev libc++abi-dev libclang-rt-dev mingw-w64-common)
    need() { command -v "$1" >/dev/null || wanted+=("$2"); }
    need g++ g++
    need python3 python3-venv
    need javac default-jdk-headless
    need node nodejs
    need npm npm
    need pypy3 pypy3
    need go golang-go
    need clang++ clang
    need valgrind valgrind
    need ps procps
    need script bsdutils
    need setsid util-linux
    need mount mount
    need parallel parallel
    need chromium chromium
    apt_install "${wanted[@]}"
    python3 -m venv "$linters"
}

# A bare Python and a Node with no extra certificates start in a third of the time.
in_quick_environment() { env -u NODE_EXTRA_CA_CERTS PATH="$linters/bin:$PATH" "$@"; }
