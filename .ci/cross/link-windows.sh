#!/usr/bin/env bash
# Stands in for Visual Studio's linker: Rust's own lld, with MinGW's start-up code. The result needs
# only the C runtime that is part of Windows 10, and no redistributable.
set -euo pipefail

mingw=/usr/x86_64-w64-mingw32/lib
if [[ " $* " == *" /DLL "* ]]; then
    start=("$mingw/dllcrt2.o" /ENTRY:DllMainCRTStartup)
else
    start=("$mingw/crt2.o" /ENTRY:mainCRTStartup)
fi
runtime=("$mingw"/lib{mingw32,mingwex,ucrt,kernel32}.a "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)")
# The two toolchains have different names for the first two. The others need only exist.
aliases=(__chkstk=___chkstk_ms __image_base__=__ImageBase _fltused=_tls_index '??_7type_info@@6B@=_tls_index')

exec "$(rustc --print target-libdir)/../bin/rust-lld" -flavor link -lldmingw "$@" "${start[@]}" "${runtime[@]}" \
    /INCLUDE:___chkstk_ms /NODEFAULTLIB:msvcrt /NODEFAULTLIB:libcmt "${aliases[@]/#//ALTERNATENAME:}"
