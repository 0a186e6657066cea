"""The machine and the user are not as they were for whoever wrote the plan."""

import ctypes
import os
import platform
import pwd
import shutil
import site
import socket
import struct
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from subprocess import run as run_command

import pytest
from harness import E2E, REPOSITORY, Project, Result, case_text

APP = "app: {electron: ../app}\ncases:\n"
CLICK = case_text("clicks", "{click: add}", "{text: count, equals: 1}")
LIBC = ctypes.CDLL(None, use_errno=True)
NOBODY = pwd.getpwnam("nobody")


@pytest.mark.parametrize("locale", ["LANG", "LC_ALL"])
def test_a_path_with_spaces_and_chinese_under_the_c_locale_and_proxy_variables(start, tmp_path, locale):
    project = Project(tmp_path / "我的 项目")
    project.write("plans/数据 文件.txt", "你好")
    steps = "{fill: note, with: 你好}, {click: log}, {screenshot: 截图}, {copy: 数据 文件.txt, to: 副本.txt}"
    holds = "{log: , contains: 你好}, {file: 副本.txt, equals: 你好}"
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        names = ("http_proxy", "https_proxy", "all_proxy")
        project.env |= dict.fromkeys([*names, *map(str.upper, names)], f"http://127.0.0.1:{proxy.getsockname()[1]}")
        project.env |= {"no_proxy": "", "NO_PROXY": "", "LC_ALL": "", "LC_CTYPE": "", locale: "C"}
        plan = (
            APP + case_text("中文", steps, holds) + case_text("错误", "", "{text: status, equals: 完成, within: 1ms}")
        )
        result = start(plan, project=project).finish()
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    project.sandboxes.rmdir()

    assert result.verdicts == {"中文": "passed", "错误": "failed"}, result
    assert 'expected "完成", got "idle"' in result.stdout
    assert (result.folder("中文") / "screenshots/截图.png").exists()


def test_two_runs_at_once_in_one_project(project):
    meet = "{run: [touch, '${{ plan_dir }}/${{ vars.me }}']}"
    meet += ", {file: '${{ plan_dir }}/${{ vars.other }}', exists: true, within: 60s}"
    steps = f"{{eval: 'electron.clipboard.writeText(\"${{{{ vars.me }}}}\")', process: main}}, {meet}"
    own = "{clipboard: , equals: '${{ vars.me }}'}"
    project.write("plans/plan.yaml", "vars: {me: x, other: x}\n" + APP + case_text("meets", steps, own))
    project.write("e2e.yaml", "keep_runs: 1\n")
    runs = [
        Popen([*E2E, "run", f"--var=me={me}", f"--var=other={other}"], cwd=project.root, env=project.env, stdout=PIPE)
        for me, other in ("ab", "ba")
    ]
    outputs = [run.communicate(timeout=120)[0] for run in runs]

    assert [run.returncode for run in runs] == [0, 0], outputs
    assert len(list((project.root / "evidence").glob("2*/plan/meets/result.json"))) == 2
    assert (project.root / "evidence/latest/report.html").exists()


def test_the_users_home_is_neither_read_nor_written(project, tmp_path):
    home = tmp_path / "home"
    folders = {f"XDG_{name}_HOME": home / path for name, path in (("CONFIG", ".config"), ("CACHE", ".cache"))}
    folders |= {"XDG_DATA_HOME": home / ".local/share", "XDG_RUNTIME_DIR": home / "run", "CODEX_HOME": home / ".codex"}
    for folder in (*folders.values(), home / ".fonts", home / ".pki/nssdb", home / ".config/openbox"):
        folder.mkdir(parents=True)
    for name in (".Xauthority", ".gitconfig", ".netrc", ".npmrc", ".profile", ".config/openbox/rc.xml"):
        (home / name).touch()
    project.write("plans/desktop.yaml", APP + CLICK)
    project.write("plans/web.yaml", "app: {web: page}\ncases:\n" + CLICK)
    project.write("plans/page/index.html", "<p data-testid=count id=n>0<p data-testid=add onclick='n.innerText=1'>Add")
    project.write("plans/host.yaml", "cases:\n" + case_text("shell", "{run: [sh, -lc, 'touch ~/made']}"))
    watched, every_event = [home, *filter(Path.is_dir, home.rglob("*"))], 0xFFF
    with open(LIBC.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        assert all(LIBC.inotify_add_watch(events.fileno(), bytes(folder), every_event) > 0 for folder in watched)
        result = project.run(env={name: str(path) for name, path in {"HOME": home, **folders}.items()})
        touched = events.read(2**16)
        (home / ".netrc").read_text()
        assert b".netrc" in events.read(2**16), "the watch works"

    assert result.status == 0, result
    assert touched is None


def test_a_repository_above_the_sandboxes_blocks_and_an_empty_placeholder_does_not(project, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "sandboxes").mkdir()
    plan, env = "cases:\n" + case_text("a"), {"E2E_SANDBOXES": str(tmp_path / "sandboxes")}
    assert project.run_plan(plan, env=env).verdicts == {"a": "passed"}

    (tmp_path / ".git/HEAD").touch()
    assert "no place for a sandbox" in project.run_plan(plan, env=env).case("a")["reason"]


def forbid_user_namespaces():
    """Makes `unshare` fail in this process and its children, as a container's filter does."""
    unshare = {"x86_64": 272, "aarch64": 97}[platform.machine()]
    load_number, jump_if_equal, give, not_permitted, allow = 0x20, 0x15, 0x06, 0x50001, 0x7FFF0000
    rules = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, unshare), (give, 0, 0, not_permitted), (give, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    assert LIBC.prctl(no_new_privileges, 1, 0, 0, 0) == 0
    assert LIBC.prctl(set_seccomp, by_filter, struct.pack("HP", len(rules), ctypes.addressof(code)), 0, 0) == 0


def within_reach(path, scratch):
    """`path`, or a copy of it if a folder above it is closed to other users."""

    def link_or_copy(source, target):
        with suppress(OSError):
            return os.link(source, target)
        return shutil.copy2(source, target)

    path = Path(path).resolve()
    if all(folder.stat().st_mode & 0o001 for folder in (path, *path.parents)):
        return path
    copy = Path(tempfile.mkdtemp(dir=scratch)) / path.name
    copy.parent.chmod(0o755)
    return shutil.copytree(path, copy, symlinks=True, copy_function=link_or_copy)


@pytest.fixture(scope="module")
def as_a_user():
    """The command, variables and process options that run `e2e` as somebody who is not root."""
    if os.geteuid():
        yield E2E, {}, {}
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        base, electron = Path(sys.base_prefix).resolve(), Path(os.environ["E2E_ELECTRON"]).resolve()
        python = within_reach(base, scratch)
        libraries = [within_reach(folder, scratch) for folder in (REPOSITORY / "src", *site.getsitepackages()[:1])]
        env = {"E2E_ELECTRON": str(within_reach(electron.parent, scratch) / electron.name), "HOME": "/nonexistent"}
        env |= {"PYTHONPATH": os.pathsep.join(map(str, libraries)), "LD_LIBRARY_PATH": str(python / "lib")}
        env |= {"PYTHONHOME": str(python), "PATH": os.defpath}
        command = [python / Path(sys.executable).resolve().relative_to(base), *E2E[1:]]
        yield command, env, {"user": NOBODY.pw_uid, "group": NOBODY.pw_gid, "extra_groups": []}


@pytest.mark.parametrize("confined", [False, True])
def test_a_user_who_is_not_root(as_a_user, confined):
    command, env, options = as_a_user
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        locks = "{run: [sh, -c, 'mkdir -p a/b && touch a/b/c && chmod 0 a/b a']}"
        sandboxed = "{state: \"!electron.app.commandLine.hasSwitch('no-sandbox')\", process: main, save: on}"
        says = "{run: [sh, -c, 'echo $0 $(id -u)', '${{ on }}']}"
        project.write("plans/plan.yaml", APP + CLICK.replace("how: [", f"how: [{locks}, {sandboxed}, {says}, "))
        for folder in (project.root, project.sandboxes) if options else ():
            os.chown(folder, NOBODY.pw_uid, NOBODY.pw_gid)
        options = {**options, "cwd": project.root, "env": project.env | env, "text": True, "timeout": 120}
        confine = forbid_user_namespaces if confined else None
        done = run_command([*command, "run"], capture_output=True, preexec_fn=confine, **options)
        result = Result(done, project.root / "evidence/latest")

        assert result.verdicts == {"clicks": "passed"}, result
        was_on, user = (result.folder("clicks") / "logs/run.log").read_text().split()
        assert user != "0"
        assert ("Chromium's sandbox is off, as this system forbids" in result.output) == (was_on == "false")
        assert was_on == "false" or not confined
        project.assert_nothing_left()
        project.sandboxes.rmdir()
