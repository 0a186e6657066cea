"""Projects made from the real templates, with packages from the registry, go from `e2e init` to a passing case.

Electron's own downloads are on GitHub, which not every machine reaches. A mirror on loopback answers for every version
with the runtime in E2E_ELECTRON. Electron 45's installer needs Node 22 or later on the PATH.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from harness import REPOSITORY, case_text

from e2eplan.system.binaries import ARCH

pytestmark = pytest.mark.long

# Forge 7 takes this one package from GitHub. The registry has it too.
FROM_THE_REGISTRY = "overrides.@electron/node-gyp=10.2.0-electron.2"
MAKERS = ["@quick-start/create-electron@1", "create-electron-app@7", "pnpm@10", "@yarnpkg/cli-dist@4"]
PASSED = {"starts": "passed"}


def shell(line, folder, env):
    done = subprocess.run(line, shell=True, cwd=folder, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    runtime, archive = Path(os.environ["E2E_ELECTRON"]).resolve().parent, tmp_path_factory.mktemp("mirror") / "e.zip"
    with zipfile.ZipFile(archive, "w") as packing:
        for path in runtime.rglob("*"):
            packing.write(path, path.relative_to(runtime))
    packed = archive.read_bytes()
    archive.unlink()
    digest = hashlib.sha256(packed).hexdigest()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = f"electron-v{self.path.split('/')[1].lstrip('v')}-{sys.platform}-{ARCH}.zip"
            body = packed if self.path.endswith(".zip") else f"{digest} *{name}\n".encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def tools(tmp_path_factory, mirror):
    """The environment, with a cache of its own, so that no real project is ever given the mirror's Electron."""
    folder = tmp_path_factory.mktemp("tools")
    shell(f"npm init -y && npm pkg set {FROM_THE_REGISTRY} && npm install {' '.join(MAKERS)}", folder, os.environ)
    yield {
        "PATH": f"{folder}/node_modules/.bin{os.pathsep}{os.environ['PATH']}",
        "ELECTRON_MIRROR": mirror,
        "electron_use_remote_checksums": "1",
        "E2E_ELECTRON": "",
        "XDG_CACHE_HOME": str(folder / "cache"),
        "XDG_DATA_HOME": str(folder / "data"),
        "YARN_NPM_REGISTRY_SERVER": subprocess.getoutput("npm config get registry"),
        "YARN_ENABLE_TELEMETRY": "0",
        "YARN_ENABLE_IMMUTABLE_INSTALLS": "0",
    }
    shutil.rmtree(folder)


@pytest.fixture
def made(project, tools):
    project.env |= tools
    yield project.root / "made"
    shutil.rmtree(project.root)


def passes_as_source_and_as_package(project, made):
    assert project.e2e("init", cwd=made).status == 0
    for app in ("app", "packaged"):
        result = project.run("--app", app, cwd=made)
        assert result.verdicts == PASSED and not result.case("starts")["notes"], result
    for app in ("app", "packaged"):
        result = project.run("--app", app, cwd=made)
        assert result.verdicts == PASSED and "the build" not in result.stdout, result


@pytest.mark.parametrize(("manager", "template"), [("npm", "react-ts"), ("pnpm", "vanilla"), ("yarn", "vue")])
def test_electron_vite(project, made, manager, template):
    making = project.env | {"npm_config_user_agent": manager}
    shell(f"create-electron made --template {template} --skip", project.root, making)
    if manager == "yarn":  # electron-builder's manual asks for this
        project.write("made/.yarnrc.yml", "nodeLinker: node-modules")
        project.write("made/yarn.lock", "")
    shell(f"{manager} install", made, project.env)
    passes_as_source_and_as_package(project, made)

    recipe = (REPOSITORY / "docs/building.md").read_text().partition("## Run against the development server")[2]
    script, config = re.findall(r"```\w+\n(.*?)```", recipe, re.DOTALL)[:2]
    project.write("made/scripts/renderer-server.mjs", script)
    project.write("made/e2e.yaml", config.replace("npm", manager))
    served = "{count: {css: \"script[src*='@vite/client']\"}, equals: 1}"
    project.write("made/plans/served.yaml", "app: dev\ncases:\n" + case_text("served", "", served))
    result = project.run("--app", "dev", cwd=made)
    assert result.verdicts == PASSED | {"served": "passed"}, result


@pytest.mark.parametrize("template", ["vite", "webpack"])
def test_forge(project, made, template):
    # Forge installs while it makes the project, so there is no earlier moment for the override.
    npm = project.write(
        "first/npm",
        f'#!/bin/sh\nN={shutil.which("npm")}\n[ "$1" != install ] || $N pkg set {FROM_THE_REGISTRY}\n$N "$@"',
    )
    npm.chmod(0o755)
    making = project.env | {"PATH": f"{npm.parent}{os.pathsep}{project.env['PATH']}", "NODE_INSTALLER": "npm"}
    shell(f"create-electron-app made --template {template} --skip-git", project.root, making)
    passes_as_source_and_as_package(project, made)

    page = next(path for path in (made / "index.html", made / "src/index.html") if path.exists())
    page.write_text(re.sub(r"<(h1|p)>.*?</\1>", "", page.read_text()))
    assert project.run("--app", "packaged", cwd=made).verdicts == {"starts": "failed"}


def test_yarns_plug_and_play(project, made):
    shutil.copytree(project.root / "app", made)
    (made / "main.js").write_text("require('ms');\n" + (made / "main.js").read_text())
    shell("touch yarn.lock && yarn add ms && yarn add --dev electron", made, project.env)
    assert project.e2e("init", cwd=made).status == 0
    assert "yarn unplug electron" in project.run(cwd=made).case("starts")["reason"]
    shell("yarn unplug electron", made, project.env)
    assert project.run(cwd=made).verdicts == PASSED
