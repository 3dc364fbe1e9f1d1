"""Writes the explorer as a static site, which any host can serve under any path."""

import argparse
import gzip
import hashlib
import json
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import unriddle
from unriddle.errors import InputError, UnriddleError
from unriddle.wasm.build import build

WEB = Path(unriddle.__file__).with_name("web")
BUILD_FOLDER = re.compile(r"build-[0-9a-f]{12}")
RENDERER = "@resvg/resvg-js-cli@2.6.2-beta.1"
ICON_SIZES = 192, 512
TOP_FILES = "manifest.json", *(f"icon-{size}.png" for size in ICON_SIZES), "licences.txt"
LAST_FILES = "index.html", "service-worker.js"
"""They name the build's folder, so they are put in place after all else."""
HEAD = """\
  <meta http-equiv="Content-Security-Policy" content="default-src 'self'; object-src 'none'; base-uri 'none'">
  <meta name="referrer" content="no-referrer">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="icon-192.png">
  <link rel="stylesheet" href="static/site.css">
"""


def check_target(target: Path) -> None:
    """A build replaces only an earlier build. Other files in the folder, such as a host's settings, stay."""
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is not a folder.")
    is_site = any(BUILD_FOLDER.fullmatch(path.name) for path in target.glob("*"))
    if not is_site and (taken := [name for name in (*LAST_FILES, *TOP_FILES) if (target / name).exists()]):
        raise InputError(f"{target} already has a file {taken[0]}. Choose an empty folder, or an earlier build.")
    if not shutil.which("npx"):
        raise InputError("The build needs npx, which comes with Node.js.")


def files_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def draw_icons(site: Path) -> None:
    """With a margin, since a home screen cuts its own shape out of them."""
    source, drawing = site / "icon.svg", (WEB / "static" / "icon.svg").read_text()
    source.write_text(drawing.replace('viewBox="0 0 32 32"', 'viewBox="-10 -10 52 52"'))
    for size in ICON_SIZES:
        options = "--log-level", "error", "--no-system-font", "--background", "#f6f3ec", "--fit-width", str(size)
        command = shutil.which("npx"), "--yes", "--prefer-offline", RENDERER, *options, source, f"icon-{size}.png"
        subprocess.run(command, cwd=site, check=True, stdout=subprocess.DEVNULL)
    source.unlink()


def write_page(site: Path, folder: Path) -> None:
    page = (folder / "index.html").read_text(encoding="utf-8")
    page = page.replace("<html ", f'<html data-version="{version("unriddle")}" ').replace("</head>", f"{HEAD}</head>")
    (site / "index.html").write_text(page.replace('"static/', f'"{folder.name}/'), encoding="utf-8")
    (folder / "index.html").unlink()


def write_service_worker(site: Path, folder: Path) -> list[Path]:
    """Returns the files of the first download."""
    script = (folder / "service-worker.js").read_text(encoding="utf-8")
    (folder / "service-worker.js").unlink()
    optional = json.loads((folder / "runtime" / "manifest.json").read_text())["later"]
    first = files_in(site)
    first[""] = first.pop("index.html")
    later = {name: first.pop(name) for name in (f"{folder.name}/runtime/{name}" for name in optional)}
    build = {"folder": folder.name, "first": sizes_of(first), "later": sizes_of(later)}
    script = re.sub(r"(?m)^const BUILD = .*", lambda _: f"const BUILD = {json.dumps(build)};", script)
    (site / "service-worker.js").write_text(script, encoding="utf-8")
    return [*first.values()]


def sizes_of(files: dict[str, Path]) -> dict[str, int]:
    return {name: path.stat().st_size for name, path in files.items()}


def assemble(site: Path, runtime: Path) -> list[Path]:
    """Returns the files of the first download."""
    folder = site / "build"
    shutil.copytree(WEB / "static", folder)
    shutil.copytree(WEB / "site", folder, dirs_exist_ok=True)
    shutil.copytree(runtime, folder / "runtime")
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for name, path in files_in(folder).items():
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    folder = folder.rename(site / f"build-{digest.hexdigest()[:12]}")
    (folder / "manifest.json").rename(site / "manifest.json")
    (folder / "runtime" / "licences.txt").rename(site / "licences.txt")
    draw_icons(site)
    write_page(site, folder)
    return write_service_worker(site, folder)


def publish(site: Path, target: Path) -> None:
    """In an order that leaves a working site at every step."""
    [folder] = site.glob("build-*")
    if not (target / folder.name).exists():
        folder.rename(target / folder.name)
    for name in *TOP_FILES, *LAST_FILES:
        (site / name).replace(target / name)
    for old in [*target.iterdir()]:
        if BUILD_FOLDER.fullmatch(old.name) and old.name != folder.name:
            shutil.rmtree(old)


def build_site(target: Path, runtime: Path | None = None) -> int:
    """Returns the bytes of the first download, compressed by gzip."""
    check_target(target)
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.resolve(), prefix=".building-") as work:
        if runtime is None:
            build(runtime := Path(work, "runtime"))
        first = assemble(Path(work, "site"), runtime)
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in first)
        publish(Path(work, "site"), target)
    return size


def main() -> None:
    parser = argparse.ArgumentParser("scripts/build-site", description=__doc__)
    parser.add_argument("folder", type=Path, help="an earlier build in it is replaced")
    parser.add_argument("--runtime", type=Path, help="a folder from `python -m unriddle.wasm.build`, to use as it is")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        size = build_site(arguments.folder, arguments.runtime)
    except (UnriddleError, OSError, subprocess.CalledProcessError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    print(f"The site is in {arguments.folder}. Its first download is {size / 1e6:.1f} MB with gzip.")


if __name__ == "__main__":
    main()
