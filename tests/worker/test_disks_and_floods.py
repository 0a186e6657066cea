"""A disk fills up, or a process prints without end."""

import resource
import shutil
import subprocess
import time

import psutil
import pytest
from harness import case_text

from e2eplan.evidence.writer import HEAD_BYTES, TAIL_BYTES

# The mount is private to the run, so what it holds is copied out before it goes.
ON_A_SMALL_DISK = (
    'disk=$1 options=$2 copy=$3; shift 3; mount -t tmpfs -o "$options" none "$disk" || exit 99;'
    '"$@"; status=$?; cp -a "$disk/." "$copy" && umount "$disk" && cp -a "$copy/." "$disk"; exit $status'
)
FULL = ("No space left on device", "File too large")
FILL = "{run: [sh, -c, 'head -c 8000000 /dev/zero > big || true']}"
PRINT = "{run: [sh, -c, 'yes | head -c 3500000']}"


@pytest.fixture
def small(tmp_path):
    """Options of `start` that make a folder small; where nothing may be mounted, every file is."""

    def options(folder, size):
        folder.mkdir(exist_ok=True)
        for number, unshare in enumerate((["unshare", "-m"], ["unshare", "-rm"])):
            (copy := tmp_path / f"copy-{number}").mkdir()
            prefix = [*unshare, "sh", "-c", ON_A_SMALL_DISK, "sh", folder, size, copy]
            if shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
                return {"prefix": prefix}
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))}

    return options


@pytest.fixture(autouse=True)
def no_half_written_bytecode(project):
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"


def assert_blocked_by_the_disk(result, case_id):
    assert (result.status, result.verdicts[case_id]) == (3, "blocked"), result
    assert any(words in result.case(case_id)["reason"] for words in FULL), result


def test_evidence_that_fills_its_disk_is_no_pass_and_the_reports_are_written(start, small, tmp_path):
    result = start("cases:\n" + case_text("hit", PRINT), **small(tmp_path / "evidence", "size=2m")).finish()

    assert_blocked_by_the_disk(result, "hit")
    assert result.run["status"] == "finished"


@pytest.mark.parametrize("then", ["", ", {write: note.txt, with: text}"])
def test_a_full_sandbox_blocks_its_case_whether_or_not_a_step_notices(start, project, small, then):
    options = small(project.sandboxes, "size=2m")
    result = start("cases:\n" + case_text("hit", FILL + then) + case_text("next"), **options).finish()

    assert_blocked_by_the_disk(result, "hit")
    assert "E2E_SANDBOXES" in result.output
    assert result.verdicts["next"] == ("passed" if "prefix" in options else "blocked")


@pytest.mark.parametrize("size", ["nr_inodes=1", "nr_inodes=4", "size=40k"])
def test_a_disk_with_no_room_to_start_on_blocks(start, project, small, size):
    plan = "app: {electron: ../app, within: 10s}\ncases:\n" + case_text("hit")
    assert_blocked_by_the_disk(start(plan, **small(project.sandboxes, size)).finish(), "hit")


@pytest.mark.parametrize("reader", ["closed", "full"])
def test_output_that_cannot_be_written_does_not_stop_the_run(start, reader):
    plan = "cases:\n" + case_text("a") + case_text("b", "{run: ['false']}") + case_text("c")
    with open("/dev/full", "w") as full:
        run = start(plan, stdout=full if reader == "full" else subprocess.PIPE)
    if reader == "closed":
        run.runner.stdout.close()
        run.runner.stdout = None
    result = run.finish()

    assert (result.status, result.stderr) == (1, "")
    assert result.verdicts == {"a": "passed", "b": "failed", "c": "passed"}


@pytest.mark.parametrize("flood", ["yes 'one more line of the flood'", "cat /dev/zero"])
def test_a_gigabyte_of_output_keeps_its_head_and_tail_in_bounded_memory(start, project, flood):
    project.write(
        "plans/flood.sh", f"exec >&2; echo FIRST; {flood} | head -c 1000000000; echo LAST hunter22 | tee done; cat"
    )
    project.env["TOKEN"] = "hunter22"
    plan = "app: {stdio: [sh, '${{ plan_dir }}/flood.sh']}\nsecrets: [TOKEN]\ncases:\n"
    run = start(plan + case_text("loud", "{file: done, exists: true, within: 100s}", "{log: , contains: LAST}"))
    most = 0
    while run.runner.poll() is None:
        for process in run.family():
            try:
                most = max(most, process.memory_info().rss)
            except psutil.Error:
                continue
        time.sleep(0.25)
    result = run.finish()

    assert result.status == 0, result
    log = (result.folder("loud") / "app.log").read_bytes()
    assert log.startswith(b"FIRST\n") and log.endswith(b"LAST [redacted]\n")
    assert b"bytes left out" in log
    assert HEAD_BYTES + TAIL_BYTES <= len(log) < HEAD_BYTES + TAIL_BYTES + 2**20
    assert 0 < most < 500 * 2**20
