"""Prints the path of a Chromium for the browser tests, installing one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

SETTING = "UNRIDDLE_CHROMIUM"
NAMES = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"
APPLICATIONS = [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Chromium", "Google Chrome")]


def find() -> str | None:
    if chosen := os.environ.get(SETTING):
        return shutil.which(chosen) or sys.exit(f"Error: {SETTING} names {chosen}, which is no program.")
    if found := next(filter(None, map(shutil.which, [*NAMES, *APPLICATIONS])), None):
        return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def succeeds(*command: str) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def install_from_debian() -> None:
    """Only as root, so that nobody is asked for a password. Ubuntu's package is a stub for a snap."""
    release = Path("/etc/os-release")
    if os.geteuid() == 0 and release.exists() and "ID=debian" in release.read_text().split():
        path = f"PATH={os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"  # dpkg refuses to run without these
        patience = "-o", "DPkg::Lock::Timeout=60", "-o", "Acquire::Retries=2"
        apt = "env", path, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *patience
        succeeds(*apt, "update")  # a new machine has no lists; one broken source need not stop the install
        succeeds(*apt, "install", "--yes", "--no-install-recommends", "chromium")


def install_from_playwright() -> None:
    succeeds(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")


def main() -> None:
    found = find()
    for install in install_from_debian, install_from_playwright:
        if not found:
            print("Installing Chromium for the browser tests.", file=sys.stderr)
            install()
            found = find()
    if found:
        print(found)
    else:
        print(f"Chromium could not be installed. Put it on PATH, or name it in {SETTING}.", file=sys.stderr)


if __name__ == "__main__":
    main()
