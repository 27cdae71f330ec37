# shellcheck shell=bash disable=SC2034,SC2154
# Sets Wine up, with a C compiler for Windows. Source this after toolchains.sh.

use_wine() {
    apt_install wine wine64 gcc-mingw-w64-x86-64-win32
    # Wine's debugger would catch each crash, and wait in a dialog.
    export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=d'
    local system=$WINEPREFIX/drive_c/windows/system32
    if [ ! -e "$system/bcryptprimitives.dll" ]; then
        env -u DISPLAY wineboot --init
        x86_64-w64-mingw32-gcc -shared .ci/cross/process_prng.c -lbcrypt -o "$system/bcryptprimitives.dll"
    fi
    conda_install windows-gcc --platform win-64 m2w64-gcc
    windows_gcc=$(winepath --windows "$tools/windows-gcc/Library/mingw-w64/bin")
}
