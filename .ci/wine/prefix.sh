# shellcheck shell=bash disable=SC2154
# Sets up wine with Windows toolchains, for .ci/platforms.

export WINEPREFIX=$tools/wine WINEDEBUG=-all LANG=C.UTF-8
# Without its debugger, wine ends a program that crashes as Windows does.
export WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=
wine=/usr/lib/wine
mingw=x86_64-w64-mingw32-gcc-posix

# Python for Windows cannot write to a file that Linux opened, so its output goes through a pipe.
under_wine() { $wine/wine64 "$@" </dev/null 2>&1 | cat; }

# Puts these folders under $tools on the PATH of Windows programs.
set_wine_path() {
    WINEPATH=$(printf "Z:$tools/%s;" "$@" | tr / '\134')
    export WINEPATH
}

start_wine() {
    apt_install wine wine64 g++-mingw-w64-x86-64-posix
    for package in python=3.11 m2w64-gcc nodejs=20 openjdk=17; do
        CONDA_OVERRIDE_WIN=10 conda_install "windows-${package%=*}" --platform win-64 $package
    done
    mkdir -p "$WINEPREFIX" "$tools/windows-cross"
    $wine/wineserver --persistent
    trap '$wine/wineserver --kill' EXIT
    # Wine's services start now, and must not hold a later command's pipe open.
    $wine/wine64 winecfg -v win10 </dev/null >/dev/null 2>&1
    $mingw -shared .ci/wine/random.c -ladvapi32 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    for name in gcc g++ addr2line; do
        $mingw -municode .ci/wine/cross_tool.c -o "$tools/windows-cross/$name.exe"
    done
}
