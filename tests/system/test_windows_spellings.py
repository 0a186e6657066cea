"""What Windows needs that any system can check. `scripts/wine` runs the rest."""

import pytest

from e2eplan.evidence.writer import file_name
from e2eplan.language.compare import differences
from e2eplan.language.normalise import Normaliser
from e2eplan.system.windows_commands import batch_line, find_on_windows


def test_a_shim_is_found_and_not_the_shell_script_beside_it(tmp_path):
    for name in ("vite", "vite.cmd", "only-a-script"):
        (tmp_path / name).touch(0o755)
    shim = str(tmp_path / "vite.cmd")
    assert find_on_windows(str(tmp_path / "vite"), None) == find_on_windows("vite", str(tmp_path)) == shim
    assert find_on_windows("only-a-script", str(tmp_path)) is None


def test_cmd_finds_nothing_to_interpret_in_a_batch_line():
    line = batch_line([r"C:\a.cmd", "-v", "a^b&c", "", 'a\\"b', "a b\\", "%OS%"])
    assert line == r'C:\a.cmd -v "a^b&c" "" "a\\""b" "a b\\" "%%cd:~,%OS%%cd:~,%"'


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (r"in C:\t\w\a\b.txt, not a\b", r"in {{workspace}}/a/b.txt, not a\b"),
        (r'"C:\\t\\w\\a\\b\nc"', r'"{{workspace}}/a/b\nc"'),
        ("file:///C:/t/w/a", "file://{{workspace}}/a"),
    ],
)
def test_a_windows_path_is_kept_as_other_systems_spell_it(written, kept):
    normaliser = Normaliser({"workspace": r"C:\t\w"})
    assert normaliser.portable(normaliser.normalise(written)) == kept


def test_no_file_is_named_like_a_device():
    assert [*map(file_name, ["con", "NUL.x", "com1", "console"])] == ["_con", "_NUL.x", "_com1", "console"]


def test_line_ends_are_named_as_the_difference():
    assert "only the line ends differ" in next(differences("hi\n", "hi\r\n"))
