"""What `e2e init` makes of each way to build an app. `test_templates.py` runs the real tools."""

import json

import pytest
import yaml

from e2eplan.authoring.scaffold.first_plan import initialise

OUT = "out/%s-${{ platform }}-${{ arch }}/%s"
FORGE = {"scripts": {"package": "electron-forge package"}}
PROJECTS = {
    "no build": ({"scripts": {"start": "electron ."}}, {}, (".", None), None),
    "a plain build, under Yarn": (
        {"scripts": {"start": "electron .", "build": "tsc"}},
        {"yarn.lock": ""},
        (".", "yarn|run|build"),
        None,
    ),
    "electron-vite, under pnpm": (
        {"scripts": {"build": "electron-vite build", "unpack": "pnpm build && electron-builder --dir"}},
        {"pnpm-lock.yaml": "", "electron-builder.yml": "productName: My Notes\nwin:\n  executableName: other\n"},
        (".", "pnpm|run|build"),
        ("dist/linux-unpacked/notes", "pnpm|run|unpack"),
    ),
    "a build that goes on to publish": (
        {"scripts": {"build": "tsc && vite build && npm run ship", "ship": "electron-builder -p always"}},
        {"electron-builder.json5": '{\n// output: "old"\ndirectories: {\n  output: "release/${version}",\n},\n}'},
        (".", "npm|exec|--call|tsc && vite build"),
        ("release/1.2.0/linux-unpacked/notes", "npm|exec|--call|tsc && vite build && electron-builder --dir"),
    ),
    "electron-builder alone, under Yarn 2": (
        {"devDependencies": {"electron-builder": "26"}, "build": {"linux": {"executableName": "jot"}}},
        {"yarn.lock": "__metadata:\n"},
        (".", None),
        ("dist/linux-unpacked/jot", "yarn|exec|electron-builder --dir"),
    ),
    "a script that only packs": (
        {"scripts": {"compile": "tsc", "pack": "electron-builder --dir"}, "packageManager": "pnpm@10.0.0"},
        {"electron-builder.yaml": "directories:\n  output: made # here\nexecutableName: jot\n"},
        (".", "pnpm|run|compile"),
        ("made/linux-unpacked/jot", "pnpm|--shell-mode|exec|pnpm run compile && pnpm run pack"),
    ),
    "Forge with Vite": (
        FORGE | {"main": ".vite/build/main.js", "productName": "My Notes"},
        {"forge.config.js": "module.exports = {packagerConfig: {asar: true}, makers: [{name: 'zip'}]}"},
        (".", "npm|run|package"),
        (OUT % ("My Notes", "My Notes"), "npm|run|package"),
    ),
    "Forge with webpack": (
        FORGE | {"main": "./.webpack/main"},
        {"forge.config.ts": "export default {packagerConfig: {\n  name: 'Jot',\n  executableName: 'jot',\n}}"},
        (".webpack/${{ arch }}/main/index.js", "npm|run|package"),
        (OUT % ("Jot", "jot"), "npm|run|package"),
    ),
    "Forge with no bundler": (FORGE, {}, (".", None), (OUT % ("notes", "notes"), "npm|run|package")),
}


def apps_for(folder, package, files):
    for name, text in {"package.json": json.dumps({"name": "notes", "version": "1.2.0"} | package), **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    initialise(folder)
    return yaml.safe_load((folder / "e2e.yaml").read_text())["apps"]


@pytest.mark.parametrize("name", PROJECTS)
def test_the_source_and_the_package_are_found(tmp_path, monkeypatch, name):
    monkeypatch.setattr("e2eplan.authoring.scaffold.toolchains.ARCH", "x64")
    monkeypatch.setattr(
        "e2eplan.authoring.scaffold.first_plan.schema_text", lambda config: ""
    )  # which takes most of the time
    package, files, source, packaged = PROJECTS[name]
    found = [
        (app.get("electron") or app["executable"], "|".join(app["build"]["command"]) if "build" in app else None)
        for app in apps_for(tmp_path, package, files).values()
    ]
    assert found == [source, packaged][: 2 if packaged else 1]


def test_no_build_is_narrowed(tmp_path):
    apps = apps_for(tmp_path, FORGE | {"main": ".vite/main.js"}, {})
    assert list(apps["app"]["build"]) == ["command"]
    assert apps["packaged"]["build"] == apps["app"]["build"] and apps["packaged"]["inspect"] == "copy"
