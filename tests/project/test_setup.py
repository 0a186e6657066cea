"""What scripts/setup asks of apt, for what dpkg says is installed. Nothing is installed here."""

import os
import shutil
import subprocess

import pytest
from harness import REPOSITORY

REST = "libnss3 libgbm1 xvfb openbox fonts-noto-cjk"
APT_FAILS = 100


def asked_of_apt(folder, installed):
    shutil.copytree(REPOSITORY / "scripts", folder / "scripts", ignore=shutil.ignore_patterns("node_modules"))
    programs = {
        "dpkg-query": f"printf 'ii %s\\n' {installed}; echo 'rc libasound2'",
        "apt-get": f'[ "$1" = update ] || {{ echo "$@" > asked; exit {APT_FAILS}; }}',
        "sudo": 'shift; exec "$@"',
    }
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    done = subprocess.run([folder / "scripts/setup"], env=env, capture_output=True, text=True)

    assert done.returncode == APT_FAILS, done.stderr
    assert not list((folder / ".venv").iterdir()), "a part that failed must be tried again next time"
    return [word for word in (folder / "asked").read_text().split()[1:] if not word.startswith("-")]


@pytest.mark.parametrize(
    ("installed", "wanted"),
    [
        ("libssl3", "libgtk-3-0 libnss3 libasound2 libgbm1 xvfb openbox fonts-noto-cjk"),
        (f"libssl3 libgtk-3-0 {REST}", "libasound2"),
        (f"libssl3t64 {REST}", "libgtk-3-0t64 libasound2t64"),
        (f"libssl3t64 libgtk-3-0t64 {REST}", "libasound2t64"),
    ],
)
@pytest.mark.slow
def test_only_missing_packages_are_installed_by_their_local_names(tmp_path, installed, wanted):
    assert asked_of_apt(tmp_path, installed) == wanted.split()
