import json
from pathlib import Path

from harness import case_text, one_case

HOLDS = "{expr: '1', equals: 1}"


def test_what_is_particular_to_windows(project):
    project.check_plan(Path(__file__).with_name("windows.yaml"))


def test_piped_output_is_utf_8_and_paths_have_slashes(project):
    project.write("plans/a.yaml", one_case("", HOLDS).replace("It is done.", "完成了。"))
    assert "完成了。" in json.dumps(json.loads(project.e2e("list", "--json").stdout), ensure_ascii=False)
    project.write("plans/a.yaml", one_case("{clik: a}", HOLDS))
    assert "plans/a.yaml:5:" in project.e2e("lint").stdout


def test_a_run_copes_with_a_reader_and_with_a_case_named_like_a_device(project):
    project.write(
        "plans/reader.py",
        """
        import glob, time

        def hold(context):
            while not (found := glob.glob("../evidence-1/run.json")):
                time.sleep(0.05)
            globals()["held"] = open(found[0])

        def release(context):
            time.sleep(4)
            held.close()
        """,
    )
    steps = {"con": "", "holds": "{python: 'reader.py:hold'}", "releases": "{python: 'reader.py:release', within: 60s}"}
    plan = "vars: {name: a}\ncases:\n" + "".join(case_text(name, how) for name, how in steps.items())
    result = project.run_plan(plan, "--var", "name=two words")
    assert (result.status, result.case("con")["folder"]) == (0, "plan/_con"), result
    assert result.case("con")["rerun"].endswith('--var "name=two words"')


def test_a_project_mark_above_the_temp_folder_blocks_nothing(project):
    project.write("profile/CLAUDE.md", "Be brief.")
    project.write("profile/temp/keep", "")
    project.write("plans/a.yaml", one_case("", "{expr: workspace, contains: ProgramData}"))
    result = project.run(env={"E2E_SANDBOXES": "", "TMPDIR": str(project.root / "profile/temp")})
    assert result.status == 0, result
