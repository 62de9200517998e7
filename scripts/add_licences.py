#!/usr/bin/env python3
"""Adds to an unpacked wheel the licence of each library that auditwheel copied into it from a conda
environment, and a list of them with where their packages are. scripts/wheel calls it."""

import argparse
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any


def owner_of(library: Path, packages: list[dict[str, Any]]) -> dict[str, Any]:
    """auditwheel puts a hash of eight digits into each name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)
    for package in packages:
        if f"lib/{name}" in package["files"]:
            return package
    sys.exit(f"{name} is in the wheel, but is of no package of the environment")


def licences_of(package: dict[str, Any], prefix: Path) -> list[Path]:
    """GCC's packages install their licence, and the others keep it in the package cache."""
    cached = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
    installed = (prefix / name for name in package["files"] if name.startswith("share/licenses/"))
    found = [path for path in (*cached, *installed) if path.is_file()]
    if not found:
        sys.exit(f"the package {package['name']} has no text of its licence")
    # libgomp has only the exception, and the compiler's manual has the licence itself.
    return [*found, prefix / "share/man/man7/gpl.7"] if package["name"] == "libgomp" else found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the conda environment")
    parser.add_argument("tree", type=Path, help="the unpacked wheel")
    arguments = parser.parse_args()
    packages = [json.loads(path.read_text()) for path in arguments.prefix.glob("conda-meta/*.json")]
    owners = [owner_of(library, packages) for library in arguments.tree.glob("*.libs/*")]
    folder = next(arguments.tree.glob("*.dist-info")) / "licenses" / "bundled"
    lines = [
        "These shared libraries are bundled as conda-forge built them, and may be replaced.",
        "Each conda package holds its recipe, which names its source.",
        "",
    ]
    for name, package in sorted({package["name"]: package for package in owners}.items()):
        (folder / name).mkdir(parents=True)
        for path in licences_of(package, arguments.prefix):
            shutil.copy(path, folder / name)
        lines.append(f"{name} {package['version']} {package['build']}: {package['license']}")
    (folder / "README.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
