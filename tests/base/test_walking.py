import glob

import pytest

from e2eplan.base.walking import Deadline, find


@pytest.fixture
def folder(tmp_path):
    for name in ("a.log", ".b.log", "c.txt", "d/a.log", "d/e/f.log", ".g/h.log", "i[1]/j.log"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize("hidden", [False, True])
def test_a_glob_matches_the_files_that_the_standard_library_finds(folder, hidden):
    patterns = ["*.log", "**", "**/*.log", "d/**", "*/*/*", "**/e/**/*", ".*", "?.[lt]*", "i[[]1]/*", "no/*", "c.txt/*"]
    for pattern in [*patterns, "d/../*.txt", f"{folder}/d/*"]:
        names = glob.glob(pattern, root_dir=folder, recursive=True, include_hidden=hidden)
        matches = find(pattern, folder, Deadline(60), hidden=hidden)
        assert matches.files == [path for name in sorted(names) if (path := folder / name).is_file()], pattern
        assert matches.unseen is None


def test_a_glob_that_runs_out_of_time_says_that_there_may_be_more(folder):
    assert "the time limit ran out" in find("**/*.log", folder, Deadline(-1)).unseen
