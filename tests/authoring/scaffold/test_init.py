import json

import pytest
import yaml

PACKAGE = {"main": "out/main.js", "scripts": {"build": "vite build"}, "devDependencies": {"electron": "41"}}


def test_the_first_plan_passes_and_fails_on_a_blank_page(project):
    app = project.root / "app"
    made = project.e2e("init", cwd=app)

    assert made.status == 0 and "e2e run" in made.stdout, made
    for file in (app / "e2e.yaml", app / "plans" / "smoke.yaml"):
        schema = file.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        assert "properties" in json.loads((file.parent / schema).read_text())
    assert project.e2e("lint", cwd=app).status == 0
    assert project.run(cwd=app).verdicts == {"starts": "passed"}

    project.write("app/index.html", "<!doctype html>\n<div id=root style='height: 100vh'>\n\t</div><p hidden>Hi</p>")
    assert project.run(cwd=app).verdicts == {"starts": "failed"}


def test_a_missing_build_is_the_first_thing_to_do(project):
    project.write("new/e2e.yaml", "apps: {app: {electron: .}}")
    project.write("new/package.json", "\ufeff" + json.dumps(PACKAGE))
    project.write("new/pnpm-lock.yaml", "")
    made = project.e2e("init", "new")

    assert made.status == 0
    assert "1. Build the app, as out/main.js is not there yet: pnpm run build" in made.stdout


def test_what_is_there_is_used_and_kept(project):
    config = project.write("app/e2e.yaml", "# mine\nplans: checks\napps: {desk: {electron: .}}\n")
    (project.root / "app" / "checks").mkdir()
    assert project.e2e("init", "app").status == 0
    plan = project.root / "app" / "checks" / "smoke.yaml"
    assert "\napp: desk\n" in plan.read_text()

    plan.write_text("# edited\n")
    again = project.e2e("init", "app")

    assert "kept  app/e2e.yaml" in again.stdout and "kept  app/checks/smoke.yaml" in again.stdout, again
    assert plan.read_text() == "# edited\n" and config.read_text().startswith("# mine\n")


def test_a_skill_for_coding_agents_is_offered_and_replaces_nothing(project):
    assert "e2e init --agents" in project.e2e("init", "app").stdout
    assert not (project.root / "app/.agents").exists()
    mine = project.write("app/.claude/skills/e2e/SKILL.md", "Mine.")
    made = project.e2e("init", "app", "--agents")

    assert "kept  app/.claude/skills/e2e/SKILL.md" in made.stdout and "--agents" not in made.stdout, made
    assert mine.read_text() == "Mine."
    head = yaml.safe_load((project.root / "app/.agents/skills/e2e/SKILL.md").read_text().split("---")[1])
    assert head["name"] == "e2e" and 0 < len(head["description"]) <= 1024


@pytest.mark.parametrize(
    ("package", "says"),
    [(None, "there is no package.json"), ('{"name": "a"}', "is no Electron app's"), ('{\n"a",}', "package.json:2:4")],
)
def test_another_kind_of_folder_is_refused(project, package, says):
    folder = project.write("other/package.json" if package else "other/README", package or "").parent
    refused = project.e2e("init", cwd=folder)

    assert refused.status == 2 and says in refused.stderr, refused
    assert len(list(folder.iterdir())) == 1


PLAYWRIGHT = """\
const port = process.env.PORT || 3000
// webServer: {command: 'old', port: 1},
export default defineConfig({
  webServer: [
    { command: 'npm run dev:web', url: `http://localhost:${port}/ping`, reuseExistingServer: !process.env.CI },
    { command: "node api.js, now", port: 81, cwd: 'api', env: { ...process.env, MODE: 'a:b' }, timeout: 2 * 60_000 },
    { command: start(), port: 9 },
    { command: "echo it's up", port: 82 },
  ],
});
"""


@pytest.mark.parametrize("listing", ["package.json", "pnpm-workspace.yaml"])
def test_the_app_of_a_monorepo_is_found_with_its_servers(project, listing):
    project.write("mono/package.json", json.dumps({"devDependencies": {"electron": "41"}}))
    project.write(f"mono/{listing}", json.dumps({"packages" if "pnpm" in listing else "workspaces": ["parts/**"]}))
    project.write("mono/parts/library/package.json", json.dumps(PACKAGE))
    app = json.dumps(PACKAGE | {"scripts": {"dev": "electron .", "build": "tsc"}})
    project.write("mono/parts/desk/top/package.json", app)
    project.write("mono/playwright.config.ts", PLAYWRIGHT)
    made = project.e2e("init", "mono")

    assert made.status == 0 and "computes a `webServer`" in made.stdout, made
    config = yaml.safe_load((project.root / "mono/e2e.yaml").read_text())
    assert config["apps"]["app"]["electron"] == "parts/desk/top"
    assert list(config["servers"].values()) == [
        {"command": ["npm", "run", "dev:web"], "ready": "http://localhost:3000/ping", "reuse": True},
        {"command": ["node", "api.js,", "now"], "ready": 81, "cwd": "api", "env": {"MODE": "a:b"}, "within": "120s"},
        {"command": ["sh", "-c", "echo it's up"], "ready": 82},
    ]
    assert project.e2e("lint", cwd=project.root / "mono").status == 0

    project.write("mono/parts/other/package.json", app)
    refused = project.e2e("init", "mono")
    assert refused.status == 2 and "several Electron apps: mono/parts/desk/top, mono/parts/other" in refused.stderr
