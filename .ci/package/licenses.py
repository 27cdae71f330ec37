"""Writes the licenses of what a package contains.

Usage: licenses.py FOLDER TARGET [FILE...], where each FILE is a further license to copy.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

Crate = dict[str, Any]

# Crates keep the licenses of their fonts beside them, under other names.
LICENSE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice|^ofl|^ufl|^hack-regular\.txt", re.I)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_crates(target: str) -> list[Crate]:
    """The crates of others whose code is in the program."""
    tree = output_of(
        *"cargo tree --locked -p rulelab --edges normal,no-proc-macro --prefix none".split(),
        f"--target={target}",
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of(
        *"cargo metadata --locked --format-version 1".split(), f"--filter-platform={target}"
    )
    return [
        crate
        for crate in json.loads(metadata)["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    ]


def license_texts(crate: Crate, standard_texts: Path) -> list[str]:
    """The crate's own files. One that ships none for its code gets the standard texts."""
    root = Path(crate["manifest_path"]).parent
    files = [
        file
        for file in sorted(root.rglob("*"))
        if file.is_file() and file.suffix != ".rs" and LICENSE_NAME.search(file.name)
    ]
    if not any(file.parent == root for file in files):
        names = re.findall(r"[\w.-]+", crate["license"] or "")
        files += [file for name in names if (file := standard_texts / f"{name}.txt").exists()]
    if not files and crate["license"] == "BSL-1.0":
        return ["The Boost Software License 1.0, which asks for no notice with compiled code."]
    if not files:
        sys.exit(f"{crate['name']} has no license file, and `{crate['license']}` no standard text")
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in files]


def heading(crate: Crate) -> str:
    authors = [re.sub(r"\s*<.*>", "", author) for author in crate["authors"]]
    by = f", by {', '.join(authors)}" if authors else ""
    return f"{crate['name']} {crate['version']} ({crate['license']}){by}\n  {crate['repository']}"


def main() -> None:
    folder, target, *further = sys.argv[1:]
    rust_docs = Path(output_of("rustc", "--print", "sysroot").strip()) / "share/doc/rust"

    crates_by_text: dict[str, list[str]] = {}
    for crate in linked_crates(target):
        for text in license_texts(crate, rust_docs / "licenses"):
            crates_by_text.setdefault(text, []).append(heading(crate))

    # macroquad embeds this font, and ships no notice for it.
    font = "The font ProggyClean (MIT), copyright (c) 2004, 2005 Tristan Grimmer"
    mit = (rust_docs / "licenses/MIT.txt").read_text(encoding="utf-8").strip()
    crates_by_text.setdefault(mit, []).append(font)

    Path(folder).mkdir()
    with open(Path(folder) / "crates.txt", "w", encoding="utf-8") as out:
        out.write("rulelab contains these crates. Each text follows those that it applies to.\n")
        for text, headings in crates_by_text.items():
            out.write(f"\n{'=' * 80}\n" + "\n".join(headings) + f"\n{'-' * 80}\n{text}\n")
    shutil.copy(rust_docs / "COPYRIGHT-library.html", Path(folder) / "rust-standard-library.html")
    for file in map(Path, further):
        shutil.copy(file, Path(folder) / f"{file.parent.name}.txt")


if __name__ == "__main__":
    main()
