from harness import case_text


def test_an_apps_logs_are_copied_once_and_a_note_tells_of_those_out_of_reach(project):
    loops = "{write: d/.a.log, with: once}, {run: [sh, -c, 'ln -s . d/x; ln -s .. d/y; mkfifo pipe.log']}"
    depth = """{run: [python3, -c, "import os; [(os.mkdir('e' * 200), os.chdir('e' * 200)) for _ in range(30)]"]}"""
    cases = case_text("loops", loops) + case_text("depth", depth)
    result = project.run_plan(f"app: {{stdio: [cat], logs: ['**/*.log']}}\ncases:\n{cases}")
    assert result.status == 0, result
    copies = [path for path in (result.folder("loops") / "logs/workspace").rglob("*") if path.is_file()]
    assert [path.read_text() for path in copies] == ["once"] and not result.case("loops")["notes"]
    assert "the evidence may lack some of `**/*.log`" in result.case("depth")["notes"][0]
